"""A corpus in pieces for an executor's workers."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from relang._util.workers import ExecutorLike
from relang.files import descriptor_of
from relang.text.reading.corpus import Corpus, batches, files_of, read_lines, read_text_blocks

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
    files = files_of(corpus) or []
    if executor is not None and len(files) > 1:
        return [FileShard(path, encoding) for path in files]
    return runs(read_lines(corpus, encoding), executor)


def runs(lines: Iterable[str], executor: ExecutorLike) -> Iterable[Iterable[str]]:
    """Lines in pieces that can be sent to an executor's workers; without an executor, in one piece."""
    return [lines] if executor is None else batches(lines, SHARD_SIZE)


class FileStripe:
    """Every ``stripes``-th block of a training file's lines, so that several workers can share one file."""

    def __init__(self, path: Path, encoding: str | None, stripe: int, stripes: int) -> None:
        self.path, self.encoding, self.stripe, self.stripes = path, encoding, stripe, stripes

    def __iter__(self) -> Iterator[str]:
        blocks = read_text_blocks(self.path, self.encoding, strip_gutenberg=True)
        own_blocks = islice(blocks, self.stripe, None, self.stripes)
        return chain.from_iterable(block.removesuffix("\n").split("\n") for block in own_blocks)


#: A part of a training text: a file, a stripe of one, or lines.
TrainingShard: TypeAlias = Path | Iterable[str]


def training_shards(corpus: Corpus, encoding: str | None, workers: int) -> Sequence[TrainingShard]:
    """A training text in parts that can be read more than once, in any order. Workers read files themselves."""
    whole: Any = list(corpus) if isinstance(corpus, Iterator) and not isinstance(corpus, io.IOBase) else corpus
    files = [path.absolute() for path in files_of(whole) or []]  # A worker has a working folder of its own.
    if not files or not all(path.is_file() and descriptor_of(path) is None for path in files):
        return list(batches(read_lines(whole, encoding, strip_gutenberg=True), SHARD_SIZE)) or [[]]
    stripes = math.ceil(workers / len(files))
    if stripes == 1 or max(path.stat().st_size for path in files) < STRIPED_BYTES:
        return files
    return [FileStripe(path, encoding, stripe, stripes) for path in files for stripe in range(stripes)]


def joined(group: Sequence[Any]) -> Corpus:
    """Some of the `training_shards` of a text as one corpus."""
    return group if isinstance(group[0], Path) else chain.from_iterable(group)
