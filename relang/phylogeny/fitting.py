"""From word counts to a tree, and the bootstrap."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.backends import Backend
from relang.lm import Backoff, encode_words
from relang.phylogeny.gain import Gain, gain_distances
from relang.phylogeny.merging import merge
from relang.phylogeny.ngrams import NgramTable, WordCounts
from relang.phylogeny.perplexity import AllPairs, Totals
from relang.phylogeny.settings import Settings
from relang.trees.dendrogram import Dendrogram, split_key
from relang.trees.distances import centred, symmetric
from relang.trees.joining import join


class Separation(NamedTuple):
    """Two symmetric matrices: the distances, and the uncorrected scores that place the root."""

    distances: Floats
    apart: Floats


class Fit:
    """The steps from some texts to their tree, each taken when it is first needed."""

    def __init__(
        self, texts: Sequence[WordCounts], settings: Settings, backend: Backend | None = None, progress: bool = False
    ) -> None:
        self.texts, self.settings, self.backend, self.progress = texts, settings, backend or Backend(), progress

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

    @cached_property
    def tree(self) -> Dendrogram:
        if self.settings.method == "merge":
            return merge(self.texts, self.totals, self._retrain, self.progress)
        return join(self.separation.distances, self.settings.method, self.separation.apart, self.progress)

    def support(self) -> Floats:
        """For each join, the percentage of trees from resampled texts that have its group."""
        random, found = np.random.default_rng(self.settings.seed), Counter[int]()
        for _ in progress_bar(range(self.settings.bootstrap), label="bootstrap", show=self.progress, unit="rounds"):
            found.update(set(Fit([resample(text, random) for text in self.texts], self.settings)._groups()))
        return np.array([100 * found[group] / self.settings.bootstrap for group in self._groups()[self.tree.size :]])

    def _groups(self) -> list[int]:
        """A key for each node. Neighbour joining is unrooted, so there a group and all the rest have the same key."""
        if self.settings.method in ("nj", "unj"):
            return [split_key(leaves, self.tree.size) for leaves in self.tree.leaf_sets]
        return self.tree.leaf_sets


def resample(text: WordCounts, random: np.random.Generator) -> WordCounts:
    """As many words as the text has, drawn from it with replacement."""
    words = sorted(text)
    counts = np.array([text[word] for word in words])
    drawn = random.multinomial(counts.sum(), counts / counts.sum())
    return {word: count for word, count in zip(words, drawn.tolist(), strict=True) if count}
