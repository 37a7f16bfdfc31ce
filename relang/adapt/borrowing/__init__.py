"""From a small text and related languages to a better model, in one call.

`borrow` returns a `Borrowing`; `blend_texts` is its last step alone, for texts that are already rewritten.

- ``texts`` says what to use, and ``blend`` how. ``units`` picks the blend for a tokenizer.
- ``validation`` scores one trial, ``choices`` decides which to run, and ``report`` and ``result`` tell of them.
"""

from relang.adapt.borrowing.borrowing import blend_texts, borrow
from relang.adapt.borrowing.result import Borrowing
from relang.adapt.borrowing.units import parse_tokenizer

__all__ = ["Borrowing", "blend_texts", "borrow", "parse_tokenizer"]
