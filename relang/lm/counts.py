"""N-gram counts. Each batch of text is counted by sorting packed keys, and the batches' counts are added."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, repeat

import numpy as np

from relang._util.arrays import starts_of_runs, unique_keys
from relang._util.parallel import thread_map
from relang._util.types import Ints
from relang.lm.encoding import Encoded
from relang.lm.index import NgramIndex, shared_index, union_index
from relang.lm.words import BOS, UNK, word_ids

#: Tokens that are sorted at once. Below 2**20, a key and its position fit in 64 bits for any likely vocabulary.
BATCH_TOKENS = 1_000_000
#: Counts wait to be added until they have this many n-grams, and this share of the sum so far. Waiting saves passes
#: over the sum; the limits keep the peak of memory under that of estimating a model from it.
_WAITING_NGRAMS, _WAITING_SHARE = 4_000_000, 0.4


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each n-gram of an index occurs. Only unigrams may have a count of zero; ``<s>`` always does.

    Counts of one order add with ``+``, whatever their vocabularies, to those of the texts joined.
    """

    words: Sequence[str]
    index: NgramIndex
    counts: list[Ints]

    def __add__(self, other: "Counts") -> "Counts":
        return add_counts([self, other])

    def with_words(self, words: Sequence[str]) -> "Counts":
        """The counts of the same text in another vocabulary, with ``<unk>`` for the words that it lacks."""
        ids = np.fromiter(map(word_ids(words).get, self.words, repeat(UNK)), np.int64, len(self.words))
        return _summed([self], words, *union_index(len(words), [self.index], [ids]))


def add_counts(parts: Iterable[Counts]) -> Counts:
    """The sum of one or more counts of one order. They are taken as they come, so memory follows the sum's size."""
    waiting: list[Counts] = []
    for part in parts:
        waiting.append(part)
        so_far, *others = (sum(counts.index.sizes) for counts in waiting)
        if sum(others) > max(_WAITING_NGRAMS, _WAITING_SHARE * so_far):
            waiting = [_summed(waiting, *shared_index(waiting))]
    return waiting[0] if len(waiting) == 1 else _summed(waiting, *shared_index(waiting))


def _summed(parts: Sequence[Counts], words: Sequence[str], index: NgramIndex, rows: list[list[Ints]]) -> Counts:
    if any(part.index.order != index.order for part in parts):
        raise ValueError("counts of different orders cannot be added")
    sums: list[Ints] = [np.zeros(size, np.int64) for size in index.sizes]
    for part, part_rows in zip(parts, rows, strict=True):
        for level_sums, level_rows, counts in zip(sums, part_rows, part.counts, strict=True):
            np.add.at(level_sums, level_rows, counts)
    return Counts(words, index, sums)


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
