"""The letter n-grams of many texts on one index, and language models laid out on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat, starmap
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from relang._util.arrays import offsets
from relang._util.jit import kernel, kernel_input
from relang._util.types import Bools, Floats, Ints
from relang.lm import unknown_shares
from relang.lm.ngrams import Backoff, Counts, NgramIndex, count_ngrams, shared_index
from relang.lm.tokens import BOS, SPECIALS, UNK, Encoded, encode_words, word_ids

#: How often each word of a text occurs.
WordCounts: TypeAlias = Mapping[str, int]


class NgramLinks(NamedTuple):
    """For each column of a table, the columns of its n-gram's parts. A unigram's prefix and suffix are 0."""

    prefixes: NDArray[np.uint32]
    suffixes: NDArray[np.uint32]
    last_letters: NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class NgramTable:
    """The letter n-grams of some texts, with each word as a sentence. All orders share one run of *columns*.

    Attributes
    ----------
    letters, index
        The union of the texts' letters and of their n-grams.
    starts
        The first column of each level of the index, then the number of columns.
    counts
        Texts by columns: how often each n-gram occurs.
    """

    letters: Sequence[str]
    index: NgramIndex
    starts: Ints
    counts: sparse.csr_array

    @classmethod
    def of(cls, texts: Sequence[WordCounts], order: int) -> Self:
        counted = [count_ngrams(encode_words(dict(text)), order) for text in texts]
        letters, index, rows = shared_index(counted)
        starts = offsets(np.array(index.sizes))
        columns = np.concatenate([_columns(own, starts) for own in rows])
        counts = np.concatenate([level for text in counted for level in text.counts], dtype=float)
        row_starts = offsets(np.array([sum(text.index.sizes) for text in counted]))
        return cls(letters, index, starts, sparse.csr_array((counts, columns, row_starts), (len(texts), starts[-1])))

    @property
    def size(self) -> int:
        """The number of columns."""
        return int(self.starts[-1])

    @cached_property
    def _letter_ids(self) -> Mapping[str, int]:
        return word_ids(self.letters)

    @property
    def order(self) -> int:
        return self.index.order

    @cached_property
    def prefixes(self) -> list[Ints]:
        """For each level and row, the row one level down of the n-gram without its last letter."""
        return [self.index.prefixes(level) for level in range(self.order)]

    @cached_property
    def links(self) -> NgramLinks:
        """How each n-gram is made of shorter ones."""
        below = [0, *self.starts]
        prefixes, suffixes = (
            np.concatenate([rows + start for rows, start in zip(levels, below, strict=False)]).astype(np.uint32)
            for levels in (self.prefixes, self.index.suffixes)
        )
        return NgramLinks(prefixes, suffixes, np.concatenate(self.index.words).astype(np.uint32))

    def counts_of(self, texts: Sequence[int]) -> tuple[Counts, list[Ints]]:
        """The counts of some of the texts joined, and for each level the table's rows of their n-grams.

        This is the sum of those texts' own `Counts`, found without sorting or searching.
        """
        columns, counts = self._summed(texts)
        bounds = np.searchsorted(columns, self.starts)
        levels = list(starmap(slice, pairwise(bounds)))
        keys = np.empty(len(columns), np.int64)
        suffixes = np.empty_like(keys)
        _renumber(kernel_input(columns, np.int64), bounds, *self.links, np.empty(self.size, np.int32), keys, suffixes)
        index = NgramIndex(int(bounds[1]), [keys[level] for level in levels[1:]])
        index.suffixes = [suffixes[level] for level in levels]
        rows = [columns[level] - start for level, start in zip(levels, self.starts, strict=False)]
        return Counts([self.letters[i] for i in rows[0]], index, [counts[level] for level in levels]), rows

    def _summed(self, texts: Sequence[int]) -> tuple[Ints, Ints]:
        """The columns that some texts have, those of the special tokens included, and their total counts."""
        cells = [slice(*self.counts.indptr[text : text + 2]) for text in texts]
        if len(cells) == 1:
            return self.counts.indices[cells[0]], self.counts.data[cells[0]].astype(np.int64)
        sums = np.zeros(self.size)
        for own in cells:
            np.add.at(sums, self.counts.indices[own], self.counts.data[own])
        present = sums > 0
        present[: len(SPECIALS)] = True
        columns = np.flatnonzero(present)
        return columns, sums.take(columns).astype(np.int64)

    def columns(self, rows: Sequence[Ints]) -> Ints:
        """The columns of some rows of each level."""
        return _columns(rows, self.starts)

    def longest_columns(self) -> Ints:
        """The n-grams that no longer one ends in: those of the highest order, and those that start a word.

        Each letter of a text, and each end of a word, is the last token of exactly one of them.
        """
        starts_word = [np.arange(len(self.letters)) == BOS]
        for level in range(1, self.order):
            starts_word.append(starts_word[-1][self.prefixes[level]])
        starts_word[-1][:] = True
        starts_word[0][BOS] = False
        return np.flatnonzero(np.concatenate(starts_word))

    def ids_of(self, letters: Sequence[str]) -> Ints:
        """The table's id of each letter; UNK if it has none."""
        return np.fromiter(map(self._letter_ids.get, letters, repeat(UNK)), np.int64, len(letters))

    def longest_matches(self, text: Encoded) -> Ints:
        """For each position of a text, the column of the longest n-gram that ends there."""
        longest = ids = self.ids_of(text.words)[text.ids]
        for start, rows in zip(self.starts, self.index.walk(ids), strict=False):
            longest = np.where(rows >= 0, rows + start, longest)
        return longest

    def spell(self, column: int) -> str:
        """The n-gram of a column, with ``_`` for the start or the end of a word."""
        level = int(np.searchsorted(self.starts, column, "right")) - 1
        ids = self.index.ngrams(level, np.array([column - self.starts[level]]))[0]
        return "".join(self.letters[i] if len(self.letters[i]) == 1 else "_" for i in ids)

    def place(self, model: Backoff) -> "PlacedModel":
        """Find the n-grams of a model of some of the table's texts."""
        return PlacedModel(self, model, self.index.rows_of(model.index, self.ids_of(model.words)))


