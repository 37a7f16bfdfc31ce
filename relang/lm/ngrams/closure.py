"""Listing more n-grams in a back-off model without changing any probability."""

from collections.abc import Sequence

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.ngrams.backoff import Backoff
from relang.lm.ngrams.index import index_ngrams


def with_ngrams(model: Backoff, tables: Sequence[Ints]) -> Backoff:
    """The same model with these n-grams and their prefixes listed, each with the probability that backing off gave."""
    own = [model.index.ngrams(level) for level in range(model.order)]
    index, rows = index_ngrams(len(model.words), [*own, *tables])
    probs: list[Floats] = []
    bows: list[Floats] = []
    for level in range(model.order):
        probs.append(np.full(index.sizes[level], np.nan))
        probs[level][rows[level]] = model.probs[level]
        added = np.flatnonzero(np.isnan(probs[level]))
        probs[level][added] = model.score_ngrams(index.ngrams(level, added)).clip(max=0)
        if level < model.order - 1:
            bows.append(np.zeros(index.sizes[level]))
            bows[level][rows[level]] = model.bows[level]
    return Backoff(model.words, index, probs, bows)


def with_suffixes(model: Backoff) -> Backoff:
    """The same model with the suffix of every n-gram listed, as KenLM expects. Other tools' pruning drops some."""
    while missing := [
        model.index.ngrams(level, np.flatnonzero(rows < 0))[:, 1:]
        for level, rows in enumerate(model.index.suffixes)
        if (rows < 0).any()
    ]:
        model = with_ngrams(model, missing)
    return model
