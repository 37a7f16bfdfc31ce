"""N-gram counts. Each batch of text is counted by sorting packed keys, and the batches' counts are added."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
from numpy import uint64

from relang._util.arrays import starts_of_runs, unique_keys
from relang._util.intrinsics import sign_mask
from relang._util.jit import kernel, kernel_input
from relang._util.parallel import thread_map
from relang._util.types import Ints
from relang.lm.encoding import Encoded
from relang.lm.index import NgramIndex, union_index
from relang.lm.words import BOS, WordTable, vocabulary_of

#: Tokens that are sorted at once. Below 2**20, a key and its position fit in 64 bits for any likely vocabulary.
BATCH_TOKENS = 1_000_000
#: A partial sum is added to the one before it when it reaches this share of its size. A larger share saves passes over
#: the sums; this one keeps the peak of memory under that of estimating a model from the result.
_MERGE_SHARE = 0.4


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each n-gram of an index occurs. Only unigrams may have a count of zero; ``<s>`` always does.

    Counts of one order add with ``+``, whatever their vocabularies, to those of the texts joined.
    """

    words: Sequence[str]
    index: NgramIndex
    counts: list[Ints]

    def __add__(self, other: "Counts") -> "Counts":
        if self.index.order != other.index.order:
            raise ValueError("counts of different orders cannot be added")
        words = self.words if self.words is other.words else vocabulary_of(self.words, other.words)
        return _sum(self.with_words(words), other.with_words(words))

    def with_words(self, words: Sequence[str]) -> "Counts":
        """The counts of the same text in another vocabulary, with ``<unk>`` for the words that it lacks."""
        if words is self.words or words == self.words:
            return replace(self, words=words)
        index, [rows] = union_index(len(words), [self.index], [WordTable(words).ids(self.words)])
        sums: list[Ints] = [np.zeros(size, np.int64) for size in index.sizes]
        for level_sums, level_rows, counts in zip(sums, rows, self.counts, strict=True):
            np.add.at(level_sums, level_rows, counts)
        return Counts(words, index, sums)


def add_counts(parts: Iterable[Counts]) -> Counts:
    """The sum of one or more counts of one order. They are taken as they come, so memory follows the sum's size."""
    sums: list[Counts] = []
    for part in parts:
        sums.append(part)
        while len(sums) > 1 and sum(sums[-1].index.sizes) > _MERGE_SHARE * sum(sums[-2].index.sizes):
            sums.append(sums.pop(-2) + sums.pop())
    while len(sums) > 1:
        sums.append(sums.pop(-2) + sums.pop())
    return sums[0]


def _sum(first: Counts, second: Counts) -> Counts:
    """The sum of counts on one vocabulary. Rows keep their order in it, so each level is a merge of sorted keys."""
    size, higher_keys, sums = first.index.size, [], [first.counts[0] + second.counts[0]]
    rows = [np.arange(size, dtype=np.int32)] * 2
    for level in range(1, first.index.order):
        a, b = ([kernel_input(x[level], np.int64) for x in (part.index.keys, part.counts)] for part in (first, second))
        keys, counts = (np.empty(len(a[0]) + len(b[0]), np.int64) for _ in range(2))
        wanted = level < first.index.order - 1  # Rows serve the level above.
        new_rows = [np.empty(len(part[0]) if wanted else 1, np.int32) for part in (a, b)]
        length = _merge(*a, rows[0], new_rows[0], *b, rows[1], new_rows[1], size, wanted, keys, counts)
        higher_keys.append(keys[:length])
        sums.append(counts[:length])
        rows = new_rows
    return Counts(first.words, NgramIndex(size, higher_keys), sums)


@kernel
def _key(keys: Ints, row: int, new_prefixes: Ints, size: int) -> int:
    """A row's key once its prefix has a new row. Past the last row it is above every key."""
    if row >= len(keys):
        return 1 << 62
    prefix = uint64(keys[uint64(row)]) // uint64(size)
    return keys[uint64(row)] + (new_prefixes[prefix] - np.int64(prefix)) * size


