"""Bytes to text: strict decoding, line ends, and the limit on a line's length."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from relang.errors import InputError, LimitError, OptionError
from relang.files import READ_ERRORS, through_codec

#: Characters in a line. A long novel on one line fits; a file with no line ends at all is not read for ever.
MAX_LINE_LENGTH = 10_000_000
LINE_END = re.compile(r"\r\n?|\n")

_BLOCK_BYTES = 1 << 17


def read_blocks(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream a file as blocks of whole lines, decoded and with LF line ends, but not normalised."""
    try:
        with path.open("rb") as raw, through_codec(raw, path, "rb") as stream:
            yield from decode(stream, str(path), encoding)
    except READ_ERRORS as error:
        raise unreadable(path, error) from error


def decode(stream: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """`read_blocks` for an open file, which errors call ``name``."""
    encoding = encoding or "utf-8"
    try:
        "a".encode(encoding)  # Unlike a codec look-up, this also refuses codecs that are not for text.
    except (LookupError, TypeError) as error:
        raise OptionError(f"encoding={encoding!r} is not known: give a name such as 'cp1252' or 'utf-16'") from error
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    seen, rest, final = 0, "", False
    while not final:
        data = stream.read(_BLOCK_BYTES)
        final = not data
        try:
            text = rest + decoder.decode(data, final)
        except UnicodeError as error:
            raise undecodable(error, name, encoding, seen) from error
        end = len(text) if final else text.rfind("\n") + 1
        block, rest = text[:end], text[end:]
        if block.find("\n") > MAX_LINE_LENGTH or (final and len(block) > MAX_LINE_LENGTH):
            raise too_long(name, seen + 1)
        seen += block.count("\n")
        if len(rest) > MAX_LINE_LENGTH:
            raise too_long(name, seen + 1)
        if block:
            yield block


def undecodable(error: UnicodeError, name: str, encoding: str, seen: int) -> InputError:
    """The error for bytes that are not in the encoding, after ``seen`` lines that were."""
    place, cause = seen + 1, str(error)
    if isinstance(error, UnicodeDecodeError):
        place += len(LINE_END.findall(error.object[: error.start].decode(encoding, "replace")))
        cause = f"byte 0x{error.object[error.start]:02x}"
    return InputError(
        f"{name}, line {place:,}: not valid {encoding} ({cause}). "
        f"Name the file's encoding, as in encoding='cp1252' or encoding='utf-16'"
    )


def unreadable(path: Path, error: Exception) -> InputError:
    """The error for a file or folder that the system will not read."""
    return InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}")


def too_long(name: str, number: int) -> LimitError:
    """The error for a line past `MAX_LINE_LENGTH`."""
    return LimitError(
        f"{name}, line {number:,}: longer than the limit of {MAX_LINE_LENGTH:,} characters. Put a sentence on each line"
    )
