"""The best distinct translations in a finished search.

Most paths through the search give the same words in other phrases. So each group of recombined nodes lists its own
distinct prefixes, best first, and only as far as a later node asks (Huang, Knight and Joshi 2006).
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relang._util.jit import kernel
from relang._util.ragged import mix
from relang._util.types import Ints

_PREFIX = np.dtype([("score", "f8"), ("words", "i8"), ("node", "i4"), ("shorter", "i4"), ("next", "i4")], align=True)
_CURSOR = np.dtype(
    [
        ("bound", "f8"),  # No prefix still to come through this node scores more.
        ("used", "i4"),  # The prefix of the previous group that this node extended last, or -1.
        ("first", "i4"),  # For a group's best node: the group's best prefix, or -1.
        ("finished", "?"),  # For a group's best node: whether all its prefixes are listed.
    ],
    align=True,
)
_MAX_PREFIXES = 5_000_000


class Paths(NamedTuple):
    """The arrays that paths are listed in."""

    nodes: Ints  # [translation, step]: from the last phrase back to the first, and then 0.
    prefixes: NDArray[Any]
    cursors: NDArray[Any]  # By node.
    waiting: Ints  # The groups that are each to list one more prefix.

    @classmethod
    def allocate(cls, length: int, nodes: int, n: int) -> "Paths":
        """Space for the ``n`` best translations of a sentence of up to ``length`` tokens."""
        return cls(
            np.empty((n, length), np.int32),
            np.empty(min(nodes * n + length + 2, _MAX_PREFIXES), _PREFIX),
            np.empty(nodes, _CURSOR),
            np.empty(length + 1, np.int64),
        )


@kernel
def _most_promising(nodes: NDArray[Any], cursors: NDArray[Any], group: int) -> int:
    best = recombined = group
    while recombined >= 0:
        if cursors[recombined].bound > cursors[best].bound:
            best = recombined
        recombined = nodes[recombined].recombined
    return best


@kernel
def _append_if_new(prefixes: NDArray[Any], head: Any, new: int) -> bool:
    last = -1
    other = head.first
    while other >= 0:
        if prefixes[other].words == prefixes[new].words:
            return False
        last = other
        other = prefixes[other].next
    if last < 0:
        head.first = new
    else:
        prefixes[last].next = new
    return True


@kernel
def _list_one_more(nodes: NDArray[Any], final: int, words: Ints, word_bounds: Ints, paths: Paths, count: int) -> int:
    """List the next prefix of group ``final``, if it has one. Return the new count of prefixes."""
    prefixes = paths.prefixes
    cursors = paths.cursors
    paths.waiting[0] = final
    depth = 0
    while depth >= 0 and count < len(prefixes):
        group = paths.waiting[depth]
        index = _most_promising(nodes, cursors, group)
        node = nodes[index]
        cursor = cursors[index]
        shorter = cursors[node.back].first if cursor.used < 0 else prefixes[cursor.used].next
        score = node.score + (prefixes[max(shorter, 0)].score - nodes[node.back].score)
        if cursor.bound == -np.inf:
            cursors[group].finished = True
            depth = depth - 1
        elif shorter < 0 and cursors[node.back].finished:
            cursor.bound = -np.inf
        elif shorter < 0:
            depth += 1
            paths.waiting[depth] = node.back
        elif score < cursor.bound:
            cursor.bound = score
        else:
            new = prefixes[count]
            cursor.used = shorter
            new.score = score
            new.words = prefixes[shorter].words
            new.node = index
            new.shorter = shorter
            new.next = -1
            for position in range(word_bounds[node.option], word_bounds[node.option + 1]):
                new.words = mix(new.words, words[position])
            if _append_if_new(prefixes, cursors[group], count):
                count = count + 1
                depth = depth - 1
    return count


@kernel
def list_paths(nodes: NDArray[Any], final: int, words: Ints, word_bounds: Ints, paths: Paths) -> int:
    """Fill ``paths.nodes``, given the best complete node and each option's words. Return how many were found."""
    prefixes = paths.prefixes
    cursors = paths.cursors
    for index in range(len(nodes)):
        cursor = cursors[index]
        cursor.bound = nodes[index].score
        cursor.used = -1
        cursor.first = -1
        cursor.finished = False
    cursors[0].first = 0
    cursors[0].finished = True
    empty = prefixes[0]
    empty.score = 0
    empty.words = 0
    empty.node = 0
    empty.shorter = 0
    empty.next = -1
    count = np.int64(1)
    whole = -1
    for found in range(len(paths.nodes)):
        count = _list_one_more(nodes, final, words, word_bounds, paths, count)
        whole = prefixes[whole].next if found else cursors[final].first
        if whole < 0:
            return found
        prefix = whole
        for step in range(paths.nodes.shape[1]):
            paths.nodes[found, step] = prefixes[prefix].node
            prefix = prefixes[prefix].shorter
    return len(paths.nodes)
