"""Reading the ARPA format, as any toolkit writes it."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any

import numpy as np

from relang.errors import InputError
from relang.lm.formats.arpa_lines import Piece, line_error
from relang.lm.formats.arpa_ngrams import ModelBuilder
from relang.lm.formats.arpa_writer import CONTINUATION, HEADER
from relang.lm.formats.versions import TEXT_FORMAT
from relang.lm.ngrams import MAX_ORDER, Backoff
from relang.text.reading import MAX_LINE_LENGTH, decode, too_long, undecodable

_MARKER = re.compile(rb"\n[ \t\xef\xbb\xbf]*(\\[^\n]*)")  # Perhaps after a byte order mark.
_COUNT = re.compile(r"ngram\s+([0-9]{1,3})\s*=\s*([0-9]{1,30})")
_IRSTLM = re.compile(r"\s*([iq]ARPA)(\s+[0-9]+)*\s*")
#: What a thread parses at once.
_BLOCK_BYTES = 1 << 20
#: An n-gram comes from one line of text, at up to four bytes for a character.
_MAX_LINE_BYTES = 4 * MAX_LINE_LENGTH


def parse_arpa(
    stream: IO[bytes], name: str, encoding: str | None = None, dtype: Any = np.float64
) -> tuple[Backoff, dict[str, Any]]:
    """Read a model, and the metadata that relang saved with it, if any. An error gives ``name`` and the line."""
    # N-grams are matched as UTF-8 bytes, so in such a file only the lines up to the last unigram are ever decoded.
    if encoding is None:
        return _Reader(iter(partial(stream.read, _BLOCK_BYTES), b""), name).read(dtype)
    return _Reader((text.encode(errors="replace") for text in decode(stream, name, encoding)), name).read(dtype)


class _Reader:
    """Goes through a file's markers, the lines that start with a backslash, and the sections between them."""

    def __init__(self, blocks: Iterable[bytes], name: str) -> None:
        self._name = name
        self._pieces = self._split(self._whole_lines(blocks))
        self._line = 1  # The line that reading has reached.
        self._marker = ""  # The last that was read.

    def read(self, dtype: Any) -> tuple[Backoff, dict[str, Any]]:
        metadata = self._preamble()
        counts = self._counts()
        builder = ModelBuilder(self._name, len(counts), dtype)
        for order, count in enumerate(counts, 1):
            self._expect(f"\\{order}-grams:")
            if order == 1:
                checked = (Piece(self._text(piece).encode(), piece.line) for piece in self._section())
                found = builder.read_unigrams(checked, metadata)
            else:
                found = builder.read_ngrams(self._section())
            if found != count:
                raise self._error(f"the header promises {count} {order}-grams, but there are {found}")
        self._expect("\\end\\")
        if not counts[0]:
            raise self._error("the model has no unigrams")
        return builder.model(), metadata

    def _error(self, problem: str, line: int | None = None) -> InputError:
        return line_error(self._name, line or self._line, problem)

    def _text(self, piece: Piece) -> str:
        try:
            return str(piece.data, "utf-8")
        except UnicodeError as error:
            raise undecodable(error, self._name, "utf-8", piece.line - 1) from error

    def _numbered_lines(self, piece: Piece) -> Iterator[tuple[int, str]]:
        return enumerate(map(str.strip, self._text(piece).replace("\ufeff", "").split("\n")), piece.line)

    def _whole_lines(self, blocks: Iterable[bytes]) -> Iterator[bytearray]:
        """Blocks of whole lines, each line with LF before it, whatever line ends the file has."""
        rest = bytearray(b"\n")
        for read in blocks:
            block = rest + read
            if b"\r" in block:  # A CR at the very end waits for the LF that may follow it.
                block = block.replace(b"\r\n", b"\n")
                block = block[:-1].replace(b"\r", b"\n") + block[-1:]
            end = block.rfind(b"\n")
            rest = block[end:]
            del block[end:]  # In place, where a slice would copy.
            if block:
                yield block
            if len(rest) > _MAX_LINE_BYTES:
                raise too_long(self._name, self._line)
        if rest != b"\n":
            yield rest.removesuffix(b"\r")

    def _split(self, blocks: Iterable[bytearray]) -> Iterator[tuple[Piece, bool]]:
        """Each marker and each run of other lines, with whether it is a marker."""
        for block in blocks:
            for place, data in enumerate(_MARKER.split(block) if b"\\" in block else [block]):
                if place % 2:
                    yield Piece(bytes(data), self._line), True
                    self._line += 1
                elif data:  # It starts with the end of the line before.
                    yield Piece(memoryview(data)[1:], self._line), False
                    self._line += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))

    def _section(self) -> Iterator[Piece]:
        """The pieces up to the next marker."""
        for piece, is_marker in self._pieces:
            if is_marker:
                self._marker = self._text(piece).strip()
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
        for piece, _ in self._pieces:
            for number, line in self._numbered_lines(piece):
                if line == "\\data\\":
                    return metadata | self._json("".join(continuation), 1) if metadata.pop("continued", 0) else metadata
                if match := _IRSTLM.fullmatch(line):
                    raise self._error(_irstlm_problem(match[1]), number)
                if line.startswith(CONTINUATION):
                    continuation.append(line.removeprefix(CONTINUATION))
                elif line.startswith(HEADER + "{"):
                    metadata = self._json(line.removeprefix(HEADER), number)
                    if metadata.get("format") not in range(1, TEXT_FORMAT + 1):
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
            for number, line in self._numbered_lines(piece):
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
