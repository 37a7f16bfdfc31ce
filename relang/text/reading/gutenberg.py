"""Project Gutenberg's English header and licence, which are no part of the book between them."""

import re
from collections.abc import Iterable, Iterator

_HEADER_END = re.compile(r"\s*(\*{3} ?START OF TH(E|IS) PROJECT GUTENBERG|\*END[* ]THE SMALL PRINT)", re.IGNORECASE)
_BOOK_END = re.compile(r"\s*(\*{3} ?)?END OF (THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)
_TITLE = re.compile(r"\W*(The )?Project Gutenberg('s .* by\b| E-?(book|text)(,| of\b))", re.IGNORECASE)
_LICENCE_END = re.compile(r"new eBooks\.\s*$|END[* ]THE SMALL PRINT|END: FULL LICENSE", re.IGNORECASE)
_ADDRESS = re.compile(r"gutenberg\.(org|net)|END: FULL LICENSE", re.IGNORECASE)
_BOILERPLATE = re.compile(
    r"project gutenberg|gutenberg(-tm|™|\.org|\.net)|small print[!*]|full license|new ebooks|ebook is for the use",
    re.IGNORECASE,
)

#: The boilerplate never goes this many non-blank lines without a match of ``_BOILERPLATE``.
_GAP = 60


def without_gutenberg(blocks: Iterable[str]) -> Iterator[str]:
    """Blank the header and licence of each Project Gutenberg ebook in a text, wherever in it the ebook stands.

    The text comes and goes in blocks of whole lines, with LF after each. It is held only while boilerplate may go on.
    """
    held: list[str] = []
    quiet = 0  # Non-blank lines since the last that looked like boilerplate.
    in_book = False
    for block in blocks:
        if not held and "utenberg" not in block and "UTENBERG" not in block:
            yield block
            continue
        lines = block.split("\n")[:-1]
        for line in filter(str.strip, lines):
            quiet = 0 if _BOILERPLATE.search(line) else quiet + 1
        held += lines
        if quiet > _GAP:
            in_book = _blank_boilerplate(held, in_book)
            yield "\n".join(held) + "\n"
            held, quiet = [], 0
    if held:
        _blank_boilerplate(held, in_book)
        yield "\n".join(held) + "\n"


def _blank_boilerplate(lines: list[str], in_book: bool) -> bool:
    """Blank the headers and licences among ``lines``. Return whether the last line is inside a book."""
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    filled = [lines[number] for number in numbers]
    place = done = 0
    while place < len(filled):
        first = None
        if _HEADER_END.match(filled[place]):
            first, in_book = _header_start(filled, place, done), True
        elif (end := _BOOK_END.match(filled[place])) and (in_book or end[1]):
            first, place, in_book = place, _licence_end(filled, place), False
        place += 1
        if first is not None:
            done = place
            for number in numbers[first:place]:
                lines[number] = ""
    return in_book


def _header_start(lines: list[str], marker: int, limit: int) -> int:
    """The line that gives the ebook's title; failing that, the first of the boilerplate that leads to ``marker``."""
    first, title = marker, None
    for place in range(marker - 1, limit - 1, -1):
        if first - place > _GAP:
            break
        if _BOILERPLATE.search(lines[place]):
            first = place
            title = place if _TITLE.match(lines[place]) else title
    return first if title is None else title


def _licence_end(lines: list[str], marker: int) -> int:
    """The last line of the boilerplate after ``marker``. After the closing words, only addresses are part of it."""
    last, closed = marker, False
    for place in range(marker + 1, len(lines)):
        line = lines[place]
        if place - last > _GAP or _TITLE.match(line) or (_HEADER_END.match(line) and not _LICENCE_END.search(line)):
            break
        if (_ADDRESS if closed else _BOILERPLATE).search(line):
            last, closed = place, closed or _LICENCE_END.search(line) is not None
    return last
