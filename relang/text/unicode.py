"""Unicode normalisation in linear time."""

import re
from functools import partial
from itertools import groupby
from unicodedata import combining, normalize

import regex

# Python orders the marks on a letter by insertion sort, which is quadratic. Up to this many, that does not matter.
_MANY_MARKS = 256
_ASCII = bytes(range(128))
# All but some common ranges that NFC leaves alone: Latin, Cyrillic, punctuation, currency signs and Han.
_MAY_CHANGE = re.compile(r"[^\x80-\u02ff\u0400-\u0482\u048a-\u052f\u2002-\u20bf\u4e00-\u9fff]")
_TWO_MARKS = regex.compile(r"\p{M}{2}")
_LONG_RUN = regex.compile(rf"(?<!\p{{M}})\p{{M}}{{{_MANY_MARKS},}}")


def nfc(text: str) -> str:
    """``text`` in Normalization Form C, in linear time however many combining marks a letter has."""
    return normalize("NFC", text if len(text) < _MANY_MARKS else _with_marks_in_order(text))


def as_read(line: str) -> str:
    """A line as the reader of corpora gives it: in NFC, and without byte order marks."""
    return line if line.isascii() else nfc(line.replace("\ufeff", ""))


def nfd(text: str) -> str:
    """``text`` in Normalization Form D, in linear time."""
    return normalize("NFD", _with_marks_in_order(text))


def nfc_lines(text: str) -> str:
    """`nfc` for many lines. It is faster, as few characters can change, and only the lines that have one are redone."""
    if text.isascii() or not _MAY_CHANGE.search(beyond_ascii(text)):
        return text
    return "\n".join(map(partial(normalize, "NFC"), _with_marks_in_order(text).split("\n")))


def beyond_ascii(text: str) -> str:
    """The characters of a text that are not ASCII. In the Latin script they are few, and so quick to search."""
    return text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")


def _with_marks_in_order(text: str) -> str:
    # A long run of marks has two neighbours among these samples, so most texts need no search.
    if _TWO_MARKS.search(text[:: _MANY_MARKS // 2]):
        return _LONG_RUN.sub(_in_canonical_order, text)
    return text


def _in_canonical_order(run: "regex.Match[str]") -> str:
    marks = "".join(normalize("NFD", mark) for mark in run[0])
    stretches = groupby(marks, lambda mark: combining(mark) > 0)  # A mark of class 0 keeps its place.
    return "".join("".join(sorted(stretch, key=combining)) for _, stretch in stretches)
