"""One column of a CSV or TSV file, with a line for each row below the header."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from relang.errors import InputError
from relang.text.reading.blocks import blocks_of_batch, lines_of, split_block
from relang.text.reading.formats.base import OpenFile, find_column, no_column
from relang.text.reading.rows import (
    HEAD_LINES,
    NO_SEPARATOR,
    Row,
    check_width,
    csv_batches,
    is_excel_hint,
    numbered_rows,
    quoted_rows,
    separator_of,
    unquoted_tsv,
)

#: A comma and a semicolon are the likeliest to be part of a sentence.
_SEPARATORS = "\t|;,"


class _Layout(NamedTuple):
    separator: str
    #: The position of the text, and the number of columns.
    place: int
    width: int
    lines_before: int
    #: The header's cells, if there is one, and whether they are quoted.
    names: Sequence[str] = ()
    is_quoted: bool = False

    def has_header_among(self, texts: list[str]) -> bool:
        """Whether some rows may repeat the header, as in files that were joined."""
        return bool(self.names) and self.names[self.place] in texts


def read_csv(file: OpenFile) -> Iterator[str]:
    """CSV, with commas, semicolons, tabs or bars between its cells."""
    head, rest = _head(file)
    layout = _layout(file, head, separator_of(head[: 5 * HEAD_LINES], _SEPARATORS))
    body = _body(head, rest, layout)
    if layout.separator == "|" and not layout.names:  # As in LJ Speech, which quotes nothing.
        return _tsv_column(unquoted_tsv(block.replace("\t", " ").replace("|", "\t") for block in body), layout, file)
    if layout.separator == "\t":  # As in Tatoeba, likewise.
        return _tsv_column(unquoted_tsv(body), layout, file)
    return _csv_column(body, layout, file)


def read_tsv(file: OpenFile) -> Iterator[str]:
    """TSV. Quotation marks are text, as in Common Voice, unless the header is quoted too, as by R."""
    head, rest = _head(file)
    layout = _layout(file, head, "\t")
    # With one column, no tab would stop a lone quotation mark from swallowing the rows below.
    line_end = " " if layout.width > 1 or layout.is_quoted else None
    blocks = unquoted_tsv(_body(head, rest, layout), keep_quotations=not layout.is_quoted, line_end=line_end)
    return _tsv_column(blocks, layout, file)


def _csv_column(blocks: Iterable[str], layout: _Layout, file: OpenFile) -> Iterator[str]:
    for lines_before, rows in csv_batches(lines_of(blocks), file.name, layout.separator, layout.lines_before):
        is_regular = set(map(len, rows)) == {layout.width}
        texts = [cells[layout.place] for cells in rows] if is_regular else []
        if not is_regular or layout.has_header_among(texts):
            texts = [_text(row, layout, file.name) for row in numbered_rows(rows, lines_before)]
        yield from blocks_of_batch(texts, lines_before + 1)


def _tsv_column(blocks: Iterable[str], layout: _Layout, file: OpenFile) -> Iterator[str]:
    lines_before = layout.lines_before
    for block in blocks:
        texts = _regular_column(block, layout)
        if texts is None or layout.has_header_among(texts):
            lines = enumerate(split_block(block), lines_before + 1)
            texts = [_text(Row(number, line.split("\t")), layout, file.name) for number, line in lines]
        lines_before += len(texts)
        yield "\n".join([*texts, ""])


def _regular_column(block: str, layout: _Layout) -> list[str] | None:
    """The texts of a block of TSV, with no step per row; ``None`` unless every row is full."""
    marked = block.replace("\n", "\t\n\t")  # Each line end becomes a cell of its own.
    count = (len(marked) - len(block)) // 2
    cells = marked.split("\t")
    cells.pop()
    step = layout.width + 1
    if len(cells) != count * step or cells[layout.width :: step].count("\n") != count:
        return None
    return cells[layout.place :: step]


def _head(file: OpenFile) -> tuple[list[str], Iterator[str]]:
    """The first lines of a file, among which is its header, and the blocks after them."""
    blocks = iter(file.blocks)
    lines: list[str] = []
    for block in blocks:
        lines += split_block(block)
        if len(lines) > HEAD_LINES:
            break
    return lines, blocks


def _body(head: list[str], rest: Iterator[str], layout: _Layout) -> Iterator[str]:
    """The blocks below the header."""
    return chain(["\n".join([*head[layout.lines_before :], ""])], rest)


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
        is_by_name = not isinstance(file.column, int) or (number == 1 and _numbers_its_columns(names))
        place = find_column(names, file.column) if is_by_name else None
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


def _numbers_its_columns(names: list[str]) -> bool:
    """Whether a header is the one that pandas writes for columns without names."""
    filled = list(filter(None, names))
    return filled == list(map(str, range(len(filled))))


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
        is_header = row.cells == layout.names and layout.width > 1
        return "" if is_header else row.cells[layout.place]
    check_width(row, layout.width, name)
    if not any(map(str.strip, row.cells)):
        return ""
    # Without a header, uneven rows may be sentences that were cut at their own commas.
    may_be_cut = len(row.cells) < layout.width and not layout.names and layout.separator in ",;"
    if may_be_cut or layout.place >= len(row.cells):
        raise InputError(
            f"{name}, line {row.line:,}: the row ends after {len(row.cells)} of {layout.width} cells. Mend or remove "
            f"it; or, if each line is a sentence, give relang.read(path, format='text')"
        )
    return row.cells[layout.place]
