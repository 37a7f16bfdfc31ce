"""The cross-entropy of every text under every model, as one sparse product.

In a back-off model, ``log p(w|h)`` is a sum over the suffixes ``s`` of ``h``: the back-off weight of ``s`` if it is a
listed context, and if ``sw`` is listed, the amount ``delta`` by which its probability differs from backing off. So a
text's log probability is linear in its counts of n-grams and of contexts, and each model is one sparse row of weights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from relang._util.arrays import offsets, ranges
from relang._util.types import Floats, Ints
from relang.lm import BOS, EOS
from relang.lm.backoff import one_level_down
from relang.phylogeny.ngrams import NgramTable, PlacedModel

#: Unknown letters are only skipped while the model knows this share of a text's letters. Otherwise a text in another
#: script would be scored on its word ends alone, and come out closer than any relative.
MIN_KNOWN = 0.5


class Totals(NamedTuple):
    """Models by texts. Every field is a sum over tokens, so the columns of two texts add up to those of both."""

    log10_prob: Floats
    tokens: Floats
    letters: Floats
    unknown_log10_prob: Floats
    unknown: Floats

    def bits(self) -> Floats:
        """The cross-entropy in bits per token, word ends included."""
        skip = self.unknown <= self.letters * (1 - MIN_KNOWN)
        return -(self.log10_prob - skip * self.unknown_log10_prob) / (self.tokens - skip * self.unknown) / np.log10(2)


class AllPairs:
    """Scores the texts of a table under models of any of them. ``oov`` is ``"score"`` or ``"skip"``."""

    def __init__(self, table: NgramTable, oov: str) -> None:
        self._table, self._skip = table, oov == "skip"
        ngrams = table.counts
        self._width = int(table.starts[-1])
        # An n-gram that does not end a word is a context as often as it occurs, so one column serves for both.
        # The start of a word is never predicted, and takes the number of words.
        words = ngrams[:, [EOS]].sum(axis=1)
        starts = sparse.csr_array((words, (np.arange(len(words)), np.full(len(words), BOS))), shape=ngrams.shape)
        self._counts = (ngrams + starts).T.tocsr()
        self._tokens = ngrams[:, : table.starts[1]].sum(axis=1)
        self._letters = self._tokens - words

    def totals(self, placed: Sequence[PlacedModel]) -> Totals:
        """Every text under each of these models."""
        log10_prob = self._product([_weights(model) for model in placed])
        unknown_log10_prob, unknown = np.zeros((2, *log10_prob.shape))
        if self._skip:
            unknown_log10_prob = self._product([_unknown_weights(model) for model in placed])
            unknown = np.array([model.lacking() for model in placed]) @ self._counts[: self._table.starts[1]]
        tokens, letters = (np.broadcast_to(counts, unknown.shape) for counts in (self._tokens, self._letters))
        return Totals(log10_prob, tokens, letters, unknown_log10_prob, unknown)

    def _product(self, rows: Sequence[tuple[Ints, Floats]]) -> Floats:
        columns, weights = map(np.concatenate, zip(*rows, strict=True))
        starts = offsets(np.array([len(row[0]) for row in rows]))
        return (sparse.csr_array((weights, columns, starts), shape=(len(rows), self._width)) @ self._counts).toarray()


def _weights(placed: PlacedModel) -> tuple[Ints, Floats]:
    """The columns that a model has a weight for, and the weights."""
    model, table = placed.model, placed.table
    columns, weights = [np.arange(table.starts[1])], [placed.unigrams()]
    weights[0][BOS] = 0
    for level in range(1, model.order):
        bows = model.bows[level - 1]
        weights[-1][placed.rows[0] if level == 1 else slice(None)] += np.where(
            model.index.last_words(level - 1) == EOS, 0, bows
        )
        columns.append(table.starts[level] + placed.rows[level])
        weights.append(model.probs[level] - bows[model.index.prefixes(level)] - one_level_down(model, level))
    return np.concatenate(columns), np.concatenate(weights)


def _unknown_weights(placed: PlacedModel) -> tuple[Ints, Floats]:
    """The part of `_weights` that falls on letters which the model lacks."""
    table, lacking = placed.table, placed.lacking()
    columns, weights = [np.flatnonzero(lacking)], [placed.unigrams()[lacking]]
    for level in range(1, table.order if lacking.any() else 1):
        contexts = placed.rows[level - 1]
        first = np.searchsorted(table.prefixes[level], contexts)
        lengths = np.searchsorted(table.prefixes[level], contexts, "right") - first
        rows = ranges(first, lengths)
        unknown = lacking[table.index.keys[level][rows] % table.index.size]
        columns.append(table.starts[level] + rows[unknown])
        weights.append(np.repeat(placed.model.bows[level - 1], lengths)[unknown])
    return np.concatenate(columns), np.concatenate(weights)
