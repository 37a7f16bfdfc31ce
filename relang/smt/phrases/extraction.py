"""The phrase pairs that agree with a word alignment."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from relang._util.jit import kernel
from relang._util.ragged import Ragged
from relang._util.types import Bools, Ints
from relang.smt.alignment import Links

MONOTONE, SWAP, DISCONTINUOUS = range(3)


@dataclass(frozen=True)
class Occurrences:
    """Every occurrence of a phrase pair, in the order of the text."""

    source: Ragged
    target: Ragged
    orientations: Ints  # Two columns: the orientation to the previous target phrase, and to the next.

    def __getitem__(self, rows: Ints | Bools) -> "Occurrences":
        return Occurrences(self.source[rows], self.target[rows], self.orientations[rows])


class _Side(NamedTuple):
    bounds: Ints
    lowest: Ints  # By token: the first position that it is linked to; beyond the text if there is none.
    highest: Ints  # The last such position, or -2, which is next to no token.


def extract(source: Ragged, target: Ragged, links: Links, max_length: int) -> Occurrences:
    """Find the pairs of spans, of up to ``max_length`` tokens, that hold a link and that no link leaves."""
    sides = (
        _Side(source.bounds, *_link_extents(len(source.values), links.source, links.target)),
        _Side(target.bounds, *_link_extents(len(target.values), links.target, links.source)),
    )
    count = _extract(*sides, max_length, np.empty((2, 0), np.int32), np.empty((4, 0), np.int8))
    starts = np.empty((2, count), np.int32)
    details = np.empty((4, count), np.int8)
    _extract(*sides, max_length, starts, details)
    return Occurrences(
        Ragged(source.values, starts[0], details[0]), Ragged(target.values, starts[1], details[1]), details[2:].T
    )


def _link_extents(tokens: int, own: Ints, other: Ints) -> tuple[Ints, Ints]:
    """The first and the last position that each token is linked to. Without a link: beyond any text, and -2."""
    lowest = np.full(tokens, np.iinfo(np.int32).max, np.int64)
    highest = np.full(tokens, -2)
    np.minimum.at(lowest, own, other)
    np.maximum.at(highest, own, other)
    return lowest, highest


@kernel
def _orientations(
    source: _Side, target: _Side, sentence: int, first: int, last: int, low: int, high: int
) -> tuple[int, int]:
    """Orientations, read from the links of the target tokens on either side of the pair."""
    before = after = DISCONTINUOUS
    if low == target.bounds[sentence]:
        before = MONOTONE if first == source.bounds[sentence] else DISCONTINUOUS
    elif target.highest[low - 1] == first - 1:
        before = MONOTONE
    elif target.lowest[low - 1] == last + 1:
        before = SWAP
    if high + 1 == target.bounds[sentence + 1]:
        after = MONOTONE if last + 1 == source.bounds[sentence + 1] else DISCONTINUOUS
    elif target.lowest[high + 1] == last + 1:
        after = MONOTONE
    elif target.highest[high + 1] == first - 1:
        after = SWAP
    return before, after


@kernel
def _extract(source: _Side, target: _Side, max_length: int, starts: Ints, details: Ints) -> int:
    """Count the pairs, and write as many as there is room for."""
    count = 0
    for sentence in range(len(source.bounds) - 1):
        floor, ceiling = target.bounds[sentence], target.bounds[sentence + 1]
        for first in range(source.bounds[sentence], source.bounds[sentence + 1]):
            lowest = ceiling
            highest = -1
            for last in range(first, min(first + max_length, source.bounds[sentence + 1])):
                lowest = min(lowest, source.lowest[last])
                highest = max(highest, source.highest[last])
                closed = highest >= 0 and highest - lowest < max_length
                for token in range(lowest, highest + 1):
                    closed = closed and first <= target.lowest[token] and target.highest[token] <= last
                if not closed:
                    continue
                for low in range(lowest, max(floor - 1, highest - max_length), -1):
                    if low < lowest and target.highest[low] >= 0:
                        break
                    for high in range(highest, min(ceiling, low + max_length)):
                        if high > highest and target.highest[high] >= 0:
                            break
                        if count < starts.shape[1]:
                            starts[0, count] = first
                            starts[1, count] = low
                            details[0, count] = last - first + 1
                            details[1, count] = high - low + 1
                            orientations = _orientations(source, target, sentence, first, last, low, high)
                            details[2, count], details[3, count] = orientations
                        count += 1
    return count
