"""Factored language models with generalised parallel back-off, and a search for their structure.

- `FactoredSpec`, `Node`: what a model conditions on, and how it backs off.
- `train`, `FactoredModel`: one model of one text.
- `search`, `SearchResult`, `evaluate`: finding a spec, and testing it on other texts.
- `cross_entropies`: every model applied to every text.
"""

from relang.factored.genetic_search import SearchResult, search
from relang.factored.matrix import cross_entropies
from relang.factored.model import FactoredModel, train
from relang.factored.objectives import OBJECTIVES, evaluate
from relang.factored.spec import COMBINATIONS, MAX_NODES, FactoredSpec, Node

__all__ = [
    "COMBINATIONS",
    "MAX_NODES",
    "OBJECTIVES",
    "FactoredModel",
    "FactoredSpec",
    "Node",
    "SearchResult",
    "cross_entropies",
    "evaluate",
    "search",
    "train",
]
