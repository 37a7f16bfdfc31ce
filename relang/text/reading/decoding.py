"""The one reader of bytes: opening and decompressing a file, strict decoding, and line ends."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from relang.errors import InputError, OptionError
from relang.files import READ_ERRORS, through_codec
from relang.text.reading.blocks import BLOCK_SIZE, LINE_END, MAX_LINE_LENGTH, too_long

#: The longer marks come first, since that of UTF-32 begins like that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
#: How some files begin that no encoding turns into text.
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive or an office document: unpack it, or save its text as .txt",
    b"%PDF-": "a PDF file: save its text as .txt",
    b"\x1f\x8b": "compressed: end its name with .gz",
    b"BZh91AY&SY": "compressed: end its name with .bz2",
    b"\xfd7zXZ": "compressed: end its name with .xz",
    b"\x28\xb5\x2f\xfd": "compressed: end its name with .zst",
    b"PAR1\x15": "a Parquet file: end its name with .parquet",
}
#: Text has hardly any of these. In UTF-16 they are the high bytes of spaces, Latin, Greek, Cyrillic and Arabic.
_CONTROL_BYTES = bytes(range(8))
_MAX_CONTROL_SHARE = 0.2
_TAR_SIGNATURE_PLACE = 257
#: Text in another encoding is not valid UTF-8 by chance if it has this many bytes beyond ASCII.
_MIN_UTF8_BYTES = 8


@contextmanager
def opened(path: Path, span: tuple[int, int] | None = None) -> Iterator[IO[bytes]]:
    """A file's bytes, decompressed, or a span of them. A failure while they are read becomes an `InputError`."""
    try:
        with path.open("rb") as raw, through_codec(raw, path, "rb") as stream:
            yield stream if span is None else cast(IO[bytes], _Span(stream, *span))
    except READ_ERRORS as error:
        raise unreadable(path, error) from error


class _Span:
    """A part of an open file."""

    def __init__(self, stream: IO[bytes], start: int, end: int) -> None:
        stream.seek(start)
        self._stream = stream
        self._end = end

    def read(self, size: int) -> bytes:
        return self._stream.read(min(size, self._end - self._stream.tell()))


def decode(
    stream: IO[bytes], name: str, encoding: str | None, *, checked: bool = True, aligned: bool = False
) -> Iterator[str]:
    """Stream an open file as blocks, decoded but not normalised.

    Parameters
    ----------
    stream, name
        The file, and what errors call it.
    encoding
        The default is UTF-8.
    checked
        Whether to refuse a file whose first bytes show that it is not text in that encoding.
    aligned
        Whether a CR is a space, and not a line end, among lines that end in LF.
    """
    encoding = encoding or "utf-8"
    decoder = _decoder(encoding)
    lines_before = 0
    rest = ""
    carriage_returns = ""
    has_lf = False
    data = stream.read(BLOCK_SIZE)
    if checked:
        _check_first_bytes(data, name, encoding)
    while True:
        try:
            decoded = carriage_returns + decoder.decode(data, final=not data)
        except UnicodeError as error:
            raise undecodable(error, name, encoding, lines_before) from error
        text = decoded.removesuffix("\r").removesuffix("\r") if data else decoded  # An LF may follow in the next block.
        carriage_returns = decoded[len(text) :]
        has_lf = has_lf or "\n" in text
        if "\r" in text:
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", " " if aligned and has_lf else "\n")
        text = rest + text
        if text and not data and not text.endswith("\n"):
            text += "\n"
        end = text.rfind("\n") + 1
        block, rest = text[:end], text[end:]
        if block.find("\n") > MAX_LINE_LENGTH:
            raise too_long(name, lines_before + 1)
        lines_before += block.count("\n")
        if len(rest) > MAX_LINE_LENGTH:
            raise too_long(name, lines_before + 1)
        if block:
            yield block
        if not data:
            return
        data = stream.read(BLOCK_SIZE)


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Unlike a codec look-up, this also refuses codecs that are not for text.
    except (LookupError, TypeError) as error:
        raise OptionError(f"encoding={encoding!r} is not known: give a name such as 'cp1252' or 'utf-16'") from error
    return codecs.getincrementaldecoder(encoding)()


def _check_first_bytes(data: bytes, name: str, encoding: str) -> None:
    codec = codecs.lookup(encoding).name
    marked = next((found for mark, found in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)
    if marked and not codec.startswith(marked):
        raise InputError(f"{name} has the byte order mark of {marked}, so it is not {codec}: give encoding={marked!r}")
    if codec.startswith(("utf-16", "utf-32")):
        return
    for signature, advice in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {advice}")
    if data.startswith(b"ustar", _TAR_SIGNATURE_PLACE):
        raise InputError(f"{name} is a tar archive: unpack it, and give the folder")
    if not codec.startswith("utf-8") and _is_utf8_beyond_ascii(data):
        raise InputError(f"{name} is UTF-8, and {codec} would garble it: give relang.read(path, encoding='utf-8')")
    controls = len(data) - len(data.translate(None, _CONTROL_BYTES))
    if controls > 2 + _MAX_CONTROL_SHARE * len(data) or _has_utf16_spaces(data):
        order = "be" if data[::2].count(0) > data[1::2].count(0) else "le"
        raise InputError(
            f"{name} is not text in {codec}: it is full of control bytes. If it is UTF-16, give "
            f"encoding='utf-16-{order}'"
        )


def _is_utf8_beyond_ascii(data: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data)  # The last character may be cut.
    except UnicodeDecodeError:
        return False
    return len(data.translate(None, bytes(range(128)))) >= _MIN_UTF8_BYTES


def _has_utf16_spaces(data: bytes) -> bool:
    """Whether nearly every space has a NUL beside it. That shows UTF-16 in the scripts of India and beyond."""
    beside_nul = len(re.findall(rb" (?:\0|(?<=\0 ))", data)) if b"\0" in data else 0
    return beside_nul > 2 and 2 * beside_nul > data.count(b" ")


def undecodable(error: UnicodeError, name: str, encoding: str, lines_before: int) -> InputError:
    """The error for bytes that are not in the encoding."""
    line = lines_before + 1
    cause = str(error)
    if isinstance(error, UnicodeDecodeError):
        line += len(LINE_END.findall(error.object[: error.start].decode(encoding, "replace")))
        cause = f"byte 0x{error.object[error.start]:02x}"
    examples = [f"encoding={other!r}" for other in ("cp1252", "utf-8", "utf-16") if other != encoding.lower()]
    return InputError(
        f"{name}, line {line:,}: not valid {encoding} ({cause}). "
        f"Name the file's encoding, as in {examples[0]} or {examples[1]}"
    )


def unreadable(path: Path, error: Exception) -> InputError:
    """The error for a file or folder that the system will not read."""
    return InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}")
