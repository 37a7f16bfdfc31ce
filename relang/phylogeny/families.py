"""Families: the largest groups of a tree in which every join is more than chance."""

import numpy as np

from relang._util.types import Floats, Ints
from relang.trees import Dendrogram


class JoinMeans:
    """Averages a symmetric matrix over the pairs of leaves that each join brings together, by ``weights`` if given."""

    def __init__(self, tree: Dendrogram, weights: Floats | None = None) -> None:
        # Each pair has the number of its join in one of its two cells; all other cells fall in a spare bin.
        joins = np.full((tree.size, tree.size), tree.size - 1, np.int32)
        for number, (left, right) in enumerate(tree.joins):
            joins[np.ix_(tree.members[left], tree.members[right])] = number
        self._joins, self._weights = joins.ravel(), weights
        self._totals = self._sums(np.ones(joins.shape))

    def __call__(self, matrix: Floats) -> Floats:
        return self._sums(matrix) / np.maximum(self._totals, 1e-12)

    def _sums(self, matrix: Floats) -> Floats:
        weighted = matrix if self._weights is None else matrix * self._weights
        return np.bincount(self._joins, weighted.ravel())[:-1].astype(float)


def find_families(tree: Dendrogram, kinship: Floats) -> Ints:
    """The family of each leaf, given `Evidence.kinship`. Families are numbered from 1, the largest first."""
    is_family = [True] * tree.size
    for (left, right), value in zip(tree.joins, kinship, strict=True):
        is_family.append(bool(value > 1) and is_family[left] and is_family[right])
    parents = tree.parents()
    tops = [node for node in tree.preorder() if is_family[node] and (node == tree.root or not is_family[parents[node]])]
    families = np.zeros(tree.size, int)
    for number, node in enumerate(sorted(tops, key=lambda top: -len(tree.members[top])), 1):
        families[tree.members[node]] = number
    return families
