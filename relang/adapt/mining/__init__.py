"""Finding a language's own lines in a pool, from a seed of its sentences and no labels.

- `mine`, in ``mining``, streams the pool and gives `MinedLines`.
- ``learning`` trains the ``classifier``: an ``svm`` and ``naive_bayes``, both on ``features``.
- ``likeness`` judges a whole cluster of lines.
"""

from relang.adapt.mining.mining import mine
from relang.adapt.mining.result import MinedLines

__all__ = ["MinedLines", "mine"]
