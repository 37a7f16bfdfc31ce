"""Formats in which a line has fields with white space between: transcripts, lexicons and spelling dictionaries."""

import html
import re
from collections.abc import Iterator
from itertools import chain

from relang.text.reading.blocks import blocks_of_sentences
from relang.text.reading.formats.base import OpenFile

_FIRST_FIELD = re.compile(r"^[ \t]*[^ \t\n]*[ \t]*", re.MULTILINE)
# WikiExtractor escapes the tags that it does not know, and leaves switches such as __NOTOC__.
_WIKI_MARKUP = re.compile(r"^</?doc\b.*|&lt;/?[a-z][^&\n]*&gt;|__[A-Z]+__", re.MULTILINE)
_WIKI_ESCAPE = re.compile(r"&(amp|lt|gt|quot);")
_PRONUNCIATION_NUMBER = re.compile(r"(?<=.)\(\d+\)$")  # As in the CMU dictionary's "read(2)".
# By hunspell(5), a stem ends at its flags, a tab, or a morphological field such as " po:noun". "\/" is a slash.
_AFTER_STEM = re.compile(r"(?<!\\)/|\t| \w\w:| #")


def read_kaldi(file: OpenFile) -> Iterator[str]:
    """Each line without its first field: an utterance's id in Kaldi's ``text``, or any other id or label."""
    return (_FIRST_FIELD.sub("", block) for block in file.blocks)


def read_wikiextractor(file: OpenFile) -> Iterator[str]:
    """WikiExtractor's output, with the ``<doc>`` lines around each article blank."""
    for block in file.blocks:
        yield _WIKI_ESCAPE.sub(lambda escape: html.unescape(escape[0]), _WIKI_MARKUP.sub("", block))


def read_lexicon(file: OpenFile) -> Iterator[str]:
    """The word at the start of each line of a pronunciation lexicon."""
    return blocks_of_sentences(map(headword, file.lines()))


def headword(line: str) -> str:
    """The word of a lexicon's line; none for the CMU dictionary's comments."""
    fields = line.split(maxsplit=1)
    return _PRONUNCIATION_NUMBER.sub("", fields[0]) if fields and not line.startswith(";;;") else ""


def read_hunspell(file: OpenFile) -> Iterator[str]:
    """The stems of a Hunspell dictionary. Its first line is their number, and a line with no stem is a comment."""
    entries = (line for line in file.lines() if line.strip() and not line.startswith("#"))
    first = next(entries, "")
    uncounted = [] if re.match(r"\s*\d", first) else [first]  # Sources are often kept without the number.
    stems = (_AFTER_STEM.split(line, maxsplit=1)[0] for line in chain(uncounted, entries) if not line.startswith(" "))
    return blocks_of_sentences(stem.replace("\\/", "/").strip() for stem in stems)
