"""Building trees from distances."""

import io
import random
from itertools import combinations

import numpy as np
import pytest
from Bio import Phylo
from Bio.Phylo.TreeConstruction import DistanceMatrix, DistanceTreeConstructor
from random_trees import NAMES, random_tree

from relang.trees import NamedTree
from relang.trees.joining import join


def path_lengths(tree, names=NAMES):
    return np.array([[tree.distance(a, b) for b in names] for a in names])


def noise(seed):
    matrix = np.triu(np.random.default_rng(seed).uniform(5, 6, (12, 12)), 1)
    return matrix + matrix.T


def joined(distances, method):
    return NamedTree(join(distances, method), NAMES[: len(distances)]).biopython()


def test_average_linkage_weighs_every_leaf_the_same():
    distances = np.array([[0, 1, 2, 10], [1, 0, 2, 10], [2, 2, 0, 4], [10, 10, 4, 0]], float)
    tree = joined(distances, "average")
    assert [tree.distance(name) for name in "abcd"] == [4, 4, 4, 4]


@pytest.mark.parametrize("method", ["nj", "unj"])
@pytest.mark.parametrize("seed", range(4))
def test_neighbour_joining_recovers_a_tree_from_its_path_lengths(method, seed):
    distances = path_lengths(random_tree(NAMES, random.Random(seed), 2))
    assert path_lengths(joined(distances, method)) == pytest.approx(distances)


@pytest.mark.parametrize("seed", range(3))
def test_neighbour_joining_equals_biopythons(seed):
    lower = [row[: i + 1] for i, row in enumerate(noise(seed).tolist())]
    theirs = DistanceTreeConstructor().nj(DistanceMatrix(NAMES, lower))
    assert path_lengths(joined(noise(seed), "nj")) == pytest.approx(path_lengths(theirs))


def test_unj_gives_the_least_squares_branch_lengths():
    distances = path_lengths(random_tree(NAMES, random.Random(0), 2)) + noise(0) / 10
    tree, pairs = join(distances, "unj"), list(combinations(range(12), 2))
    on_path = np.array([[(a in below) != (b in below) for below in tree.members] for a, b in pairs], float)
    best = np.linalg.lstsq(on_path, [distances[pair] for pair in pairs])[0]
    assert on_path @ tree.lengths == pytest.approx(on_path @ best)


@pytest.mark.parametrize("method", ["nj", "unj"])
def test_the_root_of_a_clock_like_tree_is_found(method):
    clock = Phylo.read(io.StringIO("((((a:1,b:1):1,c:2):1,d:3):2,(e:4,f:4):1);"), "newick")
    tree = joined(path_lengths(clock, "abcdef"), method)
    assert [tree.distance(name) for name in "abcdef"] == pytest.approx([5] * 6)
