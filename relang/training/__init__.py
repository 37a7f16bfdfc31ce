"""`train` and `load`: the two ways to get a model."""

from relang.training.models import load, train, train_encoded

__all__ = ["load", "train", "train_encoded"]
