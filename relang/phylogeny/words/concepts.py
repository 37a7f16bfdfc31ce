"""The languages' words for one meaning, and how alike they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from relang._util.arrays import starts_of_runs
from relang._util.types import Floats, Ints
from relang.phylogeny.words.edit_distance import similarities
from relang.phylogeny.words.sounds import Costs


@dataclass(frozen=True, eq=False)
class Concept:
    """The words for one meaning.

    Attributes
    ----------
    label
        What the concept is called.
    forms, symbols, languages
        For each word: how it is written, its padded symbols, and the number of its language, in ascending order.
    reliability
        For each language, how far its words can be trusted: up to 1, and 0 if it has none.
    weight
        How much the concept counts.
    cognate_sets
        If experts have judged the words, words by sets: 1 where a word is in a set.
    """

    label: str
    forms: Sequence[str]
    symbols: NDArray[np.uint8]
    languages: Ints
    reliability: Floats
    weight: float = 1.0
    cognate_sets: sparse.csr_array | None = None

    def pair_weights(self, other: "Concept | None" = None) -> Floats:
        """Languages by languages: how much the first's word counts with the second's, for this concept or ``other``."""
        return np.outer(np.float32(self.weight) * self.reliability, (other or self).reliability)


def best_matches(first: Concept, second: Concept, costs: Costs) -> Floats:
    """Languages by languages: the similarity of the most alike pair of synonyms, or 0 if either has no word."""
    return best_of_synonyms(similarities(first.symbols, second.symbols, costs), first, second)


def best_of_synonyms(scores: Floats, first: Concept, second: Concept) -> Floats:
    """From a score for each pair of two concepts' words, the highest for each pair of languages; 0 without a word."""
    for axis, concept in enumerate((first, second)):
        starts = np.flatnonzero(starts_of_runs(concept.languages))
        if len(starts) < len(concept.languages):
            scores = np.maximum.reduceat(scores, starts, axis)
        if len(starts) < len(concept.reliability):  # The languages without a word all take a first row of zeros.
            places = np.zeros(len(concept.reliability), int)
            places[concept.languages[starts]] = np.arange(1, len(starts) + 1)
            scores = np.insert(scores, 0, 0, axis).take(places, axis)
    return scores
