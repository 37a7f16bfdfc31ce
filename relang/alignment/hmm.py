"""The E-step of two word alignment models, one for each direction, that are trained to agree.

The models are those of Vogel, Ney and Tillmann (1996), with the empty word of Och and Ney (2003); training by
agreement follows Liang, Taskar and Klein (2006). A *cell* is a source token and a target token of one sentence pair.
"""

from typing import NamedTuple

import numpy as np

from relang._util.jit import kernel, vector_kernel
from relang._util.types import Floats, Ints

MAX_LENGTH = 200
"""The most tokens on either side of a pair that is aligned. The time for a pair grows with the cube of its length."""

_EMPTY = 0.05  # The prior probability that a token translates nothing.


class Direction(NamedTuple):
    """The model in which one side's words are emitted by the other's, and its expected counts."""

    words: Ints  # The emitted side's tokens.
    bounds: Ints
    lexicon: Floats  # By word pair.
    empty: Floats  # By emitted word: its probability given the empty word, which is its frequency.
    jumps: Floats  # By MAX_LENGTH + the distance moved on the other side.
    jump_counts: Floats
    choices: Ints  # By token: the position of its likeliest partner in the sentence, or -1.
    posterior: Floats  # Of the current sentence: [emitted position, other position].


class Scratch(NamedTuple):
    """Working space for one sentence pair."""

    emission: Floats
    reached: Floats
    vectors: Floats

    @classmethod
    def allocate(cls) -> "Scratch":
        """Space for the longest pair."""
        return cls(*(np.zeros((MAX_LENGTH + 1, MAX_LENGTH + 1), np.float32) for _ in cls._fields))


@vector_kernel
def _independent_posterior(model: Direction, scratch: Scratch, first: int, rows: int, columns: int) -> None:
    """Model 1, leaning to the diagonal."""
    for row in range(rows):
        posterior = model.posterior[row]
        emission = scratch.emission[row]
        centre = (row + 0.5) / rows * columns - 0.5
        total = _EMPTY * model.empty[model.words[first + row]] * columns / 2
        for column in range(columns):
            posterior[column] = emission[column] / (1 + 4 * abs(column - centre) / columns)
            total += posterior[column]
        for column in range(columns):
            posterior[column] /= total


@vector_kernel
def _markov_posterior(model: Direction, scratch: Scratch, first: int, rows: int, columns: int) -> None:
    """Forward-backward. A state is the last position that emitted a word, plus one: 0 is before the sentence."""
    reached = scratch.reached
    vectors = scratch.vectors
    leaving = vectors[0]
    scales = vectors[1]
    after = vectors[2]
    arriving = vectors[3]
    for state in range(columns + 1):
        jumps = model.jumps[MAX_LENGTH + 1 - state :]
        total = np.float32(0)
        for column in range(columns):
            total += jumps[column]
        leaving[state] = (1 - _EMPTY) / total
        reached[0, state] = state == 0
        after[state] = model.jumps[MAX_LENGTH + 1 + columns - state]
    for row in range(rows):
        forward = model.posterior[row]
        emission = scratch.emission[row]
        for column in range(columns):
            forward[column] = 0
        for state in range(columns + 1):
            mass = reached[row, state] * leaving[state]
            jumps = model.jumps[MAX_LENGTH + 1 - state :]
            if mass > 1e-9:
                for column in range(columns):
                    forward[column] += mass * jumps[column]
        stay = _EMPTY * model.empty[model.words[first + row]]
        scale = stay
        for column in range(columns):
            forward[column] *= emission[column]
            scale += forward[column]
        scales[row] = scale
        reached[row + 1, 0] = reached[row, 0] * stay / scale + 1e-15
        for column in range(columns):
            forward[column] /= scale
            reached[row + 1, column + 1] = forward[column] + reached[row, column + 1] * stay / scale + 1e-15
    ending = 0.0
    for state in range(columns + 1):
        ending += reached[rows, state] * after[state]
    for state in range(columns + 1):
        after[state] /= ending
    for row in range(rows - 1, -1, -1):
        stay = _EMPTY * model.empty[model.words[first + row]] / scales[row]
        for column in range(columns):
            model.posterior[row, column] *= after[column + 1]
            arriving[column] = scratch.emission[row, column] * after[column + 1] / scales[row]
        for state in range(columns + 1):
            mass = reached[row, state] * leaving[state]
            total = np.float32(0)
            if mass > 1e-9:
                jumps = model.jumps[MAX_LENGTH + 1 - state :]
                counts = model.jump_counts[MAX_LENGTH + 1 - state :]
                for column in range(columns):
                    onward = jumps[column] * arriving[column]
                    total += onward
                    counts[column] += mass * onward
            after[state] = total * leaving[state] + stay * after[state] + 1e-15


@kernel
def _infer(
    model: Direction, scratch: Scratch, cells: Ints, sentence: int, shape: tuple[int, int, int], markov: bool
) -> None:
    """Fill in one direction's posterior and choices. ``shape`` is the columns and both strides."""
    columns, row_stride, column_stride = shape
    first = model.bounds[sentence]
    rows = model.bounds[sentence + 1] - first
    for row in range(rows):
        for column in range(columns):
            scratch.emission[row, column] = model.lexicon[cells[row * row_stride + column * column_stride]]
    if markov:
        _markov_posterior(model, scratch, first, rows, columns)
    else:
        _independent_posterior(model, scratch, first, rows, columns)
    for row in range(rows):
        unlinked = 1.0
        best = 0
        for column in range(columns):
            unlinked -= model.posterior[row, column]
            if model.posterior[row, column] > model.posterior[row, best]:
                best = column
        model.choices[first + row] = best if model.posterior[row, best] > unlinked else -1


@kernel
def expect(
    source: Direction,
    target: Direction,
    scratch: Scratch,
    cells: Ints,
    cell_bounds: Ints,
    counts: Floats,
    start: int,
    stop: int,
    markov: bool,
) -> None:
    """Add to ``counts`` the product of the two directions' posteriors, for the sentences from ``start`` to ``stop``."""
    for sentence in range(start, stop):
        rows = source.bounds[sentence + 1] - source.bounds[sentence]
        columns = target.bounds[sentence + 1] - target.bounds[sentence]
        here = cells[cell_bounds[sentence] :]
        _infer(source, scratch, here, sentence, (columns, columns, 1), markov)
        _infer(target, scratch, here, sentence, (rows, 1, columns), markov)
        for row in range(rows):
            for column in range(columns):
                agreed = source.posterior[row, column] * target.posterior[column, row]
                if agreed > 1e-7:
                    counts[here[row * columns + column]] += agreed
