"""Files that are written whole or not at all."""

import io
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeAlias

from relang.errors import OutputError
from relang.text.compression import through_codec

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def write_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """Open ``path`` for writing, compressed if it ends in ``.gz``, ``.bz2`` or ``.xz``.

    The bytes go to a file beside it, which takes its place only when the block ends without an error.
    """
    path = Path(path)
    try:
        # A pipe or a device, such as /dev/stdout, must be written to and never replaced.
        opened = path.open("wb") if path.exists() and not path.is_file() else _replacing(path.resolve())
        with opened as raw, through_codec(raw, path, "wb") as stream:
            yield stream
    except BrokenPipeError:
        raise
    except (OSError, UnicodeEncodeError) as error:
        raise OutputError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from error


@contextmanager
def write_text(path: PathLike) -> Iterator[IO[str]]:
    """Like `write_bytes`, for UTF-8 text with LF line ends."""
    with write_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="\n")
        yield text
        text.detach()


def write_lines(path: PathLike, lines: Iterable[str]) -> None:
    """Stream lines into a file, through `write_text`."""
    with write_text(path) as file:
        file.writelines(f"{line}\n" for line in lines)


def not_a_formula(cell: object) -> object:
    """A cell for CSV or TSV: text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    partial = path.with_name(f".relang-{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as raw:
            if path.exists():
                shutil.copymode(path, partial)
            yield raw
            raw.flush()
            os.fsync(raw.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
