"""Beam search for the translation of one sentence.

Stack ``n`` holds the partial translations that cover ``n`` source tokens. Each stack is filled best first: every way
of extending an earlier hypothesis waits in a heap under an estimate of its score, and only the most promising are
scored by the language model. Hypotheses that no later step can tell apart are recombined, and the losers stay linked
to the winner for n-best lists.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relang._util.heap import Heap, drop_top, push, replace_top
from relang._util.jit import kernel
from relang._util.ragged import mix
from relang._util.types import Floats, Ints
from relang.lm.ngrams import Automaton, advance
from relang.lm.tokens import EOS
from relang.smt.phrases import DISCONTINUOUS, MONOTONE, SWAP

NODE = np.dtype(
    [
        ("score", "f8"),
        ("future", "f8"),  # An estimate of the score of the tokens still to translate.
        ("signature", "i8"),  # A hash of all that later steps depend on.
        ("covered", "i8"),  # Bit i: whether token gap + i is translated.
        ("lm", "f4"),  # The log probability of the last phrase's words.
        ("state", "i4"),  # Of the language model.
        ("back", "i4"),
        ("recombined", "i4"),  # The next node with this signature, or -1.
        ("option", "i4"),
        ("gap", "i2"),  # The first token that is not translated.
        ("start", "i2"),
        ("end", "i2"),
        ("jump", "i1"),
        ("orientation", "i1"),
    ],
    align=True,
)
_EXTENSION = np.dtype(
    [
        ("base", "f8"),
        ("future", "f8"),
        ("back", "i4"),
        ("option", "i4"),
        ("start", "i2"),
        ("end", "i2"),
        ("orientation", "i1"),
    ],
    align=True,
)
_UNREACHABLE = -1e30


class ScoredOptions(NamedTuple):
    """Translation options with their weighted scores. Those of one source phrase lie together, best first."""

    scores: Floats  # Of the features that do not depend on context.
    estimates: Floats  # The same, plus the language model without context.
    orientations: Floats  # Three orientations to the previous phrase, three to the next.
    reordering_classes: Ints  # Equal where the last three are.
    lm_words: Ints
    lm_bounds: Ints
    lm_weight: float
    distortion_weight: float


class Workspace(NamedTuple):
    """The arrays that a search works in, and its limits."""

    nodes: NDArray[Any]
    stacks: Ints  # [tokens covered, rank]: a node, or -1.
    future: Floats  # [start, end]
    extensions: NDArray[Any]
    heap: Heap
    slots: Ints  # A hash table from signature to the best node.
    tries: int
    distortion_limit: int

    @classmethod
    def allocate(cls, length: int, phrase_length: int, beam: int, tries: int, distortion_limit: int) -> "Workspace":
        """Space for a sentence of up to ``length`` tokens, keeping ``beam`` of ``tries`` hypotheses in each stack."""
        extensions = beam * phrase_length * (distortion_limit + 1)
        return cls(
            np.empty(length * tries + 1, NODE),
            np.empty((length + 1, beam), np.int64),
            np.empty((length + 1, length + 1)),
            np.empty(extensions, _EXTENSION),
            Heap.allocate(max(extensions, tries)),
            np.empty(2 << tries.bit_length(), np.int64),
            tries,
            distortion_limit,
        )


@kernel
def _estimate_futures(spans: Ints, estimates: Floats, future: Floats) -> None:
    for end in range(len(spans) + 1):
        future[end, end] = 0
        for start in range(end - 1, -1, -1):
            best = _UNREACHABLE
            for length in range(1, min(spans.shape[1], end - start) + 1):
                first, stop = spans[start, length - 1, 0], spans[start, length - 1, 1]
                if first < stop:
                    best = max(best, estimates[first] + future[start + length, end])
            future[start, end] = best


@kernel
def _queue_extensions(spans: Ints, choices: ScoredOptions, space: Workspace, back: int, length: int, size: int) -> int:
    """Queue each span of ``length`` tokens that node ``back`` may translate next. Return the heap's new size."""
    node = space.nodes[back]
    limit = space.distortion_limit
    future = space.future
    opening = node.gap  # Where the untranslated stretch around the span begins.
    # A span that leaves a gap behind must end near enough for the way back to be within the limit.
    for start in range(node.gap, min(max(node.gap, node.gap + limit - length), len(spans) - length) + 1):
        ahead = node.covered >> (start - node.gap)
        end = start + length
        if ahead & 1:
            opening = start + 1
        option = spans[start, length - 1, 0]
        jump = abs(start - node.end)
        if ahead & ((1 << length) - 1) or jump > limit or option == spans[start, length - 1, 1]:
            continue
        closing = end if ahead else len(spans)
        while ahead and not (ahead >> (closing - start)) & 1:
            closing += 1
        new = space.extensions[size]
        new.back = back
        new.option = option
        new.start = start
        new.end = end
        new.orientation = MONOTONE if start == node.end else SWAP if end == node.start else DISCONTINUOUS
        new.base = node.score - choices.distortion_weight * jump
        if back:
            new.base += choices.orientations[node.option, 3 + new.orientation]
        new.future = node.future - future[opening, closing] + future[opening, start] + future[end, closing]
        # The jump back to a gap must be paid sooner or later, so it counts against the hypothesis now.
        owed = choices.distortion_weight * (end - node.gap) if start > node.gap else 0.0
        estimate = (
            new.base + new.future + choices.estimates[option] + choices.orientations[option, new.orientation] - owed
        )
        size = push(space.heap, size, estimate, size)
    return size


