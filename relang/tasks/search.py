"""The beam search on which decoding, suggesting and restoring are built.

Each *frame* offers some *labels*, each with a log probability, and a label is a run of the model's symbols, perhaps an
empty one. A hypothesis is a text with the label that it took last. Its score is

    log(sum over its alignments of their probability) + lm_weight * log p(text) + a bonus per character and per word

Under CTC a label that is repeated counts once, and the blank is an empty label. Summing over alignments is then the
prefix beam search of Hannun, Maas, Jurafsky and Ng (2014), *First-Pass Large Vocabulary Continuous Speech Recognition
using Bi-Directional Recurrent DNNs*.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relang._util.arrays import offsets
from relang._util.heap import Heap, drop_top, push, replace_top
from relang._util.jit import inline_kernel, kernel
from relang._util.ragged import mix
from relang._util.types import Floats, Ints
from relang.lm.hybrid import STATE, Stepper, StepperArrays, state_hash, step
from relang.lm.tokens import EOS

#: The label of a frame in which a hypothesis took none, since it was finished.
NO_LABEL = -1
#: A candidate this many nats too low for the beam is still made: a bonus may lift it, or it may add to a better one.
_SLACK = 1.0
#: More than the error in a sum of probabilities.
_ROUNDING = 1e-6

_HYPOTHESIS = np.dtype(
    [
        ("score", "f8"),
        ("best_path", "f8"),  # The score of the best of the hypotheses that were added up in this one.
        ("ending", "f8"),  # After a space: what the score would have gained, had the text ended in its place.
        ("log_unspent", "f8"),  # With exclusive labels: the log of the probability left for those not yet tried.
        ("text", "i8"),  # A hash of the text, without a space at its end.
        ("label", "i4"),
        ("held", "i4"),  # A label that is not yet in the text or the score, since the next may join it.
        ("previous", "i4"),  # The place in the last frame's beam on the best path.
        ("after_space", "?"),
        ("finished", "?"),
    ],
    align=True,
)
#: An entry of a hash table. It is free unless it has the present stamp, so the table is never cleared.
_ENTRY = np.dtype([("key", "i8"), ("stamp", "i4"), ("value", "i4")])


class Weights(NamedTuple):
    """The weight of the language model's log probability, and the bonuses in nats."""

    lm_weight: float = 1.0
    character_bonus: float = 0.0
    word_bonus: float = 0.0


class Labels(NamedTuple):
    """Label ``i`` is ``symbols[bounds[i]:bounds[i + 1]]``.

    Two labels may *join*, as a letter and an accent do, and are then read as a third. Label ``i`` does so with each of
    ``followers[join_bounds[i]:join_bounds[i + 1]]``, and makes the label at the same place in ``joined``.
    """

    bounds: Ints
    symbols: Ints
    join_bounds: Ints
    followers: Ints
    joined: Ints

    @classmethod
    def of(cls, labels: Sequence[Sequence[int]], joins: Sequence[Mapping[int, int]] = ()) -> "Labels":
        """From the symbols of each label and, if any join, what each label makes with each of its followers."""
        join_bounds = offsets(np.fromiter(map(len, joins), np.int64)) if joins else np.zeros(len(labels) + 1, np.int64)
        return cls(
            offsets(np.fromiter(map(len, labels), np.int64)),
            np.fromiter(chain.from_iterable(labels), np.int64),
            join_bounds,
            np.fromiter(chain.from_iterable(joins), np.int64),
            np.fromiter(chain.from_iterable(join.values() for join in joins), np.int64),
        )


class Frames(NamedTuple):
    """Frame ``t`` offers ``labels[starts[t]:ends[t]]``, from the likeliest down. Frames may share their labels."""

    starts: Ints
    ends: Ints
    labels: Ints
    log_probs: Floats
    #: Whether the model's probabilities of a frame's labels add up to at most 1. Then the last need seldom be tried.
    are_exclusive: bool = False


class Limits(NamedTuple):
    """How much of the space is searched."""

    #: How many texts are wanted.
    results: int
    #: The most hypotheses after each frame.
    beam: int
    #: A hypothesis is dropped if it is this many nats below the best.
    margin: float


class _Task(NamedTuple):
    labels: Labels
    frames: Frames
    weights: Weights
    limits: Limits
    collapses_repeats: bool
    space: int
    word_end: int


class _Work(NamedTuple):
    """The beam fills the start of ``hypotheses`` and ``states``, and the next frame's candidates the rest."""

    hypotheses: NDArray[Any]
    states: NDArray[Any]
    table: NDArray[Any]
    heap: Heap
    #: For each frame and each place in its beam: the label, and the place in the beam before.
    trail: NDArray[np.int32]


