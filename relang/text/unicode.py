"""Unicode normalisation in linear time."""

from itertools import groupby
from typing import Literal
from unicodedata import combining, normalize

import regex

# Python orders the marks on a letter by insertion sort, which is quadratic. Up to this many, that does not matter.
_MANY_MARKS = 256
_TWO_MARKS = regex.compile(r"\p{M}{2}")
_LONG_RUN = regex.compile(rf"(?<!\p{{M}})\p{{M}}{{{_MANY_MARKS},}}")


def nfc(text: str) -> str:
    """``text`` in Normalization Form C, in linear time however many combining marks a letter has."""
    return normalize("NFC", text) if len(text) < _MANY_MARKS else _normalise("NFC", text)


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
