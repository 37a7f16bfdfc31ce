"""A letter model of each of several texts, and the distances between the texts."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.backends import Backend
from relang.lm import Backoff, encode_words
from relang.phylogeny.gain import Gain, gain_distances
from relang.phylogeny.merging import merge
from relang.phylogeny.ngrams import NgramTable, WordCounts
from relang.phylogeny.perplexity import AllPairs, Totals
from relang.phylogeny.samples import Sample
from relang.phylogeny.settings import Settings
from relang.trees.dendrogram import Dendrogram
from relang.trees.distances import centred, symmetric


class Separation(NamedTuple):
    """Two symmetric matrices: the distances, and the uncorrected scores that place the root."""

    distances: Floats
    apart: Floats


class LetterModels:
    """The steps from some texts to their distances, each taken when it is first needed."""

    def __init__(
        self, samples: Sequence[Sample], settings: Settings, backend: Backend | None = None, progress: bool = False
    ) -> None:
        self.samples, self.settings, self.backend, self.progress = samples, settings, backend or Backend(), progress
        self.texts = [sample.words for sample in samples]

    def train(self, text: WordCounts) -> Backoff:
        return self.backend.estimate(encode_words(dict(text)), self.settings.order, self.settings.smoothing)

    @cached_property
    def models(self) -> list[Backoff]:
        return list(map(self.train, progress_bar(self.texts, label="training", show=self.progress, unit="models")))

    @cached_property
    def table(self) -> NgramTable:
        return NgramTable(self.texts, self.settings.order)

    @cached_property
    def gain(self) -> Gain:
        return Gain(self.table, self.texts, self.models)

    @cached_property
    def _all_pairs(self) -> AllPairs:
        return AllPairs(self.table, self.texts, self.settings.oov)

    @cached_property
    def totals(self) -> Totals:
        """Every text under every text's model."""
        if self.settings.model is None:
            return self._all_pairs.totals(self.models)
        return self._factored_totals(self.texts, self.progress)

    def _retrain(self, text: WordCounts) -> Totals:
        if self.settings.model is None:
            return self._all_pairs.totals([self.train(text)])
        return self._factored_totals([text], False)

    def _factored_totals(self, training: Sequence[WordCounts], progress: bool) -> Totals:
        from relang.factored import cross_entropies

        assert self.settings.model is not None
        bits = cross_entropies(self.settings.model, training, texts=self.texts, progress=progress)
        lengths = [sum((len(word) + 1) * count for word, count in text.items()) for text in self.texts]
        tokens, none = np.broadcast_to(lengths, bits.shape), np.zeros_like(bits)
        return Totals(-bits * np.log10(2) * tokens, tokens, tokens, none, none)

    @cached_property
    def separation(self) -> Separation:
        if self.settings.distance == "gain":
            gains = self.gain.matrix(self.models, self.progress)
            return Separation(gain_distances(gains), -(gains + gains.T))
        bits = symmetric(self.totals.bits())
        return Separation(centred(bits).clip(0) if self.settings.distance == "centred" else bits, bits)

    def merged_tree(self) -> Dendrogram:
        """The tree of the paper's method: merge the pair with the lowest perplexity, retrain, and repeat."""
        return merge(self.texts, self.totals, self._retrain, self.progress)

    def shared(self, pair: tuple[int, int], n: int) -> tuple[float, pd.DataFrame, pd.DataFrame]:
        """The gain of two texts, and the ``n`` n-grams and the ``n`` words that add most to it."""
        gain = self.gain
        frequencies = gain.table.frequencies([self.texts[i] for i in pair]).toarray()
        events = gain.table.events[:, gain.columns]
        counts = frequencies @ events
        # Row by row: each text's tokens under the other's model.
        parts = gain.weights[list(pair)].toarray() * [gain.per_token(self.models[i]) for i in reversed(pair)] / 2
        per_token = np.divide(parts, counts, out=np.zeros_like(parts), where=counts > 0)
        ngrams = _largest(parts.sum(axis=0), counts, n)
        words = _largest((frequencies * (per_token @ events.T)).sum(axis=0), frequencies, n)
        ngrams.insert(0, "ngram", [gain.table.spell(column) for column in gain.columns[ngrams.index]])
        words.insert(0, "word", [gain.table.types[i] for i in words.index])
        return float(parts.sum()), ngrams.reset_index(drop=True), words.reset_index(drop=True)


def _largest(parts: Floats, counts: Floats, n: int) -> pd.DataFrame:
    table = pd.DataFrame({"gain": parts, "first": counts[0].astype(int), "second": counts[1].astype(int)})
    return table[counts.any(axis=0)].sort_values("gain", ascending=False, kind="stable").head(n)
