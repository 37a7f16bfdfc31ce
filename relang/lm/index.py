"""A set of n-grams as a trie in sorted arrays."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from relang._util.arrays import rows_in, unique_keys
from relang._util.types import Bools, Ints
from relang.lm.encoding import BOS

MAX_ORDER = 10


class NgramIndex:
    """Gives each n-gram a row in the table of its order. Level ``k`` holds the n-grams of ``k + 1`` tokens.

    A unigram's row is its word id. A longer n-gram has the key ``row of its prefix * size + its last word``, and its
    row is the place of that key in the sorted ``keys[k]``. So every n-gram's prefix is listed, and the n-grams of one
    context are adjacent.
    """

    def __init__(self, size: int, higher_keys: Sequence[Ints] = ()) -> None:
        self.size = size
        self.keys: list[Ints] = [np.arange(size), *higher_keys]

    def __reduce__(self) -> tuple[Any, ...]:
        return NgramIndex, (self.size, self.keys[1:])

    @property
    def order(self) -> int:
        return len(self.keys)

    def prefixes(self, level: int) -> Ints:
        """For each row, the row one level down of the n-gram without its last token (0 for unigrams)."""
        return self.keys[level] // self.size

    def last_words(self, level: int) -> Ints:
        return self.keys[level] % self.size

    @cached_property
    def suffixes(self) -> list[Ints]:
        """For each level and row, the row one level down of the n-gram without its first token; -1 if not listed."""
        result: list[Ints] = [np.zeros(self.size, np.int64)]
        for level in range(1, self.order):
            result.append(self.find(level - 1, result[-1][self.prefixes(level)], self.last_words(level)))
        return result

    def ngrams(self, level: int, rows: Ints | slice = slice(None)) -> Ints:
        """The word ids of some rows, one n-gram to a row of the result."""
        columns = []
        for keys in self.keys[level::-1]:
            rows, words = np.divmod(keys[rows], self.size)
            columns.append(words.astype(np.int32))
        return np.column_stack(columns[::-1])

    def subset(self, kept: Sequence[Bools]) -> "NgramIndex":
        """The index of some rows, given by a mask for each level above the unigrams. Their prefixes must be kept."""
        new_rows, higher_keys = self.keys[0], []
        for level, mask in enumerate(kept, 1):
            higher_keys.append(new_rows[self.prefixes(level)[mask]] * self.size + self.last_words(level)[mask])
            new_rows = np.cumsum(mask) - 1
        return NgramIndex(self.size, higher_keys)

    def find(self, level: int, prefixes: Ints, words: Ints) -> Ints:
        """The row of each prefix followed by its word; -1 where that is not listed, or the prefix is -1."""
        if level == 0:
            return words
        keys = self.keys[level]
        if not len(keys):
            return np.full(len(words), -1)
        # Searching for sorted keys walks through memory once, which beats both unsorted search and a hash table.
        wanted, places = unique_keys(prefixes.astype(np.int64) * self.size + words)
        return rows_in(keys, wanted)[places]

    def find_ngrams(self, ngrams: Ints) -> Ints:
        """The row of each n-gram, given as a row of word ids; -1 where it is not listed."""
        rows = ngrams[:, 0]
        for level in range(1, ngrams.shape[1]):
            rows = self.find(level, rows, ngrams[:, level])
        return rows

    def walk(self, ids: Ints) -> Iterator[Ints]:
        """For each level, the row of the n-gram that ends at each position of a text; -1 where there is none."""
        rows = ids
        yield rows
        inside = ids[1:] != BOS
        for level in range(1, self.order):
            before = np.flatnonzero((rows[:-1] >= 0) & inside)
            found = self.find(level, rows[before], ids[1:][before])
            rows = np.full(len(ids), -1)
            rows[1:][before] = found
            yield rows


def index_ngrams(size: int, tables: Sequence[Ints]) -> tuple[NgramIndex, list[Ints]]:
    """Index tables of n-grams of any widths, with all their prefixes. Also gives the row of each n-gram."""
    rows = [table[:, 0].astype(np.int64) for table in tables]
    higher_keys = []
    for level in range(1, max(table.shape[1] for table in tables)):
        longer = [i for i, table in enumerate(tables) if table.shape[1] > level]
        keys, places = unique_keys(np.concatenate([rows[i] * size + tables[i][:, level] for i in longer]))
        higher_keys.append(keys)
        for i, part in zip(longer, np.split(places, np.cumsum([len(rows[i]) for i in longer])), strict=False):
            rows[i] = part
    return NgramIndex(size, higher_keys), list(rows)
