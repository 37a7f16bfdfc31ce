"""Building trees from distances, and comparing trees."""

import io
import random
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from Bio import Phylo
from Bio.Phylo.TreeConstruction import DistanceMatrix, DistanceTreeConstructor

from relang.errors import InputError
from relang.phylogeny import compare_trees
from relang.trees.formats import NamedTree
from relang.trees.joining import join

NAMES = list("abcdefghijkl")


def random_tree(names, draw, most_children):
    parts = list(names)
    while len(parts) > 1:
        draw.shuffle(parts)
        k = draw.randint(2, most_children)
        parts = ["(" + ",".join(f"{part}:{draw.uniform(0.1, 1)}" for part in parts[:k]) + ")", *parts[k:]]
    return Phylo.read(io.StringIO(parts[0] + ";"), "newick")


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


def resolved_quartets(tree, names):
    groups = [{leaf.name for leaf in node.get_terminals()} for node in tree.get_nonterminals()]
    return {
        frozenset([frozenset(group & four), frozenset(four - group)])
        for four in map(set, combinations(names, 4))
        for group in groups
        if len(group & four) == 2
    }


@pytest.mark.parametrize("seed", range(12))
def test_quartet_distance_equals_listing_every_quartet(seed):
    draw = random.Random(seed)
    tree, reference = random_tree(NAMES[:-1], draw, 2 + seed % 3), random_tree(NAMES[1:], draw, 4)
    ours, theirs = resolved_quartets(tree, NAMES[1:-1]), resolved_quartets(reference, NAMES[1:-1])
    result = compare_trees(tree, reference=reference)
    assert result.quartet_distance == pytest.approx(len(theirs - ours) / len(theirs))
    assert (result.leaves, result.left_out) == (10, ["a"])


def test_clades_are_found_wherever_the_root_is():
    result = compare_trees("(a,(b,(c,(e,(d,f)))));", reference="((a,b),c,((d,e),f));")
    assert (result.clades_found, result.clades) == (2, 3)


def test_a_reference_may_be_typed_without_quotes():
    reference = "((Old Norse [?], b)north, (K'iche':1, d));"
    result = compare_trees("(('Old Norse',b),('K''iche''',d));", reference=reference)
    assert (result.quartet_distance, result.leaves) == (0, 4)


def test_a_reference_file_may_have_a_bom_and_several_lines():
    Path("tree.nwk").write_bytes("\ufeff[&R] ((a,b),\r\n  (c,d));\r\n\r\n".encode())
    assert compare_trees("((a,b),(c,d));", reference=Path("tree.nwk")).quartet_distance == 0


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("((a,b),(c,d);", "not one tree in Newick"),
        ("((a,b),(c,d));((a,c),(b,d));", "not one tree in Newick"),
        ("reference.nwk", "Path"),
        (Path("absent.nwk"), "cannot read"),
        ("((A,B),(C,D));", r"same name.*\['A', 'B', 'C'\]"),
        ("((a,b),(c,d),a);", "more than one leaf named 'a'"),
        (None, "not NoneType"),
    ],
)
def test_a_bad_reference_is_explained(reference, message):
    with pytest.raises(InputError, match=message):
        compare_trees("((a,b),(c,d));", reference=reference)
