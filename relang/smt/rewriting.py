"""Rewriting related sentences as the target language, token by token, with the help of their source sentences.

A transliterator gives each related word one spelling. But Portuguese *a* is Spanish *la* where it is aligned to *the*
and *a* where it is aligned to *to*, and *da* is *de la* or *del* as the next noun requires. So each token chooses among
its transliteration and the target language's own translations of the source words that it is aligned to, by

    p(candidate | source words) * p(related word | candidate) * how well the language model likes it there.

The first factor comes from the target language's pairs. The second starts from spelling and is learned by EM.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from anyascii import anyascii
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from relang._util.arrays import Numbering, best_of_groups, ranges, unique_keys
from relang._util.jit import kernel
from relang._util.ragged import Ragged
from relang._util.types import Bools, Floats, Ints
from relang.lm.ngrams import Automaton, Backoff, advance_phrase
from relang.lm.tokens import UNK, escape, unescape, word_ids
from relang.smt.align.symmetrisation import Links
from relang.smt.bitext import Bitext, Side
from relang.smt.phrases.extraction import extract, link_extents
from relang.text import Tokenizer, is_word

#: The probability of a token's transliteration, beside the translations that the target's own pairs give.
_NEW = 0.02
#: The cost of each edit between two spellings, in log probability.
_EDIT = 1.2
#: The extra cost, in edits, of comparing a candidate with the transliteration and not with the token itself.
_RESPELLING = 0.5
#: Edit distances are capped here.
_MAX_EDITS = 6
#: The weight of the prior from spelling, as a number of observed tokens.
_PRIOR = 3.0
#: The absolute discount on the count of each translation.
_DISCOUNT = 0.7
#: The most words in a source phrase, and in a candidate that translates it.
_MAX_SOURCE = 3
_MAX_TARGET = 2
#: How many translations of each source phrase are candidates.
_TRANSLATIONS = 15
#: How many candidates for each token the language model picks from.
_CHOICES = 4
#: Rounds of expectation maximisation.
_ROUNDS = 4


@dataclass(frozen=True)
class _ShortTranslations:
    """The target language's translations of short source phrases, sorted by the phrases' hashes."""

    hashes: Ints
    phrases: Ints  # The number of each translation.
    shares: Floats

    @classmethod
    def learn(cls, bitext: Bitext, links: Links, are_words: Bools, phrases: Numbering) -> "_ShortTranslations":
        own = links.source < bitext.source.text.bounds[bitext.sizes[0]]
        found = extract(
            bitext.source.text, bitext.target.text, Links(links.source[own], links.target[own]), _MAX_SOURCE
        )
        found = found[(found.target.lengths <= _MAX_TARGET) & (found.target.sums(~are_words[found.target.values]) == 0)]
        hashes, sources = np.unique(found.source.hashes(), return_inverse=True)
        _, examples, targets = np.unique(found.target.hashes(), return_index=True, return_inverse=True)
        words = list(phrases)
        numbers = phrases.numbers(" ".join([words[word] for word in run.tolist()]) for run in found.target[examples])
        keys, counts = np.unique(sources << 32 | numbers[targets], return_counts=True)
        shares = (counts - _DISCOUNT) / np.bincount(sources)[keys >> 32]
        kept = best_of_groups(keys >> 32, shares, _TRANSLATIONS)
        return cls(hashes[keys[kept] >> 32], keys[kept] & 0xFFFFFFFF, shares[kept])


def rewrite(
    bitext: Bitext, links: Links, transliterators: Mapping[int, Callable[[str], str]], tokenizer: Tokenizer, lm: Backoff
) -> tuple[Bitext, Links]:
    """Rewrite the corpora whose numbers have a transliterator. The links follow their tokens."""
    side, phrases = bitext.target, Numbering()  # A phrase is escaped words joined by spaces. The words come first.
    chosen = phrases.numbers(map(escape, side.words))[side.text.values]
    are_words = np.array(list(map(is_word, side.words)))
    are_words[side.text.values[side.numbers > 0]] = False
    translations = _ShortTranslations.learn(bitext, links, are_words, phrases)
    source_spans = _source_spans(bitext, links, are_words)
    automaton = Automaton.of(lm)
    lm_ids = word_ids(lm.words)
    for corpus, transliterator in transliterators.items():
        tokens = np.flatnonzero(bitext.origins(side) == corpus)
        words = side.text.values[tokens]
        spelled = np.arange(len(side.words))
        for word in np.unique(words[are_words[words]]).tolist():
            if written := tokenizer(transliterator(side.words[word])):
                spelled[word] = phrases[" ".join(map(escape, written))]
        rows, scores = _candidates(words, source_spans[tokens], spelled, translations, list(phrases))
        in_lm = Ragged.of([[lm_ids.get(word, UNK) for word in phrase.split(" ")] for phrase in phrases])
        # Only the context's effect counts: how common a candidate is by itself is already in its score.
        scores -= automaton.score_alone(in_lm)[rows.values]
        opens = np.isin(tokens, side.text.starts)
        picks = np.empty(len(tokens), np.int64)
        _pick(automaton, rows.starts, rows.lengths, rows.values, scores, in_lm.values, in_lm.bounds, opens, picks)
        chosen[tokens] = picks
    return _replace_tokens(bitext, links, chosen, list(phrases))


def _source_spans(bitext: Bitext, links: Links, are_words: Bools) -> Ints:
    """For each target token, a hash of the source span that it is linked to; an empty span if that is of no use."""
    words = bitext.target.text.values
    lowest, highest = link_extents(len(words), links.target, links.source)
    lengths = np.where(are_words[words] & (highest >= 0) & (highest - lowest < _MAX_SOURCE), highest - lowest + 1, 0)
    return Ragged(bitext.source.text.values, np.where(lengths, lowest, 0), lengths).hashes()


def _candidates(
    words: Ints, source_spans: Ints, spelled: Ints, translations: _ShortTranslations, phrases: list[str]
) -> tuple[Ragged, Floats]:
    """Each token's best few candidates: the phrases, and their log probabilities out of context."""
    hashes, source_spans = np.unique(source_spans, return_inverse=True)
    cases, case_of = unique_keys(source_spans << 32 | words)
    counts = np.bincount(case_of)
    words = cases & 0xFFFFFFFF
    hashes = hashes[cases >> 32]
    known = Ragged.matching(translations.hashes, np.arange(len(translations.hashes)), hashes)
    entries = known.flat()
    keys = np.concatenate(
        [known.owners() << 32 | translations.phrases[entries], np.arange(len(cases)) << 32 | spelled[words]]
    )
    keys, merged = np.unique(keys, return_inverse=True)
    shares = np.bincount(merged, np.concatenate([translations.shares[entries], np.full(len(cases), _NEW)]))
    owners = keys >> 32
    candidates = keys & 0xFFFFFFFF

    pairs, pair_of = np.unique(words[owners] << 32 | candidates, return_inverse=True)
    roman = np.array([anyascii(phrase) for phrase in phrases], object)
    related = pairs >> 32
    target = pairs & 0xFFFFFFFF
    as_it_is, respelled = (
        cpdist(roman[w], roman[target], scorer=Levenshtein.distance) for w in (related, spelled[related])
    )
    prior = _PRIOR * np.exp(-_EDIT * np.minimum(np.minimum(as_it_is, respelled + _RESPELLING), _MAX_EDITS))[pair_of]
    weights = shares * prior
    for _ in range(_ROUNDS):
        posterior = weights / np.bincount(owners, weights)[owners]
        # A token is left out of its own evidence, or any rare word would explain any other.
        together, alone = (np.bincount(by, posterior * counts[owners])[by] - posterior for by in (pair_of, candidates))
        weights = shares * (np.maximum(together, 0) + prior) / (alone + _PRIOR)
    best = best_of_groups(owners, weights, _CHOICES)
    return Ragged.matching(owners[best], candidates[best], case_of), np.log(weights[best])


