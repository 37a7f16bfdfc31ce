"""Phrase-based translation into a low-resource language, helped by its relatives.

- `train`: from sentence pairs to a `System`, which translates.
- `load`: a system that was saved.
- `compare`: BLEU, chrF and significance.

A system is built by ``alignment`` and ``phrases/``, run by ``decode/`` and tuned by ``tune/``.
"""

from relang.smt.comparison import compare
from relang.smt.system import System, load
from relang.smt.training import train

__all__ = ["System", "compare", "load", "train"]
