"""Naive Bayes over groups of lines: the seed's language is one, and the others are clusters of the pool."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from relang._util.jit import kernel, kernel_input
from relang._util.types import Floats, Ints

#: The group of a line that is in none.
UNGROUPED = -1

#: Added to every count. From 0.1 to 1 does about as well.
_SMOOTHING = 0.3
_CLUSTERING_STEPS = 5
#: Clustering sees only the features of this share of the lines, so that clusters are languages rather than topics.
_COMMON_SHARE = 0.015


def group_counts(lines: sparse.csr_array, groups: Ints, group_count: int) -> Floats:
    """Features by groups: how many of a group's lines have each feature."""
    counts = np.zeros((lines.shape[1], group_count), np.float32)
    _count(*cells_of(lines), kernel_input(groups, np.int64), counts)
    return counts


def line_counts(lines: sparse.csr_array) -> Floats:
    """How many lines have each feature."""
    return group_counts(lines, np.zeros(lines.shape[0], np.int64), 1)[:, 0]


@dataclass(frozen=True)
class NaiveBayes:
    """Multinomial naive Bayes, with every group's counts scaled to one total, so that none wins by its size.

    A line's score under a group is its log likelihood, less a term that is the same for all groups: the sum over its
    features of log(1 + count / smoothing).

    Attributes
    ----------
    weights
        Features by groups.
    held_out_weights
        The same with each count one lower, for a line of that group. This scores it as if it had been left out.
    """

    weights: Floats
    held_out_weights: Floats

    @classmethod
    def of_counts(cls, counts: Floats, total: float, *, discount: bool = True) -> "NaiveBayes":
        """Scale each group's counts to ``total``.

        A larger group has seen more of the rare features, and would win on those alone. So with ``discount``, its
        scaled counts are lowered by 1 - scale.
        """
        scales = (total / (counts.sum(axis=0) + 1)).astype(np.float32)
        scaled = counts * scales
        if discount:
            scaled -= (1 - scales).clip(0)
        return cls(np.log1p(scaled.clip(0) / _SMOOTHING), np.log1p((scaled - scales).clip(0) / _SMOOTHING))

    def scores(self, lines: sparse.csr_array, groups: Ints) -> Floats:
        """Lines by groups, for the lines that were counted in these ``groups``."""
        scores = lines @ self.weights
        _score_held_out(*cells_of(lines), kernel_input(groups, np.int64), self.held_out_weights, scores)
        return scores


def cluster(lines: sparse.csr_array, clusters: int, total: float, random: np.random.Generator) -> Ints:
    """Each line's cluster, by hard EM from a random start. ``total`` is as for `NaiveBayes.of_counts`."""
    common = lines[:, np.flatnonzero(line_counts(lines) >= _COMMON_SHARE * lines.shape[0])]
    groups = random.integers(clusters, size=lines.shape[0])
    for _ in range(_CLUSTERING_STEPS):
        model = NaiveBayes.of_counts(group_counts(common, groups, clusters), total, discount=False)
        groups = model.scores(common, groups).argmax(axis=1)
    return groups


def cells_of(lines: sparse.csr_array) -> tuple[Ints, Ints]:
    """Where each line's features start, and the features. They are unsigned, so a kernel need not check their sign."""
    return kernel_input(lines.indptr, np.uint64), kernel_input(lines.indices, np.int32).view(np.uint32)


@kernel
def _count(line_starts: Ints, features: Ints, groups: Ints, counts: Floats) -> None:
    for line in range(len(groups)):
        if groups[line] != UNGROUPED:
            group = np.uint64(groups[line])
            for cell in range(line_starts[line], line_starts[line + 1]):
                counts[features[cell], group] += np.float32(1)


@kernel
def _score_held_out(line_starts: Ints, features: Ints, groups: Ints, weights: Floats, scores: Floats) -> None:
    for line in range(len(groups)):
        if groups[line] != UNGROUPED:
            group = np.uint64(groups[line])
            own = 0.0
            for cell in range(line_starts[line], line_starts[line + 1]):
                own += weights[features[cell], group]
            scores[line, group] = own
