"""One column of a CSV or TSV file, with a line for each row below the header."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from relang.errors import InputError
from relang.text.reading.blocks import blocks_of_sentences, lines_of, split_block
from relang.text.reading.formats.base import OpenFile, find_column, no_column
from relang.text.reading.rows import (
    HEAD_LINES,
    NO_SEPARATOR,
    Row,
    check_width,
    is_excel_hint,
    quoted_rows,
    separator_of,
    unquoted_tsv,
)


class _Layout(NamedTuple):
    separator: str
    #: The position of the text, and the number of columns.
    place: int
    width: int
    lines_before: int
    #: The header's cells, if there is one, and whether they are quoted.
    names: Sequence[str] = ()
    is_quoted: bool = False


def read_csv(file: OpenFile) -> Iterator[str]:
    """CSV, with commas, semicolons, tabs or bars between its cells."""
    head, rest = _head(file)
    layout = _layout(file, head, separator_of(head[: 5 * HEAD_LINES]))
    lines = chain(head[layout.lines_before :], lines_of(rest))
    rows = quoted_rows(lines, file.name, layout.separator, layout.lines_before)
    return blocks_of_sentences(_text(row, layout, file.name) for row in rows)


def read_tsv(file: OpenFile) -> Iterator[str]:
    """TSV. Quotation marks are text, as in Common Voice, unless the header is quoted too, as by R."""
    head, rest = _head(file)
    layout = _layout(file, head, "\t")
    body = chain(["\n".join([*head[layout.lines_before :], ""])], rest)
    lines_before = layout.lines_before
    for block in unquoted_tsv(body, keep_quotations=not layout.is_quoted):
        texts = _regular_column(block, layout)
        if texts is None:
            lines = enumerate(split_block(block), lines_before + 1)
            texts = [_text(Row(number, line.split("\t")), layout, file.name) for number, line in lines]
        lines_before += len(texts)
        yield "\n".join([*texts, ""])


def _regular_column(block: str, layout: _Layout) -> list[str] | None:
    """The texts of a block of TSV, with no step per row; ``None`` unless every row is full and none is a header."""
    marked = block.replace("\n", "\t\n\t")  # Each line end becomes a cell of its own.
    count = (len(marked) - len(block)) // 2
    cells = marked.split("\t")[:-1]
    step = layout.width + 1
    if len(cells) != count * step or cells[layout.width :: step].count("\n") != count:
        return None
    texts = cells[layout.place :: step]
    return None if layout.names and layout.names[layout.place] in texts else texts


def _head(file: OpenFile) -> tuple[list[str], Iterator[str]]:
    """The first lines of a file, among which is its header, and the blocks after them."""
    blocks = iter(file.blocks)
    lines: list[str] = []
    for block in blocks:
        lines += split_block(block)
        if len(lines) > HEAD_LINES:
            break
    return lines, blocks


def _layout(file: OpenFile, lines: list[str], separator: str) -> _Layout:
    """Find the header by the column's name. Without one, the column must be given by its position."""
    head = [(number, line) for number, line in enumerate(lines[:HEAD_LINES], 1) if line.strip()]
    head = [(number, line) for number, line in head if not is_excel_hint(line)]
    if not head:
        return _Layout(separator, 0, 1, len(lines))
    widest_title = 0
    for number, line in head:
        names = _cells(line, separator)
        filled = sum(map(bool, names))
        place = None if isinstance(file.column, int) else find_column(names, file.column)
        if place is not None and filled > widest_title:
            if len(names) == 1 and separator != "\t":  # Then a comma in a sentence separates nothing.
                separator = NO_SEPARATOR
            return _Layout(separator, place, len(names), number, names, '"' in line)
        widest_title = max(widest_title, filled)
    number, line = head[0]
    names = _cells(line, separator)
    if not isinstance(file.column, int):
        advice = ". Without a header, give its position from 0, as in column=0; format='text' reads whole lines"
        if separator == "\t" and len(names) == 1 and separator_of([line]) != NO_SEPARATOR:
            advice = ". If commas or semicolons are between its columns, give format='csv'; or else format='text'"
        raise no_column(file, names, more_advice=advice)
    place = file.column
    if place >= len(names):
        raise InputError(
            f"{file.name} has no column {place}: positions count from 0, and its first row has {len(names)}"
        )
    if find_column([names[place]], None) is not None:
        return _Layout(separator, place, len(names), number, names, '"' in line)
    return _Layout(separator, place, len(names), number - 1 if is_excel_hint(lines[0]) else 0)


def _cells(line: str, separator: str) -> list[str]:
    """The cells of one line, which may be a title that is not valid CSV."""
    if separator == "\t":
        return [cell.strip(' "') for cell in line.split("\t")]
    try:
        return [cell.strip() for cell in next(quoted_rows([line], "", separator)).cells]
    except InputError:
        return line.split(separator)


def _text(row: Row, layout: _Layout, name: str) -> str:
    if len(row.cells) == layout.width:
        is_header = row.cells == layout.names and layout.width > 1  # Files that were joined repeat it.
        return "" if is_header else row.cells[layout.place]
    check_width(row, layout.width, name)
    if layout.place < len(row.cells):
        return row.cells[layout.place]
    if any(map(str.strip, row.cells)):
        raise InputError(
            f"{name}, line {row.line:,}: the row ends before column {layout.place}, counting from 0. Mend or remove it"
        )
    return ""
