"""A text as windows, one at each token: the word before it, then the tokens from there on, as many as the order.

Sorting windows puts equal n-grams of every length side by side, which is how they are counted. An n-gram ends before
the next ``<s>``, and a window that starts at ``<s>`` has ``</s>`` as its word before.
"""

import secrets
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from relang._util.arrays import starts_of_runs
from relang._util.jit import kernel, kernel_input
from relang._util.types import Ints
from relang.lm.tokens import BOS, EOS

#: An odd number with well-mixed bits, for multiplicative hashing.
HASH_FACTOR = 0x2545F4914F6CDD1D


class TextWindows(NamedTuple):
    """A row of word ids for each window, and how many times each counts."""

    tokens: Ints
    weights: Ints


def overlapping_runs(ids: Ints, order: int, size: int) -> Iterator[Ints]:
    """Whole sentences in runs of at most ``size`` tokens, each with the tokens around it that its windows need."""
    narrowest = np.min_scalar_type(ids.max(initial=0))
    padded = np.concatenate([[EOS], ids, np.full(order - 1, BOS)], dtype=narrowest, casting="unsafe")
    for start in range(0, len(ids), size):
        yield padded[start : start + size + order]


def windows_of(run: Ints, order: int, weights: Ints) -> TextWindows:
    """The windows of one of `overlapping_runs`, given a weight for each.

    With few words, as in a model of characters, most windows are repeats, and each fits in one integer with its weight.
    Sorting those merges the repeats, at a fraction of what they would cost later.
    """
    largest = int(run.max())
    word_bits = largest.bit_length()
    weight_bits = int(weights.max()).bit_length()
    if largest**2 > len(weights) or (order + 1) * word_bits + weight_bits > 64:
        return TextWindows(sliding_window_view(run, order + 1), weights)
    keys = weights.astype(np.uint64)
    _add_windows(kernel_input(run, np.int32), order, word_bits, weight_bits, keys.view(np.int64))
    keys.sort()
    firsts = np.flatnonzero(starts_of_runs(keys >> weight_bits))
    distinct = keys.take(firsts) >> weight_bits
    tokens = np.empty((len(distinct), order + 1), run.dtype)
    for column in range(order + 1):
        tokens[:, column] = distinct >> column * word_bits & (1 << word_bits) - 1
    keys &= (1 << weight_bits) - 1
    return TextWindows(tokens, np.add.reduceat(keys.view(np.int64), firsts))


@kernel
def _add_windows(run: Ints, order: int, word_bits: int, weight_bits: int, keys: Ints) -> None:
    """Pack each window into its key, above the weight, with the word before lowest."""
    mask = (1 << order * word_bits) - 1
    ahead = 0  # The tokens from the present one on.
    for place in range(len(run) - 1, 0, -1):
        word = run[np.uint64(place)]  # Unsigned subscripts skip numba's test for negative ones.
        ahead = (ahead << word_bits | word) & mask
        if place <= len(keys):
            keys[np.uint64(place - 1)] |= (ahead << word_bits | run[np.uint64(place - 1)]) << weight_bits
        if word == BOS:  # To the windows before it, what follows makes no difference.
            ahead = BOS


def collect(pieces: Iterable[TextWindows], order: int, most: int) -> TextWindows:
    """Several sets of windows as one. Past ``most``, equal windows are merged, so memory follows the distinct ones."""
    held = [TextWindows(np.empty((0, order + 1), np.int32), np.empty(0, np.uint8))]
    length = distinct = 0
    for piece in pieces:
        held.append(piece)
        length += len(piece.weights)
        if length > max(most, 3 * distinct):  # Merging only when they have trebled keeps its time linear.
            held = [_distinct(_joined(held))]
            length = distinct = len(held[0].weights)
    return _joined(held)


def _joined(pieces: list[TextWindows]) -> TextWindows:
    """This empties the list, to free its memory."""
    tokens = np.concatenate([piece.tokens for piece in pieces], dtype=np.int32)
    weights = np.concatenate([piece.weights for piece in pieces])
    pieces.clear()
    return TextWindows(tokens, weights)


def _distinct(windows: TextWindows) -> TextWindows:
    weights = windows.weights.astype(np.int64, copy=False)
    slots = np.zeros(1 << (2 * len(weights)).bit_length(), np.int32)
    # With a random seed, no text can be made to collide. The result does not depend on it.
    size = _merge_equal(windows.tokens, weights, slots, secrets.randbits(63))
    return TextWindows(windows.tokens[:size].copy(), weights[:size].copy())


@kernel
def _merge_equal(tokens: Ints, weights: Ints, slots: Ints, seed: int) -> int:
    """Move the distinct windows to the front, and return their number. ``slots`` is a hash table of their rows + 1."""
    size = 0
    for window in range(len(tokens)):
        state = seed
        has_ended = False  # What follows the end of the sentence makes no difference.
        for column in range(tokens.shape[1]):
            word = BOS if has_ended else tokens[window, column]
            has_ended = column > 1 and word == BOS
            tokens[size, column] = word
            state = (state ^ word ^ (state >> 29)) * HASH_FACTOR
        slot = (state >> 32) & (len(slots) - 1)
        while slots[slot]:
            row = slots[slot] - 1
            differences = 0
            for column in range(tokens.shape[1]):
                differences |= tokens[row, column] ^ tokens[size, column]
            if not differences:
                weights[row] += weights[window]
                break
            slot = (slot + 1) & (len(slots) - 1)
        else:
            weights[size] = weights[window]
            size += 1
            slots[slot] = size
    return size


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
