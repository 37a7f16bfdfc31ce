"""A corpus in pieces for an executor's workers."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from relang._util.workers import ExecutorLike
from relang.files import descriptor_of
from relang.text.reading.blocks import batches, lines_of
from relang.text.reading.corpus import Corpus, file_corpora, read_lines, read_text_blocks
from relang.text.reading.file_corpus import FileCorpus

#: Characters in a piece that the calling process reads and sends to a worker.
SHARD_SIZE = 16_000_000
#: Training files that are all smaller than this are not worth sharing between workers.
STRIPED_BYTES = 4_000_000


class FileShard:
    """The lines of a file, read by whichever process iterates over them."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.encoding = path.absolute(), encoding  # A worker has a working folder of its own.

    def __iter__(self) -> Iterator[str]:
        return read_lines(self.path, self.encoding)


def shards(corpus: Corpus, encoding: str | None, executor: ExecutorLike) -> Iterable[Iterable[str]]:
    """A corpus in consecutive pieces: for an executor its files, if it has several, and otherwise `runs`."""
    files = file_corpora(corpus, encoding)
    if executor is not None and len(files) > 1:
        return [file.absolute() for file in files]
    return runs(read_lines(corpus, encoding), executor)


def runs(lines: Iterable[str], executor: ExecutorLike) -> Iterable[Iterable[str]]:
    """Lines in pieces that can be sent to an executor's workers; without an executor, in one piece."""
    return [lines] if executor is None else batches(lines, SHARD_SIZE)


class FileStripe:
    """Every ``stripes``-th block of a training file's lines, so that several workers can share one file."""

    def __init__(self, file: FileCorpus, stripe: int, stripes: int) -> None:
        self.file = file
        self.stripe = stripe
        self.stripes = stripes

    def __iter__(self) -> Iterator[str]:
        blocks = read_text_blocks(self.file, strip_gutenberg=True)
        return lines_of(islice(blocks, self.stripe, None, self.stripes))


#: A part of a training text: a file, a stripe of one, or lines.
TrainingShard: TypeAlias = Iterable[str]


def training_shards(corpus: Corpus, encoding: str | None, workers: int) -> Sequence[TrainingShard]:
    """A training text in parts that can be read more than once, in any order. Workers read files themselves."""
    whole: Any = list(corpus) if isinstance(corpus, Iterator) and not isinstance(corpus, io.IOBase) else corpus
    files = [file.absolute() for file in file_corpora(whole, encoding)]
    if not files or not all(file.path.is_file() and descriptor_of(file.path) is None for file in files):
        return list(batches(read_lines(whole, encoding, strip_gutenberg=True), SHARD_SIZE)) or [[]]
    stripes = math.ceil(workers / len(files))
    if stripes == 1 or max(file.path.stat().st_size for file in files) < STRIPED_BYTES:
        return files
    return [FileStripe(file, stripe, stripes) for file in files for stripe in range(stripes)]


def joined(group: Sequence[Any]) -> Corpus:
    """Some of the `training_shards` of a text as one corpus."""
    return group if isinstance(group[0], FileCorpus) else chain.from_iterable(group)
