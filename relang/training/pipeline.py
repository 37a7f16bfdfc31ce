"""The built-in backend's pipeline: the steps of `relang.lm.ngrams.parts`, in stages that fit the memory."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from relang._util.arrays import offsets
from relang._util.stages import Handle, Handles, Stages, Task
from relang._util.types import Ints
from relang.lm.ngrams import Discounts, parts, smooth_unigrams
from relang.training.model_in_parts import ModelInParts, StoredLevel

#: Parts of this many tokens stay in the processor's cache. Smaller ones gain nothing, unless memory calls for them.
_SMALL_PART = 1 << 18
#: With fewer parts for each, some workers would wait long for the last, or hold much more than their share.
_PARTS_PER_WORKER = 5
#: Each part hands a piece to every other. Parts are so large that this adds only so many nanoseconds to a token,
#: or where memory is short, so large that a piece has at least so many tokens.
_HANDOVER_PER_TOKEN = 3
_LEAST_PIECE = 1000
#: How many of the values that `parts.smooth` gives are for the model itself.
_OWN = len(StoredLevel._fields)


class StoredText(NamedTuple):
    """A text's vocabulary, how often each word occurs, and the handles of its `overlapping_runs`."""

    words: Sequence[str]
    frequencies: Ints
    runs: list[Handle]


def part_size(stages: Stages, tokens: int, order: int) -> int:
    """How many of a text's tokens one task should take."""
    # With parts of s tokens there are (tokens / s) ** 2 pieces, of s ** 2 / tokens tokens each.
    cheap = math.isqrt(tokens * stages.handover // _HANDOVER_PER_TOKEN)
    evenly_shared = tokens // (_PARTS_PER_WORKER * stages.workers.count())
    fastest = max(min(cheap, evenly_shared), _SMALL_PART)
    fitting = stages.task_memory() // (2 * _bytes_per_token(order))  # The allocator holds on to as much again.
    return max(min(fastest, fitting), math.isqrt(tokens * _LEAST_PIECE), 1)


def _bytes_per_token(order: int) -> int:
    """What counting a part takes at its peak, as measured on words. It is the hungriest step."""
    return 20 + 16 * order


def train_in_parts(stages: Stages, text: StoredText, smoothing: str, min_counts: Sequence[int]) -> ModelInParts:
    """The model of a text, with an order for each entry of ``min_counts``. This uses up the text's runs."""
    order = len(min_counts)
    tokens_before = offsets(text.frequencies)
    size = part_size(stages, int(tokens_before[-1]), order)
    plan = parts.Plan(smoothing, min_counts, _bounds(tokens_before, size), most_windows=size)
    memory = (np.diff(tokens_before[plan.bounds]) * _bytes_per_token(order)).tolist()

    tasks: Iterable[Task] = (Task((text.runs.pop(),), plan.parts) for _ in range(len(text.runs)))
    windows = stages.run("splitting", partial(parts.split_run, plan), tasks)

    pieces = _for_each_part(windows, plan.parts, 0)
    tasks = (Task((part, own), order, memory[part]) for part, own in enumerate(pieces))
    counted = stages.run("counting", partial(parts.count, plan), tasks)
    summaries = stages.fetch([results.pop(0) for results in counted])
    counts_of_counts = np.sum([summary.counts_of_counts for summary in summaries], axis=0)

    predictions, unigrams = smooth_unigrams(np.concatenate([one.unigram_counts for one in summaries]), smoothing)
    received: Iterable[Handle] = [stages.workers.share([predictions])] * plan.parts
    levels = []
    for level in range(1, order):
        smoother = parts.Smoother(smoothing, level, Discounts(counts_of_counts[level]), min_counts[level])
        receivers = plan.parts if level < order - 1 else 0
        inputs = zip((results.pop(level) for results in counted), received, strict=True)
        tasks = (Task(arguments, _OWN + receivers, need) for arguments, need in zip(inputs, memory, strict=True))
        smoothed = stages.run(f"smoothing order {level + 1}", partial(parts.smooth, smoother), tasks)
        levels.append([StoredLevel(*(results.pop(place) for place in range(_OWN))) for results in smoothed])
        received = _for_each_part(smoothed, plan.parts, _OWN)
    sizes = np.sum([summary.sizes for summary in summaries], axis=0).tolist()
    return ModelInParts(stages, text.words, sizes, plan.bounds, unigrams, levels)


def _for_each_part(results: list[Handles], count: int, first: int) -> Iterator[list[Handle]]:
    """Given tasks with a value for each of ``count`` parts from place ``first`` on, what they all have for each."""
    for part in range(count):
        yield [handles.pop(first + part) for handles in results]
    results.clear()


def _bounds(tokens_before: Ints, size: int) -> Ints:
    """Ranges of words with at most ``size`` tokens each. A word that has more gets a range to itself."""
    bounds = [0]
    while (first := bounds[-1]) < len(tokens_before) - 1:
        end = int(tokens_before.searchsorted(tokens_before[first] + size, "right")) - 1
        bounds.append(max(end, first + 1))
    return np.array(bounds)
