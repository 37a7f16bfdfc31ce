"""A corpus in pieces for an executor's workers."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from relang._util.sharding import ExecutorLike
from relang.text.reading import Corpus, batches, files_of, read_lines

#: Characters in a piece that the calling process reads and sends to a worker.
SHARD_SIZE = 16_000_000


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
