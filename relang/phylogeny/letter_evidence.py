"""The evidence of texts on any subjects: their letter models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relang._util.types import Floats
from relang.backends import Trainer
from relang.phylogeny.evidence import TreeEvidence
from relang.phylogeny.explanation import Explanation
from relang.phylogeny.letters import LetterModels, Sample, trigram_correlations
from relang.phylogeny.settings import Settings
from relang.phylogeny.support import disturbed_trees
from relang.trees import Dendrogram, join, topology

#: The correlation of trigrams above which a text is kin to another or to a group; and two groups, whose wrong join
#: would misplace many. They were chosen on excerpts of FLORES and of Bibles, Tatoeba and the UDHR.
_MIN_CORRELATION_OF_TEXT = 0.15
_MIN_CORRELATION_OF_GROUPS = 0.19
#: See `disturbed_trees`. With less, Glottolog contradicts over a quarter of the branches with a support of 95.
_DISTURBANCE = 0.04


@dataclass(frozen=True, eq=False)
class LetterEvidence(TreeEvidence):
    """Texts compared by their letter models. The models are large, so they are trained again when needed.

    Attributes
    ----------
    samples, romanised
        The texts in the alphabet of the settings, and in the plain one.
    apart
        The uncorrected distances, which place the root.
    merged_tree, known_cross_entropies
        What the comparison has given already, if anything.
    """

    samples: Sequence[Sample]
    romanised: Sequence[Sample]
    trainer: Trainer
    apart: Floats
    merged_tree: Dendrogram | None
    known_cross_entropies: Floats | None

    kind = "letters"
    unit = "bits"

    def tree(self, progress: bool) -> Dendrogram:
        return self.merged_tree or join(self.distances, self.settings.method, self.apart, progress)

    def resampled_distances(self, rounds: int, random: np.random.Generator) -> Iterator[Floats]:
        """The default distances in each of ``rounds`` bootstrap samples of the n-grams."""
        return LetterModels(self.samples, self.settings).resampled_gain_distances(rounds, random)

    def resampled_trees(self, rounds: int, random: np.random.Generator) -> Iterator[Dendrogram]:
        method = self.settings.method
        if self.settings.distance == "gain" and method != "merge":
            yield from disturbed_trees(self.resampled_distances(rounds, random), method, _DISTURBANCE, random)
            return
        for _ in range(rounds):  # The paper's methods have the plain bootstrap: new models of resampled words.
            models = LetterModels([sample.resampled(random) for sample in self.samples], self.settings)
            yield models.merged_tree() if method == "merge" else topology(models.separation().distances, method)

    def kinship(self, tree: Dendrogram, pair_shares: Floats | float = 1) -> Floats:
        """Where letters are only a part of the evidence, ``pair_shares`` says how far they count for each pair."""
        correlations = trigram_correlations([sample.without_names() for sample in self.romanised])
        adds_one_text = np.array([min(pair) < tree.size for pair in tree.joins], bool)
        limits = np.where(adds_one_text, _MIN_CORRELATION_OF_TEXT, _MIN_CORRELATION_OF_GROUPS)
        return tree.means_across(pair_shares * correlations) / limits

    def explain(self, first: int, second: int, n: int) -> Explanation:
        shared = self._explaining.letter_gain.shared((first, second), n)
        return Explanation((self.names[first], self.names[second]), *shared)

    @cached_property
    def _explaining(self) -> LetterModels:
        return LetterModels(self.samples, self.settings)

    def cross_entropies(self) -> Floats:
        if self.known_cross_entropies is not None:
            return self.known_cross_entropies
        return LetterModels(self.samples, self.settings, self.trainer).totals.bits()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_explaining"}


def compare_letters(
    names: Sequence[str],
    samples: Sequence[Sample],
    romanised: Sequence[Sample],
    settings: Settings,
    trainer: Trainer,
    progress: bool,
) -> LetterEvidence:
    """Train a model of each text, and score the others with it."""
    models = LetterModels(samples, settings, trainer, progress)
    distances, apart = models.separation()
    merged_tree = models.merged_tree() if settings.method == "merge" else None
    cross_entropies = models.totals.bits() if merged_tree or settings.distance != "gain" else None
    return LetterEvidence(names, settings, distances, samples, romanised, trainer, apart, merged_tree, cross_entropies)
