"""The n-gram counts of several texts, side by side on one index."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relang._util.types import Bools, Ints
from relang.lm import Encoded, NgramIndex, count_ngrams
from relang.lm.ngrams import continuation_counts, shared_index


@dataclass(frozen=True, eq=False)
class Tables:
    """For each level, ``raw`` counts and Kneser-Ney's ``continuation`` counts, with a row for each text."""

    words: Sequence[str]
    index: NgramIndex
    raw: list[Ints]
    continuation: list[Ints]

    @classmethod
    def count(cls, text: Encoded, order: int) -> "Tables":
        """The tables of one text."""
        counts = count_ngrams(text, order)
        raw = [level.astype(np.int32)[None] for level in counts.counts]
        continuation = [level.astype(np.int32)[None] for level in continuation_counts(counts)[:-1]]
        # A new index holds none of the look-up tables that were built on the way.
        index = NgramIndex(counts.index.size, counts.index.keys[1:])
        return cls(counts.words, index, raw, [*continuation, raw[-1]])

    @classmethod
    def join(cls, parts: Sequence["Tables"]) -> "Tables":
        """The tables of single texts, of one order, on the union of their n-grams."""
        words, index, rows = shared_index(parts)

        def stacked(level: int, counts: Sequence[list[Ints]]) -> Ints:
            table = np.zeros((len(parts), index.sizes[level]), np.int32)
            for text, own_rows, own_counts in zip(table, rows, counts, strict=True):
                text[own_rows[level]] = own_counts[level][0]
            return table

        raw = [stacked(level, [part.raw for part in parts]) for level in range(index.order)]
        continuation = [stacked(level, [part.continuation for part in parts]) for level in range(index.order - 1)]
        return cls(words, index, raw, [*continuation, raw[-1]])

    def up_to(self, order: int) -> "Tables":
        """The tables that counting to a lower order would give."""
        index = NgramIndex(self.index.size, self.index.keys[1:order])
        return Tables(self.words, index, self.raw[:order], [*self.continuation[: order - 1], self.raw[order - 1]])

    def for_scoring(self, text: Encoded) -> "Tables":
        """Just the n-grams whose context occurs in a text. A model of them scores that text as the whole one does."""
        kept: list[Bools] = []
        for level, rows in zip(
            range(1, self.index.order), self.index.walk(text.with_words(self.words).ids), strict=False
        ):
            occurs = np.zeros(self.index.sizes[level - 1], bool)
            occurs[rows[rows >= 0]] = True
            kept.append(self.index.per_row(level, occurs))

        def subset(levels: list[Ints]) -> list[Ints]:
            return [levels[0], *(counts[:, mask] for counts, mask in zip(levels[1:], kept, strict=True))]

        return Tables(self.words, self.index.subset(kept), subset(self.raw), subset(self.continuation))
