"""A small table with a header, as people type it or a spreadsheet saves it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import median_low
from typing import NamedTuple
from unicodedata import normalize

from relang.errors import InputError
from relang.text.reading.rows import HEAD_LINES, Row, check_width, column_key, read_rows, separator_of

#: What spreadsheets, R and ASJP write for a missing value. Case matters: "na" and "nan" are words in many languages.
MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "None", "<NA>", "XXX"})


class Table(NamedTuple):
    """The rows below a header, each with a cell for every column. ``name`` is what errors call the table."""

    name: str
    header: list[str]
    rows: list[Row]

    def column(self, place: int | None) -> list[str]:
        """The cells of a column; blanks for ``None``."""
        return ["" if place is None else row.cells[place] for row in self.rows]


def read_table(lines: Sequence[str], name: str, is_header: Callable[[list[str]], bool]) -> Table:
    """Read a table. Its header is the row that ``is_header`` knows by its names, or else the first that is no title."""
    rows = read_rows(lines, name, separator_of(lines))
    if not any(len(row.cells) > 1 for row in rows):
        raise InputError(f"{name} is not a table: it needs a header, and commas or tabs between its columns")
    head = [row.cells for row in rows[:HEAD_LINES]]
    first = _first_below_titles(head)
    # A full row with an empty corner is a header, or the upper row of one: known names further down are words.
    candidates = head if first[0] else head[: head.index(first) + 2]
    header = next(filter(is_header, candidates), first)
    width = len(header)
    body = []
    for row in rows[head.index(header) + 1 :]:
        check_width(row, width, name)
        cells = row.cells[:width] + [""] * (width - len(row.cells))
        if cells != header:  # Long tables repeat it.
            body.append(Row(row.line, cells))
    return Table(name, header, body)


def _first_below_titles(rows: list[list[str]]) -> list[str]:
    """A title has fewer different cells than most rows. So has a row that names groups of columns."""
    sizes = [len(set(filter(None, cells))) + (not cells[0]) for cells in rows]  # A header's corner may be empty.
    usual = median_low([size for size in sizes if size > 1] or [0])
    return next(cells for cells, size in zip(rows, sizes, strict=True) if size >= usual)


def place_of(header: Sequence[str], names: Iterable[str]) -> int | None:
    """The position of the first of ``names`` that a header has, in any case."""
    keys = [column_key(cell) for cell in header]
    return next((keys.index(key) for key in map(column_key, names) if key in keys), None)


def one_spelling(names: Sequence[str]) -> list[str]:
    """Names that differ only in case, width or a final full stop are the same, and get the commonest spelling."""
    counts = Counter(names)
    keys = {name: normalize("NFKC", name).casefold().rstrip(".") for name in counts}
    spellings = {keys[name]: name for name in sorted(counts, key=lambda name: (counts[name], name.istitle(), name))}
    return [spellings[keys[name]] for name in names]
