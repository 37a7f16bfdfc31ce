"""relang's binary model file, which is memory-mapped. Its layout is in docs/reference/model-files.md."""

import json
import mmap
import os
import struct
import weakref
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from relang._util.arrays import split
from relang._util.parallel import thread_map
from relang._util.types import Floats
from relang.errors import InputError
from relang.lm.ngrams import MAX_NGRAMS, MAX_ORDER, NEVER, Backoff, NgramIndex, Scorer, Trie
from relang.lm.tokens import SPECIALS, LazyWords, spellings_of

MAGIC = b"\x89relang\n"
FORMAT = 1

#: The magic bytes, the format, and the length and CRC-32 of the header.
_START = struct.Struct("<8sIII")
#: The types of the four arrays: the trie's starts and words, the probabilities and the back-off weights.
_TYPES = ("<i4", "<i4", "<f4", "<f4")
#: A file up to this size is verified at once, which takes milliseconds; a larger one before it is first used.
_VERIFIED_AT_ONCE = 1 << 24


def binary_blocks(model: Backoff, metadata: Mapping[str, Any]) -> Iterator[bytes | memoryview]:
    """A model's binary file, in blocks."""
    probs = np.concatenate(model.probs, dtype=np.float32).clip(NEVER, 0)
    bows = np.concatenate([np.empty(0), *model.bows], dtype=np.float32).clip(NEVER, -NEVER)
    arrays = zip((*model.index.trie, probs, bows), _TYPES, strict=True)
    parts: list[Any] = [np.ascontiguousarray(array, dtype).data for array, dtype in arrays]
    parts.append(zlib.compress("\n".join(model.words).encode()))
    layout = {
        "sizes": model.index.sizes,
        "vocabulary_bytes": len(parts[-1]),
        "checksums": list(map(zlib.crc32, parts)),
        "spellings": spellings_of(model.words),
    }
    header = zlib.compress(json.dumps(layout | {"model": metadata}, separators=(",", ":")).encode())
    header += bytes(-(_START.size + len(header)) % 8)
    yield _START.pack(MAGIC, FORMAT, len(header), zlib.crc32(header)) + header
    yield from parts


def read_binary(path: Path) -> tuple[Backoff, dict[str, Any]]:
    """Map a model, and give the metadata that was saved with it."""
    file = _MappedFile(path)
    return _MappedBackoff(file), file.metadata


