"""The algorithm of Drellishak (2006): join the two texts with the lowest perplexity, retrain, and repeat."""

from collections.abc import Callable, Sequence

import numpy as np

from relang._util.progress import progress_bar
from relang.phylogeny.letters.perplexity import PairTotals
from relang.trees import Dendrogram


def merge(first: PairTotals, retrain: Callable[[Sequence[int]], PairTotals], progress: bool = False) -> Dendrogram:
    """The tree of merges. Scores are perplexities, and a join's height is half of its cross-entropy in bits.

    ``first`` scores the texts under their own models, and ``retrain`` under one model of the texts with the given
    numbers. No merged text is ever scored: its totals are the sums of its parts'.
    """
    n = len(first.tokens)
    members = {slot: [slot] for slot in range(n)}
    totals = np.array(first)  # Fields by models by texts.
    bits = first.bits()
    np.fill_diagonal(bits, np.inf)
    # A merged text takes over the row and the column of its first part.
    nodes = list(range(n))
    slots = np.arange(n)
    joins = []
    lowest = []
    for node in progress_bar(range(n, 2 * n - 1), label="merging", show=progress, unit="merges"):
        kept, gone = sorted(divmod(int(bits.argmin()), n))
        joins.append((nodes[kept], nodes[gone]))
        lowest.append(min(bits[kept, gone], bits[gone, kept]))
        nodes[kept] = node
        slots[slots == gone] = kept
        members[kept] += members.pop(gone)
        if not (others := [slot for slot in members if slot != kept]):
            break
        totals[:, :, kept] += totals[:, :, gone]
        totals[:, kept] = [np.bincount(slots, field[0], n) for field in retrain(members[kept])]
        bits[gone] = bits[:, gone] = np.inf
        bits[kept, others] = PairTotals(*totals[:, kept, others]).bits()
        bits[others, kept] = PairTotals(*totals[:, others, kept]).bits()
    return Dendrogram.from_heights(joins, np.array(lowest) / 2, 2 ** np.array(lowest))
