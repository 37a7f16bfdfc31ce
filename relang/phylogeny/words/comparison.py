"""How alike languages are in their words for the same concepts, beyond what their sounds alone would give."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from relang._util.arrays import starts_of_runs
from relang._util.types import Floats, Ints
from relang.phylogeny.words.edit_distance import similarities
from relang.phylogeny.words.sounds import Costs

#: To measure chance, each concept is paired with this many others: more where there are few languages and it is cheap.
_MIN_MISMATCHES, _MAX_MISMATCHES = 3, 20
_MISMATCHED_WORD_PAIRS = 50_000_000
#: Each comparison of two concepts has a fixed cost, about that of this many pairs of words.
_PAIRS_PER_CALL = 10_000
#: A standard error counts one more concept that is this far from the mean, so that a very short list proves nothing.
_PRIOR_DEVIATION = 0.3
#: The most numbers that the bootstrap holds at once, in each of a few arrays.
_BATCH_CELLS = 10_000_000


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
    """

    label: str
    forms: Sequence[str]
    symbols: NDArray[np.uint8]
    languages: Ints
    reliability: Floats
    weight: float = 1.0

    def pair_weights(self, other: "Concept") -> Floats:
        """Languages by languages: how much this concept's word in the first and the other's in the second count."""
        return np.outer(np.float32(self.weight) * self.reliability, other.reliability)


def padded(words: Sequence[bytes], length: int) -> NDArray[np.uint8]:
    """Words by positions: the first ``length`` symbols of each, then zeros."""
    return np.array(words, f"S{length}").view(np.uint8).reshape(len(words), length)


def best_matches(first: Concept, second: Concept, costs: Costs) -> Floats:
    """Languages by languages: the similarity of the most alike pair of synonyms, or 0 if either has no word."""
    scores = similarities(first.symbols, second.symbols, costs)
    for axis, concept in enumerate((first, second)):
        starts = np.flatnonzero(starts_of_runs(concept.languages))
        if len(starts) < len(concept.languages):
            scores = np.maximum.reduceat(scores, starts, axis)
        if len(starts) < len(concept.reliability):
            places = np.zeros(len(concept.reliability), int)
            places[concept.languages[starts]] = np.arange(1, len(starts) + 1)
            scores = np.insert(scores, 0, 0, axis).take(places, axis)
    return scores


class Comparison:
    """The likeness of every pair of languages: 1 for the same words, and 0 on average for unrelated ones.

    It is ``(matched - chance) / (1 - chance)``, where ``matched`` is the mean similarity of the pair's words for the
    same concept, and ``chance`` that for different concepts. A similarity is raised to ``power`` first.
    """

    def __init__(self, concepts: Sequence[Concept], size: int, costs: Costs, power: int = 1) -> None:
        # By length, so that a mismatched word is about as long as the right one; ties are settled by content alone.
        self.concepts = sorted(concepts, key=_length_and_content)
        self.size, self.costs, self._power = size, costs, power

    @cached_property
    def weights(self) -> Floats:
        """For each pair, the total weight of the concepts that both have."""
        return self._total(concept.pair_weights(concept) for concept in self.concepts)

    @cached_property
    def likeness(self) -> Floats:
        return _ratio(self._total(self.excess(one) * one.pair_weights(one) for one in self.concepts), self.weights)

    @cached_property
    def chance(self) -> Floats:
        count = len(self.concepts)
        affordable = _MISMATCHED_WORD_PAIRS // (max(count, 1) * (self.size**2 + _PAIRS_PER_CALL))
        mismatches = min(max(affordable, _MIN_MISMATCHES), _MAX_MISMATCHES, count - 1)
        # Next-door concepts may be two senses of one word.
        step = 3 if count > 3 * mismatches else 1
        sums, weights = np.zeros((2, self.size, self.size))
        for place, concept in enumerate(self.concepts):
            for shift in range(1, mismatches + 1):
                other = self.concepts[(place + step * shift) % count]
                weights += (weight := concept.pair_weights(other))
                sums += weight * self._similarities(concept, other)
        # The limit is for a language that gives one word for everything.
        return _ratio(sums + sums.T, weights + weights.T).clip(max=0.9).astype(np.float32)

    def excess(self, concept: Concept) -> Floats:
        """The likeness of every pair in one concept."""
        return (self._similarities(concept, concept) - self.chance) / (1 - self.chance)

    def resampled(self, rounds: int, random: np.random.Generator) -> Iterator[Floats]:
        """The likeness in each of ``rounds`` bootstrap samples of the concepts."""
        count, cells = len(self.concepts), self.size**2
        batch = max(1, _BATCH_CELLS // cells)
        for done in range(0, rounds, batch):
            drawn = np.array([_draw(count, random) for _ in range(min(batch, rounds - done))], np.float32)
            sums, totals = np.zeros((2, len(drawn), cells))
            for start in range(0, count, batch):
                some, times = self.concepts[start : start + batch], drawn[:, start : start + batch]
                weights = np.array([one.pair_weights(one).ravel() for one in some])
                sums += times @ (weights * [self.excess(one).ravel() for one in some])
                totals += times @ weights
            samples = np.where(totals > 0, _ratio(sums, totals), self.likeness.ravel()).reshape(-1, *self.weights.shape)
            yield from ((sample + sample.T) / 2 for sample in samples)

    def standard_errors(self, mean_by_join: Callable[[Floats], Floats]) -> Floats:
        """For each join of a tree, the standard error of the mean likeness across it, over the choice of concepts."""
        share = _ratio(np.ones_like(self.weights), self.weights)
        variances = (_PRIOR_DEVIATION * mean_by_join(share)) ** 2
        for one in self.concepts:
            variances += mean_by_join((self.excess(one) - self.likeness) * one.pair_weights(one) * share) ** 2
        return np.sqrt(variances)

    def rows(self, first: int, second: int) -> Iterator[tuple[str, str, str, float, float]]:
        """For each concept of a pair: its label, the two most alike words, their similarity, its part of `likeness`."""
        chance = float(self.chance[first, second])
        for one in self.concepts:
            if weight := float(one.weight * one.reliability[first] * one.reliability[second]):
                left, right = (np.flatnonzero(one.languages == language) for language in (first, second))
                scores = similarities(one.symbols[left], one.symbols[right], self.costs)
                i, j = divmod(int(scores.argmax()), len(right))
                part = (scores[i, j] ** self._power - chance) / (1 - chance) * weight / self.weights[first, second]
                yield one.label, one.forms[left[i]], one.forms[right[j]], float(scores[i, j]), float(part)

    def _similarities(self, first: Concept, second: Concept) -> Floats:
        return best_matches(first, second, self.costs) ** self._power

    def _total(self, matrices: Iterator[Floats]) -> Floats:
        total = sum(matrices, np.zeros((self.size, self.size)))
        return (total + total.T) / 2


def _length_and_content(concept: Concept) -> tuple[float, list[bytes]]:
    return np.count_nonzero(concept.symbols) / len(concept.symbols), sorted(map(bytes, concept.symbols))


def _draw(count: int, random: np.random.Generator) -> Ints:
    """How often each of ``count`` concepts is drawn, in as many draws with replacement."""
    return np.bincount(random.integers(max(count, 1), size=count), minlength=count)


def _ratio(sums: Floats, weights: Floats) -> Floats:
    return np.divide(sums, weights, out=np.zeros_like(sums), where=weights > 0)
