"""The cross-entropy of every text under every model, from n-gram counts alone.

In a back-off model, ``log p(w|h)`` is a sum over the suffixes ``s`` of ``h``: the back-off weight of ``s`` if it is a
listed context, and if ``sw`` is listed, the amount by which its probability differs from backing off. So a text's log
probability is linear in its counts of n-grams and of contexts, and each model is one sparse row of weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from relang._util.arrays import offsets, ranges
from relang._util.jit import kernel, kernel_input
from relang._util.types import Bools, Floats, Ints
from relang.lm.ngrams import one_level_down
from relang.lm.tokens import BOS, EOS
from relang.phylogeny.letters.ngrams import NgramTable, PlacedModel

#: Unknown letters are only skipped while the model knows this share of a text's letters. Otherwise a text in another
#: script would be scored on its word ends alone, and come out closer than any relative.
MIN_KNOWN = 0.5


class PairTotals(NamedTuple):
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


@dataclass(frozen=True, eq=False)
class AllPairs:
    """Scores the texts of a table under models of any of them."""

    table: NgramTable
    skip_unknown: bool

    @cached_property
    def _by_column(self) -> tuple[Ints, Ints, Floats]:
        """The table's counts in compressed columns: where each starts, the texts in it, and their counts."""
        counts = self.table.counts.tocsc()
        return kernel_input(counts.indptr, np.uint32), kernel_input(counts.indices, np.uint16), counts.data

    @cached_property
    def _words(self) -> Floats:
        """The number of words of each text."""
        return self.table.counts[:, [EOS]].sum(axis=1)

    @cached_property
    def _tokens(self) -> Floats:
        """The number of letters and word ends of each text."""
        return self.table.counts[:, : self.table.starts[1]].sum(axis=1)

    def totals(self, models: Sequence[PlacedModel]) -> PairTotals:
        """Every text under each of these models."""
        totals = PairTotals(*np.zeros((len(PairTotals._fields), len(models), len(self._words))))
        totals.tokens[:] = self._tokens
        totals.letters[:] = self._tokens - self._words
        for row, model in enumerate(models):
            totals.log10_prob[row] = self._log10_probs(model)
            if self.skip_unknown and (lacking := model.lacking()).any():
                totals.unknown_log10_prob[row] = self._unknown_log10_probs(model, lacking)
                totals.unknown[row] = self._weighted_counts(np.flatnonzero(lacking), np.ones(lacking.sum()))
        return totals

    def _log10_probs(self, placed: PlacedModel) -> Floats:
        model = placed.model
        weights = [placed.unigrams()]
        for level in range(1, model.order):
            bows = model.bows[level - 1]
            # An n-gram is a context as often as it occurs, so one column serves for both. One that ends a word is no
            # context, but its log back-off weight is 0.
            weights[-1][placed.rows[0] if level == 1 else slice(None)] += bows
            weights.append(model.probs[level] - bows.take(model.index.prefixes(level)) - one_level_down(model, level))
        columns = self.table.columns([self.table.index.keys[0], *placed.rows[1:]])
        # The start of a word has a count of 0, since it is never predicted, but is a context once per word.
        word_starts = self._words * model.bows[0][BOS] if model.order > 1 else 0
        return self._weighted_counts(columns, np.concatenate(weights)) + word_starts

    def _unknown_log10_probs(self, placed: PlacedModel, lacking: Bools) -> Floats:
        """The part of `_log10_probs` that falls on the letters which the model lacks."""
        table = self.table
        by_last_letter, starts = self._by_last_letter
        columns = by_last_letter[ranges(starts[:-1][lacking], np.diff(starts)[lacking])]
        bows = np.zeros(table.starts[-2] + 1)
        if table.order > 1:
            bows[table.columns(placed.rows[:-1])] = np.concatenate(placed.model.bows)
        weights = np.where(columns < table.starts[1], placed.unknown, bows[table.links.prefixes[columns]])
        return self._weighted_counts(columns, weights)

    @cached_property
    def _by_last_letter(self) -> tuple[Ints, Ints]:
        """The columns sorted by their last letter, and where those of each letter start."""
        last = self.table.links.last_letters
        return np.argsort(last.astype(np.min_scalar_type(last.max())), kind="stable"), offsets(np.bincount(last))

    def _weighted_counts(self, columns: Ints, weights: Floats) -> Floats:
        """For each text, the sum of its counts in these columns, each times its weight."""
        sums = np.zeros(len(self._words))
        _add_columns(*self._by_column, kernel_input(columns, np.int64), kernel_input(weights, np.float64), sums)
        return sums


@kernel
def _add_columns(starts: Ints, texts: Ints, counts: Floats, columns: Ints, weights: Floats, sums: Floats) -> None:
    """The indices are unsigned, which spares numba a test for negative ones."""
    for i in range(len(columns)):
        weight = weights[i]
        for cell in range(starts[columns[i]], starts[columns[i] + 1]):
            sums[texts[np.uint64(cell)]] += weight * counts[np.uint64(cell)]
