"""Which languages are related: distances between texts, trees, their comparison and their pictures."""

from relang.phylogeny.clustering import cluster
from relang.phylogeny.explanation import Explanation
from relang.phylogeny.relatives import nearest
from relang.phylogeny.result import Clustering
from relang.phylogeny.settings import DISTANCES, METHODS, PRESETS
from relang.text.named import MAX_TEXTS
from relang.trees.comparison import compare_trees

__all__ = [
    "DISTANCES",
    "MAX_TEXTS",
    "METHODS",
    "PRESETS",
    "Clustering",
    "Explanation",
    "cluster",
    "compare_trees",
    "nearest",
]
