"""A set of n-grams as a trie in sorted arrays."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from relang._util.arrays import sorted_distinct, split, unique_keys
from relang._util.jit import kernel_input
from relang._util.types import Bools, Ints
from relang.errors import LimitError
from relang.lm.ngrams.lookup import Trie, find_rows
from relang.lm.tokens import WordTable, vocabulary_of

MAX_ORDER = 10
#: Distinct n-grams of one order. Rows are stored as int32.
MAX_NGRAMS = 2**31 - 1
#: Keys that are converted at once, to stay in the processor's cache.
_KEYS_AT_ONCE = 1 << 16


def check_ngram_count(count: int) -> None:
    """Refuse more n-grams of one order than an index can hold."""
    if count > MAX_NGRAMS:
        raise LimitError(f"there are more than {MAX_NGRAMS:,} n-grams of one order: use a lower order or less text")


def starts_of(followers: Ints) -> Ints:
    """One level's `NgramIndex.starts`, given how many of its rows each prefix has."""
    starts = np.zeros(len(followers) + 1, np.int32)
    np.cumsum(followers, dtype=np.int32, out=starts[1:])
    return starts


class NgramIndex:
    """Gives each n-gram a row in the table of its order. Level ``k`` holds the n-grams of ``k + 1`` tokens.

    A unigram's row is its word id. A longer n-gram has the key ``row of its prefix * size + its last word``, and its
    row is the place of that key in the sorted ``keys[k]``. So every n-gram's prefix is listed, and the n-grams of one
    context are adjacent. ``<s>`` stands only at the start of an n-gram.

    Array arithmetic uses the ``keys``; look-ups and files use the more compact ``trie``. An index is made from either,
    and derives the other when it is first needed.

    Attributes
    ----------
    size
        The number of words.
    sizes
        The number of rows of each level.
    """

    def __init__(self, size: int, higher_keys: Sequence[Ints] = ()) -> None:
        self.size = size
        self.sizes = [size, *map(len, higher_keys)]
        check_ngram_count(max(self.sizes))
        self.keys = [np.arange(size), *higher_keys]

    @classmethod
    def from_trie(cls, sizes: Sequence[int], trie: Trie) -> "NgramIndex":
        """The index of a trie whose levels have these numbers of rows."""
        index = cls.__new__(cls)
        index.size = sizes[0]
        index.sizes = list(sizes)
        index.trie = Trie(*(kernel_input(array, np.int32) for array in trie))
        return index

    def __reduce__(self) -> tuple[Any, ...]:
        return NgramIndex.from_trie, (self.sizes, self.trie)

    @property
    def order(self) -> int:
        return len(self.sizes)

    @cached_property
    def keys(self) -> list[Ints]:
        result = [np.arange(self.size)]
        for starts, words in zip(self.starts[1:], self.words[1:], strict=True):
            result.append(np.repeat(np.arange(len(starts) - 1) * self.size, np.diff(starts)))
            result[-1] += words
        return result

    @cached_property
    def trie(self) -> Trie:
        all_starts = np.empty(sum(rows + 1 for rows in self.sizes[:-1]), np.int32)
        trie = Trie(all_starts, np.empty(sum(self.sizes[1:]), np.int32))
        for keys, starts, words in zip(self.keys[1:], *self._levels(trie), strict=True):
            fill_level(keys, self.size, starts, words)
        return trie

    def _levels(self, trie: Trie) -> tuple[list[Ints], list[Ints]]:
        return split(trie.starts, [rows + 1 for rows in self.sizes[:-1]]), split(trie.words, self.sizes[1:])

    @cached_property
    def starts(self) -> list[Ints]:
        """For each level, as int32: the rows under prefix ``p`` are ``starts[level][p]:starts[level][p + 1]``."""
        return [np.array([0, self.size], np.int32), *self._levels(self.trie)[0]]

    @cached_property
    def words(self) -> list[Ints]:
        """For each level, the last word of each row, as int32."""
        return [np.arange(self.size, dtype=np.int32), *self._levels(self.trie)[1]]

    def prefixes(self, level: int) -> Ints:
        """For each row, the row one level down of the n-gram without its last token (0 for unigrams)."""
        return self.keys[level] // self.size

    def last_words(self, level: int) -> Ints:
        """The last word of each row."""
        return self.words[level].astype(np.int64)

    @cached_property
    def suffixes(self) -> list[Ints]:
        """For each level and row, the row one level down of the n-gram without its first token; -1 if not listed."""
        result: list[Ints] = [np.zeros(self.size, np.int64)]
        for level in range(1, self.order):
            result.append(self.find(level - 1, self.per_row(level, result[-1]), self.words[level]))
        return result

    def per_row(self, level: int, values: Any) -> Any:
        """Given a value for each row of the level below, the value of each row's prefix."""
        return np.repeat(values, np.diff(self.starts[level]))

    def ngrams(self, level: int, rows: Ints | slice = slice(None)) -> Ints:
        """The word ids of some rows, one n-gram to a row of the result. A slice must have no step."""
        if isinstance(rows, slice):
            return consecutive_ngrams(self.starts[: level + 1], self.words[: level + 1], rows)
        columns = []
        for keys in self.keys[level::-1]:
            rows, words = np.divmod(keys[rows], self.size)
            columns.append(words.astype(np.int32))
        return np.column_stack(columns[::-1])

    def subset(self, kept: Sequence[Bools]) -> "NgramIndex":
        """The index of some rows, given by a mask for each level above the unigrams. Their prefixes must be kept."""
        known = vars(self).get("suffixes")  # If they have been found, they need not be found again.
        new_rows = np.append(self.keys[0], -1)
        higher_keys = []
        suffixes = []
        for level, mask in enumerate(kept, 1):
            rows = np.flatnonzero(mask)
            keys = self.keys[level].take(rows)
            prefixes = keys // self.size
            higher_keys.append(keys + (new_rows.take(prefixes) - prefixes) * self.size)
            if known:
                suffixes.append(new_rows.take(known[level].take(rows)))
            new_rows = np.full(len(mask) + 1, -1)  # The last cell is for the row -1.
            new_rows[rows] = np.arange(len(rows))
        index = NgramIndex(self.size, higher_keys)
        if known:
            index.suffixes = [known[0], *suffixes]
        return index

    def find(self, level: int, prefixes: Ints, words: Ints) -> Ints:
        """The row of each prefix followed by its word; -1 where that is not listed, or the prefix is -1."""
        if level == 0:
            return words.astype(np.int64)
        return find_rows(self.starts[level], self.words[level], prefixes, words)

    def find_ngrams(self, ngrams: Ints) -> Ints:
        """The row of each n-gram, given as a row of word ids; -1 where it is not listed."""
        rows = ngrams[:, 0]
        for level in range(1, ngrams.shape[1]):
            rows = self.find(level, rows, ngrams[:, level])
        return rows

    def find_one(self, ngram: Sequence[int]) -> int:
        """`find_ngrams` for one n-gram, at the least cost per call."""
        row = ngram[0]
        for level, word in enumerate(ngram[1:], 1):
            start, end = self.starts[level][row : row + 2]
            row = start + self.words[level][start:end].searchsorted(np.int32(word))
            if row == end or self.words[level][row] != word:
                return -1
        return int(row)

    def walk(self, ids: Ints) -> Iterator[Ints]:
        """For each level, the row of the n-gram that ends at each position of a text; -1 where there is none."""
        rows = ids
        yield rows
        for level in range(1, self.order):
            rows = np.append(-1, self.find(level, rows[:-1], ids[1:]))[: len(ids)]
            yield rows

    def rows_of(self, other: "NgramIndex", ids: Ints) -> list[Ints]:
        """For each level of both indexes, this one's row for each n-gram of the other; -1 where it has none.

        ``ids`` has this index's id for each of the other's words, or -1.
        """
        rows: list[Ints] = [ids.astype(np.int64)]
        for level in range(1, min(self.order, other.order)):
            rows.append(self.find(level, other.per_row(level, rows[-1]), ids[other.words[level]]))
        return rows


