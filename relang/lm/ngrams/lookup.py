"""The compiled look-ups in a trie of n-grams: finding rows, and scoring text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import uint64

from relang._util.intrinsics import prefetch, sign_mask
from relang._util.jit import kernel, kernel_input
from relang._util.parallel import in_pieces
from relang._util.types import Floats, Ints
from relang.lm.tokens import BOS, UNK

#: Binary searches that advance together. They do not wait for each other, so their cache misses overlap.
_LANES = 512
#: The steps after which finished searches are dropped.
_STEPS = 3
#: The cells that `_search` works in.
_WORK = 4 * _LANES
#: How many positions before its turn a value is fetched.
_AHEAD = 32
#: Positions that a thread takes at once.
_PIECE = 1 << 17


class Trie(NamedTuple):
    """The levels above the unigrams, one after another in two int32 arrays.

    For each level, ``starts`` has the first row under each row of the level below, then the number of rows, and
    ``words`` has the last word of each row, ascending under one prefix.
    """

    starts: Ints
    words: Ints


def find_rows(starts: Ints, words: Ints, prefixes: Ints, wanted: Ints) -> Ints:
    """In one level of a trie, the row of each wanted word under its prefix; -1 where there is none."""
    prefixes = kernel_input(prefixes, np.int64)
    wanted = kernel_input(wanted, np.int32)
    if prefixes.shape != wanted.shape:
        raise ValueError("there must be a prefix for each word")
    rows = np.empty(len(wanted), np.int64)

    def find(piece: slice) -> None:
        _search(starts, words, prefixes[piece], wanted[piece], rows[piece], np.empty(_WORK, np.int64))

    in_pieces(find, len(rows), _PIECE)
    return rows


class Scorer(NamedTuple):
    """A back-off model in flat arrays, level after level, with the number of rows of each level in ``sizes``."""

    sizes: Ints
    starts: Ints
    words: Ints
    probs: Floats
    bows: Floats

    def scores(self, ids: Ints) -> Floats:
        """The log10 probability of each position of a text; 0 at ``<s>``."""
        ids = kernel_input(ids, np.int32)
        scores = np.empty(len(ids))

        def score(piece: slice) -> None:
            context = min(piece.start, len(self.sizes) - 1)
            part = ids[piece.start - context : piece.stop]
            found = np.empty(len(part))
            _score(*self, part, found, np.empty(2 * len(part) + _WORK, np.int64))
            scores[piece] = found[context:]

        in_pieces(score, len(ids), _PIECE)
        return scores

    def total(self, ids: Sequence[int]) -> float:
        """The sum of `scores` for a short text, at the least cost per call."""
        length = len(ids)
        return _score(*self, np.array(ids, np.int32), np.empty(length), np.empty(2 * length + _WORK, np.int64))


@kernel
def _search(starts: Ints, words: Ints, prefixes: Ints, wanted: Ints, rows: Ints, lanes: Ints) -> None:
    """`find_rows`, by binary searches that take each step together.

    The loops have no branch, since the processor could predict none of them: masks choose between values, and a search
    is dropped by not advancing the count. Unsigned subscripts skip numba's test for negative ones.
    """
    # For each search under way: the place of its result, the rows that are left to it, and the word that it wants.
    places = lanes
    lows = lanes[_LANES:]
    lengths = lanes[2 * _LANES :]
    targets = lanes[3 * _LANES :]
    for first in range(0, len(rows), _LANES):
        active = 0
        for place in range(first, first + _LANES if first + _LANES < len(rows) else len(rows)):
            # All ones if 0 <= prefix < len(starts) - 1.
            is_row = sign_mask(~prefixes[place] & (prefixes[place] + 1 - len(starts)))
            rows[place] = -1
            lows[uint64(active)] = prefixes[place] & is_row
            places[uint64(active)] = place
            active -= is_row
            prefetch(starts, prefixes[place] & is_row)
        left = 0
        for lane in range(active):  # From each prefix to the rows under it.
            low = starts[uint64(lows[lane])]
            high = starts[uint64(lows[lane] + 1)]
            place = places[lane]
            to = uint64(left)
            places[to] = place
            lows[to] = low
            lengths[to] = high - low
            targets[to] = wanted[uint64(place)]
            left += high > low
            prefetch(words, (low + high) >> 1)
        while left:
            active = left
            left = 0
            for _ in range(_STEPS):
                for lane in range(active):
                    low = lows[lane]
                    half = lengths[lane] >> 1
                    low += half & sign_mask(words[uint64(low + half)] - targets[lane] - 1)  # If that word <= target.
                    lows[lane] = low
                    lengths[lane] -= half
                    prefetch(words, low + (lengths[lane] >> 1))
            for lane in range(active):
                place = places[lane]
                low = lows[lane]
                length = lengths[lane]
                target = targets[lane]
                rows[uint64(place)] = low | sign_mask(-abs(words[uint64(low)] - target))  # -1 unless they are equal.
                to = uint64(left)
                places[to] = place
                lows[to] = low
                lengths[to] = length
                targets[to] = target
                left += length > 1


@kernel
def _score(
    sizes: Ints, starts: Ints, words: Ints, probs: Floats, bows: Floats, ids: Ints, scores: Floats, work: Ints
) -> float:
    """Fill ``scores`` and return their sum. It is `Backoff.back_off` level by level, compiled for speed."""
    length = len(ids)
    contexts = work[:length]
    rows = work[length : 2 * length]
    lanes = work[2 * length :]
    for i in range(length):
        contexts[i] = ids[i] if 0 <= ids[i] < sizes[0] else UNK
        scores[i] = probs[contexts[i]]
    below = 0  # The number of n-grams in the levels under that of the contexts.
    for level in range(1, len(sizes)):
        here = below + sizes[level - 1]
        rows[:1] = -1
        level_starts = starts[below + level - 1 : here + level]
        _search(level_starts, words[here - sizes[0] :], contexts, ids[1:], rows[1:], lanes)
        for i in range(1, length):
            ahead = i + _AHEAD if i + _AHEAD < length else i
            prefetch(probs, here + rows[ahead])
            prefetch(bows, below + contexts[ahead - 1])
            # Again no branch: where a value is not wanted, the array's first is read and multiplied by zero.
            unlisted = sign_mask(rows[i])
            backs_off = unlisted & sign_mask(~contexts[i - 1])
            prob = probs[uint64((here + rows[i]) & ~unlisted)]
            bow = bows[uint64((below + contexts[i - 1]) & backs_off)]
            scores[i] = prob * (1 + unlisted) - scores[i] * unlisted - bow * backs_off
        contexts, rows = rows, contexts
        below = here
    total = 0.0
    for i in range(length):
        if ids[i] == BOS:
            scores[i] = 0
        total += scores[i]
    return total
