"""Files that are written whole or not at all."""

import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from relang.errors import OutputError
from relang.files.compression import through_codec
from relang.files.outputs import PathLike, check_writable, descriptor_of


@contextmanager
def write_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """Open ``path`` for writing, compressed if it ends in ``.gz``, ``.bz2``, ``.xz`` or ``.zst``.

    The bytes go to a file beside it, which takes its place only when the block ends without an error. A pipe or
    a device is written to. Callers check the ending and the inputs first, with `check_output`.
    """
    check_writable(path)
    path = Path(path)
    try:
        with _open(path) as raw, through_codec(raw, path, "wb") as stream:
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


def _open(path: Path) -> AbstractContextManager[IO[bytes]]:
    if (descriptor := descriptor_of(path)) is not None:
        # Opening /dev/stdout again would empty the file that it is redirected to, even under ">>".
        for printed in filter(None, (sys.stdout, sys.stderr)):
            printed.flush()
        return os.fdopen(os.dup(descriptor), "wb")
    return path.open("wb") if path.exists() and not path.is_file() else _replacing(path.resolve())


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    partial = path.with_name(f".relang-{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as raw:
            can_replace = not path.exists() or _copy_owner_and_mode(path, partial)
            yield raw
            raw.flush()
            os.fsync(raw.fileno())
        if can_replace:
            partial.replace(path)
        else:  # Someone else's file that we may write to stays theirs only if it is filled in place.
            shutil.copyfile(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _copy_owner_and_mode(old: Path, new: Path) -> bool:
    """Give a new file the owner, mode and access lists of an old one. False if the owner cannot be given."""
    wanted = old.stat()
    found = new.stat()
    done = True
    if (wanted.st_uid, wanted.st_gid) != (found.st_uid, found.st_gid):
        try:
            os.chown(new, wanted.st_uid, wanted.st_gid)
        except PermissionError:
            done = False
    shutil.copystat(old, new)
    os.utime(new)
    return done