@kernel
def _pick(
    lm: Automaton,
    starts: Ints,
    lengths: Ints,
    candidates: Ints,
    scores: Floats,
    words: Ints,
    bounds: Ints,
    opens: Bools,
    picks: Ints,
) -> None:
    """Choose from left to right, looking one token ahead."""
    state = lm.start
    for token in range(len(picks)):
        before = lm.start if opens[token] else state
        best = -np.inf
        for row in range(starts[token], starts[token] + lengths[token]):
            after, log_prob = advance_phrase(lm, before, words, bounds, candidates[row])
            onward = 0.0
            if token + 1 < len(picks) and not opens[token + 1]:
                onward = -np.inf
                for ahead in range(starts[token + 1], starts[token + 1] + lengths[token + 1]):
                    onward = max(onward, scores[ahead] + advance_phrase(lm, after, words, bounds, candidates[ahead])[1])
            score = scores[row] + log_prob + onward
            if score > best:
                best = score
                state = after
                picks[token] = candidates[row]


def _replace_tokens(bitext: Bitext, links: Links, chosen: Ints, phrases: list[str]) -> tuple[Bitext, Links]:
    """Put a phrase in the place of each target token, with all of its words linked as the token was."""
    side = bitext.target
    words = Numbering()
    parts = Ragged.of([[words[word] for word in phrase.split(" ")] for phrase in phrases])
    text = replace(side.text, values=chosen).expand(parts)
    written = parts[chosen]
    sizes = written.lengths[links.target]
    moved = Links(np.repeat(links.source, sizes), ranges(written.bounds[links.target], sizes))
    target = Side(list(map(unescape, words)), text, np.repeat(side.numbers, written.lengths))
    return replace(bitext, target=target), moved
