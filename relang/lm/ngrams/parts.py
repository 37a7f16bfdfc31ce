"""The steps of training in parts, each on arrays in memory. `relang.training` runs them and moves their results.

A part has the n-grams of all orders that start with a range of word ids. So it has every n-gram of its contexts, and
the parts one after another are the model in its sorted order. All that a part lacks is p(w | h') for its n-grams h w,
since the suffix h' w starts with another word. But the part of the suffix has seen each word that stands before it, so
it knows who needs which probability, and in what order. Only those numbers are passed, once for each order.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from relang._util.arrays import offsets, split
from relang._util.jit import kernel, kernel_input
from relang._util.types import Bools, Floats, Ints
from relang.lm.ngrams.counts import count_part
from relang.lm.ngrams.discounts import counts_of_counts
from relang.lm.ngrams.smoothing import LevelCounts, Smoother, continued, least_count
from relang.lm.ngrams.windows import TextWindows, overlapping_runs

__all__ = ["Plan", "Smoother", "Summary", "count", "overlapping_runs", "smooth", "split_run"]


class Plan(NamedTuple):
    """The model to be trained, and its parts.

    Attributes
    ----------
    smoothing, min_counts
        The method, and the cut-off of each order.
    bounds
        The first word id of each part, then the number of words.
    most_windows
        How many windows a part holds before it merges the equal ones. Only a very common word or letter has more.
    """

    smoothing: str
    min_counts: Sequence[int]
    bounds: Ints
    most_windows: int

    @property
    def order(self) -> int:
        return len(self.min_counts)

    @property
    def parts(self) -> int:
        return len(self.bounds) - 1

    def part_of(self, words: Ints) -> Ints:
        """The part of the n-grams that start with each word, in a type so narrow that NumPy sorts it by counting."""
        return np.arange(self.parts, dtype=np.min_scalar_type(self.parts)).repeat(np.diff(self.bounds)).take(words)


def split_run(plan: Plan, run: Ints) -> list[Ints]:
    """The windows of a run of text, for each part."""
    parts = plan.part_of(run[1 : 1 + len(run) - plan.order])
    sizes = np.bincount(parts, minlength=plan.parts)
    windows = np.empty((len(parts), plan.order + 1), np.int32)
    _place_windows(kernel_input(run, np.int32), kernel_input(parts, np.int32), offsets(sizes), windows)
    return [piece.astype(run.dtype) for piece in split(windows, sizes.tolist())]  # Copies, each to be freed alone.


@kernel
def _place_windows(run: Ints, parts: Ints, next_rows: Ints, windows: Ints) -> None:
    """Copy each window to the next row of its part."""
    for start in range(len(parts)):
        row = next_rows[uint64(parts[start])]  # Unsigned subscripts skip numba's test for negative ones.
        next_rows[uint64(parts[start])] = row + 1
        for column in range(windows.shape[1]):
            windows[uint64(row), column] = run[uint64(start + column)]


class Summary(NamedTuple):
    """What the whole model needs from a part: its unigrams' counts, and a row for each level of the other two."""

    unigram_counts: Ints
    counts_of_counts: Ints
    sizes: Ints


class PartLevel(NamedTuple):
    """The n-grams of one order in one part, ready to be smoothed. See `CountedLevel` for the last two."""

    ngrams: LevelCounts
    suffix_parts: Ints
    suffixes: Ints
    suffixes_by_part: Ints


def count(plan: Plan, part: int, pieces: Iterable[Ints]) -> list[Any]:
    """From a part's windows, its `Summary`, then a `PartLevel` for each level above the unigrams."""
    windows = (TextWindows(piece, np.ones(len(piece), np.uint8)) for piece in pieces)
    levels = count_part(windows, plan.order, plan.bounds, part, plan.most_windows)
    results: list[PartLevel] = []
    tallies = []
    sizes = []
    listed: Bools | slice = slice(None)
    for level, (starts, words, counts, suffixes, suffixes_by_part) in enumerate(levels):
        listed_contexts = listed
        least = max(plan.min_counts[level], least_count(plan.smoothing, level))
        listed = counts >= least if level and least > 1 else slice(None)
        if plan.smoothing == "kneser-ney" and len(suffixes):
            counts = continued(counts, suffixes)
        tallies.append(counts_of_counts(counts))
        sizes.append(len(words[listed]))
        if level == 0:
            unigram_counts = counts
            continue
        # An n-gram's suffix is in the part of its second word.
        suffix_parts = plan.part_of(words) if level == 1 else results[-1].suffix_parts.repeat(np.diff(starts))
        counts = counts.astype(np.min_scalar_type(counts.max(initial=0)))
        ngrams = LevelCounts(starts, words, counts, listed_contexts, listed)
        results.append(PartLevel(ngrams, suffix_parts, suffixes, suffixes_by_part))
    return [Summary(unigram_counts, np.array(tallies), np.array(sizes)), *results]


def smooth(smoother: Smoother, counted: PartLevel, received: Iterable[Floats]) -> list[Any]:
    """Smooth one level of one part.

    Gives the last words and the log10 probabilities of the listed n-grams; for each listed context, how many of them
    follow it, and its log10 back-off weight; then the predictions that each part needs for the next level.

    Bigrams receive the predictions of all unigrams. Longer n-grams receive what each part has for this one.
    """
    ngrams = counted.ngrams
    if smoother.level == 1:
        places = ngrams.words
    else:
        places = np.empty(len(ngrams.words), np.intp)
        places[np.argsort(counted.suffix_parts, kind="stable")] = np.arange(len(places))
    below = np.concatenate(list(received), axis=1).take(places, axis=1)
    del places
    predictions, probs, bows = smoother(ngrams, below)

    starts = ngrams.starts
    if not isinstance(ngrams.listed, slice):
        starts = np.append(0, ngrams.listed.cumsum()).take(starts)
    followers = np.diff(starts)[ngrams.listed_contexts]
    followers = followers.astype(np.min_scalar_type(followers.max(initial=0)))
    passed_on = predictions.take(counted.suffixes, axis=1)
    for_each_part = np.split(passed_on, counted.suffixes_by_part.cumsum()[:-1], axis=1)
    return [ngrams.words[ngrams.listed], probs, followers, bows, *for_each_part]