class _MappedFile:
    """An open binary file, whose arrays are handed out only while they are known to be sound."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = path.open("rb")
        weakref.finalize(self, self._file.close)
        self._size = os.fstat(self._file.fileno()).st_size
        try:
            start = self._read_header()
        except (struct.error, zlib.error, ValueError, KeyError, TypeError, RecursionError) as error:
            raise error if isinstance(error, InputError) else self._damaged("its header cannot be read") from None
        lengths = [
            sum(self.sizes[:-1]) + len(self.sizes) - 1,
            sum(self.sizes[1:]),
            sum(self.sizes),
            sum(self.sizes[:-1]),
        ]
        part_bytes = [*(4 * length for length in lengths), self._vocabulary_bytes]
        if self._size != start + sum(part_bytes):
            raise self._damaged(f"it has {self._size:,} bytes, not {start + sum(part_bytes):,}")
        # Copy-on-write makes the arrays writable, the kind that the kernels are compiled for. Nothing writes to them.
        mapped = mmap.mmap(self._file.fileno(), self._size, access=mmap.ACCESS_COPY)
        self._parts = split(memoryview(mapped)[start:], part_bytes)
        starts, words, probs, bows = (np.frombuffer(*pair) for pair in zip(self._parts, _TYPES, strict=False))
        self._index = NgramIndex.from_trie(self.sizes, Trie(starts, words))
        self._table = Backoff((), self._index, split(probs, self.sizes), split(bows, self.sizes[:-1]))
        self._scorer = Scorer(np.array(self.sizes), starts, words, probs, bows)
        self._verified: tuple[int, int] | None = None
        if self._size <= _VERIFIED_AT_ONCE:
            self.verify()

    def _read_header(self) -> int:
        """Read and check the header, and return where it ends."""
        magic, version, length, checksum = _START.unpack(self._file.read(_START.size))
        if magic == MAGIC and version > FORMAT:
            raise InputError(f"{self._path} has format {version}, which this version does not know: upgrade relang")
        text = self._file.read(min(length, self._size))
        if (magic, version, len(text), zlib.crc32(text), (_START.size + length) % 8) != (
            MAGIC,
            FORMAT,
            length,
            checksum,
            0,
        ):
            raise ValueError
        header = json.loads(zlib.decompress(text))
        self.sizes, self._vocabulary_bytes = list(header["sizes"]), header["vocabulary_bytes"]
        self.metadata, self.spellings, self._checksums = (
            {**header["model"]},
            {**header["spellings"]},
            header["checksums"],
        )
        counts_are_sound = all(type(n) is int and 0 <= n <= MAX_NGRAMS for n in (*self.sizes, self._vocabulary_bytes))
        if not (counts_are_sound and 1 <= len(self.sizes) <= MAX_ORDER and self.sizes[0] >= len(SPECIALS)):
            raise ValueError
        if not all(word.encode() and "\n" not in word for word in map(str.__str__, self.spellings.values())):
            raise ValueError
        return _START.size + length

    def _damaged(self, problem: str) -> InputError:
        return InputError(f"{self._path} is damaged or cut short: {problem}. Copy or save the model again")

    def verify(self) -> None:
        """Check the contents, unless they were checked and the file has not been written to since."""
        found = os.fstat(self._file.fileno())
        if (state := (found.st_size, found.st_mtime_ns)) == self._verified:
            return
        # Reading a mapped page that the file no longer has would kill the process.
        if found.st_size != self._size or list(thread_map(zlib.crc32, self._parts)) != self._checksums:
            if self._verified:
                raise InputError(f"{self._path} was overwritten while its model was in use: load it again")
            raise self._damaged("a checksum is wrong")
        if not self._in_range():
            raise self._damaged("its n-grams are not those of a model")
        self._verified = state

    def _in_range(self) -> bool:
        """Whether no look-up can leave the arrays, and every score is finite. A checksum can be forged."""
        _, _, words, probs, bows = self._scorer
        for starts, size in zip(self._index.starts, self.sizes, strict=True):
            if starts[0] != 0 or starts[-1] != size or (starts[1:] < starts[:-1]).any():
                return False
        limits = ((words, 0, self.sizes[0] - 1), (probs, NEVER, 0), (bows, NEVER, -NEVER))
        return all(low <= array.min(initial=0) and array.max(initial=0) <= high for array, low, high in limits)

    def table(self) -> Backoff:
        self.verify()
        return self._table

    def scorer(self) -> Scorer:
        self.verify()
        return self._scorer

    def words(self) -> list[str]:
        self.verify()
        try:
            words = zlib.decompress(self._parts[-1]).decode().split("\n")
        except (zlib.error, UnicodeError):
            words = []
        if len(words) != self.sizes[0] or tuple(words[: len(SPECIALS)]) != SPECIALS or "" in words:
            raise self._damaged("its vocabulary cannot be read")
        return words


class _MappedBackoff(Backoff):
    """A model whose arrays, with float32 values, are the pages of a file."""

    _file: _MappedFile

    def __init__(self, file: _MappedFile) -> None:
        vars(self).update(_file=file, words=LazyWords.of(file.words, file.sizes[0], file.spellings))

    @property
    def order(self) -> int:
        return len(self._file.sizes)

    @property
    def sizes(self) -> list[int]:
        return self._file.sizes

    @property
    def index(self) -> NgramIndex:
        return self._file.table().index

    @property
    def probs(self) -> list[Floats]:
        return self._file.table().probs

    @property
    def bows(self) -> list[Floats]:
        return self._file.table().bows

    @property
    def scorer(self) -> Scorer:
        return self._file.scorer()
