"""Generalised parallel back-off: the probabilities of a text under a smoothed graph.

A mean of distributions is a distribution, so it is computed for the text's events alone. The other combinations must
be divided by their sum over the vocabulary, which takes whole distributions at their node and all below it.
"""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from relang._util.arrays import ranges
from relang._util.types import Floats, Ints
from relang.factored.lattice import Lattice, overlap
from relang.factored.smoothing import NodeEstimate, katz_table, smooth
from relang.factored.spec import TOKEN, Node
from relang.lm.tokens import BOS, SPECIALS

#: Probabilities held at once for each node, when whole distributions are needed.
_BLOCK = 2**16
#: Keeps products of products from reaching zero.
_FLOOR = 1e-100


class SmoothedGraph(NamedTuple):
    """A graph with its estimates. Its vocabulary is that of its text: ``columns`` has each token's place in it."""

    lattice: Lattice
    columns: Ints
    tables: list[NodeEstimate]
    unigrams: Floats


def smooth_graph(lattice: Lattice) -> SmoothedGraph:
    """Estimate every node of a graph from the events of a training text."""
    seen = np.union1d(lattice.events[-1].token, np.arange(len(SPECIALS)))
    columns = np.zeros(lattice.windows.sizes[TOKEN], np.int64)
    columns[seen] = np.arange(len(seen))
    model = SmoothedGraph(lattice, columns, *smooth(lattice, columns))
    if any(table.katz for table in model.tables):
        GraphScorer(model, lattice).probabilities(set_katz_weights=True)
    return model


class GraphScorer:
    """One model applied to one text."""

    def __init__(self, model: SmoothedGraph, text: Lattice) -> None:
        self._model = model
        self._text = text
        self._graph = text.graph
        self._shared = list(map(overlap, text.events[:-1], model.lattice.events))
        self._sums: dict[int, Floats] = {}

    def probabilities(self, set_katz_weights: bool = False) -> Floats:
        """The probability of each event of the top node. Katz's weights can be set when this is the training text."""
        model = self._model
        text = self._text
        last = len(self._graph) - 1
        self._find_sums()
        probs = {last: model.unigrams[model.columns[text.events[last].token]]}
        for place in reversed(range(last)):
            vertex = self._graph[place]
            events = text.events[place]
            shared = self._shared[place]
            paths = [probs[child][down] for child, down in zip(vertex.children, text.down[place], strict=True)]
            below = _combined(vertex.node, paths)
            if place in self._sums:
                below /= self._sums[place][events.context]
            if set_katz_weights and model.tables[place].katz:
                model.tables[place] = katz_table(model.tables[place].own, below, events.context, events.contexts)
            table = model.tables[place]
            below *= _weights(table, shared.contexts)[events.context]
            probs[place] = _with_own(below, shared.events, table.own[shared.trained], table.katz)
        return probs[0]

    def mass(self, members: Floats) -> Floats:
        """For each event of the top node, the sum of its context's distribution times ``members``."""
        return np.concatenate([block @ members for block in self._distributions(0)])[self._text.events[0].context]

    def _find_sums(self) -> None:
        for place, vertex in enumerate(self._graph):
            if _needs_sum(vertex.node) and place not in self._sums:
                for _ in self._distributions(place):
                    pass

    def _distributions(self, top: int) -> Iterator[Floats]:
        """The distributions in a node's contexts, a block at a time. Notes the sums of that node and all below it."""
        count = self._text.events[top].contexts
        step = 1 + _BLOCK // len(self._model.unigrams)
        for start in range(0, count, step):
            contexts: dict[int, Ints] = {top: np.arange(start, min(start + step, count))}
            lower = {}
            for place in range(top, len(self._graph) - 1):
                if place in contexts:
                    lower[place] = self._text.contexts_below(place, contexts[place])
                    for child, rows in zip(self._graph[place].children, lower[place], strict=True):
                        if child not in contexts:
                            contexts[child] = np.unique(rows)
            blocks = {len(self._graph) - 1: self._model.unigrams[None]}
            for place in reversed(lower):
                paths = zip(self._graph[place].children, lower[place], strict=True)
                below = [blocks[child].take(np.searchsorted(contexts[child], rows), axis=0) for child, rows in paths]
                blocks[place] = self._block(place, contexts[place], below)
            yield blocks[top]

    def _block(self, place: int, contexts: Ints, paths: list[Floats]) -> Floats:
        """A node's distributions in some contexts, from those of its paths."""
        node = self._graph[place].node
        table = self._model.tables[place]
        trained = self._model.lattice.events[place]
        block = _combined(node, paths)
        if _needs_sum(node):
            block[:, BOS] = 0
            sums = block.sum(axis=1)
            if place not in self._sums:
                self._sums[place] = np.empty(self._text.events[place].contexts)
            self._sums[place][contexts] = sums
            block /= sums[:, None]
        rows = self._shared[place].contexts[contexts]
        lengths = np.where(rows >= 0, trained.starts[rows + 1] - trained.starts[rows], 0)
        events = ranges(trained.starts[rows], lengths)
        owners = np.repeat(np.arange(len(rows)), lengths)
        cells = owners * block.shape[1] + self._model.columns[trained.token[events]]
        if table.katz:
            own, weight, _ = katz_table(table.own[events], block.take(cells), owners, len(rows))
        else:
            own = table.own[events]
            weight = _weights(table, rows)
        block *= weight[:, None]
        return _with_own(block.ravel(), cells, own, table.katz).reshape(block.shape)


def _needs_sum(node: Node) -> bool:
    return len(node.paths) > 1 and node.combine not in ("mean", "wmean")


def _weights(table: NodeEstimate, contexts: Ints) -> Floats:
    """The weight of the paths in some contexts, which is 1 in those that training did not have."""
    return np.where(contexts >= 0, table.weight[contexts], 1)


def _with_own(probs: Floats, cells: Ints, own: Floats, katz: bool) -> Floats:
    probs[cells] = np.where(own > 0, own, probs[cells]) if katz else own + probs[cells]
    return probs


def _combined(node: Node, paths: list[Floats]) -> Floats:
    """The paths' probabilities as one, which is yet to be divided by its sum if `_needs_sum`. Overwrites them."""
    if len(paths) == 1:
        return paths[0]
    if not _needs_sum(node):
        shares = np.array(node.weights or [1] * len(paths), float)
        for path, share in zip(paths, shares / shares.sum(), strict=True):
            path *= share
    elif node.combine == "gmean":
        for path in paths:
            path **= 1 / len(paths)
    join = {"max": np.maximum, "min": np.minimum, "prod": np.multiply, "gmean": np.multiply}.get(node.combine, np.add)
    result = reduce(lambda total, path: join(total, path, out=total), paths)
    return np.maximum(result, _FLOOR, out=result) if node.combine == "prod" else result
