"""CoNLL-U, the format of Universal Dependencies (universaldependencies.org/format.html)."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from relang.errors import InputError
from relang.text.reading.blocks import blocks_of_sentences
from relang.text.reading.formats.base import OpenFile

_TEXT = re.compile(r"#\s*text\s*=(.*)")
# A word, a range of words that are written as one, or an empty node.
_ID = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?")


def read_conllu(file: OpenFile) -> Iterator[str]:
    """Each sentence as it was written: its ``# text`` comment, or else its forms with their spaces."""
    runs = groupby(enumerate(file.lines(), 1), lambda row: bool(row[1].strip()))
    return blocks_of_sentences(filter(None, (_sentence(rows, file.name) for filled, rows in runs if filled)))


def _sentence(rows: Iterable[tuple[int, str]], name: str) -> str:
    text = ""
    forms = []
    last_word = 0
    last_covered = 0
    for number, row in rows:
        if row.startswith("#"):
            if comment := _TEXT.match(row):
                text = comment[1].strip()
            continue
        columns = row.split("\t")
        if len(columns) < 2 or not (word_id := _ID.fullmatch(columns[0])):
            raise InputError(
                f"{name}, line {number:,}: not CoNLL-U, in which a word's line has its number, a tab and its form. "
                f"If the file is plain text, give relang.read(path, format='text')"
            )
        first, last, empty_node = word_id.groups()
        if empty_node:
            continue
        if int(first) <= last_word:
            raise InputError(f"{name}, line {number:,}: a new sentence begins. Put a blank line before it")
        last_word = last_word if last else int(first)
        if int(first) > last_covered:
            last_covered = int(last or first)
            forms.append(columns[1] + ("" if "SpaceAfter=No" in columns[-1] else " "))
    sentence = text or "".join(forms).strip()
    return sentence if sentence.strip("_ ") else ""  # A treebank that may not share its words has "_" for each.
