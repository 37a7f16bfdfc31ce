"""N-gram counts: of a whole text, or of one part of its n-grams."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy import uint64

from relang._util.jit import kernel
from relang._util.types import Ints
from relang.lm.ngrams.index import NgramIndex, check_ngram_count, starts_of
from relang.lm.ngrams.lookup import Trie
from relang.lm.ngrams.partition import Partition
from relang.lm.ngrams.windows import TextWindows, collect, overlapping_runs, sorting_order, windows_of
from relang.lm.tokens import BOS, EOS, Encoded

#: Tokens of a text in memory that are taken at once. In a longer text, equal windows are merged.
_RUN = 1 << 20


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
    levels = list(count_part(pieces, order, Partition.whole(len(words)), 0, _RUN))
    nothing = np.empty(0, np.int32)
    starts = np.concatenate([nothing, *(level.starts for level in levels[1:])])
    last_words = np.concatenate([nothing, *(level.words for level in levels[1:])])
    index = NgramIndex.from_trie([len(level.words) for level in levels], Trie(starts, last_words))
    index.suffixes = [np.zeros(len(words), np.int64), *(level.suffixes.astype(np.int64) for level in levels[:-1])]
    return Counts(words, index, [level.counts for level in levels])


def _windows(text: Encoded, order: int) -> Iterator[TextWindows]:
    weights = np.repeat(text.sentence_weights(), np.diff(text.sentence_starts()))
    for number, run in enumerate(overlapping_runs(text.ids, order, _RUN)):
        yield windows_of(run, order, weights[number * _RUN : (number + 1) * _RUN])


def count_part(
    pieces: Iterable[TextWindows], order: int, partition: Partition, part: int, most: int
) -> Iterator[CountedLevel]:
    """Count one part level by level, from all of its windows. See `collect` for ``most``."""
    tokens, weights = collect(pieces, order, most)
    check_ngram_count(len(tokens))
    places = sorting_order(tokens, range(1, order + 1))
    tokens = tokens.take(places, axis=0)
    weights = weights.take(places).astype(np.int64, copy=False)
    # Sorted by the word before as well, the windows are in the order of the n-grams that start with that word.
    places = sorting_order(tokens, range(1))
    keys = tokens[:, 0][places].astype(np.int64)
    keys <<= 32
    keys |= tokens[:, 1][places]
    part_starts = keys.searchsorted(partition.bounds)

    words = partition.first_words(part)
    followers = np.array([len(words)])
    rows = tokens[:, 1] - words[0]  # For each window, the row of its n-gram at the present level; -1 if it has none.
    counts = np.zeros(len(words), np.int64)
    np.add.at(counts, rows, weights)
    counts[words == BOS] = 0
    for level in range(order):
        if level:
            followers = np.zeros(len(words), np.int32)
            words = np.empty(len(tokens), np.int32)
            counts = np.empty(len(tokens), np.int64)
            size = _extend(tokens, level + 1, weights, rows, followers, words, counts)
            words = words[:size].copy()
            counts = counts[:size].copy()
        suffixes = np.empty(len(tokens), np.int32)
        by_part = np.zeros(partition.parts, np.int64)
        if level < order - 1:
            _list_suffixes(keys, places, rows, part_starts, suffixes, by_part)
        suffixes = suffixes[: by_part.sum()].copy()
        yield CountedLevel(starts_of(followers), words, counts, suffixes, by_part)


@kernel
def _extend(tokens: Ints, column: int, weights: Ints, rows: Ints, followers: Ints, words: Ints, counts: Ints) -> int:
    """Extend the n-gram in ``rows`` of each sorted window by the word in a column. Returns how many are distinct.

    Whether an n-gram is new cannot be predicted, so it is used as a number and not in a branch. Unsigned subscripts
    skip numba's test for negative ones.
    """
    size = count = 0
    last_prefix = last_word = -1
    for window in range(len(rows)):
        prefix = rows[window]
        word = tokens[window, uint64(column)]
        if prefix < 0 or word == BOS:
            rows[window] = -1
            continue
        is_new = (prefix != last_prefix) | (word != last_word)
        followers[uint64(prefix)] += is_new
        size += is_new
        count = count * (1 - is_new) + weights[window]
        words[uint64(size - 1)] = word
        counts[uint64(size - 1)] = count
        rows[window] = size - 1
        last_prefix = prefix
        last_word = word
    return size


@kernel
def _list_suffixes(keys: Ints, places: Ints, rows: Ints, part_starts: Ints, suffixes: Ints, by_part: Ints) -> None:
    """List a row once for each word that stands before it.

    ``places`` sorts the windows by ``keys``, those that a `Partition` gives the n-grams that start with that word.
    """
    size = 0
    last_word = last_row = -1
    for part in range(len(by_part)):
        size_before = size
        for window in range(part_starts[part], part_starts[part + 1]):
            word = keys[uint64(window)] >> 32
            row = rows[uint64(places[uint64(window)])]
            if row >= 0 and word != EOS:
                suffixes[uint64(size)] = row
                size += (word != last_word) | (row != last_row)
                last_word = word
                last_row = row
        by_part[part] = size - size_before
