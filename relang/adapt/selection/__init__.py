"""Choosing the lines of a pool that best suit a target corpus.

- `select`, in ``selecting``, gives a `Selection`. ``methods`` prepares one of the ``rankers``, or ``cynical``.
- A `Pool` streams corpora past a ranker, here or on workers, and `KeptLines` holds the best. Mining shares both.
- `moore_lewis_scores` ranks a text that is in memory.
"""

from relang.adapt.selection.kept_lines import KeptLines, scores_table
from relang.adapt.selection.moore_lewis import moore_lewis_scores
from relang.adapt.selection.pool import ALL_ROWS, TARGET, Pool, PoolLike, evenly_spaced, has_no_blank_side, side_of
from relang.adapt.selection.rankers import RandomRanker
from relang.adapt.selection.result import Selection
from relang.adapt.selection.selecting import select

__all__ = [
    "ALL_ROWS",
    "TARGET",
    "KeptLines",
    "Pool",
    "PoolLike",
    "RandomRanker",
    "Selection",
    "evenly_spaced",
    "has_no_blank_side",
    "moore_lewis_scores",
    "scores_table",
    "select",
    "side_of",
]
