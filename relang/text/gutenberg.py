"""Project Gutenberg's English header and licence, which are no part of the book between them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

_START = re.compile(r"\s*\*{3} ?START OF TH(E|IS) PROJECT GUTENBERG", re.IGNORECASE)
_SMALL_PRINT_END = re.compile(r"\s*\*END[* ]THE SMALL PRINT", re.IGNORECASE)
_END = re.compile(r"\s*(\*{3} ?)?END OF (THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)
_MENTION = re.compile(r"gutenberg|\be-?books?\b|\betexts?\b|small print|full license", re.IGNORECASE)

#: A header ends within this many lines of the top of its file.
_HEADER_LINES = 1000
#: The boilerplate never goes this many non-blank lines without naming the project or its ebooks.
_GAP = 60


def without_gutenberg(lines: Iterable[str]) -> Iterator[str]:
    """Blank the header and licence of a Project Gutenberg ebook, or of several joined. Other text streams through."""
    lines = iter(lines)
    head = list(islice(lines, _HEADER_LINES))
    if not any(_ends_header(line) for line in head if "*" in line):
        return chain(head, lines)
    text = head + list(lines)
    filled = [number for number, line in enumerate(text) if line.strip()]
    steps = [
        (place, -1 if _ends_header(text[n]) else 1 if _END.match(text[n]) else 0) for place, n in enumerate(filled)
    ]
    for place, step in steps:
        if step and text[filled[place]]:
            _blank(text, filled, place, step)
    return iter(text)


def _ends_header(line: str) -> bool:
    return bool(_START.match(line) or _SMALL_PRINT_END.match(line))


def _blank(text: list[str], filled: list[int], marker: int, step: int) -> None:
    """Blank from a marker line, away from the book, as far as the boilerplate runs."""
    last = place = marker
    while 0 <= (place := place + step) < len(filled) and abs(place - last) <= _GAP:
        line = text[filled[place]]
        if not line:  # Blanked already, from another marker.
            last = place
            break
        if _MENTION.search(line):
            last = place
        if step > 0 and _START.match(line):  # The next book begins.
            break
    for number in filled[min(marker, last) : max(marker, last) + 1]:
        text[number] = ""
