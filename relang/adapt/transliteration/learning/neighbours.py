"""How well a target unit fits between the neighbours of a related word."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from relang._util.jit import kernel
from relang._util.types import Floats, Ints
from relang.adapt.transliteration.learning.units import Units

#: Bigram counts are raised to this power, so that one set phrase does not stand for all the uses of a word.
_DAMPING = 0.7
#: Beside one word's own neighbours, those of all words are worth so many observations, plus this share of its own:
#: however common a word is, a text of another domain gives it new neighbours.
_PRIOR = 5.0
_BACKGROUND = 1.0
#: The neighbours of a word that occurs so often count for half.
_HALF_TRUST = 5


class _Profiles:
    """The neighbours of each word or unit (row) by class: those before it, then those after it."""

    def __init__(self, counts: sparse.csr_array) -> None:
        totals = counts.sum(axis=1)
        background = counts.sum(axis=0) + 0.5
        background *= 2 / background.sum()
        self.shares = counts.copy()
        self.log_ratios = counts.copy()
        self.shares.data /= np.repeat(totals, np.diff(counts.indptr))
        # Smoothed by the background, log p(class | row) / p(class) is a sparse term plus a constant for the row.
        priors = _PRIOR + _BACKGROUND * totals / 2
        expected = np.repeat(priors, np.diff(counts.indptr)) * background[counts.indices]
        self.log_ratios.data = np.log1p(counts.data / expected)
        self.constants = np.log(priors / (priors + totals / 2))


class Neighbours:
    """Compares the words on either side of a related word with those on either side of a target unit.

    Neighbours are compared by class, and ``classes`` gives each target word's. The *fit* of a pair is the mean log
    likelihood ratio of each one's neighbours under the other's distribution, against that of all words.
    """

    def __init__(self, target: Units, related: Units, classes: Ints) -> None:
        self._classes = _one_hot(classes, classes.max() + 1)
        self._target = target
        self._related_sides = related.before.power(_DAMPING), related.after.power(_DAMPING)
        sides = [side.power(_DAMPING) @ self._classes for side in (target.before, target.after)]
        self._theirs = _Profiles(sparse.hstack(sides, "csr"))
        self._our_trust, self._their_trust = (side.counts / (side.counts + _HALF_TRUST) for side in (related, target))

    def translate(self, translations: sparse.csr_array, guesses: sparse.csr_array | None = None) -> None:
        """Set what related words (rows) count as when they are neighbours: target units, and ``guesses`` of classes."""
        sides = []
        for neighbours, nearest_word in zip(self._related_sides, (self._target.last, self._target.first), strict=True):
            classes = translations @ self._classes[nearest_word]
            sides.append(neighbours @ (classes if guesses is None else classes + guesses))
        self._ours = _Profiles(sparse.hstack(sides, "csr"))

    def fit(self, words: Ints, units: Ints) -> Floats:
        """The fit of each pair."""
        by_unit = np.argsort(units)
        forward = _dots(self._ours.shares, words, self._theirs.log_ratios, units, by_unit)
        backward = _dots(self._ours.log_ratios, words, self._theirs.shares, units, by_unit)
        forward += self._theirs.constants[units]
        backward += self._ours.constants[words]
        return forward * self._our_trust[words] + backward * self._their_trust[units]

    def tables(self, blocks: Iterable[Ints], units: Ints) -> Iterator[Floats]:
        """For each block of words, the `fit` of each word (row) with each of ``units`` (column).

        Each term of the fit is a factor of the word's times one of the unit's, so a table is one matrix product.
        """
        trust = self._their_trust[units, None]
        theirs = self._theirs
        of_units = [theirs.log_ratios[units], theirs.constants[units, None], theirs.shares[units] * trust, trust]
        by_class = _arrays(sparse.hstack(list(map(sparse.csr_array, of_units)), "csr").T.tocsr())
        ours = self._ours
        for words in blocks:
            trust = self._our_trust[words, None]
            of_words = [ours.shares[words] * trust, trust, ours.log_ratios[words], ours.constants[words, None]]
            table = np.zeros((len(words), len(units)))
            _add_product(*_arrays(sparse.hstack(list(map(sparse.csr_array, of_words)), "csr")), *by_class, table)
            yield table


def _one_hot(columns: Ints, size: int) -> sparse.csr_array:
    """A matrix with a 1 in the given column of each row."""
    return sparse.csr_array((np.ones(len(columns)), (np.arange(len(columns)), columns)), shape=(len(columns), size))


def _arrays(matrix: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    """The bounds of a matrix's rows, its columns and its values, as the kernels take them."""
    return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data


def _dots(one: sparse.csr_array, rows: Ints, other: sparse.csr_array, other_rows: Ints, order: Ints) -> Floats:
    """The dot product of each pair of rows. ``order`` sorts ``other_rows``."""
    products = np.empty(len(rows))
    _sparse_dots(*_arrays(one), rows, *_arrays(other), other_rows, order, np.zeros(one.shape[1]), products)
    return products


@kernel
def _add_product(
    bounds: Ints,
    columns: Ints,
    values: Floats,
    other_bounds: Ints,
    other_columns: Ints,
    other_values: Floats,
    out: Floats,
) -> None:
    """Add the product of two sparse matrices to a dense one. SciPy would first build a sparse result, and is slower."""
    for row in range(len(out)):
        for place in range(bounds[row], bounds[row + 1]):
            inner = columns[place]
            for other in range(other_bounds[inner], other_bounds[inner + 1]):
                out[row, other_columns[other]] += values[place] * other_values[other]


@kernel
def _sparse_dots(
    bounds: Ints,
    columns: Ints,
    values: Floats,
    rows: Ints,
    other_bounds: Ints,
    other_columns: Ints,
    other_values: Floats,
    other_rows: Ints,
    order: Ints,
    dense: Floats,
    products: Floats,
) -> None:
    """``order`` groups the pairs by their row of the other matrix, which is spread out in ``dense`` once."""
    start = stop = 0
    spread = -1
    for pair in order:
        if other_rows[pair] != spread:
            for place in range(start, stop):
                dense[other_columns[place]] = 0
            spread = other_rows[pair]
            start = other_bounds[spread]
            stop = other_bounds[spread + 1]
            for place in range(start, stop):
                dense[other_columns[place]] = other_values[place]
        total = 0.0
        for place in range(bounds[rows[pair]], bounds[rows[pair] + 1]):
            total += values[place] * dense[columns[place]]
        products[pair] = total
