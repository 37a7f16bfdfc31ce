"""The blend of words and characters together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from relang.adapt.borrowing.blend.blenders import Blender, PieceBlender, TrialModels
from relang.adapt.borrowing.blend.words import WordBlender
from relang.adapt.borrowing.texts import RelatedText, TargetText
from relang.lm.hybrid import HybridModel


@dataclass(eq=False)
class HybridBlender(Blender):
    """Mixes a blend of words with one of characters. Its tokenizer and the orders are those of the characters."""

    words: WordBlender
    characters: PieceBlender
    _word_weights: dict[tuple[tuple[RelatedText, ...], int], float] = field(default_factory=dict, init=False)

    def trial(self, donors: Sequence[RelatedText], order: int) -> TrialModels:
        """The one weight between the units is fitted on the part that it is for, which flatters it next to nothing."""
        words = self.words.trial(donors, self.words.tokenizer.default_order)
        characters = self.characters.trial(donors, order)
        lines = [part.lines for split in self.splits for part in split.parts.values()]
        models = list(map(HybridModel.fit, words.models, characters.models, lines))
        word_weight = np.average([model.word_weight for model in models], weights=list(map(len, lines)))
        self._word_weights[tuple(donors), order] = float(word_weight)
        weights = word_weight * np.array(words.weights) + (1 - word_weight) * np.array(characters.weights)
        return TrialModels(models, weights.tolist())

    def build(
        self, target: TargetText, donors: Sequence[RelatedText], order: int, settings: Mapping[str, Any]
    ) -> HybridModel:
        if (tuple(donors), order) not in self._word_weights:
            self.trial(donors, order)
        words = self.words.build(target, donors, self.words.tokenizer.default_order, settings)
        characters = self.characters.build(target, donors, order, settings)
        return HybridModel(words, characters, self._word_weights[tuple(donors), order])
