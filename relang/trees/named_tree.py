"""A tree with names, families and support: what is shown and written."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.errors import OptionError
from relang.trees.dendrogram import Dendrogram, split_key

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Tree


@dataclass(frozen=True, eq=False)
class NamedTree:
    """A tree as it is shown and written.

    Attributes
    ----------
    shape, names
        The binary tree, and the name of each leaf.
    support
        After a bootstrap, the support of each join in percent, or NaN.
    families
        The family of each leaf. A join between families is no evidence, so it is dotted and has no support.
    min_support
        If given, a branch with less support or with none is collapsed: its children become its parent's.
    """

    shape: Dendrogram
    names: Sequence[str]
    support: Floats | None = None
    families: Ints | None = None
    min_support: float | None = None

    @cached_property
    def within_family(self) -> Bools:
        """For each node, whether the branch above it has members of one family on both sides."""
        nodes = range(self.shape.root + 1)
        if self.families is None:
            return np.ones(len(nodes), bool)
        sizes = np.bincount(self.families)
        below = (np.bincount(self.families[self.shape.members[node]], minlength=len(sizes)) for node in nodes)
        return np.array([((counts > 0) & (counts < sizes)).any() for counts in below])

    def is_related(self, node: int) -> bool:
        """Whether all the children of a node have members of one family. True for a leaf."""
        if self.families is None or node < self.shape.size:
            return True
        families = (set(self.families[self.shape.members[child]].tolist()) for child in self.children[node])
        return bool(set.intersection(*families))

    def _groups_a_family(self, node: int) -> bool:
        """Whether the branch above a join sets off a family, or a part of one, from the other leaves."""
        return bool(self.within_family[self.shape.children(node)].any())

    def support_of(self, node: int) -> float | None:
        """The support of the branch above a node; ``None`` for a leaf, the root and a group of whole families."""
        if self.support is None or not self.shape.size <= node < self.shape.root or not self._groups_a_family(node):
            return None
        support = float(self.support[node - self.shape.size])
        return None if np.isnan(support) else support

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """The children of each node that is not collapsed. A node comes after its children."""
        children: dict[int, list[int]] = {}
        for node in range(self.shape.root + 1):
            groups = (children.pop(one) if self._is_collapsed(one) else [one] for one in self.shape.children(node))
            children[node] = [child for group in groups for child in group]
        return children

    def _is_collapsed(self, node: int) -> bool:
        if self.min_support is None or node < self.shape.size:
            return False
        if (support := self.support_of(node)) is not None:
            return support < self.min_support
        return not self._groups_a_family(node)

    @cached_property
    def lengths(self) -> Floats:
        """The length of the branch above each node. That of a collapsed branch is added to those below it."""
        lengths = self.shape.lengths.copy()
        parents = self.shape.parents()
        for node in reversed(range(self.shape.root)):
            if parents[node] not in self.children:
                lengths[node] += lengths[parents[node]]
        return lengths

    def rooted(self, outgroup: Collection[str]) -> "NamedTree":
        """The tree with its root on the branch between some leaves and the others."""
        wanted = sum(1 << leaf for leaf, name in enumerate(self.names) if name in outgroup)
        split = split_key(wanted, self.shape.size)
        if split == 0:
            raise OptionError("an outgroup has at least one of the names, and not all of them")
        splits = _splits(self.shape)
        if split not in splits:
            others = self._others_in_smallest_group(wanted)
            raise OptionError(
                f"the outgroup is not a group in this tree: the smallest one that holds it has {len(others):,} more, "
                f"such as {others[:5]}. Add those, or root on one name"
            )
        return self._rooted_above(splits.index(split))

    def _others_in_smallest_group(self, leaf_set: int) -> list[str]:
        everything = self.shape.leaf_sets[-1]
        sides = [side for leaves in self.shape.leaf_sets for side in (leaves, everything ^ leaves)]
        smallest = min((side for side in sides if side & leaf_set == leaf_set), key=int.bit_count)
        return [name for leaf, name in enumerate(self.names) if (smallest ^ leaf_set) >> leaf & 1]

    def rooted_at_midpoint(self) -> "NamedTree":
        """The tree with its root halfway along the longest path between two leaves."""
        shape = self.shape
        if not shape.joins:
            return self
        reaches = _reaches(shape)
        longest_path = max(reaches[left] + reaches[right] for left, right in shape.joins)
        # The deepest leaf is an end of a longest path, whose middle lies on the way from it to the root.
        parents = shape.parents()
        node = int(shape.depths()[: shape.size].argmax())
        while reaches[node] < longest_path / 2 and parents[node] != shape.root:
            node = int(parents[node])

        tree = self._rooted_above(node)
        left, right = tree.shape.joins[-1]
        reaches = _reaches(tree.shape)
        lengths = tree.shape.lengths.copy()
        shift = np.clip((reaches[left] - reaches[right]) / 2, -lengths[right], lengths[left])
        lengths[left] -= shift
        lengths[right] += shift
        return replace(tree, shape=replace(tree.shape, lengths=lengths))

    def _rooted_above(self, node: int) -> "NamedTree":
        """The tree with its root on the branch above a node. Support stays on its branch, and a score on its join."""
        old = self.shape
        new = old.rerooted(node)
        scores = {old.sides(join): score for join, score in enumerate(old.scores)}
        new = replace(new, scores=np.array([scores.get(new.sides(join), np.nan) for join in range(len(new.joins))]))
        if self.support is None:
            return replace(self, shape=new)
        support: dict[int, float] = {}
        for split, value in zip(_splits(old)[old.size :], self.support.tolist(), strict=True):
            support[split] = np.fmax(value, support.get(split, np.nan))  # The old root's two branches are one.
        moved = [support.get(split, np.nan) for split in _splits(new)[new.size :]]
        return replace(self, shape=new, support=np.array(moved))

    def biopython(self) -> "Tree":
        from Bio.Phylo.BaseTree import Clade, Tree

        clades: dict[int, Clade] = {}
        for node, children in self.children.items():
            name = None if children else self.names[node]
            clades[node] = Clade(
                float(self.lengths[node]), name, list(map(clades.pop, children)), self.support_of(node)
            )
        return Tree(clades[self.shape.root], rooted=True)


def _splits(shape: Dendrogram) -> list[int]:
    """The `split_key` of the branch above each node."""
    return [split_key(leaves, shape.size) for leaves in shape.leaf_sets]


def _reaches(shape: Dendrogram) -> Floats:
    """For each node, the longest way down from the top of its branch to a leaf."""
    reaches = shape.lengths.astype(float)
    for node, (left, right) in enumerate(shape.joins, shape.size):
        reaches[node] += max(reaches[left], reaches[right])
    return reaches
