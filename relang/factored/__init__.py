"""Factored language models with generalised parallel back-off, and a search for their structure."""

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
