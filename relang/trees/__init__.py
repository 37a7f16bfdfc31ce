"""Trees apart from languages: joining, comparing, Newick and NEXUS."""

from relang.trees.comparison import compare_trees
from relang.trees.dendrogram import Dendrogram, JoinMeans, split_key
from relang.trees.distances import centred, symmetric
from relang.trees.joining import join, topology
from relang.trees.matching import match_leaves
from relang.trees.named_tree import NamedTree
from relang.trees.reading import TreeLike, read_tree
from relang.trees.writing import cognates_to_nexus, plain_names, to_newick, to_nexus, to_spreadsheet, to_text

__all__ = [
    "Dendrogram",
    "JoinMeans",
    "NamedTree",
    "TreeLike",
    "centred",
    "cognates_to_nexus",
    "compare_trees",
    "join",
    "match_leaves",
    "plain_names",
    "read_tree",
    "split_key",
    "symmetric",
    "to_newick",
    "to_nexus",
    "to_spreadsheet",
    "to_text",
    "topology",
]
