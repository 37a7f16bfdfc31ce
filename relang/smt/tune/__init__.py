"""Tuning the decoder's weights."""

from relang.smt.tune.tuning import tune

__all__ = ["tune"]
