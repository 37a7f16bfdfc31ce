"""Word alignment of a parallel text: one set of links from those of the two directions."""

from typing import NamedTuple

import numpy as np

from relang._util.jit import kernel
from relang._util.ragged import Ragged
from relang._util.types import Bools, Ints
from relang.alignment import align_both_ways, stems
from relang.smt.bitext import Bitext

_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


class Links(NamedTuple):
    """Aligned tokens, as positions in the whole source text and the whole target text."""

    source: Ints
    target: Ints


def align(bitext: Bitext, progress: bool = False) -> Links:
    """Align all the corpora together in both directions, and symmetrise. Nothing is learned from the held-out one."""
    source, target = (stems(side.text, side.words) for side in (bitext.source, bitext.target))
    return grow_diag_final_and(*align_both_ways(source, target, held_out=bitext.sizes[-1], progress=progress))


def grow_diag_final_and(source: Ragged, target: Ragged) -> Links:
    """Symmetrise as in Koehn et al. (2005). Each side gives its tokens' partners within the sentence, or -1."""
    links = np.empty((2, len(source.values) + len(target.values)), np.int64)
    linked = np.zeros(len(source.values), np.bool_), np.zeros(len(target.values), np.bool_)
    count = _symmetrise(source.values, source.bounds, target.values, target.bounds, *linked, links)
    return Links(links[0, :count], links[1, :count])


@kernel
def _link(source: int, target: int, source_linked: Bools, target_linked: Bools, links: Ints, count: int) -> int:
    links[0, count] = source
    links[1, count] = target
    source_linked[source] = target_linked[target] = True
    return count + 1


@kernel
def _symmetrise(
    source: Ints,
    source_bounds: Ints,
    target: Ints,
    target_bounds: Ints,
    source_linked: Bools,
    target_linked: Bools,
    links: Ints,
) -> int:
    count = np.int64(0)
    for sentence in range(len(source_bounds) - 1):
        s0, s1 = source_bounds[sentence], source_bounds[sentence + 1]
        t0, t1 = target_bounds[sentence], target_bounds[sentence + 1]
        grown = count
        for s in range(s0, s1):
            if source[s] >= 0 and target[t0 + source[s]] == s - s0:
                count = _link(s, t0 + source[s], source_linked, target_linked, links, count)
        while grown < count:
            for down, across in _NEIGHBOURS:
                s = links[0, grown] + down
                t = links[1, grown] + across
                proposed = s0 <= s < s1 and t0 <= t < t1 and (source[s] == t - t0 or target[t] == s - s0)
                if proposed and not (source_linked[s] and target_linked[t]):
                    count = _link(s, t, source_linked, target_linked, links, count)
            grown += 1
        for s in range(s0, s1):
            if source[s] >= 0 and not source_linked[s] and not target_linked[t0 + source[s]]:
                count = _link(s, t0 + source[s], source_linked, target_linked, links, count)
        for t in range(t0, t1):
            if target[t] >= 0 and not target_linked[t] and not source_linked[s0 + target[t]]:
                count = _link(s0 + target[t], t, source_linked, target_linked, links, count)
    return int(count)
