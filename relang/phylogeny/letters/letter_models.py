"""The distances between texts by their letter models, and the tree of the paper's method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from relang._util.types import Floats
from relang.backends import BuiltIn, Trainer
from relang.phylogeny.letters.consonants import consonant_classes, respelled
from relang.phylogeny.letters.corrections import across_scripts, identical, standardised, to_distances
from relang.phylogeny.letters.gain import MixtureGain
from relang.phylogeny.letters.international import STEM_LENGTH, are_international
from relang.phylogeny.letters.merging import merge
from relang.phylogeny.letters.ngrams import WordCounts
from relang.phylogeny.letters.options import LetterOptions
from relang.phylogeny.letters.perplexity import AllPairs, PairTotals
from relang.phylogeny.letters.samples import Sample
from relang.phylogeny.letters.training import TrainedTexts, joined
from relang.trees import Dendrogram, centred, symmetric


class Separation(NamedTuple):
    """Two symmetric matrices: the distances, and the uncorrected scores that place the root."""

    distances: Floats
    apart: Floats


@dataclass(frozen=True, eq=False)
class LetterModels:
    """The steps from some texts to their distances, each taken when it is first needed."""

    samples: Sequence[Sample]
    options: LetterOptions
    trainer: Trainer = field(default_factory=BuiltIn)
    progress: bool = False

    def separation(self) -> Separation:
        """The distances that ``options.distance`` names."""
        if self.options.distance == "gain":
            gains = [self._gain(texts).matrix() for texts in self._spellings()]
            return Separation(self._gain_distances(*gains), -2 * gains[0])
        bits = symmetric(self.totals.bits())
        return Separation(centred(bits).clip(0) if self.options.distance == "centred" else bits, bits)

    def resampled_gain_distances(self, rounds: int, random: np.random.Generator) -> Iterator[Floats]:
        """The default distances in each of ``rounds`` bootstrap samples of the n-grams. The models are trained once."""
        parts = [self._gain(texts).in_parts(random) for texts in self._spellings()]
        for _ in range(rounds):
            yield self._gain_distances(*(gains.resampled(random) for gains in parts))

    def _spellings(self) -> Iterator[Sequence[WordCounts]]:
        """The texts in letters and, if those are plain, in consonant classes."""
        yield self._telling_words
        if self.options.alphabet == "plain":
            yield [respelled(text, consonant_classes(text)) for text in self._telling_words]

    def _gain_distances(self, letters: Floats, consonants: Floats | None = None) -> Floats:
        similarity = standardised(letters)
        if consonants is not None:
            scripts = [sample.script for sample in self.samples]
            similarity = across_scripts(similarity, standardised(consonants), scripts)
        return to_distances(similarity, identical(letters))

    @cached_property
    def letter_gain(self) -> MixtureGain:
        """The gain on all letters, kept to explain pairs with."""
        return self._gain(self._telling_words)

    @cached_property
    def _telling_words(self) -> list[WordCounts]:
        """The texts without their names and, in the plain alphabet, without their international words."""
        texts = [sample.without_names() for sample in self.samples]
        if self.options.alphabet != "plain":
            return texts
        consonants = [consonant_classes(text) for text in texts]
        # The first estimate of which texts are related rests on the words that are too short to be in question.
        short = [[word if len(word) < STEM_LENGTH else "" for word in words] for words in consonants]
        first_estimate = standardised(self._gain(list(map(respelled, texts, short))).matrix())
        dropped = are_international(consonants, first_estimate)
        return [dict(compress(text.items(), ~mask)) or text for text, mask in zip(texts, dropped, strict=True)]

    def _gain(self, texts: Sequence[WordCounts]) -> MixtureGain:
        return MixtureGain.of(self._train(texts))

    def _train(self, texts: Sequence[WordCounts]) -> TrainedTexts:
        return TrainedTexts(texts, self.options.order, self.options.smoothing, self.trainer, self.progress)

    @cached_property
    def totals(self) -> PairTotals:
        """Every whole text under every text's model."""
        if self.options.model is None:
            return self._all_pairs.totals(self._whole_texts.models)
        return self._factored_totals(self._whole_texts.texts, self.progress)

    def merged_tree(self) -> Dendrogram:
        """The tree of the paper's method: merge the pair with the lowest perplexity, retrain, and repeat."""
        return merge(self.totals, self._retrain, self.progress)

    @cached_property
    def _whole_texts(self) -> TrainedTexts:
        return self._train([sample.words for sample in self.samples])

    @cached_property
    def _all_pairs(self) -> AllPairs:
        return AllPairs(self._whole_texts.table, skip_unknown=self.options.oov == "skip")

    def _retrain(self, members: Sequence[int]) -> PairTotals:
        if self.options.model is None:
            return self._all_pairs.totals([self._whole_texts.train(members)])
        return self._factored_totals([joined([self.samples[i].words for i in members])], progress=False)

    def _factored_totals(self, training: Sequence[WordCounts], progress: bool) -> PairTotals:
        from relang.factored import cross_entropies

        assert self.options.model is not None
        texts = self._whole_texts.texts
        bits = cross_entropies(self.options.model, training, texts=texts, progress=progress)
        lengths = [sum((len(word) + 1) * count for word, count in text.items()) for text in texts]
        tokens = np.broadcast_to(lengths, bits.shape)
        no_unknowns = np.zeros_like(bits)
        return PairTotals(-bits * np.log10(2) * tokens, tokens, tokens, no_unknowns, no_unknowns)
