"""Trees apart from languages: joining, comparing, Newick and NEXUS."""

from relang.trees.comparison import compare_trees
from relang.trees.dendrogram import Dendrogram, split_key
from relang.trees.distances import centred, symmetric
from relang.trees.formats import NamedTree
from relang.trees.joining import join
from relang.trees.linked import LinkedTree
from relang.trees.matching import match_leaves
from relang.trees.reading import TreeLike, read_tree

__all__ = [
    "Dendrogram",
    "LinkedTree",
    "NamedTree",
    "TreeLike",
    "centred",
    "compare_trees",
    "join",
    "match_leaves",
    "read_tree",
    "split_key",
    "symmetric",
]
