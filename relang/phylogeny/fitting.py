"""From evidence to a tree with its families and its bootstrap support."""

from collections import Counter

import numpy as np

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.phylogeny.evidence import Evidence
from relang.phylogeny.families import find_families
from relang.trees import Dendrogram, NamedTree, split_key


def fit(evidence: Evidence) -> NamedTree:
    """Build the tree, find its families and, if the settings ask for it, the support of its branches."""
    tree = evidence.tree()
    support = _support(tree, evidence) if evidence.settings.bootstrap else None
    return NamedTree(tree, evidence.names, support, find_families(tree, evidence.kinship(tree)))


def _support(tree: Dendrogram, evidence: Evidence) -> Floats:
    """For each join, the percentage of bootstrap trees that have its group."""
    rounds, unrooted = evidence.settings.bootstrap, evidence.settings.method in ("nj", "unj")
    trees, found = evidence.resampled_trees(rounds, np.random.default_rng(evidence.settings.seed)), Counter[int]()
    for other in progress_bar(trees, label="bootstrap", show=evidence.progress, total=rounds, unit="rounds"):
        found.update(set(_groups(other, unrooted)))
    support = np.array([100 * found[group] / rounds for group in _groups(tree, unrooted)])
    if unrooted:  # Every unrooted tree parts one leaf from all the others.
        support[[len(leaves) >= tree.size - 1 for leaves in tree.members[tree.size :]]] = np.nan
    return support


def _groups(tree: Dendrogram, unrooted: bool) -> list[int]:
    """A key for each join. In an unrooted tree, a group and all the rest have the same key."""
    return [split_key(leaves, tree.size) if unrooted else leaves for leaves in tree.leaf_sets[tree.size :]]
