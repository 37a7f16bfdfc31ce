"""The rows of a bilingual word list in a file. People type these with comments, arrows and aligned columns."""

import os
from typing import Any, NamedTuple

import regex

from relang.text import tables
from relang.text.reading import FileCorpus, file_lines

_COMMENT = regex.compile(r'"[^"]*"(*SKIP)(*FAIL)|#.*')
_ARROW = regex.compile(r"^([^;,]*?)(?:-+>|=>|→)")  # Only before any other separator.
_ANY_SEPARATOR = regex.compile(f"[{tables.SEPARATORS}]")
_THIRD_COLUMN = regex.compile(r"[^\t]\t++[^\t]++\t")


class ListRow(NamedTuple):
    """The cells of a row, and what a message calls it."""

    place: str
    cells: list[Any]


def read_rows(path: "os.PathLike[str] | FileCorpus", encoding: str | None) -> list[ListRow]:
    """The rows that are not blank or comments, without a first column of row numbers."""
    lines = [_ARROW.sub("\\1\t", _COMMENT.sub("", line).rstrip(" ")) for line in file_lines(path, encoding)]
    filled = [line for line in lines if line.strip()]
    separator = tables.separator_of(filled)
    if 2 * sum(separator in line for line in filled) <= len(filled):  # Each line has its own, or just a space.
        by_spaces = 2 * sum(not _ANY_SEPARATOR.search(line) for line in filled) > len(filled)
        lines = [_with_a_tab(line, by_spaces) for line in lines]
        separator = "\t"
    if not any(map(_THIRD_COLUMN.search, lines)):  # Several tabs only line up the two columns.
        lines = [regex.sub(r"\t[\t ]+", "\t", line) for line in lines]
    rows = [ListRow(f"{path}, line {line}", cells) for line, cells in tables.read_rows(lines, str(path), separator)]
    for _ in range(2):  # An empty column may stand before the numbers.
        if 4 * sum(len(cells) > 2 and not any(map(str.isalpha, cells[0])) for _, cells in rows) >= 3 * len(rows):
            rows = [ListRow(place, cells[1:]) for place, cells in rows]
    return rows


def _with_a_tab(line: str, by_spaces: bool) -> str:
    separator = next((separator for separator in tables.SEPARATORS if separator in line), None)
    if separator is not None:
        return line.replace(separator, "\t")
    return "\t".join(line.split(maxsplit=1)) if by_spaces else line
