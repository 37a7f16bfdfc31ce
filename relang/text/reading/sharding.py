"""A corpus in pieces for an executor's workers."""

import codecs
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import IO, Any, TypeAlias

from relang._util.workers import ExecutorLike
from relang.files import descriptor_of
from relang.text.reading.blocks import MAX_LINE_LENGTH, batches, lines_of
from relang.text.reading.corpus import Corpus, file_corpora, read_lines, read_text_blocks
from relang.text.reading.decoding import opened
from relang.text.reading.file_corpus import FileCorpus
from relang.text.reading.formats import uncompressed

#: Characters in a piece that the calling process reads and sends to a worker.
SHARD_SIZE = 16_000_000
#: A training file that is smaller than this is not worth sharing between workers.
STRIPED_BYTES = 4_000_000
#: A worker holds the ids of its part of a file in memory, so no part is larger.
_MAX_PART_BYTES = 256_000_000
#: Text is about so many times the size of its compressed file.
_COMPRESSION_RATIO = 4
#: Project Gutenberg's boilerplate names it more often than this, so a file is not cut where the name is nearer.
_BOILERPLATE_BYTES = 1 << 14

#: A part of a training text. It is a corpus, to be read with ``strip_gutenberg``.
TrainingShard: TypeAlias = Iterable[str]


def shards(corpus: Corpus, encoding: str | None, executor: ExecutorLike) -> Iterable[Iterable[str]]:
    """A corpus in consecutive pieces: for an executor its files, if it has several, and otherwise `runs`."""
    files = file_corpora(corpus, encoding)
    if executor is not None and len(files) > 1:
        return [file.absolute() for file in files]
    return runs(read_lines(corpus, encoding), executor)


def runs(lines: Iterable[str], executor: ExecutorLike) -> Iterable[Iterable[str]]:
    """Lines in pieces that can be sent to an executor's workers; without an executor, in one piece."""
    return [lines] if executor is None else batches(lines, SHARD_SIZE)


def training_shards(corpus: Corpus, encoding: str | None, workers: int) -> Sequence[TrainingShard]:
    """A training text in parts that can be read more than once, in any order. Workers read files themselves."""
    whole: Any = list(corpus) if isinstance(corpus, Iterator) and not isinstance(corpus, io.IOBase) else corpus
    files = [file.absolute() for file in file_corpora(whole, encoding)]
    if not files or not all(file.path.is_file() and descriptor_of(file.path) is None for file in files):
        return list(batches(read_lines(whole, encoding, strip_gutenberg=True), SHARD_SIZE)) or [[]]
    return [part for file in files for part in _parts(file, math.ceil(workers / len(files)))]


def _parts(file: FileCorpus, workers: int) -> Sequence[TrainingShard]:
    is_compressed = uncompressed(file.path) != file.path
    size = file.path.stat().st_size * (_COMPRESSION_RATIO if is_compressed else 1)
    count = max(workers if size >= STRIPED_BYTES else 1, math.ceil(size / _MAX_PART_BYTES))
    if count == 1 or next(iter(file), None) is None:  # Whatever is wrong with the file's start is reported here.
        return [file]
    is_utf8 = codecs.lookup(file.encoding or "utf-8").name == "utf-8"
    if is_compressed or not is_utf8 or file.file_format() not in ("text", "jsonl"):
        return [_Stripe(file, number, count) for number in range(count)]
    with opened(file.path) as stream:
        cuts = {_next_cut(stream, size * number // count, size) for number in range(1, count)}
    spans = pairwise(sorted({0, *cuts, size}))
    return [replace(file, format=file.file_format(), span=span) for span in spans]


def _next_cut(stream: IO[bytes], place: int, size: int) -> int:
    """The start of a line soon after ``place`` that is in no ebook's boilerplate; else the file's end."""
    while place < size:
        stream.seek(place)
        if not stream.readline(MAX_LINE_LENGTH).endswith(b"\n"):
            break
        cut = stream.tell()
        stream.seek(max(0, cut - _BOILERPLATE_BYTES))
        if b"gutenberg" not in stream.read(2 * _BOILERPLATE_BYTES).lower():
            return cut
        place = cut + _BOILERPLATE_BYTES
    return size


@dataclass(frozen=True)
class _Stripe:
    """Every ``count``-th block of a file that can be read only from its start."""

    file: FileCorpus
    number: int
    count: int

    def __iter__(self) -> Iterator[str]:
        blocks = read_text_blocks(self.file, strip_gutenberg=True)
        return lines_of(islice(blocks, self.number, None, self.count))
