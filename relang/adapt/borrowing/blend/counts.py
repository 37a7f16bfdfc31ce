"""The n-gram counts of several texts, side by side on one index."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from relang._util.types import Bools, Ints
from relang.lm.ngrams import NgramIndex, continuation_counts, count_ngrams, shared_index
from relang.lm.tokens import Encoded


@dataclass(frozen=True, eq=False)
class JointCounts:
    """For each level, ``raw`` counts and Kneser-Ney's ``continuation`` counts, with a row for each text."""

    words: Sequence[str]
    index: NgramIndex
    raw: list[Ints]
    continuation: list[Ints]

    @classmethod
    def of_text(cls, text: Encoded, order: int, scored: Encoded | None = None) -> "JointCounts":
        """The counts of one text; or only those that are needed for a text that is to be ``scored``."""
        counts = count_ngrams(text, order)
        raw = [level.astype(np.int32)[None] for level in counts.counts]
        continuation = [level.astype(np.int32)[None] for level in continuation_counts(counts)[:-1]]
        whole = cls(counts.words, counts.index, raw, [*continuation, raw[-1]])
        return whole if scored is None else whole._for_scoring(scored)

    @classmethod
    def join(cls, parts: Sequence["JointCounts"]) -> "JointCounts":
        """The counts of single texts, of one order, on the union of their n-grams."""
        words, index, rows = shared_index(parts)

        def stacked(level: int, counts: Sequence[list[Ints]]) -> Ints:
            table = np.zeros((len(parts), index.sizes[level]), np.int32)
            for text, own_rows, own_counts in zip(table, rows, counts, strict=True):
                text[own_rows[level]] = own_counts[level][0]
            return table

        raw = [stacked(level, [part.raw for part in parts]) for level in range(index.order)]
        continuation = [stacked(level, [part.continuation for part in parts]) for level in range(index.order - 1)]
        return cls(words, index, raw, [*continuation, raw[-1]])

    def up_to(self, order: int) -> "JointCounts":
        """What counting to a lower order would give."""
        if order == self.index.order:
            return self
        index = NgramIndex(self.index.size, self.index.keys[1:order])
        continuation = [*self.continuation[: order - 1], self.raw[order - 1]]
        return JointCounts(self.words, index, self.raw[:order], continuation)

    def _for_scoring(self, text: Encoded) -> "JointCounts":
        """Just the n-grams whose context occurs in a text. A model of them scores that text as the whole one does."""
        kept: list[Bools] = []
        rows_by_level = self.index.walk(text.with_words(self.words).ids)
        for level, contexts in enumerate(islice(rows_by_level, self.index.order - 1), 1):
            occurs = np.zeros(self.index.sizes[level - 1], bool)
            occurs[contexts[contexts >= 0]] = True
            kept.append(self.index.per_row(level, occurs))

        def subset(levels: list[Ints]) -> list[Ints]:
            return [levels[0], *(counts[:, mask] for counts, mask in zip(levels[1:], kept, strict=True))]

        return JointCounts(self.words, self.index.subset(kept), subset(self.raw), subset(self.continuation))
