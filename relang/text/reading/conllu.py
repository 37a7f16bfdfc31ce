"""The sentences of a CoNLL-U file, the format of Universal Dependencies (universaldependencies.org/format.html)."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from relang.errors import InputError

_ENDING = re.compile(r"\.conllu(\.(gz|bz2|xz))?$", re.IGNORECASE)
_TEXT = re.compile(r"#\s*text\s*=(.*)")
# A word, a range of words that are written as one, or an empty node.
_ID = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?")


def is_conllu(name: str) -> bool:
    """Whether a file's name says that it is CoNLL-U, compressed or not."""
    return _ENDING.search(name) is not None


def conllu_sentences(lines: Iterable[str], name: str) -> Iterator[str]:
    """Each sentence as it was written: its ``# text`` comment, or else its forms with their spaces."""
    for filled, rows in groupby(enumerate(lines, 1), lambda row: bool(row[1].strip())):
        if filled and (sentence := _sentence(rows, name)):
            yield sentence


def _sentence(rows: Iterable[tuple[int, str]], name: str) -> str:
    text, forms, covered = "", [], 0
    for number, row in rows:
        if row.startswith("#"):
            if comment := _TEXT.match(row):
                text = comment[1].strip()
            continue
        columns = row.split("\t")
        if len(columns) < 2 or not (word_id := _ID.fullmatch(columns[0])):
            raise InputError(
                f"{name}, line {number:,}: not CoNLL-U, in which a word's line has its number, a tab and its form. "
                f"If the file is plain text, end its name with .txt"
            )
        first, last, empty_node = word_id.groups()
        if not empty_node and int(first) > covered:
            covered = int(last or first)
            forms.append(columns[1] + ("" if "SpaceAfter=No" in columns[-1] else " "))
    return text or "".join(forms).strip()
