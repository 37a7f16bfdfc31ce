"""Families: the largest groups of a tree in which every join is more than chance."""

import numpy as np

from relang._util.types import Floats, Ints
from relang.trees import Dendrogram


def find_families(tree: Dendrogram, kinship: Floats) -> Ints:
    """The family of each leaf, given `TreeEvidence.kinship`. Families are numbered from 1, the largest first."""
    all_kin = [True] * tree.size
    for (left, right), value in zip(tree.joins, kinship, strict=True):
        all_kin.append(bool(value > 1) and all_kin[left] and all_kin[right])
    parents = tree.parents()
    tops = [node for node in tree.preorder() if all_kin[node] and (node == tree.root or not all_kin[parents[node]])]
    families = np.zeros(tree.size, int)
    for number, node in enumerate(sorted(tops, key=lambda top: -len(tree.members[top])), 1):
        families[tree.members[node]] = number
    return families