def consecutive_ngrams(starts: Sequence[Ints], words: Sequence[Ints], rows: slice) -> Ints:
    """The word ids of consecutive rows of a trie's last level. Their prefixes are consecutive too."""
    first, end, _ = rows.indices(len(words[-1]))
    ngrams = np.empty((end - first, len(words)), np.int32)
    spans = np.arange(len(ngrams) + 1)  # The rows ``first:end`` of a level lie over these spans of the n-grams.
    for level in reversed(range(len(words)) if len(ngrams) else []):
        last_words = words[level][first:end]
        ngrams[:, level] = last_words if level == len(words) - 1 else last_words.repeat(np.diff(spans))
        low = int(starts[level].searchsorted(np.int32(first), "right")) - 1
        high = int(starts[level].searchsorted(np.int32(end), "left"))
        spans = spans.take(starts[level][low : high + 1] - first, mode="clip")
        first = low
        end = high
    return ngrams


def fill_level(keys: Ints, size: int, starts: Ints, words: Ints) -> None:
    """Write sorted keys as one level of a trie."""
    starts[:] = 0
    for first in range(0, len(keys), _KEYS_AT_ONCE):
        rows = slice(first, first + _KEYS_AT_ONCE)
        prefixes = keys[rows] // size
        words[rows] = keys[rows] - prefixes * size
        starts[prefixes[0] + 1 : prefixes[-1] + 2] += np.bincount(prefixes - prefixes[0])
    np.cumsum(starts, out=starts)


