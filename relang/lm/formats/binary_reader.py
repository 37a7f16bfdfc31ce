"""Reading relang's binary model file, which is memory-mapped."""

import io
import json
import mmap
import os
import struct
import zlib
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from relang._util.arrays import split
from relang._util.parallel import thread_map
from relang.errors import InputError
from relang.lm.formats.binary_layout import ALIGNMENT, FORMAT, MAGIC, START, TYPES, array_bytes
from relang.lm.formats.lazy import LazyBackoff
from relang.lm.formats.versions import COMBINATION
from relang.lm.ngrams import MAX_NGRAMS, MAX_ORDER, NEVER, Backoff, Scorer
from relang.lm.tokens import SPECIALS, LazyWords

#: A file up to this size is verified at once, which takes milliseconds; a larger one before it is first used.
_VERIFIED_AT_ONCE = 1 << 24


class _Header(NamedTuple):
    """What a table's header says, and where in the file its arrays start."""

    sizes: list[int]
    part_bytes: list[int]
    checksums: list[int]
    spellings: dict[str, str]
    metadata: dict[str, Any]
    offset: int

    @property
    def end(self) -> int:
        return self.offset + sum(self.part_bytes)


def read_binary(path: Path) -> list[tuple[Backoff, dict[str, Any]]]:
    """Map each table of a file, and give the metadata that was saved with it."""
    with path.open("rb") as stream:
        status = os.fstat(stream.fileno())
        headers = [_read_header(stream, 0, status.st_size, path)]
        if COMBINATION in headers[0].metadata:
            second = headers[0].end + -headers[0].end % ALIGNMENT
            headers.append(_read_header(stream, second, status.st_size, path))
        if status.st_size != headers[-1].end:
            raise _damaged(path, f"it has {status.st_size:,} bytes, not {headers[-1].end:,}")
        file = _MappedFile(path, stream, status)
    tables = [_MappedTable(file, header) for header in headers]
    if status.st_size <= _VERIFIED_AT_ONCE:
        for table in tables:
            table.verify()
    return [(table.backoff(), table.header.metadata) for table in tables]


def table_from_bytes(data: bytes, source: object) -> Backoff:
    """The one table of a small file that is held inside another, which an error calls ``source``."""
    header = _read_header(io.BytesIO(data), 0, len(data), source)
    if len(data) != header.end:
        raise _damaged(source, f"a table in it has {len(data):,} bytes, not {header.end:,}")
    return _MappedTable(_Bytes(source, bytearray(data)), header).backoff()


def _damaged(path: object, problem: str) -> InputError:
    return InputError(f"{path} is damaged or cut short: {problem}. Copy or save the model again")


def _read_header(stream: IO[bytes], offset: int, file_size: int, path: object) -> _Header:
    stream.seek(min(offset, file_size))
    try:
        magic, version, length, checksum = START.unpack(stream.read(START.size))
        if magic != MAGIC or version <= FORMAT:
            packed = stream.read(min(length, file_size))
            is_whole = len(packed) == length and zlib.crc32(packed) == checksum
            if magic != MAGIC or not version or not is_whole or stream.tell() % ALIGNMENT:
                raise ValueError
            return _checked_header(json.loads(zlib.decompress(packed)), stream.tell())
    except (struct.error, zlib.error, ValueError, KeyError, TypeError, RecursionError):
        raise _damaged(path, "its header cannot be read") from None
    raise InputError(f"{path} has format {version}, which this version does not know: upgrade relang")


def _checked_header(data: Any, offset: int) -> _Header:
    """Raises ``ValueError``, ``KeyError`` or ``TypeError`` unless the JSON is a header."""
    sizes = list(data["sizes"])
    vocabulary_bytes = data["vocabulary_bytes"]
    spellings = {**data["spellings"]}
    if not all(type(count) is int and 0 <= count <= MAX_NGRAMS for count in (*sizes, vocabulary_bytes)):
        raise ValueError
    if not 1 <= len(sizes) <= MAX_ORDER or sizes[0] < len(SPECIALS):
        raise ValueError
    if not all(isinstance(word, str) and word.encode() and "\n" not in word for word in spellings.values()):
        raise ValueError
    part_bytes = [*array_bytes(sizes), vocabulary_bytes]
    return _Header(sizes, part_bytes, data["checksums"], spellings, {**data["model"]}, offset)


