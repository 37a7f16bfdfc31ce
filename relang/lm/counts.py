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
        inputs = []
        for part, prefix_rows in zip((first, second), rows, strict=True):
            keys = np.empty(part.index.sizes[level], np.int64)
            _with_new_prefixes(kernel_input(part.index.keys[level], np.int64), size, prefix_rows, keys)
            inputs += [keys, kernel_input(part.counts[level], np.int64)]
        rows = [np.empty(part.index.sizes[level], np.int32) for part in (first, second)]
        keys, counts = (np.empty(sum(map(len, rows)), np.int64) for _ in range(2))
        length = _merge(*inputs, *rows, keys, counts)
        higher_keys.append(keys[:length])
        sums.append(counts[:length])
    return Counts(first.words, NgramIndex(size, higher_keys), sums)


@kernel
def _with_new_prefixes(keys: Ints, size: int, new_rows: Ints, new_keys: Ints) -> None:
    for i in range(len(keys)):
        prefix = uint64(keys[i]) // uint64(size)
        new_keys[i] = keys[i] + (new_rows[prefix] - np.int64(prefix)) * size


@kernel
def _merge(
    keys_a: Ints, counts_a: Ints, keys_b: Ints, counts_b: Ints, rows_a: Ints, rows_b: Ints, keys: Ints, counts: Ints
) -> int:
    """Merge two runs of sorted keys, adding the counts of equal ones. Notes each key's row, and returns the length."""
    a = b = row = 0
    while a < len(keys_a) and b < len(keys_b):
        i, j = uint64(a), uint64(b)
        # Masks in place of branches, which the processor could not predict: -1 for a run that has the least key.
        from_a, from_b = ~sign_mask(keys_b[j] - keys_a[i]), ~sign_mask(keys_a[i] - keys_b[j])
        keys[uint64(row)] = keys_a[i] & from_a | keys_b[j] & from_b
        counts[uint64(row)] = (counts_a[i] & from_a) + (counts_b[j] & from_b)
        rows_a[i] = rows_b[j] = row
        a, b, row = a - from_a, b - from_b, row + 1
    for rest in range(a, len(keys_a)):
        keys[row], counts[row], rows_a[rest], row = keys_a[rest], counts_a[rest], row, row + 1
    for rest in range(b, len(keys_b)):
        keys[row], counts[row], rows_b[rest], row = keys_b[rest], counts_b[rest], row, row + 1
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
