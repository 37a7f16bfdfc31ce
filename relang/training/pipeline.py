"""The built-in backend's pipeline: the steps of `relang.lm.ngrams.parts`, in stages that fit the memory."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from relang._util.stages import Handle, Handles, Stages, Task
from relang._util.types import Ints
from relang.lm.ngrams import Discounts, parts, smooth_unigrams
from relang.lm.tokens import BOS
from relang.training.model_in_parts import ModelInParts, StoredLevel

#: Parts of this many tokens stay in the processor's cache. Smaller ones gain nothing, unless memory calls for them.
_SMALL_PART = 1 << 18
#: With fewer parts for each, some workers would wait long for the last, or hold much more than their share.
_PARTS_PER_WORKER = 5
#: Each part hands a piece to every other. Parts are so large that this adds only so many nanoseconds to a token.
_HANDOVER_PER_TOKEN = 3
#: However short memory is, an average piece has this many tokens, which keeps the time linear in the text.
_LEAST_PIECE = 1000
#: A task gets this many times what a part of the planned size needs: some parts turn out twice as large, and the
#: allocator holds on to as much again.
_MARGIN = 4
#: Fewer windows than this are not worth merging.
_LEAST_MERGE = 1 << 16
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
    fitting = stages.task_memory() // (_MARGIN * _bytes_per_token(order))
    return max(min(fastest, fitting), math.isqrt(tokens * _LEAST_PIECE), 1)


def _bytes_per_token(order: int) -> int:
    """What counting a part takes at its peak, as measured on words. It is the hungriest step."""
    return 20 + 16 * order


def train_in_parts(stages: Stages, text: StoredText, smoothing: str, min_counts: Sequence[int]) -> ModelInParts:
    """The model of a text, with an order for each entry of ``min_counts``. This uses up the text's runs."""
    order = len(min_counts)
    if order == 1:  # The frequencies are all that there is to count.
        _, unigrams = smooth_unigrams(_predicted(text.frequencies), smoothing)
        return ModelInParts(stages, text.words, [len(unigrams)], parts.Partition.whole(len(unigrams)), unigrams, [])

    size = part_size(stages, int(text.frequencies.sum()), order)
    partition = _partition(stages, text, size)
    # With few words, as in a model of characters, many of a part's windows are repeats, and merging saves sorting them.
    most_windows = min(2 * size, max(len(text.words) ** 2, _LEAST_MERGE))
    counted = _count(stages, text.runs, parts.Plan(smoothing, min_counts, partition, most_windows))

    totals = _add_up(stages, [results.pop(0) for results in counted], len(text.words))
    unigram_counts = totals.continuation_counts if smoothing == "kneser-ney" else _predicted(text.frequencies)
    predictions, unigrams = smooth_unigrams(unigram_counts, smoothing)

    levels = []
    smoothed: list[Handles] = []
    for level in range(1, order):
        smoother = parts.Smoother(smoothing, level, Discounts(totals.counts_of_counts[level - 1]), min_counts[level])
        own = (results.pop(level) for results in counted)
        if level == 1:
            step = partial(parts.smooth_bigrams, smoother)
            arguments = _bigram_arguments(partition, list(own), stages.workers.share(predictions))
        else:
            step = partial(parts.smooth, smoother)
            arguments = zip(own, _for_each_part(smoothed, partition.parts, _OWN), strict=True)
        values = _OWN + (partition.parts if level < order - 1 else 0)
        tasks = (Task(one, values) for one in arguments)
        smoothed = stages.run(f"smoothing order {level + 1}", step, tasks, partition.parts)
        levels.append([StoredLevel(*map(results.pop, range(_OWN))) for results in smoothed])
    return ModelInParts(stages, text.words, [len(unigrams), *totals.sizes], partition, unigrams, levels)


def _predicted(frequencies: Ints) -> Ints:
    """The unigrams' counts: ``<s>`` is never predicted."""
    return np.where(np.arange(len(frequencies)) == BOS, 0, frequencies)


def _partition(stages: Stages, text: StoredText, size: int) -> parts.Partition:
    samples = [np.empty(0, np.int64)]
    if text.frequencies.max() > size:
        tasks = (Task((run,), 1) for run in text.runs)
        sampled = stages.run("sampling", partial(parts.sample_run, size), tasks, len(text.runs))
        samples = stages.fetch([results.pop(0) for results in sampled])
    return parts.Partition.of(text.frequencies, size, np.concatenate(samples))


def _count(stages: Stages, runs: list[Handle], plan: parts.Plan) -> list[Handles]:
    """What `parts.count` gives for each part."""
    count = plan.partition.parts
    tasks: Iterable[Task] = (Task((runs.pop(),), count) for _ in range(len(runs)))
    windows = stages.run("splitting", partial(parts.split_run, plan), tasks, len(runs))
    tasks = (Task((part, pieces), plan.order) for part, pieces in enumerate(_for_each_part(windows, count, 0)))
    return stages.run("counting", partial(parts.count, plan), tasks, count)


class _Totals(NamedTuple):
    """The sum of the parts' summaries."""

    continuation_counts: Ints
    counts_of_counts: Ints
    sizes: list[int]


def _add_up(stages: Stages, summaries: list[Handle], words: int) -> _Totals:
    continuation_counts = np.zeros(words, np.int64)
    counts_of_counts = []
    sizes = []
    for handle in summaries:
        [summary] = stages.fetch([handle])
        continuation_counts[summary.second_words] += summary.second_word_counts
        counts_of_counts.append(summary.counts_of_counts)
        sizes.append(summary.sizes)
    return _Totals(continuation_counts, np.sum(counts_of_counts, axis=0), np.sum(sizes, axis=0).tolist())


def _bigram_arguments(partition: parts.Partition, bigrams: list[Handle], unigrams: Any) -> Iterator[tuple[Any, ...]]:
    for part in range(partition.parts):
        siblings = partition.siblings(part)
        yield [bigrams[sibling] for sibling in siblings], siblings.index(part), unigrams


def _for_each_part(results: list[Handles], count: int, first: int) -> Iterator[list[Handle]]:
    """Given tasks with a value for each of ``count`` parts from place ``first`` on, what they all have for each."""
    for part in range(count):
        yield [handles.pop(first + part) for handles in results]
    results.clear()
