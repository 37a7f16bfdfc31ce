"""A linear SVM on features scaled by their naive Bayes log-count ratios (Wang and Manning 2012)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from relang._util.jit import kernel_input, vector_kernel
from relang._util.types import Floats, Ints
from relang.adapt.mining.naive_bayes import UNGROUPED, cells_of, group_counts

#: The labels: in the seed's language, in another, and left out.
OWN = 1
OTHER = -1
UNLABELLED = 0

#: The cost of an error. It is low, since some of the lines that are labelled as other languages are not.
COST = 0.1
#: Added to a feature's counts in its log-count ratio.
_SMOOTHING = 0.2
#: Passes over the lines. More change no ranking.
_EPOCHS = 3
_FOLDS = 3
#: A line this far beyond the margin is left out of later passes.
_SETTLED = 0.2
#: Keeps the length of a line without known features above 0.
_TINY = 1e-6


@dataclass(frozen=True)
class Svm:
    """Scores a line by ``weights . x / |ratios * x| + bias``: about 1 in the language, and about -1 in another."""

    squared_ratios: Floats
    weights: Floats
    bias: float

    @classmethod
    def trained(
        cls, lines: sparse.csr_array, labels: Ints, random: np.random.Generator, counts: Floats | None = None
    ) -> "Svm":
        """``counts``, if they are at hand, are each feature's lines in other languages and in the seed's."""
        negative, positive = (_fold_counts(lines, labels, 1)[0] if counts is None else counts).T
        expected = negative * (positive.sum() / (negative.sum() + 1))
        squared_ratios = np.log((positive + _SMOOTHING) / (expected + _SMOOTHING)) ** 2
        weights = np.zeros(lines.shape[1], np.float32)
        bias = _descend(
            *cells_of(lines),
            kernel_input(squared_ratios, np.float32),
            kernel_input(labels, np.float64),
            random.permutation(np.flatnonzero(labels != UNLABELLED)),
            np.zeros(len(labels)),
            np.empty(len(labels)),
            weights,
        )
        return cls(squared_ratios, weights, bias)

    def scores(self, lines: sparse.csr_array) -> Floats:
        return lines @ self.weights / np.sqrt(lines @ self.squared_ratios + _TINY) + self.bias


def cross_fitted_scores(lines: sparse.csr_array, labels: Ints, random: np.random.Generator) -> Floats:
    """Each line's score under an SVM that was trained without its fold."""
    folds = np.arange(len(labels)) % _FOLDS
    scores = np.empty(len(labels))
    counts = _fold_counts(lines, labels, _FOLDS)
    total = counts.sum(axis=0)
    for fold in range(_FOLDS):
        svm = Svm.trained(lines, np.where(folds == fold, UNLABELLED, labels), random, total - counts[fold])
        scores[fold::_FOLDS] = svm.scores(lines[fold::_FOLDS])
    return scores


def _fold_counts(lines: sparse.csr_array, labels: Ints, folds: int) -> Floats:
    """Folds by features by two: how many of the fold's lines have the feature, in other languages and in the seed's."""
    groups = 2 * (np.arange(len(labels)) % folds) + (labels == OWN)
    counts = group_counts(lines, np.where(labels == UNLABELLED, UNGROUPED, groups), 2 * folds)
    return counts.reshape(-1, folds, 2).swapaxes(0, 1)


@vector_kernel
def _descend(
    line_starts: Ints,
    features: Ints,
    squared_ratios: Floats,
    labels: Floats,
    order: Ints,
    alphas: Floats,
    lengths: Floats,
    weights: Floats,
) -> float:
    """Dual coordinate descent for the squared hinge loss (Hsieh and others 2008). Fills ``weights``; gives the bias.

    ``weights`` are for the unscaled features, and so hold each ratio twice. Settled lines in ``order`` become -1.
    """
    bias = 0.0
    diagonal = 1 / (2 * COST)
    for epoch in range(_EPOCHS):
        for place in range(len(order)):
            line = order[place]
            if line < 0:
                continue
            own = features[line_starts[line] : line_starts[line + 1]]
            if epoch == 0:
                lengths[line] = np.sqrt(_sum_at(squared_ratios, own) + _TINY)
            length = lengths[line]
            product = _sum_at(weights, own)
            gradient = labels[line] * (product / length + bias) - 1 + diagonal * alphas[line]
            # The line has length 1, and so has the constant feature of the bias.
            step = max(-gradient / (2 + diagonal), -alphas[line])
            if step != 0:
                alphas[line] += step
                bias += step * labels[line]
                change = step * labels[line] / length
                for feature in own:
                    weights[feature] += change * squared_ratios[feature]
            elif epoch > 0 and gradient > _SETTLED:
                order[place] = -1
    return bias


@vector_kernel
def _sum_at(values: Floats, places: Ints) -> float:
    total = 0.0
    for i in range(len(places)):
        total += values[places[i]]
    return total