def resized(index: NgramIndex, size: int) -> NgramIndex:
    """The same n-grams in a vocabulary that is longer or shorter at its end."""
    change = size - index.size
    return NgramIndex(size, [index.keys[level] + change * index.prefixes(level) for level in range(1, index.order)])


class Indexed(Protocol):
    """N-grams with their vocabulary, such as `Counts` or a `Backoff`."""

    @property
    def words(self) -> Sequence[str]: ...

    @property
    def index(self) -> NgramIndex: ...


def shared_index(parts: Sequence[Indexed]) -> tuple[Sequence[str], NgramIndex, list[list[Ints]]]:
    """Put the n-grams of several counts or models, of any orders and vocabularies, on one index.

    Returns
    -------
    words
        The union of the vocabularies.
    index
        The union of the n-grams.
    rows
        ``rows[part][level]`` has the row in ``index`` of each of that part's n-grams. Level 0 holds word ids.
    """
    words = parts[0].words
    if all(part.words is words for part in parts):
        ids: list[Ints] = [np.arange(len(words))] * len(parts)
    else:
        words = vocabulary_of(*(part.words for part in parts))
        table = WordTable(words)
        ids = [table.ids(part.words) for part in parts]
    return words, *union_index(len(words), [part.index for part in parts], ids)


def union_index(size: int, indexes: Sequence[NgramIndex], ids: Sequence[Ints]) -> tuple[NgramIndex, list[list[Ints]]]:
    """`shared_index`, given each index's word ids in a vocabulary of ``size`` words. Several words may get one id."""
    rows: list[list[Ints]] = [[own.astype(np.int64, copy=False)] for own in ids]
    higher_keys: list[Ints] = []
    for level in range(1, max(index.order for index in indexes)):
        parts = [(index, own) for index, own in zip(indexes, rows, strict=True) if index.order > level]
        lengths = [index.sizes[level] for index, _ in parts]
        keys = np.empty(sum(lengths), np.int64)
        for (index, own), part in zip(parts, split(keys, lengths), strict=True):
            np.add(index.per_row(level, own[-1] * size), own[0][index.words[level]], out=part)
        del part
        keys = sorted_distinct(keys)
        starts = np.empty((len(higher_keys[-1]) if higher_keys else size) + 1, np.int32)
        words = np.empty(len(keys), np.int32)
        fill_level(keys, size, starts, words)
        for index, own in parts:
            wanted = own[0].astype(np.int32)[index.words[level]]
            own.append(find_rows(starts, words, index.per_row(level, own[-1]), wanted))
        higher_keys.append(keys)
    return NgramIndex(size, higher_keys), rows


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
