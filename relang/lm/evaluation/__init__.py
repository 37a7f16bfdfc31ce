"""Comparing models on held-out text."""

from relang.lm.evaluation.comparison import Models, compare, named_models, shared_tokenizer
from relang.lm.evaluation.held_out import HeldOut, held_out_lines
from relang.lm.evaluation.open_vocabulary import OpenScores, open_log10_probs

__all__ = [
    "HeldOut",
    "Models",
    "OpenScores",
    "compare",
    "held_out_lines",
    "named_models",
    "open_log10_probs",
    "shared_tokenizer",
]
