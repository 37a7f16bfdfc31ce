"""From a symmetric matrix of distances to a tree."""

from dataclasses import replace

import numpy as np

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.trees.dendrogram import Dendrogram


def join(distances: Floats, method: str, apart: Floats | None = None, progress: bool = False) -> Dendrogram:
    """The tree by ``"average"``, ``"nj"`` or ``"unj"``. A join's score is the mean distance between its groups.

    Neighbour joining finds no root. It is put on the branch that parts no close relatives, going by ``apart`` (by
    default, the distances).
    """
    tree = topology(distances, method, progress)
    if method == "average" or not tree.joins:
        return tree
    tree = tree.rerooted(_widest_split(tree, distances if apart is None else apart))
    tree = _levelled(replace(tree, lengths=tree.lengths.clip(0)))
    return replace(tree, scores=tree.means_across(distances))


def topology(distances: Floats, method: str, progress: bool = False) -> Dendrogram:
    """The branches that `join` gives, without the work of finding a root for neighbour joining."""
    if len(distances) == 1:
        return Dendrogram([], np.zeros(1), np.zeros(0))
    if method == "average":
        return _average_linkage(distances)
    return _neighbour_joining(distances, method == "unj", progress)


def _average_linkage(distances: Floats) -> Dendrogram:
    from scipy.cluster.hierarchy import linkage

    steps = linkage(distances[np.triu_indices(len(distances), 1)], "average")
    return Dendrogram.from_heights([(int(a), int(b)) for a, b in steps[:, :2]], steps[:, 2] / 2, steps[:, 2])


def _neighbour_joining(distances: Floats, by_size: bool, progress: bool) -> Dendrogram:
    """Saitou and Nei's method or, ``by_size``, Gascuel's UNJ, in which a group counts as much as it has leaves."""
    n = len(distances)
    matrix = distances.copy()
    nodes = np.arange(n)
    sizes = np.ones(n)
    lengths = np.zeros(2 * n - 1)
    joins = []
    for remaining in progress_bar(range(n, 2, -1), label="joining", show=progress, unit="joins"):
        # The groups that remain fill the top left corner of the matrix.
        d = matrix[:remaining, :remaining]
        w = sizes[:remaining]
        i, j = _neighbours(d)
        others = w.copy()
        others[[i, j]] = 0
        to_i = (d[i, j] + others @ (d[i] - d[j]) / others.sum()) / 2
        to_j = d[i, j] - to_i
        joins.append((int(nodes[i]), int(nodes[j])))
        lengths[nodes[[i, j]]] = to_i, to_j

        # The new group takes the place of i.
        d[i] = d[:, i] = (w[i] * (d[i] - to_i) + w[j] * (d[j] - to_j)) / (w[i] + w[j])
        nodes[i] = 2 * n - remaining
        if by_size:
            w[i] += w[j]
        # The last group takes that of j.
        d[j] = d[:, j] = d[-1].copy()
        d[i, i] = d[j, j] = 0
        nodes[j] = nodes[remaining - 1]
        w[j] = w[-1]
    lengths[nodes[:2]] = matrix[0, 1] / 2
    return Dendrogram([*joins, (int(nodes[0]), int(nodes[1]))], lengths, np.zeros(n - 1))


def _neighbours(distances: Floats) -> tuple[int, int]:
    """The pair that is closest once each one's distance to all the others is allowed for; the lower index first."""
    remoteness = distances.sum(axis=1) / (len(distances) - 2)
    criterion = distances - remoteness
    np.fill_diagonal(criterion, np.inf)
    i = int((criterion.min(axis=1) - remoteness).argmin())
    j = int(criterion[i].argmin())
    return min(i, j), max(i, j)


def _widest_split(tree: Dendrogram, distances: Floats) -> int:
    """The node whose closest pair of one leaf inside and one outside is furthest apart; then, whose mean pair is.

    By the mean alone, a text that is only unusually long could be cut off from its close relatives.
    """
    # For each node that awaits its parent: the least and the total distance from its leaves to every leaf.
    closest = dict(enumerate(distances))
    sums = dict(enumerate(distances))
    widths = []
    for node, inside in enumerate(tree.members[:-1]):
        if children := tree.children(node):
            closest[node] = np.minimum(*map(closest.pop, children))
            sums[node] = np.add(*map(sums.pop, children))
        widths.append((np.delete(closest[node], inside).min(), np.delete(sums[node], inside).mean() / len(inside)))
    return widths.index(max(widths))


def _levelled(tree: Dendrogram) -> Dendrogram:
    """Slide the root along its branch until the leaves on both sides are as deep on average, or the branch ends."""
    sides = list(tree.joins[-1])
    depths = tree.depths()
    lengths = tree.lengths.copy()
    left, right = (depths[tree.members[side]].mean() for side in sides)
    shift = np.clip((left - right) / 2, -lengths[sides[1]], lengths[sides[0]])
    lengths[sides] += -shift, shift
    return replace(tree, lengths=lengths)
