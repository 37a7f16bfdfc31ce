"""N-gram counts: of a whole text, or of the part of its n-grams that start with some of the words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy import uint64

from relang._util.jit import kernel, kernel_input
from relang._util.types import Ints
from relang.lm.ngrams.index import NgramIndex, check_ngram_count, starts_of
from relang.lm.ngrams.lookup import Trie
from relang.lm.ngrams.windows import Windows, collect, overlapping_runs, sorting_order, windows_of
from relang.lm.tokens import BOS, EOS, Encoded

#: Tokens of a text in memory that are taken at once.
BATCH_TOKENS = 1 << 20


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each n-gram of an index occurs. Only unigrams may have a count of zero; ``<s>`` always does."""

    words: Sequence[str]
    index: NgramIndex
    counts: list[Ints]


class CountedLevel(NamedTuple):
    """The n-grams of one order in one part, sorted.

    Attributes
    ----------
    starts, words
        As in `NgramIndex`, with rows numbered from the part's first.
    counts
        How often each n-gram occurs.
    suffixes
        For each n-gram that is one word longer and whose suffix is in this part, the row of that suffix. They are in
        the order of the longer n-grams.
    suffixes_by_part
        How many of those longer n-grams each part has.
    """

    starts: Ints
    words: Ints
    counts: Ints
    suffixes: Ints
    suffixes_by_part: Ints


def count_ngrams(text: Encoded, order: int) -> Counts:
    """Count the n-grams of every length up to ``order``. None crosses a sentence boundary."""
    return count_batches([text], order)


def count_batches(texts: Iterable[Encoded], order: int) -> Counts:
    """`count_ngrams` for a stream of one or more texts that share their ``words``."""
    texts = iter(texts)
    first = next(texts)
    words = first.words
    pieces = (piece for text in chain([first], texts) for piece in _windows(text.with_words(words), order))
    levels = count_part(pieces, order, np.array([0, len(words)]), 0, 4 * BATCH_TOKENS)
    nothing = np.empty(0, np.int32)
    starts = np.concatenate([nothing, *(level.starts for level in levels[1:])])
    last_words = np.concatenate([nothing, *(level.words for level in levels[1:])])
    index = NgramIndex.from_trie([len(level.words) for level in levels], Trie(starts, last_words))
    index.suffixes = [np.zeros(len(words), np.int64), *(level.suffixes.astype(np.int64) for level in levels[:-1])]
    return Counts(words, index, [level.counts for level in levels])


def _windows(text: Encoded, order: int) -> Iterator[Windows]:
    weights = np.repeat(text.sentence_weights(), np.diff(text.sentence_starts()))
    for number, run in enumerate(overlapping_runs(text.ids, order, BATCH_TOKENS)):
        yield Windows(windows_of(run, order), weights[number * BATCH_TOKENS : (number + 1) * BATCH_TOKENS])


def count_part(pieces: Iterable[Windows], order: int, bounds: Ints, part: int, most: int) -> list[CountedLevel]:
    """Count one part, from all the windows that start with its words, ``bounds[part]:bounds[part + 1]``.

    See `collect` for ``most``.
    """
    tokens, weights = collect(pieces, order, most)
    check_ngram_count(len(tokens))
    places = sorting_order(tokens, range(1, order + 1))
    tokens = tokens.take(places, axis=0)
    weights = weights.take(places)

    first_words = np.arange(bounds[part], bounds[part + 1], dtype=np.int32)
    room = max(len(tokens), len(first_words)) + 1  # Memory is taken only as far as a level is filled.
    words, followers = np.zeros((2, order, room), np.int32)
    counts = np.zeros((order, room), np.int64)
    sizes = np.zeros(order, np.int64)
    rows = np.empty((len(tokens), order), np.int32)
    _list_ngrams(tokens, weights, int(bounds[part]), words, followers, counts, sizes, rows)
    sizes[0] = len(first_words)
    words[0, : sizes[0]] = first_words
    counts[0, : sizes[0]][first_words == BOS] = 0

    places = sorting_order(tokens, range(1))
    suffixes = np.empty((order, room), np.int32)
    by_part = np.zeros((order, len(bounds) - 1), np.int64)
    words_before = tokens[:, 0].take(places)
    del tokens, weights
    rows = rows.take(places, axis=0)
    _list_suffixes(words_before, rows, kernel_input(bounds, np.int64), suffixes, by_part, *np.zeros((2, order), int))
    del words_before, rows, places

    return [
        CountedLevel(
            starts_of(followers[level - 1, : sizes[level - 1]] if level else sizes[:1]),
            words[level, :size].copy(),
            counts[level, :size].copy(),
            suffixes[level, : by_part[level].sum()].copy(),
            by_part[level],
        )
        for level, size in enumerate(sizes)
    ]


@kernel
def _list_ngrams(
    tokens: Ints, weights: Ints, first_word: int, words: Ints, followers: Ints, counts: Ints, sizes: Ints, rows: Ints
) -> None:
    """Give a row to each distinct n-gram of sorted windows. ``rows`` gets each window's at each level, or -1."""
    for window in range(len(tokens)):
        row = uint64(tokens[window, 1] - first_word)  # Unsigned subscripts skip numba's test for negative ones.
        counts[0, row] += weights[window]
        rows[window, 0] = row
        is_new = (window == 0) | (tokens[window, 1] != tokens[window - 1, 1])
        for level in range(1, len(sizes)):
            word = tokens[window, level + 1]
            if word == BOS:
                rows[window, level] = -1
                break
            is_new |= word != tokens[window - 1, level + 1]
            followers[level - 1, row] += is_new
            sizes[level] += is_new
            row = uint64(sizes[level] - 1)
            words[level, row] = word
            counts[level, row] += weights[window]
            rows[window, level] = row


@kernel
def _list_suffixes(
    words_before: Ints, rows: Ints, bounds: Ints, suffixes: Ints, by_part: Ints, sizes: Ints, last_rows: Ints
) -> None:
    """List a row once for each word that stands before it, given windows that are sorted by that word."""
    part = 0
    for window in range(len(rows)):
        word = words_before[window]
        if word == EOS:
            continue
        while word >= bounds[part + 1]:
            part += 1
        if window == 0 or word != words_before[window - 1]:
            for level in range(len(sizes)):
                last_rows[level] = -1
        for level in range(len(sizes) - 1):
            row = rows[window, level]
            if row < 0:
                break
            is_new = row != last_rows[level]
            last_rows[level] = row
            suffixes[level, uint64(sizes[level])] = row
            sizes[level] += is_new
            by_part[level, part] += is_new
