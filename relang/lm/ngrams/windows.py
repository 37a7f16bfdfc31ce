"""A text as windows, one at each token: the word before it, then the tokens from there on, as many as the order.

Sorting windows puts equal n-grams of every length side by side, which is how they are counted. An n-gram ends before
the next ``<s>``, and a window that starts at ``<s>`` has ``</s>`` as its word before.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from relang._util.jit import kernel, kernel_input
from relang._util.types import Ints
from relang.lm.tokens import BOS, EOS


class Windows(NamedTuple):
    """A row of word ids for each window, and how many times each counts."""

    tokens: Ints
    weights: Ints


def overlapping_runs(ids: Ints, order: int, size: int) -> Iterator[Ints]:
    """Whole sentences in runs of at most ``size`` tokens, each with the tokens around it that its windows need."""
    padded = np.concatenate([[EOS], ids, np.full(order - 1, BOS)], dtype=np.int32)
    for start in range(0, len(ids), size):
        yield padded[start : start + size + order]


def collect(pieces: Iterable[Windows], order: int, most: int) -> Windows:
    """Several sets of windows as one. Past ``most``, equal windows are merged, so memory follows the distinct ones."""
    held = [Windows(np.empty((0, order + 1), np.int32), np.empty(0, np.uint8))]
    length = 0
    for piece in pieces:
        if length > max(most, 2 * len(held[0].weights)):  # Merging only when they have doubled takes linear time.
            held = [_distinct(_joined(held))]
            length = len(held[0].weights)
        held.append(piece)
        length += len(piece.weights)
    return _joined(held)


def _joined(pieces: list[Windows]) -> Windows:
    """This empties the list, to free its memory."""
    tokens = np.concatenate([piece.tokens for piece in pieces], dtype=np.int32)
    weights = np.concatenate([piece.weights for piece in pieces])
    pieces.clear()
    return Windows(tokens, weights)


def _distinct(windows: Windows) -> Windows:
    tokens = windows.tokens
    for column in range(2, tokens.shape[1] - 1):  # What follows the end of the sentence makes no difference.
        tokens[tokens[:, column] == BOS, column + 1] = BOS
    places = sorting_order(tokens, range(tokens.shape[1]))
    tokens = tokens.take(places, axis=0)
    firsts = np.flatnonzero(np.append(True, (tokens[1:] != tokens[:-1]).any(axis=1)))
    return Windows(tokens.take(firsts, axis=0), np.add.reduceat(windows.weights.take(places), firsts, dtype=np.int64))


def sorting_order(table: Ints, columns: range) -> Ints:
    """The stable order of the rows of word ids by some columns, like ``np.lexsort`` but many times as fast.

    NumPy sorts plain integers with vector instructions. So a few columns at a time, from the last, are packed into one
    integer, with the row's present place in the low bits.
    """
    table = kernel_input(table, np.int32)
    place_bits = len(table).bit_length()
    word_bits = int(table.max(initial=1)).bit_length()
    at_once = (63 - place_bits) // word_bits
    places = np.arange(len(table), dtype=np.int64)
    keys = np.empty(len(table), np.int64)
    for end in range(columns.stop, columns.start, -at_once):
        _pack(table, places, max(end - at_once, columns.start), end, word_bits, place_bits, keys)
        keys.sort()
        _unpack(keys, place_bits, places)
        places, keys = keys, places
    return places


@kernel
def _pack(table: Ints, places: Ints, start: int, end: int, word_bits: int, place_bits: int, keys: Ints) -> None:
    for i in range(len(keys)):
        row = np.uint64(places[i])  # Unsigned subscripts skip numba's test for negative ones.
        key = 0
        for column in range(start, end):
            key = key << word_bits | table[row, np.uint64(column)]
        keys[i] = key << place_bits | i


@kernel
def _unpack(keys: Ints, place_bits: int, places: Ints) -> None:
    """Replace each key by its row."""
    for i in range(len(keys)):
        keys[i] = places[np.uint64(keys[i] & (1 << place_bits) - 1)]
