"""What the texts say about each context and each n-gram, in the form that the blend weighs."""

from dataclasses import dataclass

import numpy as np

from relang._util.types import Floats, Ints
from relang.adapt.borrowing.tables import Tables
from relang.lm.smoothing import kneser_ney_taken

#: How many bins each trait of an n-gram has: its count, who else has it, its last word, its suffix.
TRAITS = (6, 4, 9, 10)


@dataclass(frozen=True, eq=False)
class Votes:
    """One text's n-grams at one level, in the order of their rows.

    Attributes
    ----------
    odds
        An n-gram's discounted count, over all that was discounted in its context.
    cells
        Its bins in ``TRAITS``, as one number.
    """

    rows: Ints
    contexts: Ints
    odds: Floats
    cells: Ints


class Evidence:
    """The `Votes` of each level and text, and the features of contexts."""

    def __init__(self, tables: Tables) -> None:
        self.words, self.index, self.texts = tables.words, tables.index, len(tables.raw[0])
        self.votes: list[list[Votes]] = []
        self._in_target = [raw[0] for raw in tables.raw]
        self._totals: list[Floats] = []
        self._types: list[Floats] = []
        #: The log of each n-gram's count in the target over the count that the related texts lead one to expect.
        self._agreement: list[Floats] = []
        for level in range(self.index.order):
            self._add_level(level, tables.raw[level], tables.adjusted[level])

    @property
    def known(self) -> np.ndarray:
        """Which words the target text has."""
        return self._in_target[0] > 0

    def context_count(self, level: int) -> int:
        return len(self.index.keys[level - 1]) if level else 1

    def features(self, level: int, contexts: Ints) -> Floats:
        """A column of numbers, each of a size near 1, for each context. The first is constant."""
        totals, types = self._totals[level][:, contexts], self._types[level][:, contexts]
        rows: list[np.ndarray] = [np.ones((1, len(contexts)))]
        if level:
            agreement = self._agreement[level - 1][None, contexts] / 2
            rows += [totals > 0, np.log1p(totals) / 3, np.log((totals + 1) / (types + 1)) / 2, (1 + totals) ** -0.5]
            rows += [agreement, np.abs(agreement)]
        return np.concatenate(rows, dtype=np.float64)

    def _add_level(self, level: int, raw: Ints, adjusted: Ints) -> None:
        contexts, size = self.index.prefixes(level), self.context_count(level)
        totals = np.array([np.bincount(contexts, counts, size) for counts in raw], np.float32)
        self._totals.append(totals)
        self._types.append(np.array([np.bincount(contexts[counts > 0], minlength=size) for counts in raw], np.float32))
        borrowed = raw[1:].sum(axis=0, dtype=np.int32)
        if level < max(1, self.index.order - 1):
            expected = borrowed * (totals[0] / np.maximum(totals[1:].sum(axis=0), 1))[contexts]
            self._agreement.append(np.log((raw[0] + 0.5) / (expected + 0.5)).astype(np.float32))
        self.votes.append([])
        for text, counts in enumerate(adjusted):
            rows = np.flatnonzero(counts).astype(np.int32)
            tally, own = counts[rows], contexts[rows].astype(np.int32)
            given = kneser_ney_taken(tally)
            # On very little text a discount can be the whole count, which would leave a borrowed word nothing.
            odds = (np.maximum(tally - given, 0.01) / np.bincount(own, given, size)[own]).astype(np.float32)
            if text == 0:
                company = _bins(borrowed[rows], 1, 3, 11)
            else:
                company = _bins(raw[0, rows], 1) + 2 * _bins(borrowed[rows] - raw[text, rows], 1)
            traits = (_bins(tally, 2, 3, 5, 13, 61), company, *self._word_and_suffix_bins(level, rows))
            self.votes[-1].append(Votes(rows, own, odds, np.ravel_multi_index(traits, TRAITS).astype(np.int16)))

    def _word_and_suffix_bins(self, level: int, rows: Ints) -> tuple[Ints, Ints]:
        """Whether the related texts overuse an n-gram's last word and its suffix, which is a sign of a wrong word."""
        words = self.index.keys[level][rows] % self.index.size
        word_bins = (self.known * (1 + _bins(self._agreement[0], -2.5, -1.5, -0.8, -0.3, 0.3, 0.8, 1.5)))[words]
        if level < 2:
            return word_bins, _bins(self._in_target[0], 1, 2, 3, 6, 16, 51, 201, 1000)[words]
        agreement, seen = self._agreement[level - 1], self._in_target[level - 1] > 0
        suffix_bins = np.where(seen, 4 + _bins(agreement, -1.2, -0.5, 0, 0.5, 1), _bins(agreement, -2, -1, -0.3))
        return word_bins, suffix_bins[self.index.suffixes[level][rows]]


def _bins(values: np.ndarray, *edges: float) -> Ints:
    """How many of the edges each value reaches."""
    bins = np.zeros(len(values), np.int8)
    for edge in edges:
        bins += values >= edge
    return bins
