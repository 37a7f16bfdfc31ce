"""Reading the ARPA format, as any toolkit writes it."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.errors import InputError
from relang.lm.arpa_writer import FORMAT, HEADER
from relang.lm.backoff import NEVER, Backoff, from_tables
from relang.lm.encoding import BOS, SPECIALS, UNK, escape, vocabulary_of, word_ids
from relang.lm.index import MAX_ORDER
from relang.text import read_blocks

#: What stands in for a probability or a back-off weight of zero, so that every score is finite.
FLOOR = -7.0

_MARKER = re.compile(r"\n[ \t\ufeff]*(\\[^\n]*)")
_COUNT = re.compile(r"ngram\s+([0-9]{1,3})\s*=\s*([0-9]{1,30})")


@dataclass
class _Section:
    """The n-grams of one order, in the pieces in which they are read."""

    order: int
    expected: int
    ngrams: list[Ints] = field(default_factory=list)
    probs: list[Floats] = field(default_factory=list)
    bows: list[Floats] = field(default_factory=list)
    lines: list[Ints] = field(default_factory=list)


def read_arpa(path: Path, encoding: str | None = None) -> tuple[Backoff, dict[str, Any]]:
    """Read a model, and the metadata that relang saved with it, if any. An error gives the line."""
    return _Reader(path).read(encoding)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.line = 1
        self.metadata: dict[str, Any] = {}
        self.counts: list[int] | None = None
        self.sections: list[_Section] = []
        self.ids: dict[str, int] = {}

    def read(self, encoding: str | None) -> tuple[Backoff, dict[str, Any]]:
        for is_marker, text in self._pieces(encoding):
            if self.counts is None:
                self._preamble(text)
            elif is_marker:
                if self._marker(text.strip()):
                    return self._model(), self.metadata
            elif self.sections:
                self._ngrams(text, self.sections[-1])
            else:
                self._counts(text, self.counts)
        if self.counts is None:
            raise self._error("no \\data\\ line so far, so this is not an ARPA file")
        raise self._error("the file ends before \\end\\, so it was cut short")

    def _error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self.path}, line {line or self.line}: {problem}")

    def _pieces(self, encoding: str | None) -> Iterator[tuple[bool, str]]:
        """Lines that start with a backslash and the runs of lines between them, with ``line`` at each one's start."""
        for block in read_blocks(self.path, encoding):
            for place, text in enumerate(_MARKER.split("\n" + block.removesuffix("\n"))):
                is_marker = place % 2 == 1
                if text:
                    yield is_marker, text if is_marker else text[1:]
                    self.line += is_marker or text.count("\n")

    def _preamble(self, text: str) -> None:
        for number, line in enumerate(text.replace("\ufeff", "").split("\n"), self.line):
            if line.strip() == "\\data\\":
                self.counts = []
            elif line.startswith(HEADER + "{"):
                try:
                    self.metadata = json.loads(line.removeprefix(HEADER))
                except (ValueError, RecursionError):
                    raise self._error("the comment with the model's tokenizer is damaged", number) from None
                if self.metadata.get("format") != FORMAT:
                    raise self._error("the model's format is not known to this version: upgrade relang", number)

    def _counts(self, text: str, counts: list[int]) -> None:
        for number, line in enumerate(text.split("\n"), self.line):
            if not line.strip():
                continue
            match = _COUNT.fullmatch(line.strip())
            if not match or int(match[1]) != len(counts) + 1:
                raise self._error(f"expected 'ngram {len(counts) + 1}=COUNT', found {line[:40]!r}", number)
            if len(counts) == MAX_ORDER:
                raise self._error(f"the order is above the limit of {MAX_ORDER}", number)
            counts.append(int(match[2]))

    def _marker(self, marker: str) -> bool:
        """Close a section and open the next. True at the end of the model."""
        if not self.counts:
            raise self._error("expected 'ngram 1=COUNT' after \\data\\")
        done = len(self.sections)
        if done and (found := sum(map(len, self.sections[-1].lines))) != self.sections[-1].expected:
            raise self._error(f"the header promises {self.sections[-1].expected} {done}-grams, but there are {found}")
        expected = "\\end\\" if done == len(self.counts) else f"\\{done + 1}-grams:"
        if marker != expected:
            raise self._error(f"expected {expected}, found {marker[:40]!r}")
        if done == len(self.counts):
            return True
        self.sections.append(_Section(done + 1, self.counts[done]))
        self._ngrams("", self.sections[-1])
        return False

    def _ngrams(self, text: str, section: _Section) -> None:
        order = section.order
        # Only spaces and tabs separate fields: someone else's words may hold any other white space.
        spaced = (text + "\n").replace("\t", " ").replace("\n", " \n ")
        cells = np.fromiter(filter(None, spaced.split(" ")), object)
        ends = np.flatnonzero(cells == "\n")
        widths = np.diff(ends, prepend=-1) - 1
        filled = np.flatnonzero(widths)
        lines, widths, starts = self.line + filled, widths[filled], (ends - widths)[filled]
        self._require((widths == order + 1) | (widths == order + 2), lines, f"expected a number and {order} word(s)")
        words = cells[starts[:, None] + np.arange(1, order + 1)].ravel().tolist()
        if order == 1:
            for word in words:
                self.ids.setdefault(word, len(self.ids))
        ngrams = np.fromiter(map(self.ids.get, words, repeat(-1)), np.int32, len(words)).reshape(-1, order)
        self._require(ngrams.min(axis=1) >= 0, lines, "a word of this n-gram is not among the unigrams")
        probs, bows, has_bow = self._numbers(cells[starts], lines), np.zeros(len(lines)), widths == order + 2
        bows[has_bow] = self._numbers(cells[starts[has_bow] + order + 1], lines[has_bow])
        self._require(probs < 1e-3, lines, "a log probability is above zero")
        section.ngrams.append(ngrams)
        section.probs.append(probs.clip(max=0))
        section.bows.append(bows)
        section.lines.append(lines)

    def _numbers(self, cells: Any, lines: Ints) -> Floats:
        try:
            numbers = cells.astype(float)
        except ValueError:
            numbers = np.array([_number(cell) for cell in cells])
        self._require(numbers < -NEVER, lines, "a log probability or back-off weight is not a number below 99")
        return np.where(numbers <= NEVER, FLOOR, numbers)

    def _require(self, good: Bools, lines: Ints, problem: str) -> None:
        if not good.all():
            raise self._error(problem, int(lines[np.argmin(good)]))

    def _model(self) -> Backoff:
        if not self.ids:
            raise self._error("the model has no unigrams")
        names = own_names(self.ids)
        words = vocabulary_of(names)
        place = word_ids(words)
        new_ids = np.array([place[name] for name in names], np.int32)
        tables, probs, bows = [], [], []
        for section in self.sections:
            table = new_ids[np.concatenate(section.ngrams)]
            possible = (table[:, 1:] != BOS).all(axis=1)  # Some toolkits list "<s> <s>".
            tables.append(table[possible])
            probs.append(np.concatenate(section.probs)[possible])
            bows.append(np.concatenate(section.bows)[possible])
            section.lines = [np.concatenate(section.lines)[possible]]
        spare = np.log10(max(1 - (10 ** probs[0][tables[0][:, 0] != BOS]).sum(), 10**FLOOR))
        absent = [i for i, word in enumerate(SPECIALS) if word not in names]
        model = from_tables(
            words,
            [np.append(tables[0], absent).astype(np.int32)[:, None], *tables[1:]],
            [np.append(probs[0], [spare if i == UNK else FLOOR for i in absent]), *probs[1:]],
            [np.append(bows[0], np.zeros(len(absent))), *bows[1:]],
        )
        for table, section in zip(tables, self.sections, strict=True):
            rows = model.index.find_ngrams(table)
            self._require(np.bincount(rows)[rows] == 1, section.lines[0], "this n-gram is listed twice")
        return model


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def own_names(words: Collection[str]) -> list[str]:
    """A file's words as relang's tokenizers would give them, except where two would then become one."""
    taken, names = set(words), []
    for word in words:
        name = SPECIALS[UNK] if word == "<UNK>" else word
        if name not in SPECIALS and not name.startswith("<esc:"):
            name = escape(normalize("NFC", name))
        name = word if name in taken else name
        taken.add(name)
        names.append(name)
    return names
