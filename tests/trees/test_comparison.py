"""Comparing a tree with a reference."""

import random
from itertools import combinations

import pandas as pd
import pytest
from random_trees import NAMES, random_tree

from relang.phylogeny import compare_trees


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


FAMILIES = {"a": "North", "b": "North", "c": "South", "d": "South", "e": "South", "f": "Isolate", "g": None, "h": " "}


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_families_are_a_tree_with_one_level(kind):
    tree = "(((a,b),c),((d,e),(f,(g,h))));"
    result = compare_trees(tree, reference=kind(FAMILIES))
    assert result.quartet_distance == compare_trees(tree, reference="((a,b),(c,d,e),f);").quartet_distance > 0
    assert (result.clades_found, result.missed, result.left_out) == (1, {"South": ["c", "d", "e"]}, ["g", "h"])


def test_lineages_are_nested_and_a_subgroups_name_may_recur():
    lineages = {"a": ("X", "West"), "b": ("X", "West"), "c": ["X"], "d": ("Y", "West"), "e": ("Y", "West"), "f": "Z"}
    result = compare_trees("(((a,b),c),((d,e),f));", reference=lineages)
    assert (result.quartet_distance, result.clades_found, result.clades) == (0, 3, 3)


def test_a_missed_clade_without_a_name_is_named_by_its_members():
    result = compare_trees("((a,c),(b,d),(e,f));", reference="(((a,b)95,c)Upper,d,(e,f));")
    assert list(result.missed.items()) == [("a+b", ["a", "b"]), ("Upper", ["a", "b", "c"])]


def test_one_family_says_nothing():
    result = compare_trees("((a,b),(c,d));", reference=dict.fromkeys("abcd", "All"))
    assert pd.isna(result.quartet_distance)
    assert (result.clades, result.missed) == (0, {})
