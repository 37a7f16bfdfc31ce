"""The rows of a word list in a file, as people type it or a spreadsheet saves it."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import regex

from relang.errors import InputError
from relang.text.reading import file_lines

#: In the order of preference. An arrow is read as a tab.
_SEPARATORS = "\t;,|"
_ARROW = regex.compile(r"-+>|=>|→")
_DECLARED = regex.compile(r'"?sep=(.)"?[\t;,]*', regex.IGNORECASE)
_COMMENT = regex.compile(r'"[^"]*"(*SKIP)(*FAIL)|#.*')
_OPEN_QUOTE = regex.compile(r'(?:^|[\t;,|])"(?:[^"]|"")*+$')
_THIRD_COLUMN = regex.compile(r"[^\t]\t++[^\t]++\t")
#: A quotation mark that is not closed within so many lines was a slip.
_MAX_CELL_LINES = 20


class Row(NamedTuple):
    """The cells of a row, and what a message calls it."""

    place: str
    cells: list[Any]


def read_rows(path: Path, encoding: str | None) -> list[Row]:
    """The rows that are not blank or comments, without a first column of row numbers."""
    lines = {number: _COMMENT.sub("", line) for number, line in _records(file_lines(path, encoding)).items()}
    lines = {number: line for number, line in lines.items() if line.strip(f' "{_SEPARATORS}')}
    if lines and (declared := _DECLARED.fullmatch(lines[min(lines)].strip(" "))):
        separators = declared[1]
        del lines[min(lines)]
    else:
        # An arrow that comes before any other separator is one.
        lines = {
            n: _ARROW.sub("\t", line, 1) if _ARROW.search(regex.split("[;,]", line)[0]) else line
            for n, line in lines.items()
        }
        separators = _separators(list(lines.values()))
    if not any(map(_THIRD_COLUMN.search, lines.values())):  # Several tabs only line up the two columns.
        lines = {number: regex.sub(r"\t[\t ]+", "\t", line) for number, line in lines.items()}
    rows = []
    for number, line in lines.items():
        try:
            rows.append(Row(f"{path}, line {number}", _cells(line, separators)))
        except (csv.Error, ValueError) as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    for _ in range(2):  # An empty column may stand before the numbers.
        if 4 * sum(len(cells) > 2 and not any(map(str.isalpha, cells[0])) for _, cells in rows) >= 3 * len(rows):
            rows = [Row(place, cells[1:]) for place, cells in rows]
    return rows


def _records(text: Iterable[str]) -> dict[int, str]:
    """The lines by number. A quoted cell that runs over several is put on the first."""
    lines, records, start = list(text), {}, 0
    while start < len(lines):
        end = start + 1
        if _OPEN_QUOTE.search(lines[start]):
            later = range(end, min(end + _MAX_CELL_LINES, len(lines)))
            end = next((number + 1 for number in later if lines[number].count('"') % 2), end)
        records[start + 1], start = " ".join(lines[start:end]), end
    return records


def _separators(lines: list[str]) -> str:
    """The separator that most lines have. If there is none, each line may have any, or just a space."""
    for separator in _SEPARATORS:
        if 2 * sum(separator in regex.sub(r'"[^"]*"', "", line) for line in lines) > len(lines):
            return separator
    unseparated = sum(set(_SEPARATORS).isdisjoint(line) for line in lines)
    return _SEPARATORS + " " * (2 * unseparated > len(lines))


def _cells(line: str, separators: str) -> list[str]:
    separator = next((separator for separator in separators if separator in line), separators[-1])
    if separator == " ":
        return line.split(maxsplit=1)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
