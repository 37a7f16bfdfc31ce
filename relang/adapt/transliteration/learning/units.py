"""What is paired up: the related text's words, and the target text's words and commonest pairs of words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from relang._util.arrays import rows_in
from relang._util.types import Bools, Floats, Ints
from relang.adapt.transliteration.learning.word_text import WordText
from relang.lm.tokens import Encoded, word_ids
from relang.text import is_word

#: So many pairs of target words, each seen at least so often, may replace one related word, as "de la" does "da".
_MAX_PAIRS = 1500
_MIN_PAIR_COUNT = 4
#: A word is bound to a pair that has this share of its occurrences.
_BOUND_SHARE = 0.9
#: Neighbours are counted in a sample of lines with about so many tokens, which bounds the time for a large text.
_SAMPLE_TOKENS = 2_000_000


@dataclass(frozen=True, eq=False)
class Units:
    """The words of a text under their own ids, and after them any pairs of words.

    Attributes
    ----------
    spellings
        Each unit as it is written; a pair has a space in it.
    first, last
        The ids of each unit's first and last word.
    before, after
        How often each word (column) stands before and after each unit (row).
    """

    spellings: list[str]
    first: Ints
    last: Ints
    before: sparse.csr_array
    after: sparse.csr_array
    counts: Floats
    is_word: Bools
    is_name: Bools
    tokens: int

    @classmethod
    def of_words(cls, source: WordText, seed: int) -> "Units":
        """The words of a text."""
        text = source.words
        size = len(text.words)
        ids = np.arange(len(text.words))
        sample = _sample(text, seed)
        after = _count(sample[:-1], sample[1:], (size, size))
        counts = text.word_frequencies().astype(float)
        words = np.array([is_word(word, source.forms.orthography) for word in text.words]) & (counts > 0)
        is_name = np.array([word in source.names for word in text.words])
        return cls(list(text.words), ids, ids, after.T.tocsr(), after, counts, words, is_name, len(text.ids))

    @classmethod
    def with_pairs(cls, source: WordText, seed: int) -> "Units":
        """The words of a text and its commonest pairs of words."""
        text = source.words
        words = cls.of_words(source, seed)
        size = len(text.words)
        sample = _sample(text, seed)
        bigrams = words.after.tocoo()
        ordinary = words.is_word & ~words.is_name
        common = np.flatnonzero(ordinary[bigrams.row] & ordinary[bigrams.col] & (bigrams.data >= _MIN_PAIR_COUNT))
        common = np.sort(common[np.argsort(-bigrams.data[common], kind="stable")[:_MAX_PAIRS]])
        if not len(common):
            return words
        first = bigrams.row[common].astype(np.int64)
        last = bigrams.col[common]
        pair_at = rows_in(first * size + last, sample[:-1].astype(np.int64) * size + sample[1:])
        places = np.flatnonzero(pair_at >= 0)
        before, after = (_count(pair_at[places], sample[places + step], (len(common), size)) for step in (-1, 2))
        return cls(
            spellings=words.spellings + [f"{text.words[a]} {text.words[b]}" for a, b in zip(first, last, strict=True)],
            first=np.append(words.first, first),
            last=np.append(words.last, last),
            before=sparse.vstack([words.before, before], format="csr"),
            after=sparse.vstack([words.after, after], format="csr"),
            counts=np.append(words.counts, bigrams.data[common] * len(text.ids) / len(sample)),
            is_word=np.append(words.is_word, np.ones(len(common), bool)),
            is_name=np.append(words.is_name, np.zeros(len(common), bool)),
            tokens=words.tokens,
        )

    def __len__(self) -> int:
        return len(self.spellings)

    @property
    def words(self) -> int:
        """How many of the units are single tokens."""
        return int(self.after.shape[1])

    @cached_property
    def is_bound(self) -> Bools:
        """Which words hardly occur outside one pair, as *embargo* outside *sin embargo*."""
        in_one_pair = np.zeros(len(self))
        for members in (self.first, self.last):
            np.maximum.at(in_one_pair, members[self.words :], self.counts[self.words :])
        return in_one_pair > _BOUND_SHARE * self.counts

    def ids_of(self, spellings: Iterable[str]) -> Ints:
        """The id of each spelling, or -1."""
        ids = word_ids(self.spellings)
        return np.array([ids.get(spelling, -1) for spelling in spellings])

    def commonest(self, among: Bools, most: int) -> Ints:
        """The ``most`` commonest of some units, commonest first."""
        return self._ranked[among[self._ranked]][:most]

    @cached_property
    def _ranked(self) -> Ints:
        return np.argsort(-self.counts, kind="stable")


def _sample(text: Encoded, seed: int) -> Ints:
    if len(text.ids) <= _SAMPLE_TOKENS:
        return text.ids
    lines = np.random.default_rng(seed).permutation(text.lines)
    enough = np.searchsorted(np.cumsum(np.diff(text.line_starts)[lines]), _SAMPLE_TOKENS)
    return text.take(lines[: enough + 1]).ids


def _count(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
