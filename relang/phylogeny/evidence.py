"""What a tree is built from: letter models, translations or a word list, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from relang._util.types import Floats
from relang.backends import Trainer
from relang.phylogeny.composition import MIN_CORRELATION, trigram_correlations
from relang.phylogeny.explanation import Explanation, WordExplanation
from relang.phylogeny.families import JoinMeans
from relang.phylogeny.letters.letter_models import LetterModels, Separation
from relang.phylogeny.letters.samples import Sample
from relang.phylogeny.settings import Settings
from relang.trees import Dendrogram, join

if TYPE_CHECKING:
    from relang.phylogeny.words.wordlist import Wordlist


class Evidence(ABC):
    """The likeness of some languages, which are numbered in the order of their names."""

    #: The value of `Clustering.compared_by`.
    kind: str
    #: The unit of the distances.
    unit: str

    def __init__(self, names: Sequence[str], settings: Settings, progress: bool) -> None:
        self.names, self.settings, self.progress = names, settings, progress

    @property
    @abstractmethod
    def separation(self) -> Separation:
        """The distances, and the scores that place the root."""

    def tree(self) -> Dendrogram:
        return join(self.separation.distances, self.settings.method, self.separation.apart, self.progress)

    @abstractmethod
    def resampled_trees(self, rounds: int, random: np.random.Generator) -> Iterator[Dendrogram]:
        """The tree of each of ``rounds`` bootstrap samples."""

    @abstractmethod
    def kinship(self, tree: Dendrogram) -> Floats:
        """For each join, the likeness of its two groups over the least that is more than chance. Above 1 is kin."""

    @abstractmethod
    def explain(self, first: int, second: int, n: int) -> Explanation | WordExplanation:
        """The ``n`` things that do most to make two languages close."""

    @abstractmethod
    def cross_entropies(self) -> Floats:
        """Letter models by texts, in bits per letter."""

    def wordlist(self) -> "Wordlist | None":
        """The word list that was compared, if any."""
        return None

    def aligned(self) -> list[str]:
        """The texts that were compared as translations."""
        return []


class LetterEvidence(Evidence):
    """Texts on any subjects, compared by their letter models. ``romanised`` is the same texts in the plain alphabet."""

    kind, unit = "letters", "bits"

    def __init__(
        self,
        names: Sequence[str],
        samples: Sequence[Sample],
        romanised: Sequence[Sample],
        settings: Settings,
        trainer: Trainer,
        progress: bool,
    ) -> None:
        super().__init__(names, settings, progress)
        self._samples, self._romanised, self._trainer = samples, romanised, trainer
        self._cross_entropies: Floats | None = None

    def _new_models(self) -> LetterModels:
        """The models are large, so they are trained again when needed and not kept."""
        return LetterModels(self._samples, self.settings, self._trainer, self.progress)

    @cached_property
    def _fitted(self) -> tuple[Separation, Dendrogram | None]:
        models = self._new_models()
        if self.settings.distance != "gain" or self.settings.method == "merge":  # These need them anyway.
            self._cross_entropies = models.totals.bits()
        return models.separation, models.merged_tree() if self.settings.method == "merge" else None

    @property
    def separation(self) -> Separation:
        return self._fitted[0]

    def tree(self) -> Dendrogram:
        return self._fitted[1] or super().tree()

    def resampled(self, random: np.random.Generator) -> LetterModels:
        """The models of a bootstrap sample of each text's words."""
        return LetterModels([sample.resampled(random) for sample in self._samples], self.settings)

    def resampled_trees(self, rounds: int, random: np.random.Generator) -> Iterator[Dendrogram]:
        for _ in range(rounds):
            models = self.resampled(random)
            if self.settings.method == "merge":
                yield models.merged_tree()
            else:
                yield join(models.separation.distances, self.settings.method, models.separation.apart)

    def kinship(self, tree: Dendrogram) -> Floats:
        return JoinMeans(tree)(self.pair_kinship())

    def pair_kinship(self) -> Floats:
        """Like `kinship`, for every pair of texts."""
        texts = [sample.without_names() for sample in self._romanised]
        return trigram_correlations(texts) / MIN_CORRELATION

    def explain(self, first: int, second: int, n: int) -> Explanation:
        return Explanation((self.names[first], self.names[second]), *self._explaining.shared((first, second), n))

    @cached_property
    def _explaining(self) -> LetterModels:
        return LetterModels(self._samples, self.settings)

    def cross_entropies(self) -> Floats:
        return self._new_models().totals.bits() if self._cross_entropies is None else self._cross_entropies

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_explaining"}
