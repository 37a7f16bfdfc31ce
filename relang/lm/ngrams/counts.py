"""N-gram counts, from texts or from other counts, in memory that follows the number of distinct n-grams."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np

from relang._util.arrays import Numbering, unique_keys
from relang._util.parallel import thread_map
from relang._util.types import Ints
from relang.lm.ngrams.count_table import CountTable
from relang.lm.ngrams.index import NgramIndex
from relang.lm.tokens import BOS, Encoded, WordTable, vocabulary_of, word_ids

Item = TypeVar("Item")

#: Tokens that are counted at once.
BATCH_TOKENS = 1 << 18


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
        if words == self.words:
            return Counts(words, self.index, self.counts)
        counter = _Counter(words, self.index.order)
        counter.add_counts(self, WordTable(words).ids(self.words))
        return counter.result()


def add_counts(parts: Iterable[Counts]) -> Counts:
    """The sum of one or more counts of one order, which are read as a stream."""
    first, parts = _peek(parts)
    counter = _Counter(first.words, first.index.order)
    del first
    for part in parts:
        counter.add_counts(part, counter.ids_of(part.words))
    return counter.result()


def count_ngrams(text: Encoded, order: int) -> Counts:
    """Count the n-grams of every length up to ``order``. None crosses a sentence boundary."""
    return count_batches([text], order)


def count_batches(texts: Iterable[Encoded], order: int) -> Counts:
    """`count_ngrams` for one or more texts, which are read as a stream. It is fastest if they share their ``words``."""
    first, texts = _peek(texts)
    counter = _Counter(first.words, order)
    counter.add_texts(texts)
    return counter.result()


def _peek(items: Iterable[Item]) -> tuple[Item, Iterator[Item]]:
    """The first of one or more items, and all of them."""
    items = iter(items)
    first = next(items)
    return first, chain(iter([first]), items)


class _Counter:
    """A running sum of n-grams. It keeps the ids of ``words`` unless it is given another vocabulary too."""

    def __init__(self, words: Sequence[str], order: int) -> None:
        self._words = words
        self._all_words: Numbering | None = None
        self._unigrams: Ints = np.zeros(len(words), np.int64)
        self._tables = [CountTable() for _ in range(1, order)]

    def ids_of(self, words: Sequence[str]) -> Ints:
        """The counter's id for each word of a vocabulary."""
        if words is self._words and self._all_words is None:
            return np.arange(len(words), dtype=np.int32)
        self._all_words = self._all_words or Numbering(word_ids(self._words))
        return self._all_words.numbers(words)

    def add_texts(self, texts: Iterable[Encoded]) -> None:
        # The top level is about half of the work, and nothing waits for its rows, so a second thread counts it.
        batches = chain.from_iterable(map(self._add_lower_levels, texts))
        deque(thread_map(lambda batch: self._tables[-1].add(*batch), batches, in_turn=True), maxlen=0)

    def _add_lower_levels(self, text: Encoded) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Count all levels but the top, and yield the prefixes, words and weights for that one, batch by batch."""
        own_ids, context = self.ids_of(text.words), len(self._tables)
        weights = None if text.weights is None else np.repeat(text.weights, np.diff(text.sentence_starts()))
        for start in range(0, len(text.ids), BATCH_TOKENS):
            # A batch starts with the last tokens of the one before, which are its context and count for nothing.
            batch = slice(max(start - context, 0), start + BATCH_TOKENS)
            ids = rows = own_ids.take(text.ids[batch])
            amounts = np.ones(len(ids), np.int64) if weights is None else weights[batch].astype(np.int64)
            amounts[: start - batch.start] = 0
            self._add_unigrams(ids, amounts)
            for level, table in enumerate(self._tables[:-1], 1):
                rows = table.add(rows[:-1], ids[level:], amounts[level:])
            if self._tables:
                yield rows[:-1], ids[context:], amounts[context:]

    def add_counts(self, part: Counts, ids: Ints) -> None:
        if part.index.order != len(self._tables) + 1:
            raise ValueError("counts of different orders cannot be added")
        self._add_unigrams(ids, part.counts[0])
        rows = ids
        for level, table in enumerate(self._tables, 1):
            rows = table.add(part.index.per_row(level, rows), ids.take(part.index.words[level]), part.counts[level])

    def _add_unigrams(self, ids: Ints, amounts: Ints) -> None:
        if (missing := len(self._all_words or self._words) - len(self._unigrams)) > 0:
            self._unigrams = np.append(self._unigrams, np.zeros(missing, np.int64))
        np.add.at(self._unigrams, ids, amounts)

    def result(self) -> Counts:
        """The sums, sorted into an index. This uses the counter up."""
        words, ids = self._words, np.arange(len(self._words))
        if self._all_words is not None:
            words = vocabulary_of(self._all_words)
            ids = WordTable(words).ids(list(self._all_words)).astype(np.int64)
        sums, higher_keys = [np.zeros(len(words), np.int64)], []
        sums[0][ids[: len(self._unigrams)]] = self._unigrams
        sums[0][BOS] = 0
        rows = ids  # In the index, for each row of the counter's level below.
        levels = [table.pop_all() for table in self._tables]
        while levels:
            prefixes, last_words, counts = levels.pop(0)
            keys = rows.take(prefixes)
            keys *= len(words)
            keys += ids.take(last_words)
            del prefixes, last_words
            keys, rows = unique_keys(keys)
            higher_keys.append(keys)
            sums.append(np.empty(len(keys), np.int64))
            sums[-1][rows] = counts
        return Counts(words, NgramIndex(len(words), higher_keys), sums)
