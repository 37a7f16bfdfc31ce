"""The order in which ``lmplz`` is given sentences.

When it estimates discounts, lmplz tallies one n-gram of each lower order by its raw count and not by its continuation
count: the suffixes of the last n-gram in its sort order. Words sort by first occurrence, so which n-gram that is
depends on the order of the sentences, and on little text it can change the model. An order that makes the two
counts agree gives the textbook's model.
"""

from collections.abc import Iterator

import numpy as np

from relang._util.arrays import ranges
from relang._util.types import Ints
from relang.lm import BOS, EOS, Encoded

_TRIES = 30


def harmless_order(text: Encoded, order: int) -> tuple[Ints, bool]:
    """An order of the sentences, and whether lmplz's tally is right with it."""
    starts, weights = text.sentence_starts(), text.sentence_weights()
    lengths = np.diff(starts)
    for sentences in _orders(text, starts):
        ids = text.ids[ranges(starts[sentences], lengths[sentences])]
        if _tally_is_right(ids, weights[sentences], order):
            return sentences, True
    return sentences, False


def _orders(text: Encoded, starts: Ints) -> Iterator[Ints]:
    """For each of the rarest words, the order that puts its sentences last."""
    frequencies = text.word_frequencies()
    rarest = np.argsort(frequencies, kind="stable")
    for word in rarest[(rarest > EOS) & (frequencies[rarest] > 0)][:_TRIES]:
        yield np.argsort(np.logical_or.reduceat(text.ids == word, starts[:-1]), kind="stable")


def _tally_is_right(ids: Ints, weights: Ints, order: int) -> bool:
    first_place = np.full(ids.max() + 1, -1)
    first_place[ids[::-1]] = np.arange(len(ids))[::-1]
    first_place[: EOS + 1] = -1
    starts = np.flatnonzero(ids == BOS)
    places = np.flatnonzero(ids == first_place.argmax())
    for _ in range(order - 1):
        before = ids[places - 1]
        raw = weights[np.searchsorted(starts, places, side="right") - 1].sum()
        if min(raw, 5) != min(len(np.unique(before)), 5):  # Counts above 4 play no part in the discounts.
            return False
        latest = before[first_place[before].argmax()]
        if latest == BOS:  # From here on the raw count is the right one.
            break
        places = places[before == latest] - 1
    return True
