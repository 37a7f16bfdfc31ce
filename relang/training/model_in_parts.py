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
from relang.lm.ngrams import Backoff, Scorer, check_ngram_count, consecutive_ngrams, parts, starts_of

#: The rows of a block. Their lines, some 2 MB, then stay in the processor's cache.
_BLOCK_ROWS = 1 << 15
#: A whole model has a word and a probability for each n-gram, and a start and a weight for each context.
_BYTES_PER_ROW = 4 + 8


class StoredLevel(NamedTuple):
    """Handles for one order of one part: two arrays for its n-grams, and two for their contexts. See `parts.smooth`."""

    words: Handle
    probs: Handle
    followers: Handle
    bows: Handle


class _Piece(NamedTuple):
    """Consecutive n-grams of one order: the levels of their trie, and the other columns of their `NgramBlock`."""

    starts: list[Ints]
    words: list[Ints]
    columns: list[Any]


@dataclass(frozen=True)
class ModelInParts:
    """``unigrams`` has the words' log10 probabilities, and ``levels[k][part]`` a part's n-grams of order ``k + 2``."""

    stages: Stages
    words: Sequence[str]
    sizes: list[int]
    partition: parts.Partition
    unigrams: Floats
    levels: list[list[StoredLevel]]

    def blocks(self, *, last_word_only: bool) -> Iterator[NgramBlock]:
        """The model in its sorted order, for a writer. A second thread fetches the next part meanwhile."""
        words = np.arange(len(self.words), dtype=np.int32)
        unigrams = _Piece([starts_of(np.array([len(words)]))], [words], [self.unigrams, *self._words_as_contexts()])
        places = product(range(len(self.levels)), range(self.partition.parts))
        fetched = thread_map(lambda place: self._piece(*place, last_word_only), places, in_turn=True)
        for piece in chain([unigrams], fetched):
            for first in range(0, len(piece.words[-1]), _BLOCK_ROWS):
                rows = slice(first, first + _BLOCK_ROWS)
                ngrams = consecutive_ngrams(piece.starts, piece.words, rows)
                yield NgramBlock(ngrams, *(column[rows] for column in piece.columns))

    def _piece(self, k: int, part: int, last_word_only: bool) -> _Piece:
        """The n-grams of ``levels[k][part]``."""
        stored = [level[part] for level in self.levels]
        trie = stored[k if last_word_only else 0 : k + 1]
        columns = [stored[k].probs]
        if k + 1 < len(stored):
            columns += [stored[k + 1].bows, stored[k + 1].followers]
        handles = [one.followers for one in trie] + [one.words for one in trie] + columns
        followers, words, columns = split(self.stages.fetch(handles), [len(trie), len(trie), len(columns)])
        if not last_word_only:
            words.insert(0, self.partition.first_words(part))
            followers.insert(0, np.array([len(words[0])]))
        return _Piece(list(map(starts_of, followers)), words, columns)

    def _words_as_contexts(self) -> list[Any]:
        """Each word's back-off weight and number of bigrams, which several parts may share; none at order 1."""
        if not self.levels:
            return []
        bows = np.zeros(len(self.words))
        followers = np.zeros(len(self.words), np.int64)
        for part, stored in enumerate(self.levels[0]):
            words = self.partition.first_words(part)
            bows[words], own_followers = self.stages.fetch([stored.bows, stored.followers])
            followers[words] += own_followers
        return [bows, followers]

    def whole(self) -> Backoff:
        """The model in memory or, if it is too large for that, mapped from temporary files that have no name."""
        check_ngram_count(max(self.sizes))
        ngrams = sum(self.sizes)
        contexts = ngrams - self.sizes[-1]
        join = _joined if _BYTES_PER_ROW * (ngrams + contexts) <= self.stages.memory else _mapped
        bows: list[Iterable[Floats]] = []
        followers: list[Iterable[Ints]] = []
        if self.levels:
            word_bows, word_followers = self._words_as_contexts()
            bows = [[word_bows], *(self._column(level, "bows") for level in self.levels[1:])]
            followers = [[word_followers], *(self._column(level, "followers") for level in self.levels[1:])]
        words = [self._column(level, "words") for level in self.levels]
        probs = [[self.unigrams], *(self._column(level, "probs") for level in self.levels)]
        scorer = Scorer(
            np.array(self.sizes),
            join(chain(*map(_starts, followers)), contexts + len(self.levels), np.int32),
            join(chain(*words), ngrams - self.sizes[0], np.int32),
            join(chain(*probs), ngrams, np.float64),
            join(chain(*bows), contexts, np.float64),
        )
        return Backoff.from_scorer(self.words, scorer)

    def _column(self, level: list[StoredLevel], field: str) -> Iterator[Any]:
        for stored in level:
            yield from self.stages.fetch([getattr(stored, field)])


def _starts(followers: Iterable[Ints]) -> Iterator[Ints]:
    """One level's `NgramIndex.starts` in pieces, from the pieces of its contexts' numbers of followers."""
    rows_before = 0
    for piece in followers:
        starts = rows_before + starts_of(piece)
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
