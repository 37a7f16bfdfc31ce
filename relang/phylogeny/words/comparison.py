"""How alike languages are in their words for the same concepts, beyond what their sounds alone would give."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from relang._util.types import Bools, Floats, Ints
from relang.phylogeny.words.concepts import Concept, best_matches, best_of_synonyms, word_similarities
from relang.phylogeny.words.sounds import Costs
from relang.trees import Dendrogram, JoinMeans

#: To measure chance, each concept is paired with this many others: more where there are few languages and it is cheap.
_MIN_MISMATCHES = 3
_MAX_MISMATCHES = 20
_MISMATCHED_WORD_PAIRS = 50_000_000
#: Each comparison of two concepts has a fixed cost, about that of this many pairs of words.
_PAIRS_PER_CALL = 10_000
#: For a language that gives one word for everything.
_MAX_CHANCE = 0.9

#: The likeness of two cognates that no longer sound alike at all. The rest, up to 1, is for their similarity: by the
#: sets alone, trees were worse than by the forms alone, since sound changes are evidence too.
_COGNATE_LIKENESS = 0.5

#: Two groups are kin if their likeness passes a one-sided t-test at this level, which is 2.5 standard errors in a long
#: list, and is above what nursery words and wandering loans give. Between families, that is about 0.02.
_SIGNIFICANCE = 0.00621
_MIN_LIKENESS = 0.03
#: A standard error counts one more concept that is this far from the mean, so that a very short list proves nothing.
_PRIOR_DEVIATION = 0.3

#: The most numbers that the bootstrap holds at once, in each of a few arrays.
_BATCH_CELLS = 10_000_000


class Comparison:
    """The likeness of every pair of ``size`` languages: 1 for the same words, and 0 on average for unrelated ones.

    It is the weighted mean over the concepts of ``(similarity - chance) / (1 - chance)``, where ``chance`` is the mean
    similarity of the pair's words for different concepts. A similarity is raised to ``power`` first. Where experts have
    judged both words, the term is ``(1 + similarity) / 2`` for cognates, and 0 for others.
    """

    def __init__(self, concepts: Sequence[Concept], size: int, costs: Costs, power: int = 1) -> None:
        # By length, so that a mismatched word is about as long as the right one; ties are settled by content alone.
        self.concepts = sorted(concepts, key=_length_and_content)
        self.size = size
        self._costs = costs
        self._power = power

    @property
    def has_cognates(self) -> bool:
        return any(concept.cognate_sets is not None for concept in self.concepts)

    @cached_property
    def weights(self) -> Floats:
        """For each pair, the total weight of the concepts that both have."""
        return self._total(concept.pair_weights() for concept in self.concepts)

    @cached_property
    def likeness(self) -> Floats:
        sums = self._total(self._likeness_in(concept) * concept.pair_weights() for concept in self.concepts)
        return _ratio(sums, self.weights)

    @cached_property
    def _chance(self) -> Floats:
        count = len(self.concepts)
        affordable = _MISMATCHED_WORD_PAIRS // (max(count, 1) * (self.size**2 + _PAIRS_PER_CALL))
        mismatches = min(max(affordable, _MIN_MISMATCHES), _MAX_MISMATCHES, count - 1)
        step = 3 if count > 3 * mismatches else 1  # Next-door concepts may be two senses of one word.
        sums = np.zeros((self.size, self.size))
        weights = np.zeros_like(sums)
        for place, concept in enumerate(self.concepts):
            for shift in range(1, mismatches + 1):
                other = self.concepts[(place + step * shift) % count]
                weight = concept.pair_weights(other)
                weights += weight
                sums += weight * best_matches(concept, other, self._costs) ** self._power
        return _ratio(sums + sums.T, weights + weights.T).clip(max=_MAX_CHANCE).astype(np.float32)

    def _likeness_in(self, concept: Concept) -> Floats:
        """The likeness of every pair of languages in one concept."""
        similarity = word_similarities(concept, concept, self._costs)
        by_forms = _above_chance(best_of_synonyms(similarity, concept, concept) ** self._power, self._chance)
        if (sets := concept.cognate_sets) is None:
            return by_forms
        by_sets = best_of_synonyms(_cognate_likeness(similarity, concept.are_cognate(concept)), concept, concept)
        is_judged = np.bincount(concept.languages, sets.sum(axis=1), self.size) > 0
        return np.where(np.outer(is_judged, is_judged), by_sets, by_forms)

    def resampled(self, rounds: int, random: np.random.Generator) -> Iterator[Floats]:
        """The likeness in each of ``rounds`` bootstrap samples of the concepts."""
        count = len(self.concepts)
        batch = max(1, _BATCH_CELLS // self.size**2)
        for done in range(0, rounds, batch):
            drawn = np.array([_draw(count, random) for _ in range(min(batch, rounds - done))], np.float32)
            sums = np.zeros((len(drawn), self.size**2))
            totals = np.zeros_like(sums)
            for start in range(0, count, batch):
                concepts = self.concepts[start : start + batch]
                times_drawn = drawn[:, start : start + batch]
                weights = np.array([concept.pair_weights().ravel() for concept in concepts])
                sums += times_drawn @ (weights * [self._likeness_in(concept).ravel() for concept in concepts])
                totals += times_drawn @ weights
            samples = np.where(totals > 0, _ratio(sums, totals), self.likeness.ravel())
            yield from ((sample + sample.T) / 2 for sample in samples.reshape(-1, self.size, self.size))

    def chance_limits(self, tree: Dendrogram, pair_weights: Floats) -> Floats:
        """For each join, the most that the weighted mean likeness across it could be by chance."""
        from scipy.special import stdtrit

        mean_across = JoinMeans.of(tree, pair_weights)
        per_weight = _ratio(np.ones_like(self.weights), self.weights)
        variances = (_PRIOR_DEVIATION * mean_across(per_weight)) ** 2
        for concept in self.concepts:
            deviations = self._likeness_in(concept) - self.likeness
            variances += mean_across(deviations * concept.pair_weights() * per_weight) ** 2
        reliability = np.array([concept.reliability > 0 for concept in self.concepts], np.float32)
        degrees_of_freedom = (mean_across(reliability.T @ reliability) - 1).clip(1)
        return np.maximum(stdtrit(degrees_of_freedom, 1 - _SIGNIFICANCE) * np.sqrt(variances), _MIN_LIKENESS)

    def by_concept(self, first: int, second: int) -> pd.DataFrame:
        """For each concept of two languages: the two words that count, their similarity and its part of `likeness`."""
        rows = []
        for concept in self.concepts:
            weight = float(concept.weight * concept.reliability[first] * concept.reliability[second])
            if not weight:
                continue
            left = concept.of_language(first)
            right = concept.of_language(second)
            similarity = word_similarities(left, right, self._costs)
            likeness = _above_chance(similarity**self._power, self._chance[first, second])
            if all(words.cognate_sets is not None and words.cognate_sets.nnz for words in (left, right)):
                likeness = _cognate_likeness(similarity, left.are_cognate(right))
            i, j = divmod(int(likeness.argmax()), len(right.forms))
            part = float(likeness[i, j]) * weight / self.weights[first, second]
            rows.append((concept.label, left.forms[i], right.forms[j], float(similarity[i, j]), part))
        return pd.DataFrame(rows, columns=["concept", "first", "second", "similarity", "likeness"])

    def _total(self, matrices: Iterable[Floats]) -> Floats:
        total = sum(matrices, np.zeros((self.size, self.size)))
        return (total + total.T) / 2


def _above_chance(similarity: Floats, chance: Floats) -> Floats:
    return (similarity - chance) / (1 - chance)


def _cognate_likeness(similarity: Floats, are_cognate: Bools) -> Floats:
    return np.where(are_cognate, _COGNATE_LIKENESS + (1 - _COGNATE_LIKENESS) * similarity, 0)


def _length_and_content(concept: Concept) -> tuple[float, list[bytes]]:
    return np.count_nonzero(concept.symbols) / len(concept.symbols), sorted(map(bytes, concept.symbols))


def _draw(count: int, random: np.random.Generator) -> Ints:
    """How often each of ``count`` concepts is drawn, in as many draws with replacement."""
    return np.bincount(random.integers(max(count, 1), size=count), minlength=count)


def _ratio(sums: Floats, weights: Floats) -> Floats:
    return np.divide(sums, weights, out=np.zeros_like(sums), where=weights > 0)
