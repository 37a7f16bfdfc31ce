"""Helpers for arrays of integers: runs, groups, sorted keys and numbering."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, islice, pairwise
from typing import Any

import numpy as np

from relang._util.types import Bools, Floats, Ints


def ranks_in_groups(groups: Ints) -> Ints:
    """How many equal values come before each value of a sorted array."""
    positions = np.arange(len(groups))
    return positions - np.maximum.accumulate(np.where(np.diff(groups, prepend=groups[:1]) != 0, positions, 0))


def best_of_groups(groups: Ints, merits: Floats | Ints, count: int) -> Ints:
    """The places of the ``count`` highest merits in each group: by group, best first, and in order where they tie."""
    order = np.lexsort((-merits, groups))
    return order[ranks_in_groups(groups[order]) < count]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of ``arange(start, start + length)`` for each pair."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(ends[-1] if len(ends) else 0)


def offsets(lengths: Ints) -> Ints:
    """Where each of consecutive pieces starts, then where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def split(array: Any, lengths: Sequence[int]) -> list[Any]:
    """Views of the consecutive pieces of an array that have these lengths."""
    return [array[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


class Numbering(dict[str, int]):
    """Gives each string the next number when it is first looked up. ``list()`` of it is the strings by number."""

    def __missing__(self, key: str) -> int:
        self[key] = number = len(self)
        return number

    def numbers(self, keys: Iterable[str]) -> Ints:
        """The number of each key."""
        return np.fromiter(map(self.__getitem__, keys), np.int32)

    def since(self, count: int) -> list[str]:
        """The strings that came after the first ``count``."""
        return list(islice(reversed(self), len(self) - count))[::-1]


def rows_in(keys: Ints, wanted: Ints) -> Ints:
    """The place of each wanted value among sorted ``keys``, of which there must be some; -1 where it has none."""
    rows = np.searchsorted(keys, wanted)
    return np.where(keys.take(rows, mode="clip") == wanted, rows, -1)


def sorted_distinct(keys: Ints) -> Ints:
    """``np.unique(keys)`` with no copy: it sorts ``keys`` in place."""
    keys.sort()
    return keys[starts_of_runs(keys)]


def starts_of_runs(values: Ints) -> Bools:
    """Which values differ from the one before."""
    first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first


def unique_keys(keys: Ints) -> tuple[Ints, Ints]:
    """``np.unique(keys, return_inverse=True)``, several times as fast. Overwrites ``keys``."""
    shift = len(keys).bit_length()
    if int(max(keys.max(initial=0), -keys.min(initial=0))).bit_length() + shift < 64:
        # Sorting values is much faster than sorting indices, so each key carries its position in its low bits.
        keys <<= shift
        keys |= np.arange(len(keys))
        keys.sort()
        order = keys & ((1 << shift) - 1)
        keys >>= shift
    else:
        order = np.argsort(keys)
        keys = keys[order]
    first = starts_of_runs(keys)
    places = np.empty(len(keys), np.int64)
    places[order] = np.cumsum(first, dtype=np.int32) - 1
    return keys[first], places
