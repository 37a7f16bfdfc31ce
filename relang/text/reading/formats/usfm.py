"""Scripture in USFM 3 (ubsicap.github.io/usfm), with a line for each verse, heading or paragraph of introduction."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relang.errors import InputError
from relang.text.reading.blocks import blocks_of_sentences
from relang.text.reading.formats.base import OpenFile

#: Spans that are no part of the text: notes, cross references, figures, other numberings and pronunciations.
_ASIDES = "f|fe|ef|efe|x|ex|fig|ca|va|vp|rq|fm|cat|ior|pro|ndx|xt"
#: Paragraphs that identify a book or refer to other passages.
_REFERENCES = r"id|ide|usfm|sts|rem|restore|h\d?|toca?\d|cl|cp|mr|sr|r|periph"
#: Paragraphs outside the verses: titles, headings, speakers, the introduction and side bars.
_HEADINGS = r"i?mte?\d?|ms\d?|s\d?|sp|d|cd|qa|is\d?|ip[iqrc]?|im[iq]?|iq\d?|ili\d?|iot|io\d?|iex|lit|k\d|esb"
#: Paragraphs, lines of poetry, list items and table cells, through which a verse goes on.
_BODY = r"p[orc\d]?|m|pm[ocr]?|pi\d?|mi\d?|nb|cls|ph\d?|b|q\d?|q[rcd]|qm\d?|l[hf]|lim?\d?|tr|t[hc][rc]?[\d-]+|sd\d?"

# A note that was left open ends with its verse or its paragraph.
_ASIDE = re.compile(rf"\\\+?({_ASIDES})(?![\w*])(?:[^\\]++|\\(?!\+?\1\*|[cvpqsm]\d?\s))*+(?:\\\+?\1\*)?")
_STRUCTURE = re.compile(rf"\\([cv](?![a-z*])|(?:esbe|ib|ie|pb|{_REFERENCES}|{_HEADINGS}|{_BODY})(?![a-z\d*-]))")
_MILESTONE = re.compile(r"\\[\w-]+\s*(?:\|[^\\]*)?\\\*")
# Some texts type | for a danda, so it begins attributes only before a name, or in a marker that has a default one.
_ATTRIBUTES = re.compile(r'\|(?:\s*[\w-]+="[^\\|]*(?=\\)|[^\\|]*(?=\\\+?(?:w[ghal]?|rb|xt|jmp|ref|tl|k)\*))')
# The space after an opening marker belongs to it.
_CHARACTER_MARKER = re.compile(r"\\\+?[a-z][\w-]*(?:\*|\s?)")
# 5, 5a, or 5-7 with or without a mark of direction. The space after it may have been forgotten.
_NUMBER = re.compile(r"\s*(\d+)(?:[a-z]?\u200f?[-–,]\d+)*(?:[a-z]\b)?\.?")
_BOOK_CODE = re.compile(r"\s*\\id\s+[A-Z\d]{3}\b")
# Toolbox's lexicons and glossed texts have the same ending, and markers of the same shape.
_TOOLBOX_MARKER = re.compile(r"^\\(_sh|lx|tx|mb|ge)\s", re.MULTILINE)


class Passage(NamedTuple):
    """A verse with its reference, such as ``LUK 1:5``; or other text, with an empty one."""

    reference: str
    parts: list[str]

    @property
    def text(self) -> str:
        text = _CHARACTER_MARKER.sub("", " ".join(self.parts))
        return " ".join(text.replace("~", " ").replace("//", " ").split())  # A fixed space and an optional line break.


def read_usfm(file: OpenFile) -> Iterator[str]:
    """The text without its markers, notes and numbers."""
    return blocks_of_sentences(filter(None, (passage.text for passage in passages(file))))


def passages(file: OpenFile) -> list[Passage]:
    """The verses and other passages of a book. Verses that are joined, as ``1-2``, have the number of the first."""
    text = _ATTRIBUTES.sub("", _MILESTONE.sub("", _ASIDE.sub("", "".join(file.blocks))))
    _, *pieces = _STRUCTURE.split(text)
    markers = pieces[::2]
    if _TOOLBOX_MARKER.search(text) or (text.strip() and "v" not in markers and not _BOOK_CODE.match(text)):
        raise InputError(
            f"{file.name} is not USFM, which has a book code (\\id) or verses (\\v). From a Toolbox file, export one "
            f"field as .txt; for plain text, give relang.read(path, format='text')"
        )
    found: list[Passage] = []
    book = chapter = ""
    verse = None
    in_side_bar = False
    for marker, content in zip(markers, pieces[1::2], strict=True):
        if marker in ("id", "c"):
            verse = None
        if marker in ("esb", "esbe"):
            in_side_bar = marker == "esb"
        number = _NUMBER.match(content) if marker in ("c", "v") else None
        if marker == "id":
            book = content.strip()[:3].upper()
        elif marker == "c" and number:
            chapter = number[1].lstrip("0")
        elif marker == "v" and number:
            verse = Passage(f"{book} {chapter}:{number[1].lstrip('0')}", [content[number.end() :]])
            found.append(verse)
        elif re.fullmatch(_REFERENCES, marker):
            continue
        elif verse is None or in_side_bar or re.fullmatch(_HEADINGS, marker):
            found.append(Passage("", [content]))
        else:
            verse.parts.append(content)
    return found
