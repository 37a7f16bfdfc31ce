"""Phrase tables and reordering tables in Moses' text format."""

from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from relang._util.arrays import Numbering
from relang._util.ragged import Ragged
from relang._util.types import Floats, Ints
from relang.errors import InputError, LimitError
from relang.lm.tokens import escape, unescape
from relang.smt.phrases.table import DIGITS, MAX_PHRASE_LENGTH, ORIENTATIONS, PhraseTable
from relang.text.reading import file_lines

_ROWS_AT_ONCE = 100_000


def write_tables(table: PhraseTable, phrases: IO[str], reordering: IO[str]) -> None:
    """Write a line ``source ||| target ||| scores`` for each pair to both files."""
    sources, targets = _written(table.source_words), _written(table.target_words)
    for start in range(0, len(table), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        pairs = np.column_stack([_texts(table.source[rows], sources), _texts(table.target[rows], targets)])
        for file, scores in ((phrases, table.scores[rows]), (reordering, table.orientations[rows])):
            # Most scores repeat, so each distinct one is formatted once.
            values, places = np.unique(scores, return_inverse=True)
            cells = np.hstack(
                [pairs, np.array([f"{v:.{DIGITS}g}" for v in values.tolist()], object)[places.reshape(scores.shape)]]
            )
            file.write(("%s ||| %s |||" + " %s" * scores.shape[1] + "\n") * len(cells) % tuple(cells.ravel().tolist()))


def _written(words: list[str]) -> NDArray[np.object_]:
    return np.array([f"<esc:{word.encode().hex()}>" if "|" in word else escape(word) for word in words], object)


def _texts(phrases: Ragged, words: NDArray[np.object_]) -> NDArray[np.object_]:
    tokens = words[phrases.flat()].tolist()
    bounds = phrases.bounds.tolist()
    return np.array([" ".join(tokens[a:b]) for a, b in pairwise(bounds)], object)


def read_tables(phrases: Path, reordering: Path, scores: int) -> PhraseTable:
    """Read both files, which must list the same pairs in the same order. Fields after the third are ignored."""
    words = Numbering(), Numbering()
    ids: tuple[list[Ints], ...] = [], []
    lengths: tuple[list[Ints], ...] = [], []
    values: tuple[list[Floats], ...] = [], []
    for own, other in zip_longest(_blocks(phrases, scores), _blocks(reordering, len(ORIENTATIONS))):
        if own is None or other is None or own[:2] != other[:2]:
            raise InputError(f"{phrases.name} and {reordering.name} must list the same pairs in the same order")
        for side in range(2):
            ids[side].append(words[side].numbers(" ".join(own[side]).split(" ")))
            lengths[side].append(np.array([phrase.count(" ") + 1 for phrase in own[side]], np.int32))
            values[side].append((own, other)[side][2])
    if not ids[0]:
        raise InputError(f"{phrases.name} is empty")
    source, target = (Ragged.end_to_end(np.concatenate(ids[side]), np.concatenate(lengths[side])) for side in range(2))
    if source.lengths.max() > MAX_PHRASE_LENGTH:
        raise LimitError(f"{phrases.name} has a source phrase of more than {MAX_PHRASE_LENGTH} words")
    source_words, target_words = (list(map(unescape, side)) for side in words)
    return PhraseTable(source_words, target_words, source, target, np.vstack(values[0]), np.vstack(values[1]))


def _blocks(path: Path, width: int) -> Iterator[tuple[list[str], list[str], Floats]]:
    """Sources, targets and scores, some rows at a time."""
    lines = filter(str.strip, file_lines(path))
    while block := list(islice(lines, _ROWS_AT_ONCE)):
        sources = []
        targets = []
        numbers = []
        try:
            for line in block:
                source, target, rest = line.split(" ||| ", 2)
                sources.append(source)
                targets.append(target)
                numbers.append(rest.partition("|||")[0] or "missing")
            scores = np.loadtxt(numbers, np.float32, comments=None, ndmin=2)
        except ValueError as error:
            raise InputError(f"{path.name}: every line must be 'source ||| target ||| scores' ({error})") from error
        if scores.shape != (len(block), width) or not (np.isfinite(scores) & (scores > 0)).all():
            raise InputError(f"{path.name}: every line must have {width} scores, all above 0")
        yield sources, targets, scores