def _columns(rows: Sequence[Ints], starts: Ints) -> Ints:
    return np.concatenate([level_rows + start for level_rows, start in zip(rows, starts, strict=False)])


@kernel
def _renumber(
    columns: Ints, bounds: Ints, prefixes: Ints, suffixes: Ints, letters: Ints, rows: Ints, keys: Ints, lower: Ints
) -> None:
    """Fill the ``keys`` and suffixes (``lower``) of an index of some columns, whose levels start at ``bounds``."""
    for level in range(len(bounds) - 1):
        for i in range(bounds[level], bounds[level + 1]):
            column = np.uint64(columns[i])
            rows[column] = i - bounds[level]
            keys[i] = rows[prefixes[column]] * bounds[1] + rows[letters[column]]
            lower[i] = rows[suffixes[column]]


@dataclass(frozen=True, eq=False)
class PlacedModel:
    """A model and, for each level, the row of each of its n-grams in a table's index."""

    table: NgramTable
    model: Backoff
    rows: list[Ints]

    def lacking(self) -> Bools:
        """Which of the table's letters the model has not seen."""
        lacking = np.ones(len(self.table.letters), bool)
        lacking[self.rows[0]] = False
        return lacking

    @cached_property
    def unknown(self) -> float:
        """The log10 probability of a lacking letter: they share that of ``<unk>`` with it."""
        return self.model.probs[0][UNK] - np.log10(unknown_shares(set(self.model.words), set(self.table.letters)))

    def unigrams(self) -> Floats:
        """The log10 probability of each of the table's letters."""
        scores = np.full(len(self.table.letters), self.unknown)
        scores[self.rows[0][1:]] = self.model.probs[0][1:]
        return scores

    def probabilities(self) -> Floats:
        """For every column, the probability of the n-gram's last letter after the others.

        This is `Backoff.scores_on` without its searches and logarithms, since the rows are known.
        """
        table = self.table
        levels = [10 ** self.unigrams()]
        for level in range(1, table.order):
            bows = np.ones(len(levels[-1]))
            bows[self.rows[level - 1]] = 10 ** self.model.bows[level - 1]
            levels.append(bows.take(table.prefixes[level]) * levels[-1].take(table.index.suffixes[level]))
            levels[-1][self.rows[level]] = 10 ** self.model.probs[level]
        return np.concatenate(levels)
