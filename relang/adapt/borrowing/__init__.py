"""From a small text and related languages to a better model, in one call."""

from relang.adapt.borrowing._borrow import borrow
from relang.adapt.borrowing._result import Borrowing

__all__ = ["Borrowing", "borrow"]