@kernel
def _merge(
    keys_a: Ints,
    counts_a: Ints,
    prefixes_a: Ints,
    rows_a: Ints,
    keys_b: Ints,
    counts_b: Ints,
    prefixes_b: Ints,
    rows_b: Ints,
    size: int,
    note_rows: bool,
    keys: Ints,
    counts: Ints,
) -> int:
    """Merge one level of two counts, whose prefixes have the given new rows, and return its length."""
    a = b = row = 0
    key_a, key_b = _key(keys_a, 0, prefixes_a, size), _key(keys_b, 0, prefixes_b, size)
    while a < len(keys_a) or b < len(keys_b):
        # The next keys are worked out whether or not they are needed, so that no step waits for a division.
        next_a, next_b = _key(keys_a, a + 1, prefixes_a, size), _key(keys_b, b + 1, prefixes_b, size)
        # Masks in place of branches, which the processor could not predict: all ones for a side with the least key.
        from_a, from_b = ~sign_mask(key_b - key_a), ~sign_mask(key_a - key_b)
        keys[row], counts[row] = key_a & from_a | key_b & from_b, 0
        if a < len(keys_a):
            counts[row] += counts_a[a] & from_a
            rows_a[a * note_rows] = row
        if b < len(keys_b):
            counts[row] += counts_b[b] & from_b
            rows_b[b * note_rows] = row
        key_a, key_b = next_a & from_a | key_a & ~from_a, next_b & from_b | key_b & ~from_b
        a, b, row = a - from_a, b - from_b, row + 1
    return row


def count_ngrams(text: Encoded, order: int) -> Counts:
    """Count the n-grams of every length up to ``order``. None crosses a sentence boundary."""
    return count_batches([text], order)


def count_batches(texts: Iterable[Encoded], order: int) -> Counts:
    """`count_ngrams` for one or more texts, which are read as a stream. It is fastest if they share their ``words``."""
    return add_counts(thread_map(partial(_count, order=order), (batch for text in texts for batch in _batches(text))))


def _batches(text: Encoded) -> Iterator[Encoded]:
    """A text in runs of whole sentences, each run as one line."""
    if len(text.ids) <= BATCH_TOKENS:
        yield text
        return
    starts = text.sentence_starts()
    cuts = np.searchsorted(starts, np.arange(0, len(text.ids), BATCH_TOKENS))
    for first, end in pairwise(np.unique(np.append(cuts, len(starts) - 1))):
        ids, weights = text.ids[starts[first] : starts[end]], None if text.weights is None else text.weights[first:end]
        yield replace(text, ids=ids, line_starts=np.array([0, len(ids)]), weights=weights)


def _count(text: Encoded, order: int) -> Counts:
    ids, size = text.ids, len(text.words)
    weights = None if text.weights is None else np.repeat(text.weights, np.diff(text.sentence_starts()))
    counts = [np.bincount(ids, weights, size).astype(np.int64, copy=False)]
    counts[0][BOS] = 0
    higher_keys = []
    # ``ends`` marks the positions where an n-gram of the current length ends, and ``rows`` holds those n-grams' rows.
    ends, rows = np.ones(len(ids), bool), ids
    goes_on = np.roll(text.predicted, -1)
    for level in range(1, order):
        keys = rows[goes_on[ends]].astype(np.int64, copy=False)
        ends = np.roll(ends & goes_on, 1)
        keys *= size
        keys += ids[ends]
        if level == order - 1 and weights is None:  # Nothing needs these rows, which are most of the work.
            keys.sort()
            firsts = np.flatnonzero(starts_of_runs(keys))
            keys, level_counts = keys[firsts], np.diff(firsts, append=len(keys))
        else:
            keys, rows = unique_keys(keys)
            level_counts = np.bincount(rows, None if weights is None else weights[ends], len(keys))
        higher_keys.append(keys)
        counts.append(level_counts.astype(np.int64, copy=False))
    return Counts(text.words, NgramIndex(size, higher_keys), counts)
