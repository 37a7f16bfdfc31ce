"""The compiled look-ups in a trie of n-grams: finding rows, and scoring text.

They share a file because numba's cache does not notice a change in a kernel that is called from another file.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relang._util.jit import kernel, kernel_input
from relang._util.parallel import in_pieces
from relang._util.types import Floats, Ints
from relang.lm.words import BOS, UNK

#: Binary searches that advance together. They do not wait for each other, so their cache misses overlap.
_LANES = 256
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
    prefixes, wanted = kernel_input(prefixes, np.int64), kernel_input(wanted, np.int32)
    if prefixes.shape != wanted.shape:
        raise ValueError("there must be a prefix for each word")
    rows = np.empty(len(wanted), np.int64)

    def find(piece: slice) -> None:
        _search(starts, words, prefixes[piece], wanted[piece], rows[piece], np.empty(2 * _LANES, np.int64))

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
        ids, scores = kernel_input(ids, np.int32), np.empty(len(ids))

        def score(piece: slice) -> None:
            context = min(piece.start, len(self.sizes) - 1)
            part = ids[piece.start - context : piece.stop]
            found = np.empty(len(part))
            _score(*self, part, found, np.empty(2 * (len(part) + _LANES), np.int64))
            scores[piece] = found[context:]

        in_pieces(score, len(ids), _PIECE)
        return scores

    def total(self, ids: Sequence[int]) -> float:
        """The sum of `scores` for a short text, at the least cost per call."""
        length = len(ids)
        return _score(*self, np.array(ids, np.int32), np.empty(length), np.empty(2 * (length + _LANES), np.int64))


@kernel
def _search(starts: Ints, words: Ints, prefixes: Ints, wanted: Ints, rows: Ints, lanes: Ints) -> None:
    """`find_rows`. Each pair of cells in ``lanes`` is an unfinished search: its position, and the rows left to it."""
    for first in range(0, len(rows), _LANES):
        end = first + _LANES if first + _LANES < len(rows) else len(rows)
        active = 0
        for i in range(first, end):
            prefix, length = prefixes[i], 0
            rows[i] = -1
            if 0 <= prefix < len(starts) - 1:
                length = starts[prefix + 1] - starts[prefix]
                rows[i] = starts[prefix] if length else -1
            lanes[active], lanes[active + 1] = i, length
            active += 2 * (length > 1)
        while active:
            left = 0
            for lane in range(0, active, 2):
                i, half = lanes[lane], lanes[lane + 1] >> 1
                length = lanes[lane + 1] - half
                # Arithmetic in place of a branch, which the processor could not predict.
                rows[i] += half & ((words[rows[i] + half] - wanted[i] - 1) >> 63)
                lanes[left], lanes[left + 1] = i, length
                left += 2 * (length > 1)
            active = left
        for i in range(first, end):
            if rows[i] >= 0:
                rows[i] |= -np.int64(words[rows[i]] != wanted[i])


@kernel
def _score(
    sizes: Ints, starts: Ints, words: Ints, probs: Floats, bows: Floats, ids: Ints, scores: Floats, work: Ints
) -> float:
    """Fill ``scores`` and return their sum. Each level replaces the score of the one below, or adds a back-off."""
    length = len(ids)
    contexts, rows, lanes = work[:length], work[length : 2 * length], work[2 * length :]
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
            if rows[i] >= 0:
                scores[i] = probs[here + rows[i]]
            elif contexts[i - 1] >= 0:
                scores[i] += bows[below + contexts[i - 1]]
        contexts, rows, below = rows, contexts, here
    total = 0.0
    for i in range(length):
        if ids[i] == BOS:
            scores[i] = 0
        total += scores[i]
    return total
