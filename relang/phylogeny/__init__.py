"""Which languages are related.

- `cluster` builds a tree from texts or from a `Wordlist`, and gives a `Clustering`.
- `Clustering.explain` gives an `Explanation` for letter models, and a `WordExplanation` for words.
- `nearest` ranks languages by how close they are to one text.
- `compare_trees` measures a tree against a known classification.
"""

from relang.phylogeny.clustering import cluster
from relang.phylogeny.explanation import Explanation, WordExplanation
from relang.phylogeny.nearest import nearest
from relang.phylogeny.result import Clustering
from relang.phylogeny.settings import DISTANCES, METHODS, PRESETS
from relang.phylogeny.words import Wordlist
from relang.text.reading import MAX_TEXTS
from relang.trees import compare_trees

__all__ = [
    "DISTANCES",
    "MAX_TEXTS",
    "METHODS",
    "PRESETS",
    "Clustering",
    "Explanation",
    "WordExplanation",
    "Wordlist",
    "cluster",
    "compare_trees",
    "nearest",
]
