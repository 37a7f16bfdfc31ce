"""From a small text and related languages to a better model, in one call."""

from relang.adapt.borrowing.borrowing import borrow
from relang.adapt.borrowing.result import Borrowing

__all__ = ["Borrowing", "borrow"]
