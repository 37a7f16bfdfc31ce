"""What publishers put into a text in any language: Project Gutenberg's header and licence, and eBible's ``<range>``."""

import re
from collections.abc import Iterable, Iterator

from relang.text.reading.blocks import split_block

# A header runs from its title or notice to the start of the book; a licence, from the end of the book to its last line.
_TITLE = re.compile(r"\W*(The )?Project Gutenberg('s .* by\b| E-?(book|text)(,| of\b))", re.IGNORECASE)
_NOTICE = re.compile(r"Copyright laws are changing all over|This eBook is for the use of anyone", re.IGNORECASE)
_BOOK_START = re.compile(r"\s*\*{3} ?START OF TH(E|IS) PROJECT GUTENBERG", re.IGNORECASE)
_SMALL_PRINT_END = re.compile(r"\s*\*END[* ]THE SMALL PRINT", re.IGNORECASE)  # Ends an early header, or a licence.
_BOOK_END = re.compile(r"\s*(\*{3} ?)?END OF (THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)
_LICENCE_END = re.compile(r"new eBooks\.\s*$|END: FULL LICENSE|gutenberg\.(org|net)/GUTINDEX\.ALL", re.IGNORECASE)
_OWN_WORDS = re.compile(r"gutenberg|small print|e-?(book|text)", re.IGNORECASE)

#: No header or licence has more lines.
_MAX_LINES = 600
#: Neither goes on for more lines with words than this without one of ``_OWN_WORDS``. If so, the lines are a user's.
_MAX_GAP = 60
#: In eBible's corpus, this line stands for a verse that is joined to the one before.
_JOINED_VERSE = re.compile(r"^<range>$", re.MULTILINE)


def without_boilerplate(blocks: Iterable[str]) -> Iterator[str]:
    """Blank the boilerplate of a text, wherever in it an ebook stands. Lines are cut only between two markers."""
    ebooks = _EbookFilter()
    for block in blocks:
        if "<range>" in block:
            block = _JOINED_VERSE.sub("", block)
        if ebooks.held or "utenberg" in block or "UTENBERG" in block:
            block = "".join(f"{line}\n" for new in split_block(block) for line in ebooks.add(new))
        if block:
            yield block
    if rest := ebooks.release():
        yield "\n".join(rest) + "\n"


class _EbookFilter:
    """Holds lines from a marker that may open boilerplate, until one closes it or they prove to be text."""

    def __init__(self) -> None:
        self.held: list[str] = []
        self._in_book = False
        self._in_licence = False
        self._gap = 0

    def add(self, line: str) -> list[str]:
        """Take a line, and give those that are now settled."""
        if _BOOK_START.match(line) or _SMALL_PRINT_END.match(line):
            starts_book = not self._in_licence or bool(_BOOK_START.match(line))
            before = self.release() if self._in_licence and starts_book else []
            self._in_book = starts_book
            self._in_licence = False
            return before + [""] * (len(self.release()) + 1)
        if (end := _BOOK_END.match(line)) and (self._in_book or end[1]):
            before = self.release()
            self._in_book = False
            self._in_licence = True
            self.held = [""]
            return before
        if self._in_licence and _LICENCE_END.search(line):
            self.held = [""] * (len(self.held) + 1)  # A later closing line may follow.
            self._gap = 0
            return []
        if self._opens_header(line):
            before = self.release()
            self.held = [line]
            return before
        if not self.held:
            return [line]
        self.held.append(line)
        self._gap = 0 if _OWN_WORDS.search(line) else self._gap + bool(line.strip())
        return self.release() if self._gap > _MAX_GAP or len(self.held) > _MAX_LINES else []

    def _opens_header(self, line: str) -> bool:
        """A licence quotes the notice, and an early header repeats its title after it."""
        if _TITLE.match(line):
            return self._in_licence or not any(map(_NOTICE.match, self.held))
        return not self.held and _NOTICE.match(line) is not None

    def release(self) -> list[str]:
        """The lines that were held, as they stand."""
        lines = self.held
        self.held = []
        self._in_licence = False
        self._gap = 0
        return lines
