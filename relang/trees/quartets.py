"""Counting the quartets and the branches that two trees share, without listing the quartets."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from relang._util.types import Bools, Ints
from relang.trees.dendrogram import split_key


def _pairs(count: Ints) -> Ints:
    return count * (count - 1) // 2


class Forks:
    """A tree, pruned to some leaves, as the *arms* of each inner node: the sets of leaves that lie in each direction.

    With the leaves in ``order``, an arm is the range from ``starts`` to ``ends`` or, if ``upward``, all outside it.
    """

    def __init__(self, parents: Sequence[int], nodes: Sequence[int]) -> None:
        """``parents`` is in preorder, and -1 joins several trees. Leaf ``i`` hangs from ``nodes[i]``."""
        n = len(nodes)
        self.order = np.argsort(nodes, kind="stable")
        self._places = np.argsort(self.order)
        # The ranges of leaves just below each node. The last list is for the node -1.
        below: list[list[tuple[int, int]]] = [[] for _ in range(len(parents) + 1)]
        for place, leaf in enumerate(self.order.tolist()):
            below[nodes[leaf]].append((place, place + 1))
        #: The ranges that a branch divides off, with at least two leaves on each side, and the lowest node of each.
        self.groups: dict[tuple[int, int], int] = {}
        forks = []
        for node in range(len(parents) - 1, -2, -1):
            if not below[node]:
                continue
            start = min(below[node])[0]
            end = max(below[node])[1]
            arms = [(*child, False) for child in below[node]] + [(start, end, True)] * (end - start < n)
            if len(arms) > 2:
                forks.append(arms)
            if 1 < end - start < n - 1:
                self.groups.setdefault((start, end), node)
            if node >= 0:
                below[parents[node]].append((start, end))
        self.starts, self.ends, upward = np.array([arm for arms in forks for arm in arms]).T
        self.upward = upward > 0
        self.degrees = np.array([len(arms) for arms in forks])
        self.first_arms = np.cumsum(self.degrees) - self.degrees

    def splits(self) -> Iterator[int]:
        """A key for the branch above each group."""
        before = [0, *accumulate(1 << leaf for leaf in self.order.tolist())]
        return (split_key(before[end] - before[start], len(self.order)) for start, end in self.groups)

    def arms(self, which: slice) -> Bools:
        """Arms by leaves."""
        places = self._places
        return ((self.starts[which, None] <= places) & (places < self.ends[which, None])) ^ self.upward[which, None]

    def shared_quartets(self, other: "Forks") -> int:
        """How many quartets both trees divide into the same two pairs.

        The quartet ``ab|cd`` is seen from the fork where ``a`` and ``b`` part, with ``c`` and ``d`` in a third arm, and
        again from the fork where ``c`` and ``d`` part. So for each fork of one tree and each fork of the other, count
        the pairs that share an arm in both, times the pairs outside those two arms that share an arm in neither.
        """
        n = len(self.order)
        total = 0
        our_sizes = self._overlaps(np.ones((1, n), bool))
        for first, degree in zip(other.first_arms, other.degrees, strict=True):
            arms = other.arms(slice(first, first + degree))
            both = self._overlaps(arms)
            their_sizes = arms.sum(axis=1, keepdims=True)
            together = _pairs(both)
            apart = (
                _pairs(n - their_sizes - our_sizes + both)
                - _over_other_rows(_pairs(their_sizes - both))
                - self._over_other_arms(_pairs(our_sizes - both) - _over_other_rows(together))
            )
            total += int((together * apart).sum())
        return total // 2

    def _overlaps(self, sets: Bools) -> Ints:
        """Sets of leaves by arms: how many leaves they have in common."""
        running = np.zeros((len(sets), len(self.order) + 1), np.int64)
        np.cumsum(sets[:, self.order], axis=1, out=running[:, 1:])
        inside = running[:, self.ends] - running[:, self.starts]
        return np.where(self.upward, running[:, -1:] - inside, inside)

    def _over_other_arms(self, values: Ints) -> Ints:
        """For each column, the sum over the other arms of the same fork."""
        return np.repeat(np.add.reduceat(values, self.first_arms, axis=1), self.degrees, axis=1) - values


def _over_other_rows(values: Ints) -> Ints:
    return values.sum(axis=0) - values
