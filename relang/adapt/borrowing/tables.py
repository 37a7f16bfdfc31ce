"""The n-gram counts of several texts, side by side on one index."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relang._util.arrays import unique_keys
from relang._util.types import Ints
from relang.lm.counts import Counts
from relang.lm.encoding import vocabulary_of, word_ids
from relang.lm.index import NgramIndex
from relang.lm.smoothing import continuation_counts


@dataclass(frozen=True, eq=False)
class Tables:
    """For each level, ``raw`` counts and Kneser-Ney's ``adjusted`` ones, by text and row. Text 0 is the target."""

    words: Sequence[str]
    index: NgramIndex
    raw: list[Ints]
    adjusted: list[Ints]

    @classmethod
    def join(cls, parts: Sequence[Counts]) -> "Tables":
        words = vocabulary_of(*(part.words for part in parts))
        number = word_ids(words)
        ids = rows = [np.array([number[word] for word in part.words]) for part in parts]
        adjusted = [continuation_counts(part) for part in parts]
        order, size = parts[0].index.order, len(words)
        tables: tuple[list[Ints], list[Ints]] = ([], [])
        higher_keys = []
        for level in range(order):
            if level:
                keys = [
                    prefixes[part.index.prefixes(level)] * len(words) + new_ids[part.index.last_words(level)]
                    for part, prefixes, new_ids in zip(parts, rows, ids, strict=True)
                ]
                joined, places = unique_keys(np.concatenate(keys))
                rows, size = np.split(places, np.cumsum([len(k) for k in keys[:-1]])), len(joined)
                higher_keys.append(joined)
            for table, counts in zip(tables, ([part.counts for part in parts], adjusted), strict=True):
                table.append(np.zeros((len(parts), size), np.int32))
                for text, own_rows in enumerate(rows):
                    table[-1][text, own_rows] = counts[text][level]
        return cls(words, NgramIndex(len(words), higher_keys), *tables)
