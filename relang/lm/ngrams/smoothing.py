"""The built-in estimator: from counts to a back-off model, one order after another.

The methods are described by Chen and Goodman (1998), *An Empirical Study of Smoothing Techniques for Language
Modeling*. The details follow SRILM and KenLM, so that every backend gives the same model.

Toolkits disagree about ``<unk>`` in training text. So it is smoothed as an ordinary word, beside an extra word that was
never seen, and then gets that word's probability too.

What one order hands to the next is its *predictions*: an array with a column for each n-gram h w. The first row has
p(w | h), not as a logarithm. If the text holds ``<unk>``, a second row has the probability of the unseen word after h.
"""

from typing import NamedTuple

import numpy as np

from relang._util.jit import kernel, kernel_input
from relang._util.types import Bools, Floats, Ints
from relang.lm.ngrams.backoff import NEVER, Backoff, backoff_weights
from relang.lm.ngrams.counts import Counts
from relang.lm.ngrams.discounts import Discounts, katz_totals
from relang.lm.tokens import BOS, UNK

SMOOTHINGS = ("kneser-ney", "witten-bell", "good-turing")


def estimate(counts: Counts, smoothing: str) -> Backoff:
    """Smooth counts by one of ``SMOOTHINGS``."""
    index = counts.index
    adjusted = continuation_counts(counts) if smoothing == "kneser-ney" else counts.counts
    predictions, unigrams = smooth_unigrams(adjusted[0], smoothing)
    probs = [unigrams]
    bows = []
    listed: list[Bools | slice] = [slice(None)]
    for level in range(1, index.order):
        least = least_count(smoothing, level)
        listed.append(counts.counts[level] >= least if least else slice(None))
        ngrams = LevelCounts(index.starts[level], index.words[level], adjusted[level], listed[-2], listed[-1])
        below = predictions.take(index.suffixes[level], axis=1)
        predictions, level_probs, level_bows = Smoother(smoothing, level, Discounts.of(ngrams.counts))(ngrams, below)
        probs.append(level_probs)
        bows.append(level_bows)
    if least_count(smoothing, index.order - 1):
        index = index.subset([counts.counts[level] >= least_count(smoothing, level) for level in range(1, index.order)])
    return Backoff(counts.words, index, probs, bows)


def continuation_counts(counts: Counts) -> list[Ints]:
    """Kneser-Ney's counts for every level. Those of the top order stay as they are."""
    return [*map(continued, counts.counts[:-1], counts.index.suffixes[1:]), counts.counts[-1]]


def continued(counts: Ints, suffixes: Ints) -> Ints:
    """The number of distinct words before each n-gram, or its own count if there is none, as before ``<s>``.

    ``suffixes`` has the row of the suffix of each n-gram that is one word longer.
    """
    preceded = np.bincount(suffixes, minlength=len(counts))
    return np.where(preceded > 0, preceded, counts)


def least_count(smoothing: str, level: int) -> int:
    """The count from which `estimate` lists an n-gram. Good-Turing, as in SRILM, drops singletons from trigrams up."""
    return 2 if smoothing == "good-turing" and level > 1 else 0


def smooth_unigrams(counts: Ints, smoothing: str) -> tuple[Floats, Floats]:
    """The predictions and the log10 probabilities of the words. For Kneser-Ney, give the continuation counts."""
    size = len(counts)
    if counts[UNK]:
        counts = np.append(counts, 0)
    if smoothing == "good-turing":
        # Witten-Bell in back-off form: the unseen words, of which there is always one besides <s>, share what is left.
        seen = np.count_nonzero(counts)
        probs = np.where(counts > 0, counts, seen / (len(counts) - seen - 1)) / (counts.sum() + seen)
    else:
        uniform = np.full(len(counts), 1 / (len(counts) - 1))  # Over all words but <s>.
        smoother = Smoother(smoothing, 0, Discounts.of(counts))
        probs, _ = smoother.interpolated(np.array([0, len(counts)]), counts, uniform)
    predictions = np.stack([probs[:size], np.full(size, probs[size])]) if counts[UNK] else probs[np.newaxis]
    log10_probs = np.log10(_with_unseen(predictions, np.arange(size)))
    log10_probs[BOS] = NEVER
    return predictions, log10_probs


