"""A stochastic edit distance (Ristad and Yianilos 1998) whose costs depend on the neighbouring letters.

Each letter of a related word is replaced or deleted, and letters may be inserted after it, or after the word's edge.
"""

from typing import NamedTuple

import numpy as np

from relang._util.arrays import ranges
from relang._util.jit import kernel
from relang._util.ragged import Ragged
from relang._util.types import Bools, Floats, Ints
from relang.adapt.transliteration.learning.alphabet import EDGE, MAX_LETTERS, Alphabet

#: The outcome "no letter": a deletion, or the end of the insertions.
NOTHING = EDGE

#: The probabilities of deleting a letter and of inserting one, before any training.
_DELETION = 0.04
_INSERTION = 0.04
#: How many observations the wider context is worth, for a letter alone and for a letter with a neighbour.
_LETTER_PRIOR = 10.0
_CONTEXT_PRIOR = 5.0
#: The same for insertions beside a letter, which are rare and so need more evidence.
_INSERTION_PRIOR = 50.0
#: Taken from each count, so that a pair of words is not its own evidence.
_DISCOUNT = 0.8


class Alignment(NamedTuple):
    """The likeliest edits for pairs of words.

    ``log_probs`` has a value for each pair. The rest have one for each target letter of all pairs, end to end: the
    place in the related word that wrote it (0 is the edge), and whether it was inserted after that place.
    """

    log_probs: Floats
    places: Ints
    inserted: Bools


class EditModel:
    """p(target spelling | related word), for a fixed list of related words."""

    def __init__(self, alphabet: Alphabet, words: Ragged) -> None:
        self.alphabet = alphabet
        self.words = words
        letters = words.values.astype(np.int64)
        size = len(alphabet)
        following = np.roll(letters, -1)
        near_end = (following != EDGE) & (np.roll(letters, -2) == EDGE)
        # Each position has a left context (the letter before) and a right one (the next, and whether it is the last).
        left_keys, self._left = np.unique(letters * size + np.roll(letters, 1) * (letters != EDGE), return_inverse=True)
        right_keys, self._right = np.unique((letters * size + following) * 2 + near_end, return_inverse=True)
        self._left_letter = left_keys // size
        self._right_letter = right_keys // (2 * size)
        self._next_letter = right_keys // 2 % size

        likeness = alphabet.likeness() + 1e-9
        self._first_guess = (1 - _DELETION) * likeness / likeness.sum(axis=1, keepdims=True)
        self._first_guess[:, NOTHING] = _DELETION
        self._first_insertions = np.full((size, size), _INSERTION / alphabet.in_target.sum())
        self._first_insertions[:, NOTHING] = 1 - _INSERTION
        nothing = np.empty(0, np.int64)
        self._estimate(nothing, nothing, np.empty(0), nothing, nothing, np.empty(0))

    def align(self, rows: Ints, targets: Ragged) -> Alignment:
        """Align each of the related words ``rows`` with its member of ``targets``."""
        letters = int(targets.lengths.sum()) - len(targets)
        result = Alignment(np.empty(len(rows)), np.empty(letters, np.int8), np.empty(letters, bool))
        scores, moves = np.empty((2, MAX_LETTERS + 2, MAX_LETTERS + 2), np.float32)
        _viterbi(
            self._by_left,
            self._by_right,
            self._insertions,
            self._left,
            self._right,
            self.words.starts[rows],
            self.words.lengths[rows],
            targets.values,
            targets.starts,
            targets.lengths,
            scores,
            moves,
            *result,
        )
        return result

    def train(self, rows: Ints, targets: Ragged, weights: Floats) -> None:
        """Estimate the model again from weighted pairs of cognates, as it aligns them now."""
        _, places, inserted = self.align(rows, targets)
        words = self.words[rows]
        sizes = targets.lengths - 1
        pair = np.repeat(np.arange(len(rows)), sizes)
        written = targets.values[ranges(targets.starts + 1, sizes)]
        positions = ranges(words.starts, words.lengths)
        position_weights = np.repeat(weights, words.lengths)
        replacements = np.full(len(positions), NOTHING)
        replacements[(words.bounds[pair] + places)[~inserted]] = written[~inserted]
        self._estimate(
            positions,
            replacements,
            position_weights,
            np.concatenate([positions, (words.starts[pair] + places)[inserted]]),
            np.concatenate([np.full(len(positions), NOTHING), written[inserted]]),
            np.concatenate([position_weights, weights[pair[inserted]]]),
        )

    def likeliest_letters(self) -> Ints:
        """For each position of the related words, the letter that most probably replaces it, or ``NOTHING``."""
        keys, places = np.unique(self._left * len(self._by_right) + self._right, return_inverse=True)
        left, right = np.divmod(keys, len(self._by_right))
        return np.argmax(self._by_left[left] + self._by_right[right], axis=1)[places]

    def _estimate(
        self, positions: Ints, replacements: Ints, weights: Floats, gaps: Ints, insertions: Ints, gap_weights: Floats
    ) -> None:
        letters = self.words.values
        alone = _smoothed(letters[positions], replacements, weights, self._first_guess, _LETTER_PRIOR)
        left = _smoothed(self._left[positions], replacements, weights, alone[self._left_letter], _CONTEXT_PRIOR)
        right = _smoothed(self._right[positions], replacements, weights, alone[self._right_letter], _CONTEXT_PRIOR)
        after, before = (
            _smoothed(side[gaps], insertions, gap_weights, self._first_insertions, _INSERTION_PRIOR)
            for side in (letters, np.roll(letters, -1))
        )
        either = (after[self._right_letter] + before[self._next_letter]) / 2
        # The two contexts are taken as independent evidence: p(x | left) p(x | right) / p(x).
        self._by_left = np.log(left / alone[self._left_letter]).astype(np.float32)
        self._by_right = np.log(right).astype(np.float32)
        self._insertions = np.log(_smoothed(self._right[gaps], insertions, gap_weights, either, _CONTEXT_PRIOR))
        self._insertions = self._insertions.astype(np.float32)


