"""The evidence of translations: the word list in them, helped by letter models as far as it is thin."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
import pandas as pd

from relang._util.types import Bools, Floats
from relang.phylogeny.evidence import TreeEvidence
from relang.phylogeny.explanation import Explanation, WordExplanation, explain_by_words
from relang.phylogeny.letter_evidence import LetterEvidence
from relang.phylogeny.support import disturbed_trees
from relang.phylogeny.words import Strata, Wordlist
from relang.trees import Dendrogram

#: A pair's evidence is the total weight of its words: about 80 for 300 sentences. Between these two amounts, the letter
#: models' share of its distance falls from 1 to the least share. They were chosen on FLORES and on GNOME's messages.
_NO_EVIDENCE = 5
_FULL_EVIDENCE = 80
_LEAST_LETTER_SHARE = 0.2
#: See `disturbed_trees`. With more, under four fifths of the right branches of a plain bootstrap keep a support of 95.
_DISTURBANCE = 0.08


@dataclass(frozen=True, eq=False)
class ParallelEvidence(TreeEvidence):
    """Translations compared by their words for the same concepts.

    Attributes
    ----------
    strata, letters
        The comparisons of their words and of their letters.
    letter_share
        For each pair, the share of its distance that comes from the letters.
    is_aligned
        Which texts are translations.
    """

    strata: Strata
    letters: LetterEvidence
    letter_share: Floats
    is_aligned: Bools

    kind = "parallel"

    def resampled_trees(self, rounds: int, random: np.random.Generator) -> Iterator[Dendrogram]:
        likenesses = self.strata.resampled(rounds, random)
        letter_distances = self.letters.resampled_distances(rounds, random)
        samples = map(_distances, likenesses, letter_distances, repeat(self.letter_share))
        return disturbed_trees(samples, self.settings.method, _DISTURBANCE, random)

    def kinship(self, tree: Dendrogram) -> Floats:
        # Letters cannot see distant kinship, so they have a say only where words are lacking.
        word_share = (1 - self.letter_share) / (1 - _LEAST_LETTER_SHARE)
        limits = self.strata.basic.chance_limits(tree, word_share)
        by_words = tree.means_across(word_share * self.strata.likeness) / limits
        by_letters = self.letters.kinship(tree, 1 - word_share)
        return by_words + by_letters

    def explain(self, first: int, second: int, n: int) -> Explanation | WordExplanation:
        letter_share = float(self.letter_share[first, second])
        if letter_share == 1:
            return self.letters.explain(first, second, n)
        names = self.names[first], self.names[second]
        explanation = explain_by_words(names, self.strata.basic.by_concept(first, second), n)
        return replace(explanation, letter_share=letter_share)

    def cross_entropies(self) -> Floats:
        return self.letters.cross_entropies()

    def wordlist(self) -> Wordlist:
        best_first = sorted(self.strata.basic.concepts, key=lambda concept: -concept.weight * concept.reliability.sum())
        rows = [
            (self.names[language], concept.label, form, float(concept.reliability[language]) ** 2, concept.weight)
            for concept in best_first
            for language, form in zip(concept.languages.tolist(), concept.forms, strict=True)
        ]
        return Wordlist.extracted(pd.DataFrame(rows, columns=["language", "concept", "form", "score", "weight"]))

    def aligned(self) -> list[str]:
        return [name for name, is_aligned in zip(self.names, self.is_aligned, strict=True) if is_aligned]


def compare_translations(strata: Strata, letters: LetterEvidence, is_aligned: Bools) -> ParallelEvidence | None:
    """Combine the two comparisons; ``None`` if too few words were found for any pair to be compared by them."""
    letter_share = np.interp(strata.basic.weights, (_NO_EVIDENCE, _FULL_EVIDENCE), (1, _LEAST_LETTER_SHARE))
    if not np.triu(letter_share < 1, 1).any():
        return None
    distances = _distances(strata.likeness, letters.distances, letter_share)
    return ParallelEvidence(letters.names, letters.settings, distances, strata, letters, letter_share, is_aligned)


def _distances(likeness: Floats, letter_distances: Floats, letter_share: Floats) -> Floats:
    by_words = 1 - likeness
    has_words = np.triu(letter_share < 1, 1)
    by_letters = _quantile_mapped(letter_distances, letter_distances[has_words], by_words[has_words])
    distances = ((1 - letter_share) * by_words + letter_share * by_letters).clip(0).round(6)
    np.fill_diagonal(distances, 0)
    return distances


def _quantile_mapped(values: Floats, source: Floats, target: Floats) -> Floats:
    """Map ``values`` so that ``source`` would be distributed as ``target``. 0 stays 0, and the order is kept."""
    source = np.append(0, np.sort(source))
    target = np.append(0, np.sort(target).clip(0))
    # Values above all of the source stay in order, in what room is left below 1.
    beyond = (values - source[-1]).clip(0) / max(values.max(), 1e-12)
    return np.interp(values, source, target) + beyond * max(1 - target[-1], 0.01)
