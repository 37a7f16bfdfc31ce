"""The hash table in which the n-grams of one order are counted."""

import secrets

import numpy as np

from relang._util.intrinsics import prefetch
from relang._util.jit import kernel, kernel_input
from relang._util.types import Ints
from relang.lm.ngrams.index import MAX_NGRAMS, check_ngram_count
from relang.lm.tokens import BOS

#: The share of its slots at which a table is full.
_LOAD = 0.7
#: A table of fewer slots grows fourfold when it is full, and a larger one twofold.
_SMALL = 1 << 20
#: How many n-grams before its turn an n-gram's slot is fetched.
_AHEAD = 16


class CountTable:
    """Counts n-grams, each given as its prefix's row and its last word, and gives them rows in order of first sight.

    Its memory depends on the number of distinct n-grams alone.
    """

    def __init__(self) -> None:
        self._length = 0
        self._seed = secrets.randbits(63)  # So that no text can be made to collide. The rows do not depend on it.
        self._slots: Ints = np.zeros((0, 2), np.int64)  # Each has a key, and its row plus one.
        self._counts: Ints = np.zeros(0, np.int64)
        self._grow(1 << 12)

    def add(self, prefixes: Ints, words: Ints, weights: Ints) -> Ints:
        """Count each n-gram by its weight, and return its row: -1 where the prefix is -1 or the word is ``<s>``."""
        inputs = kernel_input(prefixes, np.int32), kernel_input(words, np.int32), kernel_input(weights, np.int64)
        rows, done = np.empty(len(words), np.int32), 0
        while True:
            rest = (array[done:] for array in (*inputs, rows))
            added, self._length = _add(*rest, self._slots, self._counts, self._length, self._seed)
            if (done := done + added) == len(rows):
                return rows
            self._grow(len(self._slots) * (4 if len(self._slots) < _SMALL else 2))

    def _grow(self, size: int) -> None:
        check_ngram_count(self._length + 1)
        old, self._slots = self._slots, np.zeros((size, 2), np.int64)
        _move(old, self._slots, self._seed)
        del old
        counts, self._counts = self._counts, np.zeros(min(int(_LOAD * size), MAX_NGRAMS), np.int64)
        self._counts[: len(counts)] = counts

    def pop_all(self) -> tuple[Ints, Ints, Ints]:
        """The prefix, the word and the count of each row. This frees the table, which cannot be used again."""
        prefixes, words, counts = np.empty(self._length, np.int32), np.empty(self._length, np.int32), self._counts
        _unpack(self._slots, prefixes, words)
        del self._slots, self._counts
        return prefixes, words, counts[: self._length]


@kernel
def _home(key: int, seed: int, size: int) -> int:
    """Where the search for a key starts. Keys keep their order in a larger table, so moving them is one pass."""
    state = (key ^ seed) * 0x2545F4914F6CDD1D
    state = (state ^ (state >> 32 & 0xFFFFFFFF)) * 0x5851F42D4C957F2D
    return (state >> 33 & 0x7FFFFFFF) * size >> 31


@kernel
def _add(
    prefixes: Ints, words: Ints, weights: Ints, rows: Ints, slots: Ints, counts: Ints, length: int, seed: int
) -> tuple[int, int]:
    """Add n-grams until the table is full. Returns how many were added, and the table's new length."""
    size, done = len(slots), len(rows)
    for i in range(len(rows)):
        if i + _AHEAD < len(rows):
            prefetch(slots, 2 * _home(prefixes[i + _AHEAD] << 32 | words[i + _AHEAD], seed, size))
        rows[i] = -1
        if prefixes[i] < 0 or words[i] == BOS:
            continue
        key = prefixes[i] << 32 | words[i]
        slot = _home(key, seed, size)
        while slots[slot, 1] and slots[slot, 0] != key:
            slot = (slot + 1) & (size - 1)
        if not slots[slot, 1]:
            if length == len(counts):
                done = i
                break
            length += 1
            slots[slot, 0], slots[slot, 1] = key, length
        rows[i] = slots[slot, 1] - 1
    for i in range(done):  # In a loop of its own, where the cache misses overlap.
        if i + _AHEAD < done:
            prefetch(counts, rows[i + _AHEAD])
        if rows[i] >= 0:
            counts[rows[i]] += weights[i]
    return done, length


@kernel
def _move(old: Ints, slots: Ints, seed: int) -> None:
    for i in range(len(old)):
        if old[i, 1]:
            slot = _home(old[i, 0], seed, len(slots))
            while slots[slot, 1]:
                slot = (slot + 1) & (len(slots) - 1)
            slots[slot, 0], slots[slot, 1] = old[i, 0], old[i, 1]


@kernel
def _unpack(slots: Ints, prefixes: Ints, words: Ints) -> None:
    for i in range(len(slots)):
        if slots[i, 1]:
            prefixes[slots[i, 1] - 1], words[slots[i, 1] - 1] = slots[i, 0] >> 32, slots[i, 0] & 0xFFFFFFFF
