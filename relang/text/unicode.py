"""Unicode normalisation in linear time."""

import re
from itertools import groupby
from typing import Literal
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
    return normalize("NFC", text) if len(text) < _MANY_MARKS else _normalise("NFC", text)


def nfc_lines(text: str) -> str:
    """`nfc` for many lines. It is faster, as few characters can change, and only the lines that have one are redone."""
    if text.isascii():
        return text
    beyond_ascii = text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")
    return "\n".join(map(nfc, text.split("\n"))) if _MAY_CHANGE.search(beyond_ascii) else text


def nfd(text: str) -> str:
    """``text`` in Normalization Form D, in linear time."""
    return normalize("NFD", text) if len(text) < _MANY_MARKS else _normalise("NFD", text)


def _normalise(form: Literal["NFC", "NFD"], text: str) -> str:
    if text.isascii():
        return text
    # A long run of marks has two neighbours among these samples, so most texts need no search.
    if _TWO_MARKS.search(text[:: _MANY_MARKS // 2]):
        text = _LONG_RUN.sub(_in_canonical_order, text)
    return normalize(form, text)


def _in_canonical_order(run: "regex.Match[str]") -> str:
    marks = "".join(normalize("NFD", mark) for mark in run[0])
    stretches = groupby(marks, lambda mark: combining(mark) > 0)  # A mark of class 0 keeps its place.
    return "".join("".join(sorted(stretch, key=combining)) for _, stretch in stretches)
