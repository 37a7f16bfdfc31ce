"""The evidence of a word list: its forms and, where it has them, its cognate sets."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from relang._util.types import Floats
from relang.errors import InputError, OptionError
from relang.phylogeny.evidence import TreeEvidence
from relang.phylogeny.explanation import WordExplanation, explain_by_words
from relang.phylogeny.settings import Settings
from relang.phylogeny.support import disturbed_trees
from relang.phylogeny.words import MIN_SHARED, Comparison, Wordlist, compare_forms, with_gaps_filled
from relang.trees import Dendrogram

#: See `disturbed_trees`. With more, under four fifths of the right branches of a plain bootstrap keep a support of 95.
_DISTURBANCE = 0.095


@dataclass(frozen=True, eq=False)
class WordlistEvidence(TreeEvidence):
    """Languages compared concept by concept."""

    words: Wordlist
    comparison: Comparison

    unit = "√(1 - likeness)"

    @property
    def kind(self) -> str:
        return "cognates" if self.comparison.has_cognates else "wordlist"

    def resampled_trees(self, rounds: int, random: np.random.Generator) -> Iterator[Dendrogram]:
        samples = (_distances(likeness, self.comparison) for likeness in self.comparison.resampled(rounds, random))
        return disturbed_trees(samples, self.settings.method, _DISTURBANCE, random)

    def max_support(self) -> float:
        """Three words that agree by chance do so in every sample of them, so a very short list is held back."""
        concepts_of_a_language = np.median(self.comparison.weights.diagonal())
        return 100 * min(1, float(concepts_of_a_language) / MIN_SHARED)

    def kinship(self, tree: Dendrogram) -> Floats:
        weights = self.comparison.weights
        return tree.means_across(self.comparison.likeness, weights) / self.comparison.chance_limits(tree, weights)

    def explain(self, first: int, second: int, n: int) -> WordExplanation:
        return explain_by_words((self.names[first], self.names[second]), self.comparison.by_concept(first, second), n)

    def cross_entropies(self) -> Floats:
        raise OptionError("a word list is compared without letter models, so it has no perplexities: see .distances")

    def wordlist(self) -> Wordlist:
        return self.words


def compare_wordlist(words: Wordlist, settings: Settings) -> WordlistEvidence:
    """Compare each two languages' words for the same concepts."""
    names = sorted(words.languages.index)
    comparison = compare_forms(words.table, names, use_cognates=bool(settings.cognates))
    if settings.cognates is True and not comparison.has_cognates:
        raise InputError(
            "cognates=True, but the word list has no cognate sets: name their column with Wordlist(cognate_set=), or "
            "pass cognates='auto' to compare the forms"
        )
    distances = _distances(comparison.likeness, comparison)
    if np.isnan(distances).any():
        first, second = (names[i] for i in np.argwhere(np.isnan(distances))[0])
        raise InputError(
            f"{first!r} and {second!r} have no concept in common: give a concept the same name in every language, "
            "or leave out languages with only a few words"
        )
    return WordlistEvidence(names, settings, distances, words, comparison)


def _distances(likeness: Floats, comparison: Comparison) -> Floats:
    """The root draws the long distances together, so that their noise has less say in which neighbours are joined."""
    distances = np.sqrt((1 - with_gaps_filled(likeness, comparison.weights)).clip(0).round(6))
    np.fill_diagonal(distances, 0)
    return distances
