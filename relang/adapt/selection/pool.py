"""A pool as a stream of rows, and the best rows of such a stream."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias, TypeGuard

import numpy as np
import pandas as pd

from relang._util.arrays import offsets
from relang._util.sharding import ExecutorLike, map_shards
from relang._util.types import Floats
from relang.errors import InputError, OptionError
from relang.text import Corpus, Parallel
from relang.text.reading import file_corpora, read_lines, rereadable, runs

PoolLike: TypeAlias = Corpus | Parallel | Mapping[str, Corpus | Parallel]
#: A line, or the two sides of a pair with a line break between them.
Row: TypeAlias = str
#: Gives batches of rows with a score for each row: lower is better, and NaN is never kept.
Ranker: TypeAlias = Callable[[Iterable[Row]], Iterator[tuple[list[Row], Floats]]]

#: The sides of a row, as `side_of` takes them.
SOURCE = 0
TARGET = -1
#: As a number of rows to keep: no limit.
ALL_ROWS = sys.maxsize


class ScoredRow(NamedTuple):
    """A row and its place. They sort best first, and in the pool's order where scores are equal."""

    score: float
    origin: int
    line: int
    text: Row


class Ranking(NamedTuple):
    """The best rows of a pool, and how many of its rows had a score."""

    rows: list[ScoredRow]
    scored: int


class BestRows:
    """The best ``size`` rows so far that score below ``cut_off``, in about twice the memory that those take."""

    def __init__(self, size: int, unique: bool, cut_off: float) -> None:
        self.size = size
        self.unique = unique
        self.cut_off = cut_off
        self._rows: list[ScoredRow] = []
        self._last_ranked = 0

    def add(self, rows: Iterable[ScoredRow]) -> None:
        self._rows += rows
        if len(self._rows) > 2 * self._last_ranked:
            self.ranked()

    def ranked(self) -> list[ScoredRow]:
        self._rows.sort()
        if self.unique:
            firsts: dict[str, ScoredRow] = {}
            for row in self._rows:
                firsts.setdefault(evenly_spaced(row.text), row)
            self._rows = list(firsts.values())
        del self._rows[self.size :]
        self._last_ranked = len(self._rows)
        if len(self._rows) == self.size:
            self.cut_off = self._rows[-1].score
        return self._rows


