"""Phrase-based translation into a low-resource language, helped by its relatives."""

from relang.smt.comparison import compare
from relang.smt.system import System, load
from relang.smt.training import train

__all__ = ["System", "compare", "load", "train"]