def search(
    stepper: Stepper,
    start: NDArray[Any],
    labels: Labels,
    frames: Frames,
    weights: Weights,
    limits: Limits,
    collapses_repeats: bool = False,
) -> tuple[Ints, Floats]:
    """The best texts from a state on, best first: a row of each frame's label on the likeliest path, and the score.

    A text is finished by a label with ``</s>`` or the stepper's ``word_end``. Unfinished ones are not given.
    """
    capacity = limits.beam * int((frames.ends - frames.starts).max(initial=1))
    work = _Work(
        np.zeros(limits.beam + capacity + 1, _HYPOTHESIS),
        np.empty(limits.beam + capacity + 1, STATE),
        np.zeros(2 << capacity.bit_length(), _ENTRY),  # A power of two, and never more than half full.
        Heap.allocate(capacity),
        np.empty((len(frames.starts), limits.beam, 2), np.int32),
    )
    work.states[:1] = start
    paths = np.full((limits.results, len(frames.starts)), NO_LABEL)
    scores = np.empty(limits.results)
    task = _Task(labels, frames, weights, limits, collapses_repeats, stepper.space, stepper.word_end)
    found = _search(stepper.arrays, task, work, paths, scores)
    return paths[:found], scores[:found]


@inline_kernel
def _entry(table: NDArray[Any], key: int, stamp: int) -> Any:
    """The entry of a key; a new one has the value 0. A frame has an odd stamp for texts, and an even one for states."""
    slot = key & (len(table) - 1)
    while table[slot].stamp == stamp and table[slot].key != key:
        slot = (slot + 1) & (len(table) - 1)
    entry = table[slot]
    if entry.stamp != stamp:
        entry.key = key
        entry.stamp = stamp
        entry.value = 0
    return entry


@kernel
def _ending(model: StepperArrays, task: _Task, states: NDArray[Any], place: int) -> float:
    """The weighted log probability that the sentence ends in a state. The last state is scratch space."""
    states[-1] = states[place]
    return task.weights.lm_weight * np.log(step(model, states[-1], np.int64(EOS)))


@inline_kernel
def _ready_labels(labels: Labels, hypothesis: Any) -> tuple[np.int64, np.int64]:
    """What a hypothesis adds to its text on taking its label: up to two labels. One that may yet be joined is held."""
    held = np.int64(hypothesis.held)
    label = np.int64(hypothesis.label)
    nothing = np.int64(NO_LABEL)
    if held != NO_LABEL:
        for join in range(labels.join_bounds[held], labels.join_bounds[held + 1]):
            if labels.followers[join] == hypothesis.label:
                label = labels.joined[join]
                held = nothing
    if labels.bounds[label] == labels.bounds[label + 1]:  # A blank may stand between a letter and its accent.
        return nothing, nothing
    may_join = labels.join_bounds[label] < labels.join_bounds[label + 1]
    hypothesis.held = label if may_join else nothing
    return held, nothing if may_join else label


@inline_kernel
def _append(model: StepperArrays, task: _Task, hypothesis: Any, label: int, states: NDArray[Any], place: int) -> None:
    """Add a label to a hypothesis's text. Spaces count only between words, and there only once."""
    labels = task.labels
    weights = task.weights
    for position in range(labels.bounds[label], labels.bounds[label + 1]):
        symbol = labels.symbols[position]
        if symbol == EOS:
            hypothesis.score += hypothesis.ending if hypothesis.after_space else _ending(model, task, states, place)
            hypothesis.after_space = hypothesis.finished = True
        elif symbol == task.space:
            if not hypothesis.after_space:
                ending = _ending(model, task, states, place)
                gain = weights.lm_weight * np.log(step(model, states[place], symbol))
                hypothesis.score += gain
                hypothesis.ending = ending - gain
                hypothesis.after_space = True
        else:
            hypothesis.score += weights.lm_weight * np.log(step(model, states[place], symbol)) + weights.character_bonus
            if hypothesis.after_space:
                hypothesis.score += weights.word_bonus + weights.character_bonus  # A word has a space.
                hypothesis.text = mix(hypothesis.text, np.int64(-1))
            hypothesis.text = mix(hypothesis.text, symbol)
            hypothesis.after_space = False
            hypothesis.finished = symbol == task.word_end


