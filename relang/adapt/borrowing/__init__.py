"""From a small text and related languages to a better model, in one call.

`borrow` returns a `Borrowing`; `blend_texts` is its last step alone, for texts that are already rewritten.

- The texts: ``units``, ``splits`` (the target and its folds), ``relatives`` (rewriting), ``new_words`` (vocabulary).
- The model: ``counting`` and ``tables``; ``evidence`` (features); ``network`` and ``likelihood`` (the fit); ``blend``.
- The choices: ``validation`` (one trial), ``search`` (which trials), ``report`` and ``result``.
"""

from relang.adapt.borrowing.borrowing import blend_texts, borrow
from relang.adapt.borrowing.result import Borrowing

__all__ = ["Borrowing", "blend_texts", "borrow"]
