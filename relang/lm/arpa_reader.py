"""Reading the ARPA format, as any toolkit writes it."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from relang._util.parallel import thread_map
from relang.errors import InputError
from relang.lm.arpa_ngrams import NgramParser, joined, line_error
from relang.lm.arpa_writer import CONTINUATION, FORMAT, HEADER
from relang.lm.backoff import Backoff
from relang.lm.index import MAX_ORDER
from relang.text import batches, read_blocks

_MARKER = re.compile(rb"\n[ \t\xef\xbb\xbf]*(\\[^\n]*)")  # Perhaps after a byte order mark.
_COUNT = re.compile(r"ngram\s+([0-9]{1,3})\s*=\s*([0-9]{1,30})")
_IRSTLM = re.compile(r"\s*([iq]ARPA)(\s+[0-9]+)*\s*")
#: Characters that a thread parses at once.
_BLOCK = 1 << 20


class _Piece(NamedTuple):
    """A line that starts with a backslash, or a run of other lines."""

    line: int
    data: bytes
    is_marker: bool

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        lines = self.data.decode(errors="replace").replace("\ufeff", "").split("\n")
        return enumerate(map(str.strip, lines), self.line)


def read_arpa(path: Path, encoding: str | None = None) -> tuple[Backoff, dict[str, Any]]:
    """Read a model, and the metadata that relang saved with it, if any. An error gives the line."""
    return parse_arpa(read_blocks(path, encoding), str(path))


def parse_arpa(blocks: Iterable[str], name: str) -> tuple[Backoff, dict[str, Any]]:
    """`read_arpa` for blocks of whole lines, from a source that errors call ``name``."""
    return _Reader(blocks, name).read()


class _Reader:
    def __init__(self, blocks: Iterable[str], name: str) -> None:
        self._name, self._pieces = name, self._split(blocks)
        self._line, self._marker = 1, ""  # The line that reading has reached, and the last marker.

    def read(self) -> tuple[Backoff, dict[str, Any]]:
        metadata = self._preamble()
        counts = self._counts()
        # Format 1's tokenizer could give words that are not in NFC, and it goes on giving them.
        parser = NgramParser(self._name, normalise=metadata.get("format") != 1 and metadata.get("nfc") is not False)
        sections = []
        for order, count in enumerate(counts, 1):
            self._expect(f"\\{order}-grams:")
            run = map if order == 1 else thread_map  # Unigrams add to the vocabulary, so they are read in turn.
            parts = run(partial(parser.parse, order), ((piece.data, piece.line) for piece in self._section()))
            sections.append(joined([parser.parse(order, (b"", 0)), *parts]))
            if (found := len(sections[-1].lines)) != count:
                raise self._error(f"the header promises {count} {order}-grams, but there are {found}")
        self._expect("\\end\\")
        if not counts[0]:
            raise self._error("the model has no unigrams")
        return parser.model(sections), metadata

    def _error(self, problem: str, line: int | None = None) -> InputError:
        return line_error(self._name, line or self._line, problem)

    def _split(self, blocks: Iterable[str]) -> Iterator[_Piece]:
        for batch in batches(blocks, _BLOCK):
            block = b"".join([b"\n", *(text.encode(errors="replace") for text in batch)]).removesuffix(b"\n")
            for place, data in enumerate(_MARKER.split(block) if b"\\" in block else [block]):
                if place % 2:
                    yield _Piece(self._line, data, True)
                    self._line += 1
                elif data:  # It starts with the end of the line before.
                    yield _Piece(self._line, data[1:], False)
                    self._line += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))

    def _section(self) -> Iterator[_Piece]:
        """The pieces up to the next marker."""
        for piece in self._pieces:
            if piece.is_marker:
                self._marker = piece.data.decode().strip()
                return
            yield piece
        raise self._error("the file ends before \\end\\, so it was cut short")

    def _expect(self, marker: str) -> None:
        if self._marker != marker:
            raise self._error(f"expected {marker}, found {self._marker[:40]!r}")

    def _preamble(self) -> dict[str, Any]:
        """Read as far as ``\\data\\``, and return what relang's comment holds."""
        metadata: dict[str, Any] = {}
        continuation: list[str] = []
        for piece in self._pieces:
            for number, line in piece.numbered_lines():
                if line == "\\data\\":
                    return metadata | self._json("".join(continuation), 1) if metadata.pop("continued", 0) else metadata
                if match := _IRSTLM.fullmatch(line):
                    raise self._error(_irstlm_problem(match[1]), number)
                if line.startswith(CONTINUATION):
                    continuation.append(line.removeprefix(CONTINUATION))
                elif line.startswith(HEADER + "{"):
                    metadata = self._json(line.removeprefix(HEADER), number)
                    if metadata.get("format") not in range(1, FORMAT + 1):
                        raise self._error("the model's format is not known to this version: upgrade relang", number)
        raise self._error("no \\data\\ line so far, so this is not an ARPA file")

    def _json(self, text: str, line: int) -> dict[str, Any]:
        try:
            return {**json.loads(text)}
        except (ValueError, TypeError, RecursionError):
            raise self._error("the comment with the model's tokenizer is damaged", line) from None

    def _counts(self) -> list[int]:
        counts: list[int] = []
        for piece in self._section():
            for number, line in piece.numbered_lines():
                if not line:
                    continue
                match = _COUNT.fullmatch(line)
                if not match or int(match[1]) != len(counts) + 1:
                    raise self._error(f"expected 'ngram {len(counts) + 1}=COUNT', found {line[:40]!r}", number)
                if len(counts) == MAX_ORDER:
                    raise self._error(f"the order is above the limit of {MAX_ORDER}", number)
                counts.append(int(match[2]))
        if not counts:
            raise self._error("expected 'ngram 1=COUNT' after \\data\\")
        return counts


def _irstlm_problem(kind: str) -> str:
    if kind == "qARPA":
        return "this is IRSTLM's quantised format, qARPA, not ARPA: use the model that `quantize-lm` was given"
    return (
        "this is IRSTLM's intermediate format, iARPA, whose numbers are not yet probabilities: "
        "convert it with `compile-lm --text=yes IN OUT`"
    )
