"""The one reader of tables: from delimited text to rows of cells. It serves corpora, vocabularies and word lists."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from operator import add
from typing import NamedTuple

from relang.errors import InputError
from relang.text.reading.blocks import BLOCK_SIZE, MAX_LINE_LENGTH, lines_of

#: In the order of preference: a comma is the likeliest to be part of a cell.
SEPARATORS = "\t;|,"
#: The separator of a table with one column. It is ASCII's unit separator, which text does not have.
NO_SEPARATOR = "\x1f"
#: Titles above a header take fewer lines than this.
HEAD_LINES = 20
#: About a block of sentences.
_BATCH_ROWS = 512

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\t;,]*\s*', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
# In TSV a lone quotation mark is text, so a quoted cell may hold line ends but no tab: it cannot swallow other rows.
_OPENED_TSV_CELL = r'"(?<![^\t\n]")((?:[^"\t]++|"")*+)'
_QUOTED_TSV_CELL = re.compile(_OPENED_TSV_CELL + r'"(?=[\t\n])')
_UNCLOSED_TSV_CELL = re.compile(_OPENED_TSV_CELL + r"\Z")
_QUOTED_IN_ONE_LINE = re.compile(r'"(?<![^\t\n]")((?:[^"\t\n]++|"")*+)"(?=[\t\n])')


class Row(NamedTuple):
    """A row's cells, and the number of the line on which it ends."""

    line: int
    cells: list[str]


def separator_of(lines: Sequence[str], candidates: str = SEPARATORS) -> str:
    """The separator that Excel's line ``sep=;`` declares, or else the one that most lines have outside quoted cells."""
    for line in lines[:HEAD_LINES]:
        if declared := _EXCEL_HINT.fullmatch(line):
            return declared[1]
    outside = [_QUOTED.sub("", line).strip(" ") for line in lines]
    uses = {separator: sum(separator in line for line in outside) for separator in candidates}
    commonest = max(uses, key=uses.__getitem__)
    return commonest if uses[commonest] else NO_SEPARATOR


def is_excel_hint(line: str) -> bool:
    """Whether a line only declares the separator."""
    return _EXCEL_HINT.fullmatch(line) is not None


def quoted_rows(lines: Iterable[str], name: str, separator: str) -> Iterator[Row]:
    """The rows of CSV, as RFC 4180 has it, with any separator."""
    for lines_before, rows in csv_batches(lines, name, separator):
        yield from numbered_rows(rows, lines_before)


def csv_batches(
    lines: Iterable[str], name: str, separator: str, lines_before: int = 0
) -> Iterator[tuple[int, list[list[str]]]]:
    """The cells of `quoted_rows`, many rows at a time, with the number of lines before them."""
    reader = csv.reader(map(add, lines, repeat("\n")), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        start = lines_before + reader.line_num
        rows: list[list[str]] = []
        usual_limit = csv.field_size_limit(MAX_LINE_LENGTH)  # A cell may hold a whole document.
        try:
            rows.extend(islice(reader, _BATCH_ROWS))
        except csv.Error as error:
            line = 1 + max((row.line for row in numbered_rows(rows, start)), default=start)
            raise InputError(
                f"{name}, line {line:,}: not valid CSV ({error}). Check its quotation marks: a cell that has one is "
                f"itself quoted, and the mark is doubled"
            ) from error
        finally:
            csv.field_size_limit(usual_limit)
        if not rows:
            return
        yield start, rows


def numbered_rows(rows: Iterable[list[str]], lines_before: int) -> Iterator[Row]:
    """Rows with the numbers of their lines. A cell may hold line ends."""
    line = lines_before
    for cells in rows:
        line += 1 + "".join(cells).count("\n")
        yield Row(line, cells)


def unquoted_tsv(blocks: Iterable[str], *, keep_quotations: bool = False, line_end: str | None = " ") -> Iterator[str]:
    """TSV with a line for each row, and without the quoting that spreadsheets, R and pandas add.

    TSV itself has no quoting, so a mark that does not enclose a whole cell is text. With ``keep_quotations`` so is a
    pair around a cell that would need none, as in a sentence of direct speech. ``line_end`` stands for one in a cell;
    with ``None``, no cell has one.
    """

    def cell_text(cell: re.Match[str]) -> str:
        text = cell[1]
        if keep_quotations and '"' not in text and "\n" not in text:
            return cell[0]
        return text.replace('""', '"').replace("\n", line_end or "")

    quoted_cell = _QUOTED_IN_ONE_LINE if line_end is None else _QUOTED_TSV_CELL
    held = ""
    for block in blocks:
        block = held + block
        last_cell = block.rfind("\t") + 1
        may_go_on = last_cell and len(held) < BLOCK_SIZE and _UNCLOSED_TSV_CELL.match(block, last_cell)
        held = block if may_go_on else ""
        if not held:
            yield quoted_cell.sub(cell_text, block) if '"' in block else block
    yield quoted_cell.sub(cell_text, held)


def read_rows(lines: Sequence[str], name: str, separator: str, *, cells_have_lines: bool = True) -> list[Row]:
    """The rows of a small table that are not blank, with no space around their cells."""
    lines = ["" if is_excel_hint(line) or line.startswith("```") else line for line in lines]  # Markdown's fence.
    rows: Iterable[Row]
    if separator == "\t":
        line_end = "\r" if cells_have_lines else None  # No line has a CR of its own.
        records = lines_of(unquoted_tsv(["\n".join([*lines, ""])], line_end=line_end))
        rows = (Row(number, record.replace("\r", "\n").split("\t")) for number, record in enumerate(records, 1))
    else:
        rows = quoted_rows(lines, name, separator)
    stripped = (Row(line, [cell.strip() for cell in cells]) for line, cells in rows)
    return [row for row in stripped if any(row.cells)]


def check_width(row: Row, width: int, name: str) -> None:
    """Refuse a row with more cells than its table has columns, as when a separator in a cell was not quoted."""
    if len(row.cells) > width and any(map(str.strip, row.cells[width:])):
        raise InputError(
            f"{name}, line {row.line:,}: {len(row.cells)} cells, but the table has {width} columns. Remove the extra "
            f"separator or, in CSV, put quotation marks around the cell that holds it"
        )


def column_key(name: object) -> str:
    """A column's name without case, spaces, hyphens or underscores."""
    return re.sub(r"[\s_-]", "", str(name)).casefold()


def some(names: Iterable[object], most: int = 12) -> str:
    """The first few of some names, for a message."""
    listed = [f"{str(name)[:40]!r}" for name in names]
    return ", ".join(listed[:most]) + (" and more" if len(listed) > most else "")
