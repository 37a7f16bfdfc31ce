"""From aligned corpora to one phrase table: the four scores, reordering, and the ways of combining corpora."""

from dataclasses import dataclass, replace

import numpy as np

from relang._util.arrays import best_of_groups, offsets, unique_keys
from relang._util.ragged import Ragged
from relang._util.types import Bools, Floats, Ints
from relang.lm import likeliest_weights
from relang.smt.alignment import Links
from relang.smt.bitext import Bitext, Side
from relang.smt.phrases.extraction import Occurrences, extract
from relang.smt.phrases.lexicon import lexical_scores
from relang.smt.phrases.table import PhraseTable, rounded

COMBINATIONS = ("interpolate", "fill-up", "concatenate")

#: How many translations of each source phrase the table keeps.
_TRANSLATIONS_KEPT = 40
#: The weights of the four log scores, in Moses' order, by which translations are ranked for that cut.
_PRUNING_WEIGHTS = np.array([1, 0.5, 2, 0.5])
#: A pair's orientations are smoothed towards those of all pairs, which count as this many occurrences.
_ORIENTATION_PRIOR = 1.5
#: The least log of a lexical weight. Its exponential must not round to zero in 32 bits.
_LOG_FLOOR = -70


@dataclass(frozen=True)
class _Pairs:
    """The distinct phrase pairs, sorted by source: the number of each phrase, and the pair of each occurrence."""

    source: Ints
    target: Ints
    of_occurrence: Ints

    @classmethod
    def among(cls, found: Occurrences) -> "_Pairs":
        sources, targets = (np.unique(side.hashes(), return_inverse=True)[1] for side in (found.source, found.target))
        width = int(targets.max(initial=0)) + 1
        keys, of_occurrence = unique_keys(sources * width + targets)
        source, target = np.divmod(keys, width)
        return cls(source.astype(np.int32), target.astype(np.int32), of_occurrence)

    def __len__(self) -> int:
        return len(self.source)

    def count(self, chosen: Bools) -> Floats:
        """How many of the chosen occurrences each pair has."""
        return np.bincount(self.of_occurrence[chosen], minlength=len(self)).astype(np.float32)


def build_table(
    bitext: Bitext, links: Links, combine: str, max_length: int, native: Bools
) -> tuple[PhraseTable, Floats | None]:
    """The phrase table, and the corpora's weights if they were interpolated.

    ``native`` tells which target words occur in the target language's own text.
    """
    if combine == "concatenate":
        bitext = replace(bitext, sizes=[sum(bitext.sizes[:-1]), bitext.sizes[-1]])
    found = extract(bitext.source.text, bitext.target.text, links, max_length)
    found = found[_numbers(found.source, bitext.source) == _numbers(found.target, bitext.target)]
    pairs = _Pairs.among(found)
    origins = bitext.origins(bitext.source)[found.source.starts]
    *counts, held_out = (pairs.count(origins == corpus) for corpus in range(bitext.corpora + 1))
    first_corpus = np.argmax(np.array([*counts, held_out]) > 0, axis=0)
    inverse = [_conditional(count, pairs.target) for count in counts]
    direct = [_conditional(count, pairs.source) for count in counts]
    if combine == "interpolate" and bitext.corpora > 1:
        weights = np.array([fit_weights(parts, held_out) for parts in (inverse, direct)])
        phrase_scores = [w.astype(np.float32) @ parts for w, parts in zip(weights, (inverse, direct), strict=True)]
        used = origins < bitext.corpora
    else:
        weights = None
        phrase_scores = [sum(p * (first_corpus == k) for k, p in enumerate(parts)) for parts in (inverse, direct)]
        used = origins == first_corpus[pairs.of_occurrence]
    del inverse, direct, counts

    lexical = [
        _best(pairs, phrases.sums(by_token), used)
        for phrases, by_token in zip((found.source, found.target), lexical_scores(bitext, links, weights), strict=True)
    ]
    columns = [phrase_scores[0], lexical[0], phrase_scores[1], lexical[1]]
    rows = _prune(pairs.source, columns, first_corpus < bitext.corpora)
    example = np.empty(len(pairs), np.int64)
    example[pairs.of_occurrence] = np.arange(len(origins))
    kept = found[example[rows]]
    columns = [column[rows] for column in columns]
    if bitext.corpora > 1:
        columns += [
            np.exp(first_corpus[rows] > 0, dtype=np.float32),
            np.exp(kept.target.sums(~native[kept.target.values])),
        ]
    scores = np.column_stack([rounded(column) for column in columns])
    orientations = _orientations(pairs, found, used, rows)
    table = PhraseTable(bitext.source.words, bitext.target.words, kept.source, kept.target, scores, orientations)
    return table, weights