@kernel
def _extend(extension: Any, choices: ScoredOptions, lm: Automaton, nodes: NDArray[Any], index: int, last: bool) -> None:
    """Make node ``index`` by applying an extension's current option."""
    node = nodes[index]
    old = nodes[extension.back]
    option = extension.option
    state = np.int64(old.state)
    log_prob = 0.0
    for position in range(choices.lm_bounds[option], choices.lm_bounds[option + 1] + last):
        word = choices.lm_words[position] if position < choices.lm_bounds[option + 1] else EOS
        state, step = advance(lm, state, np.int64(word))
        log_prob += step
    gap = np.int64(old.gap)
    covered = old.covered | ((1 << (extension.end - extension.start)) - 1) << (extension.start - gap)
    while covered & 1:
        gap = gap + 1
        covered = covered >> 1
    node.back = extension.back
    node.option = option
    node.start = extension.start
    node.end = extension.end
    node.gap = gap
    node.covered = covered
    node.state = state
    node.lm = log_prob
    node.recombined = -1
    node.orientation = extension.orientation
    node.jump = abs(extension.start - old.end)
    node.future = extension.future
    node.score = extension.base + choices.scores[option] + choices.orientations[option, node.orientation]
    node.score += choices.lm_weight * log_prob
    swappable = node.start if node.start > gap else 0
    place = gap | node.end << 10 | swappable << 20 | state << 30
    node.signature = 0 if last else mix(mix(choices.reordering_classes[option], place), covered)


@kernel
def _recombine(nodes: NDArray[Any], slots: Ints, index: int) -> None:
    """Put a node in the list of those with its signature, whose best stays at its head."""
    node = nodes[index]
    slot = node.signature & (len(slots) - 1)
    while slots[slot] >= 0 and nodes[slots[slot]].signature != node.signature:
        slot = (slot + 1) & (len(slots) - 1)
    best = slots[slot]
    if best < 0 or node.score > nodes[best].score:
        node.recombined = best
        slots[slot] = index
    else:
        node.recombined = nodes[best].recombined
        nodes[best].recombined = index


@kernel
def _keep_best(space: Workspace, stack: Ints, distortion_weight: float) -> None:
    size = np.int64(0)
    for index in space.slots:
        if index >= 0:
            node = space.nodes[index]
            owed = distortion_weight * (node.end - node.gap) if node.end > node.gap else 0.0
            size = push(space.heap, size, node.score + node.future - owed, index)
    for rank in range(len(stack)):
        stack[rank] = space.heap.items[0] if size else -1
        if size:
            size = drop_top(space.heap, size)


@kernel
def search(spans: Ints, choices: ScoredOptions, lm: Automaton, space: Workspace) -> int:
    """Fill the stacks and count the nodes. ``spans[start, length - 1]`` is the range of options for those tokens."""
    _estimate_futures(spans, choices.estimates, space.future)
    heap = space.heap
    root = space.nodes[0]
    count = np.int64(1)
    root.score = 0
    root.future = space.future[0, len(spans)]
    root.state = lm.start
    root.covered = root.gap = root.start = root.end = 0
    for rank in range(space.stacks.shape[1]):
        space.stacks[0, rank] = -1 if rank else 0
    for done in range(1, len(spans) + 1):
        size = np.int64(0)
        for length in range(1, min(done, spans.shape[1]) + 1):
            for back in space.stacks[done - length]:
                if back >= 0:
                    size = _queue_extensions(spans, choices, space, back, length, size)
        for slot in range(len(space.slots)):
            space.slots[slot] = -1
        for _ in range(space.tries):
            if size == 0:
                break
            extension = space.extensions[heap.items[0]]
            _extend(extension, choices, lm, space.nodes, count, done == len(spans))
            _recombine(space.nodes, space.slots, count)
            count += 1
            used = extension.option
            orientation = extension.orientation
            if used + 1 < spans[extension.start, extension.end - extension.start - 1, 1]:
                extension.option = used + 1
                change = choices.estimates[used + 1] - choices.estimates[used]
                change += choices.orientations[used + 1, orientation] - choices.orientations[used, orientation]
                replace_top(heap, size, heap.keys[0] + change, heap.items[0])
            else:
                size = drop_top(heap, size)
        _keep_best(space, space.stacks[done], choices.distortion_weight)
    return int(count)
