"""What a blend of any unit can do, and the blend of characters or subwords."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from relang.adapt.borrowing.blend.counts import JointCounts
from relang.adapt.borrowing.blend.features import NgramFeatures
from relang.adapt.borrowing.blend.fitting import CountedSplit, cross_fitted, fitted_network
from relang.adapt.borrowing.blend.interpolation import blend
from relang.adapt.borrowing.texts import RelatedText, Split, TargetText
from relang.lm import LanguageModel, NgramModel
from relang.lm.tokens import Encoded
from relang.text import Tokenizer

#: Steps of the fit. They were chosen on the dev texts of the little benchmark.
TRIAL_STEPS = 120
FINAL_STEPS = 700
#: The share of tokens whose borrowed n-grams a final model does without, at each order.
DROPPED_SHARE = 2e-5


class TrialModels(NamedTuple):
    """A model for each held-out part of the splits, and the share of their tokens that each donor accounts for."""

    models: Sequence[LanguageModel]
    weights: Sequence[float]


@dataclass(eq=False)
class Blender(ABC):
    """Blends a target text with donors in a tokenizer's unit, with factors that are fitted on the ``splits``.

    Any token outside ``vocabulary``, if there is one, is counted as ``<unk>``.
    """

    tokenizer: Tokenizer
    splits: Sequence[Split]
    vocabulary: Sequence[str] | None
    seed: int

    @abstractmethod
    def trial(self, donors: Sequence[RelatedText], order: int) -> TrialModels:
        """Models that have neither counted the held-out part that they are for, nor been fitted on it."""

    @abstractmethod
    def build(
        self, target: TargetText, donors: Sequence[RelatedText], order: int, settings: Mapping[str, Any]
    ) -> LanguageModel:
        """The model of the whole ``target``. The ``settings`` are only stored in it."""

    def in_vocabulary(self, text: Encoded) -> Encoded:
        return text if self.vocabulary is None else text.with_words(self.vocabulary)

    def held_out(self, split: Split) -> dict[int, Encoded]:
        return {half: part.encoded(self.tokenizer) for half, part in split.parts.items()}


@dataclass(eq=False)
class PieceBlender(Blender):
    """Blends characters or subwords, at orders up to ``max_order``."""

    max_order: int
    _counted: dict[tuple[RelatedText | None, Split], JointCounts] = field(default_factory=dict, init=False)

    def trial(self, donors: Sequence[RelatedText], order: int) -> TrialModels:
        tables, shares = cross_fitted(self._count_splits(donors, order), TRIAL_STEPS, self.seed)
        return TrialModels([NgramModel(table, self.tokenizer) for table in tables], shares[1:].tolist())

    def build(
        self, target: TargetText, donors: Sequence[RelatedText], order: int, settings: Mapping[str, Any]
    ) -> NgramModel:
        network = fitted_network(self._count_splits(donors, order), FINAL_STEPS, self.seed)
        texts = chain([target.encoded(self.tokenizer)], (donor.encoded(self.tokenizer) for donor in donors))
        counts = (JointCounts.of_text(self.in_vocabulary(text), order) for text in texts)
        features = NgramFeatures.of(list(counts), self.tokenizer)
        return NgramModel(blend(features, network, DROPPED_SHARE if donors else 0), self.tokenizer, settings=settings)

    def _count_splits(self, donors: Sequence[RelatedText], order: int) -> list[CountedSplit]:
        counted = []
        for split in self.splits:
            counts = [self._count(donor, split).up_to(order) for donor in (None, *donors)]
            counted.append(CountedSplit(NgramFeatures.of(counts, self.tokenizer), self.held_out(split)))
        return counted

    def _count(self, donor: RelatedText | None, split: Split) -> JointCounts:
        """The counts of a donor, or else of the training text. They serve every order and every set of donors."""
        if (donor, split) not in self._counted:
            text = split.train.encoded(self.tokenizer) if donor is None else donor.encoded(self.tokenizer, split)
            scored = split.held_out.encoded(self.tokenizer)
            self._counted[donor, split] = JointCounts.of_text(self.in_vocabulary(text), self.max_order, scored)
        return self._counted[donor, split]
