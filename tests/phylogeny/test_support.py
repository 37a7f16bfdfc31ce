"""The disturbance that the bootstrap adds to resampling."""

import numpy as np
import pytest

from relang.phylogeny.support import disturbed_trees
from relang.trees import split_key


@pytest.mark.parametrize(("inner_branch", "least", "most"), [(0.001, 20, 70), (0.3, 100, 100)])
def test_a_branch_that_every_sample_has_stays_sure_only_if_it_is_long(inner_branch, least, most):
    """The tree (0, 1), (2, 3), with outer branches of unequal lengths."""
    outer = np.array([0.1, 0.4, 0.15, 0.35])
    sides = np.array([0, 0, 1, 1])
    distances = (np.add.outer(outer, outer) + inner_branch * np.not_equal.outer(sides, sides)) * (1 - np.eye(4))
    trees = disturbed_trees([distances] * 100, "nj", 0.1, np.random.default_rng(0))
    found = sum(split_key(0b11, 4) in [split_key(leaves, 4) for leaves in tree.leaf_sets] for tree in trees)
    assert least <= found <= most
