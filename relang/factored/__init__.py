"""Factored language models with generalised parallel back-off, and a search for their structure."""

from relang.factored._matrix import cross_entropies
from relang.factored._model import FactoredModel, train
from relang.factored._objectives import OBJECTIVES, evaluate
from relang.factored._search import SearchResult, search
from relang.factored._spec import COMBINATIONS, MAX_NODES, FactoredSpec, Node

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
