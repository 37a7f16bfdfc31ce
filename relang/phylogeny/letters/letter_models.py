"""The distances between texts by their letter models, and the tree of the paper's method."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from relang._util.types import Floats
from relang.backends import BuiltIn, Trainer
from relang.phylogeny.letters.consonants import consonant_classes, respelled
from relang.phylogeny.letters.corrections import across_scripts, identical, standardised, to_distances
from relang.phylogeny.letters.gain import Gain
from relang.phylogeny.letters.international import STEM_LENGTH, are_international
from relang.phylogeny.letters.merging import merge
from relang.phylogeny.letters.ngrams import WordCounts
from relang.phylogeny.letters.perplexity import AllPairs, Totals
from relang.phylogeny.letters.samples import Sample
from relang.phylogeny.letters.training import TrainedTexts, joined
from relang.phylogeny.settings import Settings
from relang.trees import Dendrogram, centred, symmetric


class Separation(NamedTuple):
    """Two symmetric matrices: the distances, and the uncorrected scores that place the root."""

    distances: Floats
    apart: Floats


class LetterModels:
    """The steps from some texts to their distances, each taken when it is first needed."""

    def __init__(
        self, samples: Sequence[Sample], settings: Settings, trainer: Trainer | None = None, progress: bool = False
    ) -> None:
        self.samples, self.settings, self.trainer, self.progress = samples, settings, trainer or BuiltIn(), progress
        self.texts = [sample.words for sample in samples]

    @cached_property
    def separation(self) -> Separation:
        """The distances that ``settings.distance`` names."""
        if self.settings.distance != "gain":
            bits = symmetric(self.totals.bits())
            return Separation(centred(bits).clip(0) if self.settings.distance == "centred" else bits, bits)
        letters = self._gain(self._telling_words).matrix()
        similarity = standardised(letters)
        if self.settings.alphabet == "plain":
            consonants = self._gain([respelled(text, consonant_classes(text)) for text in self._telling_words]).matrix()
            similarity = across_scripts(similarity, standardised(consonants), [one.script for one in self.samples])
        return Separation(to_distances(similarity, identical(letters)), -2 * letters)

    @cached_property
    def totals(self) -> Totals:
        """Every whole text under every text's model."""
        if self.settings.model is None:
            return self._all_pairs.totals(self._whole_texts.models)
        return self._factored_totals(self.texts, self.progress)

    def merged_tree(self) -> Dendrogram:
        """The tree of the paper's method: merge the pair with the lowest perplexity, retrain, and repeat."""
        return merge(self.totals, self._retrain, self.progress)

    def shared(self, pair: tuple[int, int], n: int) -> tuple[float, pd.DataFrame, pd.DataFrame]:
        """The gain of two texts on all letters, and the ``n`` n-grams and the ``n`` words that add most to it."""
        return self._explaining.shared(pair, n)

    @cached_property
    def _telling_words(self) -> list[WordCounts]:
        """The texts without their names and, in the plain alphabet, without their international words."""
        texts = [sample.without_names() for sample in self.samples]
        if self.settings.alphabet != "plain":
            return texts
        consonants = [consonant_classes(text) for text in texts]
        # The first estimate of which texts are related rests on the words that are too short to be in question.
        short = [[word * (len(word) < STEM_LENGTH) for word in words] for words in consonants]
        first_estimate = standardised(self._gain(list(map(respelled, texts, short))).matrix())
        dropped = are_international(consonants, first_estimate)
        return [dict(compress(text.items(), ~mask)) or text for text, mask in zip(texts, dropped, strict=True)]

    def _train(self, texts: Sequence[WordCounts]) -> TrainedTexts:
        return TrainedTexts(texts, self.settings.order, self.settings.smoothing, self.trainer, self.progress)

    def _gain(self, texts: Sequence[WordCounts]) -> Gain:
        return Gain(self._train(texts))

    @cached_property
    def _explaining(self) -> Gain:
        return self._gain(self._telling_words)

    @cached_property
    def _whole_texts(self) -> TrainedTexts:
        return self._train(self.texts)

    @cached_property
    def _all_pairs(self) -> AllPairs:
        return AllPairs(self._whole_texts.table, self.settings.oov)

    def _retrain(self, members: Sequence[int]) -> Totals:
        if self.settings.model is None:
            return self._all_pairs.totals([self._whole_texts.train(members)])
        return self._factored_totals([joined([self.texts[i] for i in members])], False)

    def _factored_totals(self, training: Sequence[WordCounts], progress: bool) -> Totals:
        from relang.factored import cross_entropies

        assert self.settings.model is not None
        bits = cross_entropies(self.settings.model, training, texts=self.texts, progress=progress)
        lengths = [sum((len(word) + 1) * count for word, count in text.items()) for text in self.texts]
        tokens, none = np.broadcast_to(lengths, bits.shape), np.zeros_like(bits)
        return Totals(-bits * np.log10(2) * tokens, tokens, tokens, none, none)
