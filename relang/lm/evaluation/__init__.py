"""Comparing models on held-out text."""

from relang.lm.evaluation.comparison import compare
from relang.lm.evaluation.held_out import HeldOut, held_out_lines
from relang.lm.evaluation.model_sets import Models, Named, named_models, shared_tokenizer
from relang.lm.evaluation.open_vocabulary import OpenScores, open_log10_probs
from relang.lm.evaluation.significance import Gain, paired_gain

__all__ = [
    "Gain",
    "HeldOut",
    "Models",
    "Named",
    "OpenScores",
    "compare",
    "held_out_lines",
    "named_models",
    "open_log10_probs",
    "paired_gain",
    "shared_tokenizer",
]
