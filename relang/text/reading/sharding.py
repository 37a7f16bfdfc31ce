"""A corpus in pieces for an executor's workers."""

import codecs
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import IO, Any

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
#: Training shards are between these sizes, whatever the memory. Smaller ones would mostly repeat each other's words.
_MIN_SHARD_BYTES = 8_000_000
_MAX_SHARD_BYTES = 256_000_000
#: Small files are read several at a time, but in so many groups that a cluster that grows finds work.
_MIN_GROUPS = 4
#: Text is about so many times the size of its compressed file.
_COMPRESSION_RATIO = 4
#: Project Gutenberg's boilerplate names it more often than this, so a file is not cut where the name is nearer.
_BOILERPLATE_BYTES = 1 << 14


def shards(corpus: Corpus, encoding: str | None, executor: ExecutorLike) -> Iterable[Iterable[str]]:
    """A corpus in consecutive pieces: for an executor its files, if it has several, and otherwise `runs`."""
    files = file_corpora(corpus, encoding)
    if executor is not None and len(files) > 1:
        return [file.absolute() for file in files]
    return runs(read_lines(corpus, encoding), executor)


def runs(lines: Iterable[str], executor: ExecutorLike) -> Iterable[Iterable[str]]:
    """Lines in pieces that can be sent to an executor's workers; without an executor, in one piece."""
    return [lines] if executor is None else batches(lines, SHARD_SIZE)


def training_shards(corpus: Corpus, encoding: str | None, workers: int, most_bytes: int) -> Sequence[Corpus]:
    """A training text in parts of up to about ``most_bytes``, to be read with ``strip_gutenberg``.

    They can be read more than once, in any order. Workers read files themselves.
    """
    most_bytes = min(max(most_bytes, _MIN_SHARD_BYTES), _MAX_SHARD_BYTES)
    whole: Any = list(corpus) if isinstance(corpus, Iterator) and not isinstance(corpus, io.IOBase) else corpus
    files = [file.absolute() for file in file_corpora(whole, encoding)]
    if not files or not all(file.path.is_file() and descriptor_of(file.path) is None for file in files):
        return list(batches(read_lines(whole, encoding, strip_gutenberg=True), min(SHARD_SIZE, most_bytes))) or [[]]
    even_share = sum(map(_text_size, files)) // max(2 * workers, _MIN_GROUPS)
    found: list[Corpus] = []
    for group in _groups(files, min(even_share, most_bytes // 2)):
        found += [group] if len(group) > 1 else _parts(group[0], math.ceil(workers / len(files)), most_bytes)
    return found


def _is_compressed(file: FileCorpus) -> bool:
    return uncompressed(file.path) != file.path


def _text_size(file: FileCorpus) -> int:
    return file.path.stat().st_size * (_COMPRESSION_RATIO if _is_compressed(file) else 1)


def _groups(files: Sequence[FileCorpus], size: int) -> Iterator[list[FileCorpus]]:
    """Consecutive files in groups that come nearest to a size. A group of several has less than twice that."""
    group: list[FileCorpus] = []
    filled = 0
    for file in files:
        own = _text_size(file)
        if group and filled + own / 2 >= size:
            yield group
            group = []
            filled = 0
        group.append(file)
        filled += own
    yield group


def _parts(file: FileCorpus, workers: int, most_bytes: int) -> Sequence[Corpus]:
    size = _text_size(file)
    count = max(workers if size >= STRIPED_BYTES else 1, math.ceil(size / most_bytes))
    if count == 1 or next(iter(file), None) is None:  # Whatever is wrong with the file's start is reported here.
        return [file]
    is_utf8 = codecs.lookup(file.encoding or "utf-8").name == "utf-8"
    if _is_compressed(file) or not is_utf8 or file.file_format() not in ("text", "jsonl"):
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
