"""Recognising translations that are aligned by line: a long line in one is a long line in the others."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.errors import InputError

#: Only this many lines of each text are searched for words. A Bible with its deuterocanon has about 42,000 verses.
MAX_LINES = 50_000
#: Below this many lines too few words can be found to help the tree (measured on FLORES).
MIN_LINES = 100

#: In the eBible corpus, this stands for a verse that is translated within the line before.
_MERGED_VERSE = "<range>"
#: A line's length is measured against this many lines around it.
_NEIGHBOURS = 21
#: Two texts are aligned if their lengths correlate this well. Lines that are not translations give about 0.
_MIN_CORRELATION = 0.4
#: Alignment is checked again in runs of this many lines, since a lost line shifts all that follow it.
_RUN_LINES = 50
_MIN_RUN_CORRELATION = 0.3
_MIN_PAIRS_IN_RUN = 15
#: Finding the texts that go together takes time in the square of their number, so it looks at this many lines.
_SAMPLE_LINES = 2000
#: A text with fewer of the source's lines has them by chance, and one with more is in the source's language.
_MIN_COPIED = 0.01
_MAX_COPIED = 0.8


class LineOutline(NamedTuple):
    """The length and a checksum of each line of a text, 0 if it is missing; and the characters per space."""

    lengths: Ints
    checksums: Ints
    word_length: float


def outline(lines: Iterable[str]) -> LineOutline:
    lines = ["" if line == _MERGED_VERSE else line for line in map(str.strip, lines)]
    lengths = np.array(list(map(len, lines)), np.int32)
    checksums = np.array([crc32(line.encode(errors="replace")) >> 1 for line in lines], np.int32)
    return LineOutline(lengths, checksums, lengths.sum() / (1 + sum(line.count(" ") + 1 for line in lines if line)))


def shared_verses(texts_by_verse: Mapping[str, int]) -> list[str]:
    """The references, such as ``LUK 1:5``, of the verses that two texts have, with each book's in their order."""
    shared = (reference for reference, texts in texts_by_verse.items() if texts > 1)
    # Without its colon, a reference is a book and two numbers, of which the shorter is the lower.
    return sorted(shared, key=lambda verse: [(len(part), part) for part in verse.replace(":", " ").split()])[:MAX_LINES]


def aligned_lines(outlines: Mapping[str, LineOutline]) -> Bools | None:
    """Texts by lines: which lines translate those of most other texts. ``None`` unless half of the texts have such."""
    needed = max(2, len(outlines) / 2)
    if sum(np.count_nonzero(text.lengths) >= MIN_LINES for text in outlines.values()) < needed:
        return None
    table = _translated_lengths(outlines)
    deviations = _deviations(table)
    group = _largest_group(deviations)
    total = deviations[group].sum(axis=0)
    usable = np.array([_aligned_runs(own, total - own * inside) for own, inside in zip(deviations, group, strict=True)])
    usable &= table > 0
    # A text that agrees only here and there does so by chance.
    usable[usable.sum(axis=1) < np.maximum(MIN_LINES, np.count_nonzero(table, axis=1) / 4)] = False
    return usable if usable.any(axis=1).sum() >= needed else None


def all_lines(outlines: Mapping[str, LineOutline]) -> Bools:
    """Texts by lines: every line that is not missing, for texts that are said to be aligned."""
    counts = {name: len(text.lengths) for name, text in outlines.items()}
    shortest = min(counts, key=counts.__getitem__)
    for name, text in outlines.items():
        if not text.lengths.any():
            raise InputError(f"text {name!r} has no letters")
        if text.lengths[counts[shortest] :].any():
            raise InputError(
                f"parallel=True needs texts with the same number of lines, but {shortest!r} has {counts[shortest]:,} "
                f"and {name!r} has {counts[name]:,}. Leave a blank line for a missing sentence, or pass "
                "parallel='auto', which compares texts that are not aligned by their letters"
            )
    return _translated_lengths(outlines) > 0


def _translated_lengths(outlines: Mapping[str, LineOutline]) -> Ints:
    """Texts by lines: the lengths, with 0 for a line that was copied from the source and not translated.

    Software messages have many such. The source is the text that shares lines with most others, if any does with many.
    """
    lengths = _table([text.lengths for text in outlines.values()])
    checksums = _table([text.checksums for text in outlines.values()])
    copies = np.zeros(len(lengths), int)
    for line in checksums.T[:: 1 + checksums.shape[1] // _SAMPLE_LINES]:
        _, same, counts = np.unique(line, return_inverse=True, return_counts=True)
        copies += (counts[same] - 1) * (line > 0)
    copied = (checksums == checksums[copies.argmax()]) & (lengths > 0)
    shares = copied.sum(axis=1) / np.maximum(np.count_nonzero(lengths, axis=1), 1)
    partly = (shares > _MIN_COPIED) & (shares < _MAX_COPIED)
    return lengths * ~(copied & partly[:, None]) if partly.sum() >= max(2, len(lengths) / 4) else lengths


def _table(rows: Sequence[Ints]) -> Ints:
    width = max(map(len, rows))
    return np.array([np.pad(row, (0, width - len(row))) for row in rows])


def _deviations(table: Ints) -> Floats:
    """How much longer each line is than the median of those around it, on a log scale; 0 for a blank line.

    The lengths themselves would also correlate between any two texts that are sorted by length.
    """
    from scipy.ndimage import median_filter

    deviations = np.zeros(table.shape, np.float32)
    for row, lengths in zip(deviations, table, strict=True):
        if np.count_nonzero(lengths) >= MIN_LINES:
            logs = np.log(lengths[lengths > 0])
            # The limit keeps a few headings from deciding the correlation.
            row[lengths > 0] = (logs - median_filter(logs, _NEIGHBOURS, mode="nearest")).clip(-1.5, 1.5)
    return deviations


def _largest_group(deviations: Floats) -> Bools:
    """The text that is aligned with most others, and those others."""
    lines = np.argsort(-np.count_nonzero(deviations, axis=0), kind="stable")[:_SAMPLE_LINES]
    sample = deviations[:, lines]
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
    products = np.bincount(runs, known * own * others)
    norms = np.sqrt(np.bincount(runs, known * own**2) * np.bincount(runs, known * others**2))
    return (products > _MIN_RUN_CORRELATION * norms)[runs]
