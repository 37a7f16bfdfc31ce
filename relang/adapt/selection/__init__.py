"""Choosing the lines of a pool that best suit a target corpus."""

from relang.adapt.selection.moore_lewis import moore_lewis_scores
from relang.adapt.selection.result import Selection
from relang.adapt.selection.selecting import select

__all__ = ["Selection", "moore_lewis_scores", "select"]
