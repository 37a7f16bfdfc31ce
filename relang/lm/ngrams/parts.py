"""The steps of training in parts, each on arrays in memory. `relang.training` runs them and moves their results.

A part is a range of the sorted n-grams, of all orders from the bigrams up. So it has every n-gram of its contexts, and
the parts one after another are the model in its sorted order. All that a part lacks is p(w | h') for its n-grams h w,
since the suffix h' w starts with other words. But the part of the suffix has seen each word that stands before it, so
it knows who needs which probability, and in what order. Only those numbers are passed, once for each order.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from relang._util.arrays import split
from relang._util.types import Bools, Floats, Ints
from relang.lm.ngrams.counts import count_part
from relang.lm.ngrams.discounts import counts_of_counts
from relang.lm.ngrams.partition import Partition, sample_keys
from relang.lm.ngrams.smoothing import LevelCounts, Smoother, continued, least_count
from relang.lm.ngrams.windows import TextWindows, overlapping_runs, windows_of
from relang.lm.tokens import EOS

__all__ = [
    "Partition",
    "Plan",
    "Smoother",
    "count",
    "narrowed",
    "overlapping_runs",
    "sample_run",
    "smooth",
    "smooth_bigrams",
    "split_run",
]


class Plan(NamedTuple):
    """The model to be trained, with the cut-off of each order, and its parts. See `collect` for ``most_windows``."""

    smoothing: str
    min_counts: Sequence[int]
    partition: Partition
    most_windows: int

    @property
    def order(self) -> int:
        return len(self.min_counts)


def sample_run(size: int, run: Ints) -> list[Ints]:
    """A run's share of the sample for `Partition.of`."""
    return [sample_keys(size, run)]


def split_run(plan: Plan, run: Ints) -> list[TextWindows]:
    """The windows of a run of text, for each part."""
    tokens, weights = windows_of(run, plan.order, np.ones(len(run) - plan.order, np.uint8))
    nowhere = plan.partition.parts
    parts = plan.partition.parts_of(tokens[:, 1], tokens[:, 2])
    parts[tokens[:, 1] == EOS] = nowhere  # These windows hold no n-gram.
    sizes = np.bincount(parts, minlength=nowhere)[:nowhere]
    weights = narrowed(weights)
    rows_of_parts = split(np.argsort(narrowed(parts), kind="stable"), sizes.tolist())
    # As one item each, rows are copied several times as fast.
    items = tokens.view(np.dtype((np.void, tokens[0].nbytes)))[:, 0]
    return [TextWindows(items[rows, None].view(run.dtype), weights.take(rows)) for rows in rows_of_parts]


class Summary(NamedTuple):
    """What the whole model needs from a part.

    Attributes
    ----------
    second_words, second_word_counts
        The words that its bigrams end with, and how many bigrams do: its share of the unigrams' continuation counts.
    counts_of_counts, sizes
        For each level above the unigrams, its `counts_of_counts` and its number of listed n-grams.
    """

    second_words: Ints
    second_word_counts: Ints
    counts_of_counts: Ints
    sizes: Ints


class PartLevel(NamedTuple):
    """The n-grams of one order in one part, ready to be smoothed.

    From the trigrams up, ``suffix_parts`` has the part of each one's suffix. See `CountedLevel` for the last two.
    """

    ngrams: LevelCounts
    suffix_parts: Ints
    suffixes: Ints
    suffixes_by_part: Ints


