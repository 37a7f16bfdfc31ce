"""Training the two alignment models by expectation maximisation (EM)."""

from collections.abc import Sequence

import numpy as np

from relang._util.arrays import Numbering, offsets
from relang._util.jit import kernel
from relang._util.progress import progress_bar
from relang._util.ragged import Ragged
from relang._util.types import Floats, Ints
from relang.alignment.hmm import MAX_LENGTH, Direction, Scratch, expect

_ROUNDS = (False,) * 4 + (True,) * 4  # Whether each round of EM uses the Markov model.
_STEM = 5  # Words that begin with the same this many letters are aligned as one.
_PRIOR = 1e-4  # Added to each word pair's count, so that a rare word cannot claim a whole sentence.
_BATCH = 2000  # Sentences between returns to Python, where Ctrl-C is noticed.


def stems(text: Ragged, words: Sequence[str]) -> Ragged:
    """The text with words that begin with the same few letters made one, which gives rare forms enough evidence."""
    stem_of = Numbering().numbers(word[:_STEM] for word in words)
    return Ragged.end_to_end(stem_of[text.flat()], text.lengths)


def align_both_ways(
    source: Ragged, target: Ragged, *, held_out: int = 0, progress: bool = False
) -> tuple[Ragged, Ragged]:
    """For each source token, then each target token: the position of its partner in the other sentence, or -1.

    Sentences lie end to end and have from 1 to ``MAX_LENGTH`` tokens. The last ``held_out`` pairs are aligned, but
    nothing is learned from them.
    """
    cells, cell_bounds, pair_words = _number_cells(source, target)
    models = [_uniform(text, len(pair_words[0])) for text in (source, target)]
    scratch = Scratch.allocate()
    training = len(source) - held_out
    counts = np.zeros(len(pair_words[0]), np.float32)
    for markov in progress_bar(_ROUNDS, label="aligning words", show=progress, unit="rounds"):
        for start in range(0, training, _BATCH):
            expect(*models, scratch, cells, cell_bounds, counts, start, min(start + _BATCH, training), markov)
        for model, given in zip(models, reversed(pair_words), strict=True):
            _maximise(model, counts, given, markov)
        counts[:] = 0
    for start in range(0, len(source), _BATCH):
        expect(*models, scratch, cells, cell_bounds, counts, start, min(start + _BATCH, len(source)), True)
    forward, backward = (Ragged.end_to_end(model.choices, np.diff(model.bounds)) for model in models)
    return forward, backward


def _uniform(text: Ragged, pairs: int) -> Direction:
    size = int(text.values.max()) + 1
    jumps = 1 / (1 + np.abs(np.arange(-MAX_LENGTH, MAX_LENGTH + 2, dtype=np.float32) - 1)) ** 2
    return Direction(
        words=text.values,
        bounds=text.bounds,
        lexicon=np.full(pairs, 1 / size, np.float32),
        empty=(np.bincount(text.values) / len(text.values)).astype(np.float32),
        jumps=jumps,
        jump_counts=np.zeros_like(jumps),
        choices=np.empty(len(text.values), np.int32),
        posterior=np.zeros((MAX_LENGTH, MAX_LENGTH), np.float32),
    )


def _maximise(model: Direction, counts: Floats, given: Ints, markov: bool) -> None:
    totals = np.bincount(given, counts) + _PRIOR * len(model.empty)
    model.lexicon[:] = (counts + _PRIOR) / totals[given]
    if markov:
        model.jumps[:] = (model.jump_counts + 1) / (model.jump_counts + 1).sum() + 1e-4
        model.jump_counts[:] = 0


def _number_cells(source: Ragged, target: Ragged) -> tuple[Ints, Ints, tuple[Ints, Ints]]:
    """Number the word pairs that meet. Return each cell's pair, each sentence's first cell, and each pair's words."""
    sentences = source.owners()
    row_bounds = offsets(target.lengths[sentences])
    cells, source_words, target_words = (np.empty(row_bounds[-1], np.int32) for _ in range(3))
    latest = np.full(int(target.values.max()) + 1, -1, np.int32)
    by_word = np.argsort(source.values, kind="stable")
    sides = (source.values, target.values, target.bounds[sentences])
    pairs = _fill_cells(by_word, *sides, row_bounds, latest, cells, source_words, target_words)
    return cells, row_bounds[source.bounds], (source_words[:pairs].copy(), target_words[:pairs].copy())


@kernel
def _fill_cells(
    by_word: Ints,
    source: Ints,
    target: Ints,
    target_starts: Ints,
    row_bounds: Ints,
    latest: Ints,
    cells: Ints,
    source_words: Ints,
    target_words: Ints,
) -> int:
    # Source tokens come grouped by word, so the latest pair made for a target word is the only one that can match.
    pairs = 0
    for token in by_word:
        for column in range(row_bounds[token + 1] - row_bounds[token]):
            word = target[target_starts[token] + column]
            if latest[word] < 0 or source_words[latest[word]] != source[token]:
                latest[word] = pairs
                source_words[pairs] = source[token]
                target_words[pairs] = word
                pairs += 1
            cells[row_bounds[token] + column] = latest[word]
    return pairs
