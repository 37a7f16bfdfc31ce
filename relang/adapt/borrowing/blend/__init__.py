"""How `borrow` blends the texts' counts into one model.

- ``counts`` sets the texts' n-grams side by side, and ``features`` describes each.
- ``interpolation`` gives the model for a ``network``, which ``fitting`` trains by the ``likelihood`` of held-out text.
- ``blenders`` does these steps for characters and subwords; ``words`` for words, with their ``spelling``; and
  ``hybrid`` for both units.
"""

from relang.adapt.borrowing.blend.blenders import Blender, PieceBlender
from relang.adapt.borrowing.blend.features import word_tokens
from relang.adapt.borrowing.blend.hybrid import HybridBlender
from relang.adapt.borrowing.blend.words import WordBlender

__all__ = ["Blender", "HybridBlender", "PieceBlender", "WordBlender", "word_tokens"]
