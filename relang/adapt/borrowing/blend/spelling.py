"""The letter model by which a word model spells unknown words: a blend in which each word is a sentence.

Its two texts are the target's words and the donors', listed or not. It is fitted on the held-out words that the
vocabulary lacks.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from relang.adapt.borrowing.blend.counts import JointCounts
from relang.adapt.borrowing.blend.features import NgramFeatures
from relang.adapt.borrowing.blend.fitting import CountedSplit, cross_fitted, fitted_network
from relang.adapt.borrowing.blend.interpolation import blend
from relang.adapt.borrowing.texts import Lexicon
from relang.lm import Speller
from relang.lm.tokens import UNK, Encoded, concatenate, encode_words, vocabulary_of
from relang.text import get_tokenizer

# These were chosen on the dev texts of the wide benchmark.
_ORDER = 6
_TRIAL_STEPS = 60
_FINAL_STEPS = 200
#: These keep the letter model small beside the word model, whose file has to hold it. See `blend` for the share.
_MAX_WORDS = 30_000
_DROPPED_SHARE = 5e-5


def count_split(lexicon: Lexicon, held_out: Mapping[int, Encoded]) -> CountedSplit:
    """The letters of a split's words, and of the held-out words that it lacks."""
    known = set(lexicon.words)
    unknown = {half: _letters(word for word in text.words if word not in known) for half, text in held_out.items()}
    return CountedSplit(_features(lexicon, concatenate(list(unknown.values()))), unknown)


def trial_spellers(splits: Sequence[CountedSplit], seed: int) -> list[Speller]:
    """A speller for each held-out part."""
    tables, _ = cross_fitted(splits, _TRIAL_STEPS, seed)
    return list(map(Speller.from_table, tables))


def final_speller(splits: Sequence[CountedSplit], lexicon: Lexicon, seed: int) -> Speller:
    return Speller.from_table(blend(_features(lexicon), fitted_network(splits, _FINAL_STEPS, seed), _DROPPED_SHARE))


def _features(lexicon: Lexicon, scored: Encoded | None = None) -> NgramFeatures:
    evenly_spread = np.linspace(0, len(lexicon.own) - 1, min(len(lexicon.own), _MAX_WORDS)).astype(int)
    own = _with_unknown_letters(_letters(lexicon.own[i] for i in evenly_spread))
    related = _letters([*lexicon.borrowed, *lexicon.unlisted][:_MAX_WORDS])
    counts = [JointCounts.of_text(text, _ORDER, scored) for text in (own, related)]
    return NgramFeatures.of(counts, get_tokenizer("characters"))


def _with_unknown_letters(words: Encoded) -> Encoded:
    """Repeat the words with once-seen letters, with ``<unk>`` for those. In Chinese most new words are new letters."""
    masked = words.with_words(vocabulary_of(words.seen_words(2)))
    return concatenate([words, masked.take(np.flatnonzero(masked.line_sums(masked.ids == UNK)))])


def _letters(words: Iterable[str]) -> Encoded:
    """Words as sentences of letters. Markers such as ``<num>``, and escaped words, are no spellings."""
    return replace(encode_words({word: 1 for word in words if not word.startswith("<")}), weights=None)
