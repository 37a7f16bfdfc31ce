"""Writing relang's binary model file, block by block."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import IO, Any

import numpy as np

from relang.lm.formats.binary_layout import ALIGNMENT, FORMAT, MAGIC, START, TYPES, array_bytes
from relang.lm.formats.blocks import NgramBlock
from relang.lm.formats.versions import needs_later_format
from relang.lm.ngrams import NEVER
from relang.lm.tokens import spellings_of

#: Room that the header leaves for the checksums, which are known only at the end.
_CHECKSUM_ROOM = 64


class _Array:
    """One of a file's arrays, which is written from its start to its end while the others are too."""

    def __init__(self, file: IO[bytes], offset: int, dtype: str) -> None:
        self._file = file
        self._dtype = dtype
        self.offset = offset
        self.checksum = 0

    def append(self, values: Any) -> None:
        data = np.ascontiguousarray(values, self._dtype).data
        self._file.seek(self.offset)
        self._file.write(data)
        self.offset += data.nbytes
        self.checksum = zlib.crc32(data, self.checksum)


def write_table(
    file: IO[bytes],
    words: Sequence[str],
    sizes: Sequence[int],
    metadata: Mapping[str, Any],
    blocks: Iterable[NgramBlock],
) -> None:
    """Write one model where a file stands, and leave it at the end. See `write_ngrams` for ``blocks``."""
    file.write(bytes(-file.tell() % ALIGNMENT))
    start = file.tell()
    vocabulary = zlib.compress("\n".join(words).encode())
    header = {
        "sizes": list(map(int, sizes)),
        "vocabulary_bytes": len(vocabulary),
        "spellings": spellings_of(words),
        "model": metadata,
    }
    room = len(_packed(header)) + _CHECKSUM_ROOM
    room += -(START.size + room) % ALIGNMENT
    offsets = list(accumulate(array_bytes(sizes), initial=start + START.size + room))
    arrays = [_Array(file, offset, dtype) for offset, dtype in zip(offsets, TYPES, strict=False)]
    _write_arrays(sizes, blocks, *arrays)
    if [array.offset for array in arrays] != offsets[1:]:
        raise ValueError("the blocks do not have the promised numbers of n-grams")

    checksums = [*(array.checksum for array in arrays), zlib.crc32(vocabulary)]
    packed = _packed(header, checksums).ljust(room, b"\0")
    version = FORMAT if needs_later_format(metadata) else 1
    file.seek(start)
    file.write(START.pack(MAGIC, version, room, zlib.crc32(packed)) + packed)
    file.seek(offsets[-1])
    file.write(vocabulary)


def _packed(header: Mapping[str, Any], checksums: Sequence[int] = ()) -> bytes:
    """The compressed header. The checksums end it in a block of their own, so they add no more than their length."""
    compressor = zlib.compressobj()
    text = json.dumps(header, separators=(",", ":")).removesuffix("}") + ',"checksums":'
    packed = compressor.compress(text.encode()) + compressor.flush(zlib.Z_FULL_FLUSH)
    ending = json.dumps(checksums, separators=(",", ":")) + "}"
    return packed + compressor.compress(ending.encode()) + compressor.flush()


def _write_arrays(
    sizes: Sequence[int], blocks: Iterable[NgramBlock], starts: _Array, words: _Array, probs: _Array, bows: _Array
) -> None:
    blocks = iter(blocks)
    for level, size in enumerate(sizes):
        is_highest = level == len(sizes) - 1
        if not is_highest:
            starts.append([0])
        rows = 0
        extensions = 0
        while rows < size:
            block = next(blocks)
            rows += len(block.probs)
            probs.append(block.probs.clip(NEVER, 0))
            if level:
                words.append(block.ngrams[:, -1])
            if block.bows is not None and block.extensions is not None:
                bows.append(block.bows.clip(NEVER, -NEVER))
                starts.append(extensions + np.cumsum(block.extensions))
                extensions += int(block.extensions.sum())
        if not is_highest and extensions != sizes[level + 1]:
            raise ValueError("the blocks' extensions do not add up to the n-grams of the next order")