def _smoothed(contexts: Ints, outcomes: Ints, weights: Floats, lower: Floats, prior: float) -> Floats:
    """p(outcome | context) by absolute discounting, interpolated with ``lower``."""
    counts = np.bincount(contexts * lower.shape[1] + outcomes, weights, lower.size).reshape(lower.shape)
    kept = np.maximum(counts - _DISCOUNT, 0)
    totals = counts.sum(axis=1, keepdims=True) + prior
    return (kept + (totals - kept.sum(axis=1, keepdims=True)) * lower) / totals


_REPLACE, _DELETE, _INSERT = range(3)


@kernel
def _viterbi(
    by_left: Floats,
    by_right: Floats,
    insertions: Floats,
    left: Ints,
    right: Ints,
    starts: Ints,
    lengths: Ints,
    targets: Ints,
    target_starts: Ints,
    target_lengths: Ints,
    scores: Floats,
    moves: Floats,
    log_probs: Floats,
    places: Ints,
    inserted: Bools,
) -> None:
    """``scores[i, j]`` is the best log probability of writing ``j`` target letters from ``i`` related ones."""
    done = 0
    for pair in range(len(starts)):
        first = target_starts[pair]
        width = target_lengths[pair]
        stops = 0.0
        for i in range(lengths[pair]):
            lefts = left[starts[pair] + i]
            rights = right[starts[pair] + i]
            stops += insertions[rights, NOTHING]
            deletion = min(by_left[lefts, NOTHING] + by_right[rights, NOTHING], 0.0)
            scores[i, 0] = scores[i - 1, 0] + deletion if i else 0.0
            moves[i, 0] = _DELETE
            for j in range(1, width):
                letter = targets[first + j]
                best = scores[i, j - 1] + insertions[rights, letter]
                move = _INSERT
                if i:
                    if scores[i - 1, j] + deletion > best:
                        best = scores[i - 1, j] + deletion
                        move = _DELETE
                    replaced = scores[i - 1, j - 1] + min(by_left[lefts, letter] + by_right[rights, letter], 0.0)
                    if replaced > best:
                        best = replaced
                        move = _REPLACE
                scores[i, j] = best
                moves[i, j] = move
        i = lengths[pair] - 1
        j = width - 1
        log_probs[pair] = scores[i, j] + stops
        while j:
            step = moves[i, j]
            if step != _DELETE:
                j -= 1
                places[done + j] = i
                inserted[done + j] = step == _INSERT
            if step != _INSERT:
                i -= 1
        done += width - 1
