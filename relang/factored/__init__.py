"""Factored language models with generalised parallel back-off."""

from relang.factored._matrix import cross_entropies
from relang.factored._model import FactoredModel, train
from relang.factored._spec import COMBINATIONS, MAX_NODES, FactoredSpec, Node

__all__ = ["COMBINATIONS", "MAX_NODES", "FactoredModel", "FactoredSpec", "Node", "cross_entropies", "train"]