@dataclass(frozen=True)
class Pool:
    """One or several corpora, all parallel or all not, that can be streamed any number of times.

    Attributes
    ----------
    origins
        The name of each corpus. Each file is a corpus by itself, and lines are numbered within a corpus.
    """

    origins: list[Hashable]
    corpora: list[Corpus | Parallel]
    encoding: str | None
    executor: ExecutorLike
    progress: bool

    @classmethod
    def of(cls, pool: PoolLike, encoding: str | None, executor: ExecutorLike, progress: bool) -> "Pool":
        """The pool for a ``pool=`` argument. What can be read only once is read now."""
        origins: list[Hashable] = []
        corpora: list[Corpus | Parallel] = []
        for name, given in pool.items() if isinstance(pool, Mapping) else [(None, pool)]:
            files = file_corpora(given, encoding)
            if len(files) > 1:
                origins += [str(file) if name is None else f"{name}: {file}" for file in files]
                corpora += [rereadable(file) for file in files]
            else:
                default_name = str(files[0]) if files else "pool"
                origins.append(default_name if name is None else name)
                corpora.append(given if isinstance(given, Parallel) else rereadable(given, encoding))
        if not corpora:
            raise InputError("the pool is empty")
        if len({isinstance(corpus, Parallel) for corpus in corpora}) > 1:
            raise OptionError("the pools must all be Parallel, or none of them")
        return cls(origins, corpora, encoding, executor, progress)

    @property
    def parallel(self) -> bool:
        return isinstance(self.corpora[0], Parallel)

    def best(self, ranker: Ranker, size: int, *, label: str, unique: bool = True, cut_off: float = np.inf) -> Ranking:
        """Stream the pool once, and keep the best ``size`` of the rows that score below ``cut_off``."""
        origin_of_shard: list[int] = []

        def shards() -> Iterator[Iterable[Row]]:
            for origin, corpus in enumerate(self.corpora):
                for shard in self._shards(corpus):
                    origin_of_shard.append(origin)
                    yield shard

        best = BestRows(size, unique, cut_off)
        results = map_shards(
            partial(_best_of_shard, ranker, size, unique),
            shards(),
            self.executor,
            label=label,
            progress=self.progress,
            # Each shard is told the score to beat, so that its worker sends back little that is of no use.
            keywords=lambda: {"cut_off": best.cut_off},
        )
        lines_before = [0] * len(self.origins)
        scored = 0
        for shard, (found, lines) in enumerate(results):
            origin = origin_of_shard[shard]
            best.add(ScoredRow(row.score, origin, lines_before[origin] + row.line, row.text) for row in found.rows)
            lines_before[origin] += lines
            scored += found.scored
        if not scored:
            raise InputError("the pool is empty: it has no line with a token in it")
        return Ranking(best.ranked(), scored)

    def index_of(self, rows: Sequence[ScoredRow]) -> pd.Index:
        """The rows' labels if the pool is one or more pandas Series, and otherwise their ranks."""
        indexes = [corpus.index for corpus in self.corpora if _is_series_of_lines(corpus)]
        if len(indexes) < len(self.corpora):
            return pd.RangeIndex(len(rows))
        starts = offsets(np.array([len(index) for index in indexes]))
        return indexes[0].append(indexes[1:]).take([starts[row.origin] + row.line - 1 for row in rows])

    def _shards(self, corpus: Corpus | Parallel) -> Iterable[Iterable[Row]]:
        """One of several files is read by the worker that scores it. Other rows are sent to the workers in runs."""
        if isinstance(corpus, Parallel):
            return runs(map("\n".join, corpus.with_default_encoding(self.encoding)), self.executor)
        files = file_corpora(corpus, self.encoding)
        if files and len(self.corpora) > 1 and self.executor is not None:
            return [files[0].absolute()]
        return runs(read_lines(corpus, self.encoding), self.executor)


def _is_series_of_lines(corpus: object) -> TypeGuard[pd.Series]:
    """A Series may also hold paths."""
    return isinstance(corpus, pd.Series) and pd.api.types.infer_dtype(corpus) in ("string", "categorical", "empty")


def _best_of_shard(ranker: Ranker, size: int, unique: bool, rows: Iterable[Row], cut_off: float) -> tuple[Ranking, int]:
    """The shard's ranking, with lines numbered from its start, and how many lines it has."""
    best = BestRows(size, unique, cut_off)
    lines = scored = 0
    for batch, scores in ranker(rows):
        places = np.flatnonzero(scores < best.cut_off)
        pairs = zip(scores[places].tolist(), places.tolist(), strict=True)
        best.add(ScoredRow(score, 0, lines + place + 1, batch[place]) for score, place in pairs)
        lines += len(batch)
        scored += int(np.isfinite(scores).sum())
    return Ranking(best.ranked(), scored), lines


def evenly_spaced(row: Row) -> Row:
    """The form that is the same for rows that differ in white space alone."""
    # Most rows have it already, which is quick to see: the only printable white space is the space.
    if row.isprintable() and "  " not in row:
        return row.strip()
    return "\n".join([" ".join(side.split()) for side in row.split("\n")])


def side_of(rows: Iterable[Row], side: int) -> list[str]:
    """The ``SOURCE`` or the ``TARGET`` of each row. A line that is not a pair is both."""
    return [row.split("\n")[side] if "\n" in row else row for row in rows]


def has_no_blank_side(rows: Iterable[Row]) -> list[bool]:
    """Which rows can be kept at all."""
    return [all(map(str.strip, row.split("\n"))) if "\n" in row else bool(row.strip()) for row in rows]
