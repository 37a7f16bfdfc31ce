"""Counts as a worker keeps, sends and adds them, in little memory beyond that of the sum."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from relang._util.jit import kernel, kernel_input
from relang._util.types import Ints
from relang.lm.ngrams.counts import Counts, count_batches
from relang.lm.ngrams.index import NgramIndex, check_ngram_count
from relang.lm.ngrams.lookup import Trie
from relang.lm.tokens import Encoded, WordTable, vocabulary_of

#: The fewest tokens that are counted in a hash table before it is added to the sum. Fewer would mean more merges.
PART_TOKENS = 8_000_000


class CompactCounts:
    """`Counts` with a sorted vocabulary, as a trie alone and the narrowest integers. They add by merging the tries."""

    def __init__(self, counts: Counts) -> None:
        narrow = [level.astype(np.min_scalar_type(level.max(initial=0)), copy=False) for level in counts.counts]
        self._counts = Counts(counts.words, NgramIndex.from_trie(counts.index.sizes, counts.index.trie), narrow)

    @classmethod
    def of_batches(cls, texts: Iterable[Encoded], order: int) -> "CompactCounts":
        """`count_batches`, a part at a time, so that the hash table stays small however long the text is."""
        texts = iter(texts)
        total = cls(count_batches(_take_tokens(texts, PART_TOKENS), order))
        for first in texts:
            # Parts grow with the sum, which keeps the time for merging in step with the time for counting.
            tokens = max(PART_TOKENS, sum(total._counts.index.sizes) // 2)
            total += cls(count_batches(_take_tokens(chain([first], texts), tokens), order))
        return total

    def counts(self) -> Counts:
        """The counts in their usual form."""
        return replace(self._counts, counts=[level.astype(np.int64) for level in self._counts.counts])

    def __add__(self, other: "CompactCounts") -> "CompactCounts":
        parts = self._counts, other._counts
        words = vocabulary_of(*(part.words for part in parts))
        # All three vocabularies are sorted, so each part's n-grams keep their order among those of the sum.
        rows = ids = [kernel_input(WordTable(words).ids(part.words), np.int32) for part in parts]
        sizes, counts = [len(words)], [_added(parts, 0, rows, len(words))]
        all_starts, all_words = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
        for level in range(1, parts[0].index.order):
            new_rows = [np.empty(part.index.sizes[level], np.int32) for part in parts]
            check_ngram_count(most := sum(map(len, new_rows)))
            starts, last_words = np.empty(sizes[-1] + 1, np.int32), np.empty(most, np.int32)
            first, second = (
                (rows[i], part.index.starts[level], part.index.words[level], ids[i], new_rows[i])
                for i, part in enumerate(parts)
            )
            sizes.append(_merge_level(first, second, starts, last_words))
            all_starts.append(starts)
            all_words.append(last_words[: sizes[-1]])
            counts.append(_added(parts, level, rows := new_rows, sizes[-1]))
        trie = Trie(np.concatenate(all_starts), np.concatenate(all_words))
        return CompactCounts(Counts(words, NgramIndex.from_trie(sizes, trie), counts))


def _take_tokens(texts: Iterator[Encoded], tokens: int) -> Iterator[Encoded]:
    """The next texts, until they hold so many tokens."""
    for text in texts:
        yield text
        if (tokens := tokens - len(text.ids)) <= 0:
            return


def _added(parts: tuple[Counts, Counts], level: int, rows: list[Ints], size: int) -> Ints:
    """The summed counts of one level, given the row in the sum of each part's n-grams."""
    first, second = (part.counts[level] for part in parts)
    total = np.zeros(size, np.min_scalar_type(int(first.max(initial=0)) + int(second.max(initial=0))))
    total[rows[0]] = first
    total[rows[1]] += second
    return total


@kernel
def _merge_level(first: tuple[Ints, ...], second: tuple[Ints, ...], starts: Ints, words: Ints) -> int:
    """Merge one level of two tries into ``starts`` and ``words``, and return its number of rows.

    Each part has: the row in the sum of each of its prefixes; its ``starts`` and ``words``; the id in the sum of each
    of its words; and room for the row in the sum of each of its n-grams.
    """
    prefixes_a, starts_a, words_a, ids_a, rows_a = first
    prefixes_b, starts_b, words_b, ids_b, rows_b = second
    no_word = 2**31
    next_a = next_b = a = b = row = 0
    for prefix in range(len(starts) - 1):
        starts[prefix] = row
        next_a += next_a < len(prefixes_a) and prefixes_a[next_a] == prefix
        next_b += next_b < len(prefixes_b) and prefixes_b[next_b] == prefix
        while a < starts_a[next_a] or b < starts_b[next_b]:
            word_a = ids_a[words_a[a]] if a < starts_a[next_a] else no_word
            word_b = ids_b[words_b[b]] if b < starts_b[next_b] else no_word
            words[row] = word_a if word_a < word_b else word_b
            if word_a <= word_b:
                rows_a[a] = row
                a += 1
            if word_b <= word_a:
                rows_b[b] = row
                b += 1
            row += 1
    starts[len(starts) - 1] = row
    return row
