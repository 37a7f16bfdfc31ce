"""The languages' words for one meaning, and how alike they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from relang._util.arrays import starts_of_runs
from relang._util.types import Bools, Floats, Ints
from relang.phylogeny.words.edit_distance import similarities
from relang.phylogeny.words.sounds import UNIT_COSTS, Costs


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
    letters
        If the words are transcribed, the padded letters and diacritics of each.
    """

    label: str
    forms: Sequence[str]
    symbols: NDArray[np.uint8]
    languages: Ints
    reliability: Floats
    weight: float = 1.0
    cognate_sets: sparse.csr_array | None = None
    letters: NDArray[np.uint8] | None = None

    def pair_weights(self, other: "Concept | None" = None) -> Floats:
        """Languages by languages: how much the first's word counts with the second's, for this concept or ``other``."""
        return np.outer(np.float32(self.weight) * self.reliability, (other or self).reliability)

    def are_cognate(self, other: "Concept") -> Bools:
        """Words by words: which share a set. Both must come from one concept that has sets."""
        assert self.cognate_sets is not None
        assert other.cognate_sets is not None
        return (self.cognate_sets @ other.cognate_sets.T).toarray() > 0

    def of_language(self, language: int) -> "Concept":
        """The same with only one language's words."""
        rows = np.flatnonzero(self.languages == language)
        return replace(
            self,
            forms=[self.forms[row] for row in rows.tolist()],
            symbols=self.symbols[rows],
            languages=self.languages[rows],
            cognate_sets=None if self.cognate_sets is None else self.cognate_sets[rows],
            letters=None if self.letters is None else self.letters[rows],
        )


def word_similarities(first: Concept, second: Concept, costs: Costs) -> Floats:
    """Words by words: the similarity of their symbols or, for transcriptions, its mean with that of their letters.

    Sound classes see through the changes between distant relatives, and letters keep those that mark close ones.
    """
    by_symbols = similarities(first.symbols, second.symbols, costs)
    if first.letters is None or second.letters is None:
        return by_symbols
    return (by_symbols + similarities(first.letters, second.letters, UNIT_COSTS)) / 2


def best_matches(first: Concept, second: Concept, costs: Costs) -> Floats:
    """Languages by languages: the similarity of the most alike pair of synonyms, or 0 if either has no word."""
    return best_of_synonyms(word_similarities(first, second, costs), first, second)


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
