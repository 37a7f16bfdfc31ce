"""A trained model whose parts are still where the stages left them."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np

from relang._util.arrays import split
from relang._util.parallel import thread_map
from relang._util.stages import Handle, Stages
from relang._util.store import temporary_files
from relang._util.types import Floats, Ints
from relang.lm.formats import NgramBlock
from relang.lm.ngrams import Backoff, Scorer, check_ngram_count, consecutive_ngrams, starts_of

#: The rows of a block. Their lines, some 2 MB, then stay in the processor's cache.
_BLOCK_ROWS = 1 << 15


class StoredLevel(NamedTuple):
    """Handles for one order of one part: two arrays for its n-grams, and two for their contexts. See `parts.smooth`."""

    words: Handle
    probs: Handle
    followers: Handle
    bows: Handle


@dataclass(frozen=True)
class ModelInParts:
    """``levels[k][part]`` has the n-grams of order ``k + 2`` that start with the words ``bounds[part:part + 2]``."""

    stages: Stages
    words: Sequence[str]
    sizes: list[int]
    bounds: Ints
    unigrams: Floats
    levels: list[list[StoredLevel]]

    def blocks(self, *, last_word_only: bool) -> Iterator[NgramBlock]:
        """The model in its sorted order, for a writer. A second thread fetches the next part meanwhile."""
        pieces = product(range(len(self.sizes)), range(len(self.bounds) - 1))
        fetched = thread_map(lambda piece: self._piece(*piece, last_word_only), pieces, in_turn=True)
        for starts, words, columns in fetched:
            for first in range(0, len(words[-1]), _BLOCK_ROWS):
                rows = slice(first, first + _BLOCK_ROWS)
                yield NgramBlock(consecutive_ngrams(starts, words, rows), *(column[rows] for column in columns))

    def _piece(self, level: int, part: int, last_word_only: bool) -> tuple[list[Ints], list[Ints], list[Any]]:
        """A part's trie up to one level, as ``starts`` and ``words``, and that level's other columns of a block."""
        stored = [parts[part] for parts in self.levels]
        trie = stored[:level][-1:] if last_word_only else stored[:level]
        handles = [[one.words for one in trie], [one.followers for one in trie], [one.probs for one in trie[-1:]]]
        handles.append([stored[level].bows, stored[level].followers] if level < len(stored) else [])
        words, followers, probs, as_contexts = split(self.stages.fetch([*chain(*handles)]), list(map(len, handles)))
        starts = list(map(starts_of, followers))
        if level == 0 or not last_word_only:
            words.insert(0, np.arange(*self.bounds[part : part + 2], dtype=np.int32))
            starts.insert(0, starts_of(np.array([len(words[0])])))
        return starts, words, [*(probs or [self.unigrams[words[0]]]), *as_contexts]

    def whole(self) -> Backoff:
        """The model in memory or, if it is too large for that, mapped from temporary files that have no name."""
        check_ngram_count(max(self.sizes))
        ngrams = sum(self.sizes)
        contexts = ngrams - self.sizes[-1]
        join = _joined if 12 * (ngrams + contexts) <= self.stages.memory else _mapped  # 4 + 8 bytes for each of both.
        starts = join(self._starts(), contexts + len(self.levels), np.int32)
        words = join(self._fetch_all("words"), ngrams - self.sizes[0], np.int32)
        probs = join(chain([self.unigrams], self._fetch_all("probs")), ngrams, np.float64)
        bows = join(self._fetch_all("bows"), contexts, np.float64)
        return Backoff.from_scorer(self.words, Scorer(np.array(self.sizes), starts, words, probs, bows))

    def _fetch_all(self, field: str) -> Iterator[Any]:
        for stored in chain.from_iterable(self.levels):
            yield from self.stages.fetch([getattr(stored, field)])

    def _starts(self) -> Iterator[Ints]:
        for parts in self.levels:
            rows_before = 0
            for stored in parts:
                starts = rows_before + starts_of(*self.stages.fetch([stored.followers]))
                yield starts[:-1]
                rows_before = starts[-1]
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
