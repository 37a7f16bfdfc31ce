"""A pool as a stream of rows, and the best rows of such a stream."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from relang._util.sharding import ExecutorLike, map_shards
from relang._util.types import Floats
from relang.errors import InputError, OptionError
from relang.text import Corpus, Parallel, files_of, rereadable
from relang.text.reading import FileShard, runs, shards

PoolLike: TypeAlias = Corpus | Parallel | Mapping[str, Corpus | Parallel]
#: A line, or the two sides of a pair with a line break between them.
Row: TypeAlias = str
#: Gives batches of rows with a score for each row: lower is better, and NaN is never kept.
Ranker: TypeAlias = Callable[[Iterable[Row]], Iterator[tuple[list[Row], Floats]]]


class Candidate(NamedTuple):
    """A row and its place. Candidates sort best first, and in the pool's order where scores are equal."""

    score: float
    origin: int
    line: int
    row: Row


class Best:
    """The best ``size`` candidates so far, in memory that depends on ``size`` alone."""

    def __init__(self, size: int, unique: bool, cut_off: float = np.inf) -> None:
        self.size, self.unique, self.cut_off = size, unique, cut_off
        self._candidates: list[Candidate] = []

    def add(self, candidates: Iterable[Candidate]) -> None:
        self._candidates += candidates
        if len(self._candidates) > 2 * self.size:
            self.ranked()

    def ranked(self) -> list[Candidate]:
        self._candidates.sort()
        if self.unique:
            firsts: dict[str, Candidate] = {}
            for candidate in self._candidates:
                firsts.setdefault(evenly_spaced(candidate.row), candidate)
            self._candidates = list(firsts.values())
        del self._candidates[self.size :]
        if self._candidates and len(self._candidates) == self.size:
            self.cut_off = self._candidates[-1].score
        return self._candidates


class Pool:
    """One or several named corpora, all parallel or all not, that can be streamed any number of times.

    Attributes
    ----------
    origins
        The name of each corpus, or of each file where a corpus has several. Lines are numbered within an origin.
    """

    def __init__(self, pool: PoolLike, encoding: str | None, executor: ExecutorLike, progress: bool) -> None:
        self._encoding, self._executor, self._progress = encoding, executor, progress
        self.origins: list[Hashable] = []
        self._corpora: list[Corpus | Parallel] = []
        for name, corpus in pool.items() if isinstance(pool, Mapping) else [(None, pool)]:
            files = files_of(corpus) or []
            if len(files) > 1:
                self.origins += [str(path) if name is None else f"{name}: {path}" for path in files]
                self._corpora += files
            else:
                self.origins.append(name if name is not None else str(files[0]) if files else "pool")
                self._corpora.append(corpus if isinstance(corpus, Parallel) else rereadable(corpus, encoding))
        kinds = {isinstance(corpus, Parallel) for corpus in self._corpora}
        if not kinds:
            raise InputError("the pool is empty")
        if len(kinds) > 1:
            raise OptionError("the pools must all be Parallel, or none of them")
        self.parallel = kinds.pop()

    def best(self, ranker: Ranker, size: int, *, unique: bool, label: str) -> tuple[list[Candidate], int]:
        """The best rows, and how many rows had a score."""
        origins: list[int] = []

        def pieces() -> Iterator[Iterable[Row]]:
            for origin, corpus in enumerate(self._corpora):
                for piece in self._shards(corpus):
                    origins.append(origin)
                    yield piece

        best, lines_before, scored = Best(size, unique), [0] * len(self.origins), 0
        job = partial(_best_of_shard, ranker, size, unique)
        # Each shard is told the score to beat, so that its worker sends back little that is of no use.
        results = map_shards(
            job,
            pieces(),
            self._executor,
            label=label,
            progress=self._progress,
            keywords=lambda: {"cut_off": best.cut_off},
        )
        for number, (found, lines, scored_here) in enumerate(results):
            origin = origins[number]
            best.add(Candidate(score, origin, lines_before[origin] + line, row) for score, _, line, row in found)
            lines_before[origin] += lines
            scored += scored_here
        return best.ranked(), scored

    def _shards(self, corpus: Corpus | Parallel) -> Iterable[Iterable[Row]]:
        if isinstance(corpus, Parallel):
            return runs(map("\n".join, corpus.with_default_encoding(self._encoding)), self._executor)
        if len(self._corpora) > 1 and (files := files_of(corpus)) and self._executor is not None:
            return [FileShard(files[0], self._encoding)]
        return shards(corpus, self._encoding, self._executor)


def _best_of_shard(
    ranker: Ranker, size: int, unique: bool, rows: Iterable[Row], cut_off: float
) -> tuple[list[Candidate], int, int]:
    best, lines, scored = Best(size, unique, cut_off), 0, 0
    for batch, scores in ranker(rows):
        places = np.flatnonzero(scores < best.cut_off)
        pairs = zip(scores[places].tolist(), places.tolist(), strict=True)
        best.add(Candidate(score, 0, lines + place + 1, batch[place]) for score, place in pairs)
        lines += len(batch)
        scored += int(np.isfinite(scores).sum())
    return best.ranked(), lines, scored


def evenly_spaced(row: Row) -> Row:
    """The form that is the same for rows that differ in white space alone."""
    # Most rows have it already, which is quick to see: the only printable white space is the space.
    if row.isprintable() and "  " not in row:
        return row.strip()
    return "\n".join([" ".join(side.split()) for side in row.split("\n")])


def side_of(rows: Sequence[Row], side: int) -> list[str]:
    """The source (0) or the target (-1) of each row. A line that is not a pair is both."""
    return [row.split("\n")[side] for row in rows]
