"""Relative-entropy pruning (Stolcke 1998), in rounds, with the lower orders estimated again after each."""

from itertools import pairwise
from numbers import Real

import numpy as np

from relang._util.progress import progress_bar
from relang._util.types import Bools, Floats
from relang.errors import OptionError, check_integer
from relang.lm.ngrams.backoff import NEVER, Backoff, normalised
from relang.lm.ngrams.closure import with_suffixes
from relang.lm.ngrams.expected_counts import ExpectedCounts, Level

#: The greatest share of the n-grams that one round removes, and the steps of re-estimation after it and at the end.
#: Chosen on Europarl's Spanish dev text, where half the share or more steps gain under 0.5% in perplexity.
_ROUND_SHARE = 0.3
_STEPS_PER_ROUND = 2
_FINAL_STEPS = 10
#: Pruning to a threshold ends with the round that removes less than this share.
_LAST_ROUND_SHARE = 0.002


def check_limits(max_ngrams: int | None, threshold: float | None, words: int) -> dict[str, float]:
    """The limits that were given, by keyword, for a model with this many unigrams."""
    limits: dict[str, float] = {}
    if max_ngrams is not None:
        limits["max_ngrams"] = check_integer("max_ngrams", max_ngrams, 1)
        if max_ngrams < words:
            raise OptionError(
                f"max_ngrams={max_ngrams:,} is less than the model's {words:,} unigrams, and pruning keeps every word: "
                "allow more, or make the model with a smaller vocabulary="
            )
    if threshold is not None:
        if isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 <= threshold < np.inf:
            raise OptionError(f"threshold= must be a number from 0 up, such as 1e-7, not {threshold!r}")
        limits["threshold"] = float(threshold)
    if not limits:
        raise OptionError("give max_ngrams=, the size to prune to, or threshold=, such as 1e-7")
    return limits


def prune(model: Backoff, max_ngrams: int | None, threshold: float | None, progress: bool = False) -> Backoff:
    """See `LanguageModel.prune`."""
    model = with_suffixes(model)
    size = sum(model.sizes)
    words = len(model.words)
    most = size if max_ngrams is None else max_ngrams
    if size == words or (size <= most and not threshold):
        return model
    counts = ExpectedCounts(model)
    with progress_bar(label="pruning", show=progress, unit="n-grams") as bar:
        while len(counts) > words:
            before = len(counts)
            losses = _losses(counts.levels)
            cheap = sum(int((loss < np.log1p(threshold)).sum()) for loss in losses) if threshold else 0
            count = min(max(cheap, before - most), 1 + int(_ROUND_SHARE * (before - words)))
            if count <= 0:
                break
            counts.remove(_all_but_lowest(losses, count))
            counts.reestimate(_STEPS_PER_ROUND)
            bar.update(count)
            if len(counts) <= most and cheap < _LAST_ROUND_SHARE * before:
                break
    if len(counts) == size:
        return model
    counts.reestimate(_FINAL_STEPS)
    return _as_backoff(model, counts.levels)


def _losses(levels: list[Level]) -> list[Floats]:
    """The relative entropy that removing each n-gram adds, in nats per token.

    Without h w, the weight bow(h) becomes bow'(h). Each use of h w then loses log p(w | h) / (bow'(h) p(w | h')), and
    each word that backs off from h loses log bow(h) / bow'(h).

    An n-gram has at least the loss of any that it is a prefix or a suffix of, so it is never removed before them.
    """
    losses = [np.full(len(levels[0].rows), np.inf)]
    for lower, level in pairwise(levels):
        below = lower.probs[level.suffixes]
        left = level.left(level.probs)
        left_below = level.left(below)
        new_weights = (left[level.contexts] + level.probs) / (left_below[level.contexts] + below)
        loss = level.counts * np.log(level.probs / (new_weights * below))
        loss += level.backoffs[level.contexts] * np.log((left / left_below)[level.contexts] / new_weights)
        losses.append(loss)
    for k in range(len(levels) - 1, 1, -1):
        np.maximum.at(losses[k - 1], levels[k].contexts, losses[k])
        np.maximum.at(losses[k - 1], levels[k].suffixes, losses[k])
    return losses


def _all_but_lowest(losses: list[Floats], count: int) -> list[Bools]:
    """Which n-grams stay when the ``count`` of lowest loss go. Of those that tie, the longest go first."""
    pooled = np.concatenate(losses)
    pooled.partition(count - 1)
    limit = pooled[count - 1]
    ties = count - np.count_nonzero(pooled[:count] < limit)
    kept = [loss >= limit for loss in losses]
    for loss, mask in zip(losses[::-1], kept[::-1], strict=True):
        tied = np.flatnonzero(loss == limit)[:ties]
        mask[tied] = False
        ties -= len(tied)
    return kept


def _as_backoff(model: Backoff, levels: list[Level]) -> Backoff:
    while len(levels) > 2 and not len(levels[-1].rows):  # KenLM loads no model below order 2.
        levels = levels[:-1]
    masks = []
    for level, size in zip(levels[1:], model.index.sizes[1:], strict=False):
        masks.append(np.zeros(size, bool))
        masks[-1][level.rows] = True
    probs = [np.log10(level.probs.clip(10**NEVER)) for level in levels]
    return normalised(model.words, model.index.subset(masks), probs)
