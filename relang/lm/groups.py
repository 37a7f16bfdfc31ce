"""Ranking within the groups of an array."""

import numpy as np

from relang._types import Floats, Ints


def ranks_in_groups(groups: Ints) -> Ints:
    """How many equal values come before each value of a sorted array."""
    positions = np.arange(len(groups))
    return positions - np.maximum.accumulate(np.where(np.diff(groups, prepend=groups[:1]) != 0, positions, 0))


def best_of_groups(groups: Ints, merits: Floats | Ints, count: int) -> Ints:
    """The places of the ``count`` highest merits in each group: by group, best first, and in order where they tie."""
    order = np.lexsort((-merits, groups))
    return order[ranks_in_groups(groups[order]) < count]