class LevelCounts(NamedTuple):
    """N-grams of one order, with all that share their contexts. Two masks or slices say which the model lists."""

    starts: Ints
    words: Ints
    counts: Ints
    listed_contexts: Bools | slice
    listed: Bools | slice

    def listed_words(self) -> Ints:
        return self.words[self.listed]

    def contexts(self) -> Ints:
        """The context of each n-gram."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


class Smoother(NamedTuple):
    """One of ``SMOOTHINGS`` at one level.

    The ``discounts`` are those of all its n-grams, in whatever part. ``min_count`` is the user's cut-off.
    """

    method: str
    level: int
    discounts: Discounts
    min_count: int = 1

    def __call__(self, ngrams: LevelCounts, below: Floats) -> tuple[Floats, Floats, Floats]:
        """The predictions of some n-grams, given those of their suffixes.

        Also gives the log10 probabilities of the listed n-grams and the log10 back-off weights of the listed contexts.
        """
        if self.method == "good-turing":
            probs, weights = self._katz(ngrams, below[0])
        else:
            probs, weights = self.interpolated(ngrams.starts, ngrams.counts, below[0])
        predictions = probs[np.newaxis]
        if len(below) > 1:
            predictions = np.stack([probs, np.repeat(weights, np.diff(ngrams.starts)) * below[1]])

        probs = _with_unseen(predictions, ngrams.words)[ngrams.listed]
        if self.min_count > 1:  # The listed n-grams keep their probabilities, so the weights are found again.
            contexts = ngrams.contexts()[ngrams.listed]
            listed_below = _with_unseen(below, ngrams.words)[ngrams.listed]
            scales, weights = backoff_weights(contexts, len(weights), probs, listed_below)
            probs = probs * scales.take(contexts)
        return predictions, np.log10(probs), np.log10(weights[ngrams.listed_contexts])

    def interpolated(self, starts: Ints, counts: Ints, below: Floats) -> tuple[Floats, Floats]:
        """p(w | h) = (c(h w) - lost + given(h) p(w | h')) / total(h), and each context's weight given(h) / total(h)."""
        if self.method == "kneser-ney":
            lost = given = np.array([0, *self.discounts.kneser_ney()])
        else:  # Witten-Bell: a count loses nothing, and gives 1 to the order below.
            lost = np.zeros(4)
            given = np.array([0.0, 1, 1, 1])
        probs = np.empty(len(counts))
        weights = np.empty(len(starts) - 1)
        _interpolate(kernel_input(starts, np.int32), kernel_input(counts, np.int64), lost, given, below, probs, weights)
        return probs, weights

    def _katz(self, ngrams: LevelCounts, below: Floats) -> tuple[Floats, Floats]:
        """p(w | h) = d(c) c(h w) / total(h), or 0 for an n-gram that is dropped; and the back-off weights."""
        size = len(ngrams.starts) - 1
        contexts = ngrams.contexts()
        totals = np.bincount(contexts, ngrams.counts, size)
        rows = np.flatnonzero(ngrams.counts >= least_count(self.method, self.level))
        contexts = contexts.take(rows)
        counts = ngrams.counts.take(rows)
        kept = counts * self.discounts.good_turing().take(counts, mode="clip")
        kept /= katz_totals(totals, np.bincount(contexts, kept, size)).take(contexts)
        scales, weights = backoff_weights(contexts, size, kept, below.take(rows))
        probs = np.zeros(len(below))
        probs[rows] = kept * scales.take(contexts)
        return probs, weights


def _with_unseen(predictions: Floats, words: Ints) -> Floats:
    """The probabilities of n-grams with these last words, once ``<unk>`` has the unseen word's too."""
    return predictions[0] + predictions[1] * (words == UNK) if len(predictions) > 1 else predictions[0]


@kernel
def _interpolate(
    starts: Ints, counts: Ints, lost: Floats, given: Floats, below: Floats, probs: Floats, weights: Floats
) -> None:
    """``lost`` and ``given`` are by count: for 0, 1, 2 and more."""
    for context in range(len(weights)):
        total = spare = 0.0
        for row in range(starts[context], starts[context + 1]):
            kind = counts[row] if counts[row] < 3 else 3
            total += counts[row] - lost[kind] + given[kind]
            spare += given[kind]
        for row in range(starts[context], starts[context + 1]):
            kind = counts[row] if counts[row] < 3 else 3
            probs[row] = (counts[row] - lost[kind] + spare * below[row]) / total
        weights[context] = spare / total if total > 0 else 1.0
