"""A rooted binary tree in arrays. Nothing here recurses, so a tree may be as deep as it has leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relang._util.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Leaves are the nodes ``0`` to ``n - 1``. Join ``k`` makes node ``n + k``, so the root is the last node.

    Attributes
    ----------
    joins
        The two nodes of each join.
    lengths
        The length of the branch above each node.
    scores
        What each join was chosen by.
    """

    joins: list[tuple[int, int]]
    lengths: Floats
    scores: Floats

    @classmethod
    def from_heights(cls, joins: list[tuple[int, int]], heights: Floats, scores: Floats) -> "Dendrogram":
        """The tree whose leaves are at height 0 and whose joins are at ``heights``, but never below a child."""
        n = len(joins) + 1
        height = np.concatenate([np.zeros(n), heights])
        lengths = np.zeros(2 * n - 1)
        for node, pair in enumerate(map(list, joins), n):
            height[node] = max(height[node], *height[pair])
            lengths[pair] = height[node] - height[pair]
        return cls(joins, lengths, scores)

    @property
    def size(self) -> int:
        """The number of leaves."""
        return len(self.joins) + 1

    @property
    def root(self) -> int:
        return 2 * len(self.joins)

    @cached_property
    def leaf_sets(self) -> list[int]:
        """For each node, an integer with a bit for each leaf below it."""
        sets = [1 << leaf for leaf in range(self.size)]
        for left, right in self.joins:
            sets.append(sets[left] | sets[right])
        return sets

    def sides(self, join: int) -> frozenset[int]:
        """The leaf sets of the two groups of a join."""
        return frozenset(self.leaf_sets[node] for node in self.joins[join])

    def children(self, node: int) -> list[int]:
        """In the order in which they are shown: the smaller group first, or else the one with the first leaf."""
        if node < self.size:
            return []
        sets = self.leaf_sets
        return sorted(
            self.joins[node - self.size], key=lambda child: (sets[child].bit_count(), sets[child] & -sets[child])
        )

    def preorder(self) -> Iterator[int]:
        """Every node, before its children."""
        stack = [self.root]
        while stack:
            yield (node := stack.pop())
            stack += reversed(self.children(node))

    @cached_property
    def members(self) -> list[Ints]:
        """For each node, the leaves below it in the order in which they are shown."""
        order = np.array([node for node in self.preorder() if node < self.size])
        members = [order] * (self.root + 1)
        start = 0
        for node in self.preorder():
            members[node] = order[start : start + self.leaf_sets[node].bit_count()]
            if node < self.size:
                start += 1
        return members

    def parents(self) -> Ints:
        """The parent of each node. The root is its own."""
        parents = np.full(self.root + 1, self.root)
        parents[np.array(self.joins, int).ravel()] = np.repeat(np.arange(self.size, self.root + 1), 2)
        return parents

    def depths(self) -> Floats:
        """The length of the path from the root to each node."""
        depths = np.zeros(self.root + 1)
        parents = self.parents()
        for node in reversed(range(self.root)):
            depths[node] = depths[parents[node]] + self.lengths[node]
        return depths

    def means_across(self, matrix: Floats, weights: Floats | None = None) -> Floats:
        """For each join, the mean of a symmetric matrix over the pairs of leaves that it brings together."""
        return JoinMeans.of(self, weights)(matrix)

    def rerooted(self, node: int) -> "Dendrogram":
        """The same unrooted tree with the root in the middle of the branch above ``node``.

        The joins between that branch and the old root are turned over, and come last. Scores are not carried over.
        """
        parents = self.parents()
        path = [node]
        while path[-1] != self.root:
            path.append(int(parents[path[-1]]))
        turned = set(path[1:])
        kept = [old for old in range(self.root) if old not in turned]
        new = {old: i for i, old in enumerate(kept)}
        joins = [(new[a], new[b]) for a, b in (self.joins[old - self.size] for old in kept[self.size :])]
        lengths = list(self.lengths[kept])
        siblings = [new[sum(self.joins[parents[old] - self.size]) - old] for old in path[:-1]]
        # The old root is no node of the unrooted tree: its two branches are one.
        rest = siblings.pop()
        lengths[rest] += self.lengths[path[-2]]
        for old, sibling in reversed(list(zip(path, siblings, strict=False))):
            joins.append((rest, sibling))
            rest = len(lengths)
            lengths.append(self.lengths[old])
        lengths[new[node]] = lengths[rest] = lengths[rest] / 2
        return Dendrogram([*joins, (new[node], rest)], np.array([*lengths, 0]), np.zeros(len(self.joins)))


@dataclass(frozen=True, eq=False)
class JoinMeans:
    """`Dendrogram.means_across` for many matrices: the join of each of their cells, and its weight in that join."""

    joins: Ints
    shares: Floats

    @classmethod
    def of(cls, tree: Dendrogram, weights: Floats | None = None) -> "JoinMeans":
        # Each pair has the number of its join in one of its two cells; all other cells fall in a spare bin.
        joins = np.full((tree.size, tree.size), len(tree.joins), np.int32)
        for number, (left, right) in enumerate(tree.joins):
            joins[np.ix_(tree.members[left], tree.members[right])] = number
        weights = np.ones(joins.shape) if weights is None else weights
        totals = np.bincount(joins.ravel(), weights.ravel())
        return cls(joins.ravel(), weights / np.maximum(totals, 1e-12)[joins])

    def __call__(self, matrix: Floats) -> Floats:
        return np.bincount(self.joins, (matrix * self.shares).ravel())[:-1].astype(float)


def split_key(leaf_set: int, size: int) -> int:
    """The same integer for a set of leaves and for all the others: a branch of an unrooted tree."""
    return leaf_set ^ ((1 << size) - 1) if leaf_set & 1 else leaf_set
