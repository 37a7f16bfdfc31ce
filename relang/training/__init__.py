"""`train` and `load`, the two ways to get a model, and `train_encoded` for a text that is in memory as ids.

The built-in backend goes from ``reading`` through ``pipeline`` to ``model_in_parts``.
"""

from relang.training.models import load, train, train_encoded

__all__ = ["load", "train", "train_encoded"]