def count(plan: Plan, part: int, windows: Iterable[TextWindows]) -> list[Any]:
    """From a part's windows, its `Summary`, then a `PartLevel` for each level above the unigrams."""
    levels = count_part(windows, plan.order, plan.partition, part, plan.most_windows)
    next(levels)  # The unigrams are the whole model's.
    results: list[PartLevel] = []
    listed: Bools | slice = slice(None)
    for level, (starts, words, counts, suffixes, suffixes_by_part) in enumerate(levels, 1):
        listed_contexts = listed
        least = max(plan.min_counts[level], least_count(plan.smoothing, level))
        listed = counts >= least if least > 1 else slice(None)
        if plan.smoothing == "kneser-ney" and len(suffixes):
            counts = continued(counts, suffixes)
        ngrams = LevelCounts(starts, words, narrowed(counts), listed_contexts, listed)
        results.append(PartLevel(ngrams, _suffix_parts(plan.partition, results, ngrams), suffixes, suffixes_by_part))
    summary = Summary(
        *np.unique(results[0].ngrams.words, return_counts=True),
        np.array([counts_of_counts(result.ngrams.counts) for result in results]),
        np.array([len(result.ngrams.listed_words()) for result in results]),
    )
    return [summary, *results]


def _suffix_parts(partition: Partition, lower: Sequence[PartLevel], ngrams: LevelCounts) -> Ints:
    """An n-gram's second and third words tell the part of its suffix."""
    if not lower:
        return np.empty(0, np.int32)
    followers = np.diff(ngrams.starts)
    if len(lower) > 1:
        return lower[-1].suffix_parts.repeat(followers)
    return narrowed(partition.parts_of(lower[0].ngrams.words.repeat(followers), ngrams.words))


def smooth(smoother: Smoother, counted: PartLevel, received: Iterable[Floats]) -> list[Any]:
    """Smooth one level of one part, from the trigrams up, given the predictions that each part has for it.

    Gives the last words and the log10 probabilities of the listed n-grams; for each listed context, how many of them
    follow it, and its log10 back-off weight; then the predictions that each part needs for the next level.
    """
    places = np.empty(len(counted.suffix_parts), np.intp)
    places[np.argsort(counted.suffix_parts, kind="stable")] = np.arange(len(places))
    below = np.concatenate(list(received), axis=1).take(places, axis=1)
    del places
    return _values(counted, *smoother(counted.ngrams, below))


def smooth_bigrams(smoother: Smoother, siblings: Iterable[PartLevel], place: int, unigrams: Floats) -> list[Any]:
    """`smooth` for the bigrams of the part at a ``place`` among its `Partition.siblings`.

    Siblings share one context, which has at most a bigram for each word. So each smooths all of it, and keeps its own.
    """
    each = []
    for sibling, level in enumerate(siblings):
        each.append(level.ngrams)
        if sibling == place:  # The others' suffixes are many, and are not kept.
            own = level
    ngrams = each[0] if len(each) == 1 else _in_one_context(each)
    predictions, probs, bows = smoother(ngrams, unigrams.take(ngrams.words, axis=1))
    own_predictions = split(predictions.T, [len(one.words) for one in each])[place].T
    own_probs = split(probs, [len(one.listed_words()) for one in each])[place].copy()
    return _values(own, own_predictions, own_probs, bows)


def _in_one_context(each: Sequence[LevelCounts]) -> LevelCounts:
    _, words, counts, _, masks = zip(*each, strict=True)
    listed = masks[0] if isinstance(masks[0], slice) else np.concatenate(masks)
    starts = np.array([0, sum(map(len, words))])
    return LevelCounts(starts, np.concatenate(words), np.concatenate(counts), slice(None), listed)


def _values(counted: PartLevel, predictions: Floats, probs: Floats, bows: Floats) -> list[Any]:
    ngrams = counted.ngrams
    starts = ngrams.starts
    if not isinstance(ngrams.listed, slice):
        starts = np.append(0, ngrams.listed.cumsum()).take(starts)
    followers = narrowed(np.diff(starts)[ngrams.listed_contexts])
    passed_on = predictions.take(counted.suffixes, axis=1)
    for_each_part = np.split(passed_on, counted.suffixes_by_part.cumsum()[:-1], axis=1)
    return [ngrams.listed_words(), probs, followers, bows, *for_each_part]


def narrowed(numbers: Ints) -> Ints:
    """The same numbers in as few bytes as hold them, to be kept or sent. NumPy also sorts those by counting."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))