def _numbers(phrases: Ragged, side: Side) -> Ints:
    """A hash of each phrase's numbers. A pair is kept only if its sides agree, so that no number is lost or made up."""
    before = offsets(np.sign(side.numbers))
    starts = before[phrases.starts]
    return Ragged(side.numbers[side.numbers > 0], starts, before[phrases.starts + phrases.lengths] - starts).hashes()


def _conditional(counts: Floats, given: Ints) -> Floats:
    """Relative frequencies with Good-Turing counts, which distrust rare pairs (Foster, Kuhn and Johnson 2006)."""
    counts_of_counts = np.bincount(np.minimum(counts, 6).astype(np.int8), minlength=7) + 1.0
    # A count c up to 4 becomes (c + 1) n(c + 1) / n(c), losing at most 0.9. Higher counts lose as much as 4 does.
    rare = np.arange(1, 5)
    discounts = np.clip(rare - (rare + 1) * counts_of_counts[rare + 1] / counts_of_counts[rare], 0, 0.9)
    discounted = counts - np.array([0, *discounts], np.float32)[np.minimum(counts, 4).astype(np.int8)]
    return discounted / np.maximum(np.bincount(given, counts), 1).astype(np.float32)[given]


def fit_weights(parts: list[Floats], held_out: Floats) -> Floats:
    """The mixture weights under which the held-out phrase pairs are likeliest, by EM (Sennrich 2012).

    A prior worth one pair gives half to the first part, and decides alone when nothing is held out.
    """
    rows = np.flatnonzero((held_out > 0) & (sum(parts) > 0))
    prior = 0.5 * (np.eye(len(parts))[0] + 1 / len(parts))
    return likeliest_weights(np.array([part[rows] for part in parts], np.float64), held_out[rows], prior)


def _best(pairs: _Pairs, log_scores: Floats, used: Bools) -> Floats:
    """For each pair, the highest score among its occurrences, whose inner alignments may differ."""
    best = np.full(len(pairs), _LOG_FLOOR, np.float32)
    np.maximum.at(best, pairs.of_occurrence[used], log_scores[used].astype(np.float32))
    return np.exp(best)


def _prune(sources: Ints, columns: list[Floats], allowed: Bools) -> Ints:
    """The allowed rows that are among the best for their source phrase."""
    translations = np.bincount(sources[allowed], minlength=len(sources))
    crowded = np.flatnonzero(allowed & (translations > _TRANSLATIONS_KEPT)[sources])
    score = _PRUNING_WEIGHTS @ np.log([column[crowded] for column in columns])
    allowed[np.delete(crowded, best_of_groups(sources[crowded], score, _TRANSLATIONS_KEPT))] = False
    return np.flatnonzero(allowed)


def _orientations(pairs: _Pairs, found: Occurrences, used: Bools, rows: Ints) -> Floats:
    orientations = np.empty((len(rows), 6), np.float32)
    totals = pairs.count(used)[rows] + _ORIENTATION_PRIOR
    for column in range(6):
        counts = pairs.count(used & (found.orientations[:, column // 3] == column % 3))
        share = (counts.sum(dtype=np.float64) + 1) / (used.sum() + 3)
        orientations[:, column] = rounded((counts[rows] + _ORIENTATION_PRIOR * share) / totals)
    return orientations
