"""Discounting at each node: what an event keeps, and what its context leaves to the paths below."""

from typing import NamedTuple

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.factored.lattice import Events, Lattice
from relang.factored.spec import Vertex
from relang.factored.windows import OUTSIDE
from relang.lm.ngrams import Counts, Discounts, NgramIndex, estimate, katz_totals
from relang.lm.tokens import BOS, SPECIALS


class NodeEstimate(NamedTuple):
    """A node's estimate: ``own`` for each event, and for each context the ``weight`` of the paths below.

    The two parts add up, except under Katz's rule, where the paths serve only the events with no ``own``.
    """

    own: Floats
    weight: Floats
    katz: bool


def smooth(lattice: Lattice, columns: Ints) -> tuple[list[NodeEstimate], Floats]:
    """A table for each node but the last, and the unigram distribution, in which a token's place is in ``columns``.

    Katz's weights depend on the paths below, and are left at 1.
    """
    tables: list[NodeEstimate] = []
    continuations: dict[int, Ints] = {}
    for place, (vertex, events) in enumerate(zip(lattice.graph, lattice.events, strict=True)):
        raw = _sums(events.at, lattice.windows.weights)
        continued = continuations.pop(place, raw)
        counts = continued if vertex.node.smoothing == "kneser-ney" else raw
        if not vertex.parents:
            break
        active = _active(lattice, place)
        tables.append(_discounted(vertex, events, counts * active))
        passed_on = np.where(active, 1, continued)
        for child, down in zip(vertex.children, lattice.down[place], strict=True):
            continuations[child] = np.maximum(_sums(down, passed_on), continuations.get(child, 0))
    by_token = _sums(columns[events.token], counts)
    unigrams = 10 ** estimate(Counts(SPECIALS, NgramIndex(len(by_token)), [by_token]), vertex.node.smoothing).probs[0]
    unigrams[BOS] = 0
    return tables, unigrams


def _sums(rows: Ints, counts: Ints) -> Ints:
    return np.bincount(rows, counts).astype(np.int64)


def _active(lattice: Lattice, place: int) -> Bools:
    """Which events a node counts: not those where all that it could drop lies before ``<s>``, and so says nothing."""
    nearest = min(min(path) for path in lattice.graph[place].node.paths)
    return lattice.windows.column(nearest, lattice.events[place].example) != OUTSIDE


def _discounted(vertex: Vertex, events: Events, counts: Ints) -> NodeEstimate:
    node = vertex.node
    contexts = events.context
    katz = node.smoothing == "good-turing"
    listed = counts >= (node.min_count or (2 if katz and len(vertex.parents) > 1 else 1))
    totals: Ints | Floats = np.bincount(contexts, counts)
    kept: Ints | Floats
    if katz:
        kept = listed * counts * Discounts.of(counts).good_turing().take(counts, mode="clip")
    elif node.smoothing == "kneser-ney":
        taken = np.array([0, *Discounts.of(counts).kneser_ney()])
        kept = listed * (counts - taken.take(counts, mode="clip"))
    else:
        kept = listed * counts
        totals = totals + np.bincount(contexts, counts > 0)
    mass = np.bincount(contexts, kept)
    if katz:
        totals = katz_totals(totals, mass)
    totals = np.maximum(totals, 1)
    return NodeEstimate(kept / totals[contexts], np.ones(len(mass)) if katz else (totals - mass) / totals, katz)


def katz_table(own: Floats, below: Floats, contexts: Ints, count: int) -> NodeEstimate:
    """The table whose weights make ``count`` contexts sum to 1, given what the paths give to each event."""
    free = 1 - np.bincount(contexts, below * (own > 0), count)
    # Where the paths leave almost no mass for unseen tokens, rescaling it is unstable, so they are used as they are.
    usable = free > 1e-9
    weight = np.divide(1 - np.bincount(contexts, own, count), free, out=np.ones(count), where=usable)
    return NodeEstimate(own * usable[contexts], weight, True)
