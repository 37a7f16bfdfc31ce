"""Recognising translations that are aligned by line: a long line in one is a long line in the others."""

from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.errors import InputError

#: Only this many lines of each text are searched for words. A Bible with its deuterocanon has about 42,000 verses.
MAX_LINES = 50_000
#: Below this many lines too few words can be found to help the tree (measured on FLORES).
MIN_LINES = 100

#: In the eBible corpus, this stands for a verse that is translated within the line before.
_MERGED_VERSE = "<range>"
#: Two texts are aligned if their lengths correlate this well. FLORES gives 0.7 to 0.95, and unrelated lines about 0.
_MIN_CORRELATION = 0.4
#: Alignment is checked again in runs of this many lines, since a lost line shifts all that follow it.
_RUN_LINES = 50
_MIN_RUN_CORRELATION = 0.3
_MIN_PAIRS_IN_RUN = 15
#: Finding the texts that go together takes time in the square of their number, so it looks at this many lines.
_SAMPLE_LINES = 2000


def first_lines(lines: Iterable[str]) -> list[str]:
    """The lines that are searched for words, stripped. A missing one is blank."""
    return ["" if line == _MERGED_VERSE else line for line in map(str.strip, islice(lines, MAX_LINES))]


def line_lengths(lines: Iterable[str]) -> Ints:
    return np.array(list(map(len, first_lines(lines))), np.int32)


def aligned_lines(lengths: Mapping[str, Ints]) -> Bools | None:
    """Texts by lines: which lines translate those of most other texts. ``None`` unless half of the texts have such."""
    needed = max(2, len(lengths) / 2)
    if sum(np.count_nonzero(text) >= MIN_LINES for text in lengths.values()) < needed:
        return None
    table = _table(lengths)
    steps = _steps(table)
    steps[np.count_nonzero(table, axis=1) < MIN_LINES] = 0
    group = _largest_group(steps)
    total = steps[group].sum(axis=0)
    usable = np.array([_aligned_runs(own, total - own * inside) for own, inside in zip(steps, group, strict=True)])
    usable &= table > 0
    # A text that agrees only here and there does so by chance.
    usable[usable.sum(axis=1) < np.maximum(MIN_LINES, np.count_nonzero(table, axis=1) / 4)] = False
    return usable if usable.any(axis=1).sum() >= needed else None


def all_lines(lengths: Mapping[str, Ints]) -> Bools:
    """Texts by lines: every line that is not blank, for texts that are said to be aligned."""
    shortest = min(lengths, key=lambda name: len(lengths[name]))
    for name, text in lengths.items():
        if text[len(lengths[shortest]) :].any():
            raise InputError(
                f"parallel=True needs texts with the same number of lines, but {shortest!r} has "
                f"{len(lengths[shortest]):,} and {name!r} has {len(text):,}. Leave a blank line for a missing "
                "sentence, or pass parallel='auto', which compares texts that are not aligned by their letters"
            )
    return _table(lengths) > 0


def _table(lengths: Mapping[str, Ints]) -> Ints:
    width = max(map(len, lengths.values()))
    return np.array([np.pad(text, (0, width - len(text))) for text in lengths.values()])


def _steps(table: Ints) -> Floats:
    """How much longer each line is than the last one that is not blank, on a log scale; 0 for a blank line.

    The lengths themselves would also correlate between any two texts that are sorted by length.
    """
    steps = np.zeros(table.shape, np.float32)
    for row, lengths in zip(steps, table, strict=True):
        filled = np.flatnonzero(lengths)
        row[filled[1:]] = np.diff(np.log(lengths[filled]))
        # Limiting the steps keeps a few headings from deciding the correlation.
        row.clip(-1.5, 1.5, out=row)
    return steps


def _largest_group(steps: Floats) -> Bools:
    """The text that is aligned with most others, and those others."""
    lines = np.argsort(-np.count_nonzero(steps, axis=0), kind="stable")[:_SAMPLE_LINES]
    sample = steps[:, lines]
    present = (sample != 0).astype(np.float32)
    squares = sample**2 @ present.T
    correlations = sample @ sample.T / np.sqrt(squares * squares.T + 1e-12)
    partners = (correlations > _MIN_CORRELATION) & (present @ present.T >= MIN_LINES / 2)
    return partners[(correlations * partners).sum(axis=1).argmax()]


def _aligned_runs(own: Floats, others: Floats) -> Bools:
    """For each line, whether the text's lengths follow the others' in the run of lines around it."""
    known = (own != 0) & (np.abs(others) > 1e-6)
    if (count := int(known.sum())) < _MIN_PAIRS_IN_RUN:
        return np.zeros(len(own), bool)
    runs = (np.cumsum(known) - 1).clip(0) * max(1, count // _RUN_LINES) // count
    product, first, second = (
        np.bincount(runs, known * x * y) for x, y in ((own, others), (own, own), (others, others))
    )
    return (product > _MIN_RUN_CORRELATION * np.sqrt(first * second))[runs]
