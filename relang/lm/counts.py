"""Counting n-grams by sorting packed keys."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relang._util.arrays import unique_keys
from relang._util.types import Ints
from relang.errors import LimitError
from relang.lm.encoding import BOS, Encoded
from relang.lm.index import NgramIndex

#: Tokens in one training text, sentence boundaries included.
MAX_TOKENS = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each n-gram of an index occurs. Only unigrams may have a count of zero; ``<s>`` always does."""

    words: Sequence[str]
    index: NgramIndex
    counts: list[Ints]


def count_ngrams(text: Encoded, order: int) -> Counts:
    """Count the n-grams of every length up to ``order``. None crosses a sentence boundary."""
    ids, size = text.ids, len(text.words)
    if len(ids) > MAX_TOKENS:
        raise LimitError(f"the text has more than {MAX_TOKENS:,} tokens: train on a selection of it")
    weights = None if text.weights is None else np.repeat(text.weights, np.diff(text.sentence_starts()))
    counts = [np.bincount(ids, weights, size).astype(np.int64)]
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
        if level == order - 1 and weights is None:
            del rows
            keys, tally = np.unique(keys, return_counts=True)
        else:
            keys, rows = unique_keys(keys)
            tally = np.bincount(rows, None if weights is None else weights[ends], len(keys))
        higher_keys.append(keys)
        counts.append(tally.astype(np.int64, copy=False))
    return Counts(text.words, NgramIndex(size, higher_keys), counts)
