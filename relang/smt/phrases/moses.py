"""Phrase tables and reordering tables in Moses' text format."""

from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relang._util.arrays import ranges
from relang._util.fields import Fields, FieldTable, space_table, split_fields
from relang._util.ragged import Ragged
from relang._util.types import Floats, Ints
from relang.errors import InputError, LimitError
from relang.lm.tokens import escape, unescape
from relang.smt.phrases.table import DIGITS, MAX_PHRASE_LENGTH, ORIENTATIONS, PhraseTable
from relang.text.reading import read, read_text_blocks

_ROWS_AT_ONCE = 100_000
_SPACE = space_table(b" \t")
_BARS = b"|||"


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
    source_words = FieldTable()
    target_words = FieldTable()
    own = _read_rows(phrases, scores, source_words, target_words)
    other = _read_rows(reordering, len(ORIENTATIONS), source_words, target_words)
    if not all(map(np.array_equal, own.pairs, other.pairs)):
        raise InputError(f"{phrases.name} and {reordering.name} must list the same pairs in the same order")
    if own.source_lengths.max() > MAX_PHRASE_LENGTH:
        raise LimitError(f"{phrases.name} has a source phrase of more than {MAX_PHRASE_LENGTH} words")
    return PhraseTable(
        list(map(unescape, source_words.texts())),
        list(map(unescape, target_words.texts())),
        Ragged.end_to_end(own.source_ids, own.source_lengths),
        Ragged.end_to_end(own.target_ids, own.target_lengths),
        own.scores,
        other.scores,
    )


class _Rows(NamedTuple):
    """Lines of a table. The ids of each side's phrases are laid end to end."""

    source_ids: Ints
    source_lengths: Ints
    target_ids: Ints
    target_lengths: Ints
    scores: Floats

    @property
    def pairs(self) -> tuple[Ints, ...]:
        return self.source_ids, self.source_lengths, self.target_ids, self.target_lengths


def _read_rows(path: Path, width: int, source_words: FieldTable, target_words: FieldTable) -> _Rows:
    """The lines of a file, which have ``width`` scores. Their words are added to the two tables."""
    # Most scores repeat, so they are numbered as words are, and each distinct one is parsed once.
    numerals = FieldTable()
    blocks = []
    for text in read_text_blocks(read(path, format="text")):
        fields = split_fields(text.encode(), _SPACE)
        sources, targets, scores = _columns(fields, path.name)
        if (scores.lengths != width).any():
            raise InputError(f"{path.name}: every line must have {width} scores")
        source_ids, target_ids, score_ids = (
            table.add(fields.data, fields.spans.take(ranges(*column), axis=0))
            for table, column in ((source_words, sources), (target_words, targets), (numerals, scores))
        )
        blocks.append((source_ids, sources.lengths, target_ids, targets.lengths, score_ids))
    if not len(numerals):
        raise InputError(f"{path.name} is empty")
    source_ids, source_lengths, target_ids, target_lengths, score_ids = map(np.concatenate, zip(*blocks, strict=True))
    values = _parsed_scores(numerals.texts(), path.name)
    return _Rows(source_ids, source_lengths, target_ids, target_lengths, values[score_ids].reshape(-1, width))


class _Column(NamedTuple):
    """For each line, the first of some fields and their number."""

    starts: Ints
    lengths: Ints


def _columns(fields: Fields, name: str) -> list[_Column]:
    """The sources, the targets and the scores of the lines that are not blank."""
    filled = np.flatnonzero(np.diff(fields.line_starts))
    starts = fields.line_starts[filled]
    line_ends = fields.line_starts[filled + 1]
    bars = np.append(_bars(fields), len(fields.spans))
    first_bars = bars.searchsorted(starts)
    columns = []
    for place in range(3):
        ends = np.minimum(bars.take(first_bars + place, mode="clip"), line_ends)
        if (ends <= starts).any():
            raise InputError(f"{name}: every line must be 'source ||| target ||| scores'")
        columns.append(_Column(starts, (ends - starts).astype(np.int32)))
        starts = ends + 1
    return columns


def _bars(fields: Fields) -> Ints:
    """The fields that are ``|||``."""
    found = np.flatnonzero(fields.spans[:, 1] - fields.spans[:, 0] == len(_BARS))
    starts = fields.spans[found, 0]
    return found[np.logical_and.reduce([fields.data[starts + place] == byte for place, byte in enumerate(_BARS)])]


def _parsed_scores(numerals: list[str], name: str) -> Floats:
    try:
        scores = np.loadtxt(numerals, np.float32, comments=None, ndmin=1)
    except ValueError as error:
        raise InputError(f"{name}: every line must have numbers for its scores ({error})") from error
    if scores.shape != (len(numerals),) or not (np.isfinite(scores) & (scores > 0)).all():
        raise InputError(f"{name}: every score must be above 0")
    return scores