@kernel
def _expand(model: StepperArrays, task: _Task, work: _Work, size: int, frame: int) -> int:
    """Make the candidates of a frame, and return where they end. The likeliest come first, to raise the floor early."""
    hypotheses = work.hypotheses
    states = work.states
    frames = task.frames
    limits = task.limits
    end = limits.beam
    floor = -np.inf  # The score that a candidate must beat.
    slack = 0.0 if frames.are_exclusive else _SLACK
    for offer in range(frames.starts[frame], frames.ends[frame]):
        label = frames.labels[offer]
        length = task.labels.bounds[label + 1] - task.labels.bounds[label]
        # The slack covers the bonus of one character, but not that of a long subword.
        extra_bonus = max(task.weights.character_bonus, 0.0) * max(length - 1, 0)
        for place in range(size):
            old = hypotheses[place]
            if old.finished and offer > frames.starts[frame]:  # It is carried over once, with the first offer.
                continue
            score = old.score if old.finished else old.score + frames.log_probs[offer]
            if score + extra_bonus < floor:
                break
            if frames.are_exclusive and score + old.log_unspent < floor:
                continue
            hypotheses[end] = old
            states[end] = states[place]
            new = hypotheses[end]
            new.score = score
            new.log_unspent = 0.0
            new.previous = place
            new.label = NO_LABEL if old.finished else label
            if not old.finished and not (task.collapses_repeats and new.label == old.label):
                for ready in _ready_labels(task.labels, new):
                    if ready != NO_LABEL:
                        _append(model, task, new, ready, states, end)
                if frames.are_exclusive:
                    old.log_unspent = np.log(max(np.exp(old.log_unspent) - np.exp(new.score - score), 0.0) + _ROUNDING)
            if new.score > floor and _is_new(work, end, frame):
                beam_floor = _beam_floor(work.heap, end - limits.beam, limits.beam, new.score) - slack
                floor = max(floor, beam_floor, new.score - limits.margin)
                end += 1
    return end


@inline_kernel
def _last_labels(hypothesis: Any) -> int:
    """The label and the held label, as one number."""
    return (np.int64(hypothesis.held) << 32) + hypothesis.label


@inline_kernel
def _is_new(work: _Work, place: int, frame: int) -> bool:
    """Whether a candidate is the first with its text and last label. If not, it is added to the first."""
    new = work.hypotheses[place]
    entry = _entry(work.table, mix(new.text, 2 * _last_labels(new) + new.after_space), 2 * frame + 1)
    if entry.value == 0:
        entry.value = place
        new.best_path = new.score
        return True
    first = work.hypotheses[entry.value]
    first.score = max(first.score, new.score) + np.log1p(np.exp(-abs(first.score - new.score)))
    if new.score > first.best_path:
        first.best_path = new.score
        first.previous = new.previous
    return False


@inline_kernel
def _beam_floor(heap: Heap, count: int, beam: int, score: float) -> float:
    """Note a score after ``count`` others, and give the least of the best ``beam`` of them."""
    if count < beam:
        push(heap, count, -score, count)
        return -np.inf
    if -score < heap.keys[0]:
        replace_top(heap, beam, -score, count)
    return -heap.keys[0]


@kernel
def _prune(task: _Task, work: _Work, end: int, frame: int) -> int:
    """Make the best candidates the beam, in order, and return its size.

    Hypotheses with one state and last label have the same future. So, unless there is room for all, no more of them are
    kept than texts are wanted. Under CTC that loses a few alignments, but finds better texts in a beam of any width.
    """
    hypotheses = work.hypotheses
    states = work.states
    heap = work.heap
    limits = task.limits
    waiting = np.int64(0)
    size = finished = 0
    for place in range(limits.beam, end):
        waiting = push(heap, waiting, hypotheses[place].score, place)
    has_room = waiting <= limits.beam
    floor = heap.keys[0] - limits.margin
    while waiting and size < limits.beam and finished < limits.results and heap.keys[0] >= floor:
        hypothesis = hypotheses[heap.items[0]]
        state = states[heap.items[0]]
        waiting = drop_top(heap, waiting)
        alike = _entry(work.table, mix(state_hash(state), _last_labels(hypothesis)), 2 * frame + 2)
        if alike.value < limits.results or has_room:
            alike.value += 1
            hypotheses[size] = hypothesis
            states[size] = state
            work.trail[frame, size, 0] = hypothesis.label
            work.trail[frame, size, 1] = hypothesis.previous
            size += 1
            finished += hypothesis.finished
    return size


@kernel
def _search(model: StepperArrays, task: _Task, work: _Work, paths: Ints, scores: Floats) -> int:
    """Fill ``paths`` and ``scores``, and return how many texts there are."""
    first = work.hypotheses[0]
    first.label = first.held = NO_LABEL
    first.after_space = True
    first.ending = _ending(model, task, work.states, np.int64(0))
    size = np.int64(1)
    unfinished = 1
    frames = np.int64(0)
    while unfinished and frames < len(task.frames.starts):
        size = _prune(task, work, _expand(model, task, work, size, frames), frames)
        unfinished = 0
        for place in range(size):
            unfinished += not work.hypotheses[place].finished
        frames += 1
    # Follow each finished hypothesis back along the trail.
    found = 0
    for last in range(size):
        if work.hypotheses[last].finished:
            scores[found] = work.hypotheses[last].score
            place = last
            for frame in range(frames - 1, -1, -1):
                paths[found, frame] = work.trail[frame, place, 0]
                place = work.trail[frame, place, 1]
            found += 1
    return found