class _Bytes(NamedTuple):
    """Stands for a `_MappedFile` whose pages are in memory, and so never change."""

    path: object
    pages: bytearray

    def state(self) -> tuple[int, int]:
        return len(self.pages), 0


class _MappedFile:
    """A file's pages. The map holds the one descriptor that stays open."""

    def __init__(self, path: Path, stream: IO[bytes], status: os.stat_result) -> None:
        self.path = path
        self._resolved = path.resolve()
        self._status = status
        # Copy-on-write makes the arrays writable, the kind that the kernels are compiled for. Nothing writes to them.
        self.pages = mmap.mmap(stream.fileno(), status.st_size, access=mmap.ACCESS_COPY)

    def state(self) -> tuple[int, int]:
        """The file's size and its time of change, which is the last one known once its name is another file's."""
        try:
            status = self._resolved.stat()
            if os.path.samestat(status, self._status):
                self._status = status
                return status.st_size, status.st_mtime_ns
        except OSError:
            pass
        return self.pages.size(), self._status.st_mtime_ns


class _MappedTable:
    """One model in a mapped file, whose arrays are handed out only while they are known to be sound."""

    def __init__(self, file: _MappedFile | _Bytes, header: _Header) -> None:
        self.header = header
        self._file = file
        self._parts = split(memoryview(file.pages)[header.offset :], header.part_bytes)
        arrays = (np.frombuffer(*pair) for pair in zip(self._parts, TYPES, strict=False))
        self._table = Backoff.from_scorer((), Scorer(np.array(header.sizes), *arrays))
        self._verified: tuple[int, int] | None = None

    def verify(self) -> None:
        """Check the contents, unless they were checked and the file has not been written to since."""
        state = self._file.state()
        if state == self._verified:
            return
        path = self._file.path
        # Reading a mapped page that the file no longer has would kill the process.
        if state[0] != len(self._file.pages) or list(thread_map(zlib.crc32, self._parts)) != self.header.checksums:
            if self._verified:
                raise InputError(f"{path} was overwritten while its model was in use: load it again")
            raise _damaged(path, "a checksum is wrong")
        if not self._in_range():
            raise _damaged(path, "its n-grams are not those of a model")
        self._verified = state

    def _in_range(self) -> bool:
        """Whether no look-up can leave the arrays, and every score is finite. A checksum can be forged."""
        _, _, words, probs, bows = self._table.scorer
        sizes = self.header.sizes
        for starts, size in zip(self._table.index.starts, sizes, strict=True):
            if starts[0] != 0 or starts[-1] != size or (starts[1:] < starts[:-1]).any():
                return False
        limits = ((words, 0, sizes[0] - 1), (probs, NEVER, 0), (bows, NEVER, -NEVER))
        return all(low <= array.min(initial=0) and array.max(initial=0) <= high for array, low, high in limits)

    def _verified_table(self) -> Backoff:
        self.verify()
        return self._table

    def _words(self) -> list[str]:
        self.verify()
        try:
            words = zlib.decompress(self._parts[-1]).decode().split("\n")
        except (zlib.error, UnicodeError):
            words = []
        if len(words) != self.header.sizes[0] or tuple(words[: len(SPECIALS)]) != SPECIALS or "" in words:
            raise _damaged(self._file.path, "its vocabulary cannot be read")
        return words

    def backoff(self) -> Backoff:
        """The model, whose arrays, with float32 values, are the file's pages."""
        sizes = self.header.sizes
        return LazyBackoff(LazyWords.of(self._words, sizes[0], self.header.spellings), sizes, self._verified_table)
