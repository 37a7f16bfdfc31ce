"""Changes to an estimated model that are the same whichever backend estimated it."""

from collections.abc import Sequence

import numpy as np

from relang._util.types import Ints
from relang.lm.backoff import Backoff, from_tables, normalised
from relang.lm.encoding import UNK


def fold_last_word(model: Backoff) -> Backoff:
    """Merge the last word of the vocabulary into ``<unk>``, which must have no n-gram but its unigram.

    Toolkits disagree about ``<unk>`` in training text, so words outside the vocabulary are counted under a stand-in.
    """
    last = len(model.words) - 1
    tables, probs, bows = [], [], []
    for level in range(model.order):
        table = model.index.ngrams(level)
        ending, keep = table[:, -1] == last, table[:, -1] != UNK
        table[ending, -1] = UNK
        merged = 10 ** model.probs[level]
        merged[ending] += 10 ** model.score_ngrams(table[ending])
        table[table == last] = UNK
        tables.append(table[keep])
        probs.append(np.log10(merged[keep]))
        if level < model.order - 1:
            bows.append(model.bows[level][keep])
    return from_tables(model.words[:last], tables, probs, bows)


def without_rare_ngrams(model: Backoff, ids: Ints, min_counts: Sequence[int]) -> Backoff:
    """Drop the n-grams that a text has fewer times than their order's entry; the entries must not decrease."""
    kept = [
        np.bincount(rows[rows >= 0], minlength=len(probs)) >= least
        for rows, probs, least in zip(model.index.walk(ids), model.probs, min_counts, strict=True)
    ][1:]
    probs = [level[mask] for level, mask in zip(model.probs[1:], kept, strict=True)]
    return normalised(model.words, model.index.subset(kept), [model.probs[0], *probs])
