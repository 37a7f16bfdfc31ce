"""One n-gram index for many texts, and language models laid out on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy import sparse

from relang._util.arrays import offsets
from relang._util.types import Bools, Floats, Ints
from relang.lm import BOS, UNK, Backoff, count_ngrams, encode_words
from relang.lm.encoding import word_ids

#: How often each word of a text occurs.
WordCounts: TypeAlias = Mapping[str, int]


class NgramTable:
    """The letter n-grams of some texts. The n-grams of all orders are numbered in one run of *columns*.

    Parameters
    ----------
    texts
        The word counts of each text.
    order
        The longest n-gram.
    """

    def __init__(self, texts: Sequence[WordCounts], order: int) -> None:
        self.types = sorted(set().union(*texts))
        self._type_ids = word_ids(self.types)
        self._spelled = encode_words(dict.fromkeys(self.types, 1))
        self.letters = self._spelled.words
        self._letter_ids = word_ids(self.letters)
        self.index = count_ngrams(self._spelled, order).index
        #: The first column of each level, then the number of columns.
        self.starts = offsets(np.array([len(keys) for keys in self.index.keys]))
        self.prefixes = [self.index.prefixes(level) for level in range(order)]

    @property
    def order(self) -> int:
        return self.index.order

    def frequencies(self, texts: Sequence[WordCounts]) -> sparse.csr_array:
        """Texts by word types. Every word must be one of the table's."""
        columns = [self._type_ids[word] for text in texts for word in text]
        counts = np.array([count for text in texts for count in text.values()], float)
        row_starts = offsets(np.array([len(text) for text in texts]))
        matrix = sparse.csr_array((counts, columns, row_starts), shape=(len(texts), len(self.types)))
        matrix.sort_indices()
        return matrix

    def occurrences(self) -> sparse.csr_array:
        """Word types by columns: how often each n-gram occurs in each word."""
        found = np.array(list(self.index.walk(self._spelled.ids)))
        levels, positions = np.nonzero((found >= 0) & self._spelled.predicted)
        return self._by_type(positions, found[levels, positions] + self.starts[levels])

    @cached_property
    def events(self) -> sparse.csr_array:
        """Like `occurrences`, but each token counts once, for the longest n-gram that ends in it."""
        longest = self._spelled.ids.astype(np.int64)
        for start, rows in zip(self.starts, self.index.walk(self._spelled.ids), strict=False):
            longest = np.where(rows >= 0, rows + start, longest)
        positions = np.flatnonzero(self._spelled.predicted)
        return self._by_type(positions, longest[positions])

    def _by_type(self, positions: Ints, columns: Ints) -> sparse.csr_array:
        types = np.cumsum(self._spelled.ids == BOS)[positions] - 1
        return sparse.csr_array((np.ones(len(types)), (types, columns)), shape=(len(self.types), self.starts[-1]))

    def spell(self, column: int) -> str:
        """The n-gram of a column, with ``_`` for the start or the end of a word."""
        level = int(np.searchsorted(self.starts, column, "right")) - 1
        ids = self.index.ngrams(level, np.array([column - self.starts[level]]))[0]
        return "".join(self.letters[i] if len(self.letters[i]) == 1 else "_" for i in ids)

    def place(self, model: Backoff) -> "PlacedModel":
        """Find a model's n-grams in the table."""
        ids = np.array([self._letter_ids.get(letter, UNK) for letter in model.words])
        rows = [ids]
        for level in range(1, self.order):
            prefixes, letters = rows[-1][model.index.prefixes(level)], ids[model.index.last_words(level)]
            rows.append(self.index.find(level, prefixes, letters))
        return PlacedModel(self, model, rows)


@dataclass(frozen=True, eq=False)
class PlacedModel:
    """A model, and each of its n-grams' row in a table's index. Where the table lacks it: -1, or UNK for a letter."""

    table: NgramTable
    model: Backoff
    rows: list[Ints]

    def lacking(self) -> Bools:
        """Which of the table's letters the model has not seen."""
        lacking = np.ones(len(self.table.letters), bool)
        lacking[self.rows[0]] = False
        return lacking

    def unigrams(self) -> Floats:
        """The log10 probability of each of the table's letters. The lacking ones share that of ``<unk>`` with it."""
        scores = np.full(len(self.table.letters), self.model.probs[0][UNK] - np.log10(1 + self.lacking().sum()))
        scores[self.rows[0][1:]] = self.model.probs[0][1:]
        return scores

    def probabilities(self) -> Floats:
        """For every column, the probability of the n-gram's last letter after the others."""
        levels = [10 ** self.unigrams()]
        for level in range(1, self.table.order):
            # One spare cell at the end of each array takes the n-grams whose row is -1.
            bows = np.ones(len(levels[-1]) + 1)
            bows[self.rows[level - 1]] = 10 ** self.model.bows[level - 1]
            probs = np.append(bows[self.table.prefixes[level]] * levels[-1][self.table.index.suffixes[level]], 0)
            probs[self.rows[level]] = 10 ** self.model.probs[level]
            levels.append(probs[:-1])
        return np.concatenate(levels)
