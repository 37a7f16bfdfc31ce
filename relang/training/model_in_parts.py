"""A trained model whose parts are still where the stages left them."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from relang._util.stages import Handle, Stages
from relang._util.store import temporary_files
from relang._util.types import Floats, Ints
from relang.lm.formats import NgramBlock
from relang.lm.ngrams import Backoff, Scorer, check_ngram_count, consecutive_ngrams, starts_of

#: The rows of a block. Their lines, some 2 MB, then stay in the processor's cache.
_BLOCK_ROWS = 1 << 15


class StoredLevel(NamedTuple):
    """Handles for one order of one part: its `Branches`, its probabilities, and its contexts' back-off weights."""

    branches: Handle
    probs: Handle
    context_bows: Handle


@dataclass(frozen=True)
class ModelInParts:
    """``levels[k][part]`` has the n-grams of order ``k + 2`` that start with the words ``bounds[part:part + 2]``."""

    stages: Stages
    words: Sequence[str]
    sizes: list[int]
    bounds: Ints
    unigrams: Floats
    levels: list[list[StoredLevel]]

    def blocks(self) -> Iterator[NgramBlock]:
        """The model in its sorted order, for a writer. Only one part is fetched at a time."""
        for level in range(len(self.sizes)):
            for part in range(len(self.bounds) - 1):
                yield from self._blocks(level, part)

    def _blocks(self, level: int, part: int) -> Iterator[NgramBlock]:
        stored = [parts[part] for parts in self.levels]
        first_words = np.arange(*self.bounds[part : part + 2], dtype=np.int32)
        branches = self.stages.fetch([one.branches for one in stored[: level + 1]])
        starts = [starts_of(np.array([len(first_words)])), *(starts_of(one.followers) for one in branches[:level])]
        words = [first_words, *(one.words for one in branches[:level])]
        values = self.stages.fetch([stored[level - 1].probs]) if level else [self.unigrams[first_words]]
        if level < len(stored):
            values += [*self.stages.fetch([stored[level].context_bows]), branches[level].followers]
        del branches
        for first in range(0, len(words[-1]), _BLOCK_ROWS):
            rows = slice(first, first + _BLOCK_ROWS)
            yield NgramBlock(consecutive_ngrams(starts, words, rows), *(column[rows] for column in values))

    def whole(self) -> Backoff:
        """The model in memory or, if it is too large for that, mapped from temporary files that have no name."""
        check_ngram_count(max(self.sizes))
        ngrams = sum(self.sizes)
        contexts = ngrams - self.sizes[-1]
        join = _joined if 12 * (ngrams + contexts) <= self.stages.memory else _mapped  # 4 + 8 bytes for each of both.
        starts = join(self._starts(), contexts + len(self.levels), np.int32)
        words = join((one.words for one in self._fetch_all("branches")), ngrams - self.sizes[0], np.int32)
        probs = join(chain([self.unigrams], self._fetch_all("probs")), ngrams, np.float64)
        bows = join(self._fetch_all("context_bows"), contexts, np.float64)
        return Backoff.from_scorer(self.words, Scorer(np.array(self.sizes), starts, words, probs, bows))

    def _fetch_all(self, field: str) -> Iterator[Any]:
        for stored in chain.from_iterable(self.levels):
            yield from self.stages.fetch([getattr(stored, field)])

    def _starts(self) -> Iterator[Ints]:
        for parts in self.levels:
            rows_before = 0
            for stored in parts:
                [branches] = self.stages.fetch([stored.branches])
                yield rows_before + starts_of(branches.followers)[:-1]
                rows_before += len(branches.words)
            yield np.array([rows_before])


def _joined(pieces: Iterable[Any], length: int, dtype: Any) -> Any:
    whole = np.empty(length, dtype)
    filled = 0
    for piece in pieces:
        whole[filled : filled + len(piece)] = piece
        filled += len(piece)
    return whole


def _mapped(pieces: Iterable[Any], length: int, dtype: Any) -> Any:
    if not length:
        return np.empty(0, dtype)
    with temporary_files(), tempfile.TemporaryFile() as file:
        file.writelines(np.ascontiguousarray(piece, dtype).data for piece in pieces)
        file.flush()
        # Copy-on-write makes the array writable, the kind that the kernels are compiled for. Nothing writes to it.
        return np.asarray(np.memmap(file, dtype, "c", shape=length))
