"""How far a tree is from a reference classification. Both are taken as unrooted."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from relang._util.types import Bools, Ints
from relang.errors import InputError, LimitError
from relang.text.named import MAX_TEXTS
from relang.trees.dendrogram import split_key
from relang.trees.reading import TreeLike, clades_of, leaf_name, leaf_names

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Clade


def compare_trees(tree: TreeLike, *, reference: TreeLike, encoding: str | None = None) -> pd.Series:
    """Compare a tree with a reference, on the leaves that both have.

    Parameters
    ----------
    tree, reference
        Newick text, the ``Path`` of a Newick file, or a ``Bio.Phylo`` tree. A node may have any number of children.
    encoding
        The encoding of the files. The default is UTF-8.

    Returns
    -------
    pandas.Series
        ``quartet_distance``: of the sets of four leaves that the reference divides into two pairs, the share that the
        tree does not divide in the same way. It is 0 at best, 2/3 by chance, and NaN if there is no such set.
        ``clades_found``, out of ``clades``: the reference's groups (of at least two leaves, and lacking at least two)
        that a branch of the tree divides from the other leaves. ``leaves``: how many were compared.
        ``left_out``: the names of the tree's leaves that the reference lacks.

    Examples
    --------
    >>> compare_trees("(((es,pt),de),(it,nl));", reference="((es,pt,it),(de,nl));").to_dict()
    {'quartet_distance': 0.66..., 'clades_found': 0, 'clades': 2, 'leaves': 5, 'left_out': []}
    """
    ours, theirs = clades_of(tree, "the tree", encoding), clades_of(reference, "the reference", encoding)
    our_names, their_names = leaf_names(ours, "the tree"), leaf_names(theirs, "the reference")
    names = sorted(our_names & their_names)
    if len(names) < 4:
        raise InputError(
            f"comparing needs 4 leaves with the same name in both trees, and there are {len(names)}: the tree has "
            f"names such as {sorted(our_names)[:3]}, the reference such as {sorted(their_names)[:3]}"
        )
    if len(names) > MAX_TEXTS:
        raise LimitError(f"the trees share {len(names):,} leaves, and the limit is {MAX_TEXTS:,}")
    first, second = _Forks(ours, names), _Forks(theirs, names)
    resolved, found = second.shared_quartets(second), set(first.splits())
    values = {
        "quartet_distance": 1 - first.shared_quartets(second) / resolved if resolved else float("nan"),
        "clades_found": sum(split in found for split in second.splits()),
        "clades": len(second.groups),
        "leaves": len(names),
        "left_out": sorted(our_names - their_names),
    }
    return pd.Series(values, dtype=object)


def _pairs(count: Ints) -> Ints:
    return count * (count - 1) // 2


class _Forks:
    """A tree, pruned to some leaves, as the *arms* of each inner node: the sets of leaves that lie in each direction.

    With the leaves in ``order``, an arm is the range from ``starts`` to ``ends`` or, if ``upward``, all outside it.
    """

    def __init__(self, clades: Sequence["Clade"], names: Sequence[str]) -> None:
        number = {name: i for i, name in enumerate(names)}
        order: list[int] = []
        spans: dict[int, tuple[int, int]] = {}
        forks = []
        for clade in reversed(clades):
            if clade.clades:
                below = [spans[id(child)] for child in clade.clades]
                spans[id(clade)] = span = below[0][0], below[-1][1]
                arms = [(*child, False) for child in below if child[0] < child[1]]
                arms += [(*span, True)] if span[1] - span[0] < len(names) else []
                forks += [arms] if len(arms) > 2 else []
            else:
                start = len(order)
                order += [number[leaf_name(clade)]] if leaf_name(clade) in number else []
                spans[id(clade)] = start, len(order)
        self.order, self._places = np.array(order), np.argsort(order)
        self.groups = {(start, end) for start, end in spans.values() if 1 < end - start < len(names) - 1}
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

    def shared_quartets(self, other: "_Forks") -> int:
        """How many quartets both trees divide into the same two pairs.

        The quartet ``ab|cd`` is seen from the fork where ``a`` and ``b`` part, with ``c`` and ``d`` in a third arm, and
        again from the fork where ``c`` and ``d`` part. So for each fork of one tree and each fork of the other, count
        the pairs that share an arm in both, times the pairs outside those two arms that share an arm in neither.
        """
        n, total = len(self.order), 0
        our_sizes = self._overlaps(np.ones((1, n), bool))
        for first, degree in zip(other.first_arms, other.degrees, strict=True):
            arms = other.arms(slice(first, first + degree))
            both, their_sizes = self._overlaps(arms), arms.sum(axis=1, keepdims=True)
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
