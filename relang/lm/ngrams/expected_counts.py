"""How often a back-off model uses each of its n-grams, and the model on fewer n-grams that is closest to it.

The model is a Markov chain whose state is the longest listed suffix of the history. Its stationary distribution gives
the true probability of each history, which Kneser-Ney's lower orders do not (Chelba et al. 2010). From it follows the
expected count of each n-gram per token of the model's own text. When an n-gram is removed its count passes to its
suffix, and the probabilities are estimated again from the counts (Roark, Allauzen and Riley 2013).
"""

from dataclasses import dataclass

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.lm.ngrams.backoff import Backoff
from relang.lm.tokens import BOS, EOS

#: The stationary distribution is taken as found when a step moves less than this much of it.
_STATIONARY_TOLERANCE = 2e-3
_MAX_STEPS = 40
#: The least probability that a context leaves for unlisted words. Below it lies the rounding of an ARPA file.
_LEAST_LEFT = 1e-7
#: Each context is visited at least this often, and this share as often as it is backed off to, so no count is 0.
_LEAST_VISITS = 1e-18
_LEAST_DIRECT_SHARE = 1e-6


@dataclass
class Level:
    """The n-grams of one order, and their contexts, which are the n-grams of the order below.

    Attributes
    ----------
    rows
        Each n-gram's row in the model that it came from.
    contexts, suffixes
        For each n-gram, the place one level down of the n-gram without its last word, and without its first.
    probs, counts
        For each n-gram, its probability (not a logarithm), and how often it is the one that predicts a token.
    visits, backoffs
        For each context, how often it is the longest listed one, and how often a token is not listed after it.
    """

    rows: Ints
    contexts: Ints
    suffixes: Ints
    probs: Floats
    counts: Floats
    visits: Floats
    backoffs: Floats

    def context_sums(self, values: Floats) -> Floats:
        """Add up one value per n-gram into one per context."""
        return _sums(self.contexts, values, len(self.visits))

    def left(self, probs: Floats) -> Floats:
        """What each context leaves for other words, if its n-grams have these probabilities."""
        return np.maximum(1 - self.context_sums(probs), _LEAST_LEFT)


class ExpectedCounts:
    """A model's n-grams with their expected counts. Every n-gram's suffix must be listed."""

    def __init__(self, model: Backoff) -> None:
        self.levels: list[Level] = []
        for level, log10_probs in enumerate(model.probs):
            size = len(log10_probs)
            contexts = len(model.probs[level - 1]) if level else 1
            self.levels.append(
                Level(
                    np.arange(size, dtype=np.int32),
                    model.index.prefixes(level).astype(np.int32, copy=False),
                    model.index.suffixes[level].astype(np.int32, copy=False),
                    np.power(10, log10_probs, dtype=float),
                    np.zeros(0),
                    np.zeros(contexts),
                    np.zeros(contexts),
                )
            )
        ends = [np.flatnonzero(model.index.last_words(level) == EOS) for level in range(model.order)]
        self._find_stationary_counts(ends)

    def __len__(self) -> int:
        return sum(len(level.rows) for level in self.levels)

    def remove(self, kept: list[Bools]) -> None:
        """Keep the n-grams marked at each level, whose prefixes and suffixes must be marked too."""
        levels = self.levels
        for k in range(len(levels) - 1, 0, -1):
            level = levels[k]
            lower = levels[k - 1]
            passed_down = np.where(kept[k], 0, level.counts)
            level.backoffs += level.context_sums(passed_down)
            lower.counts += _sums(level.suffixes, passed_down, len(lower.counts))
            lower.visits += _sums(lower.suffixes, np.where(kept[k - 1], 0, level.visits), len(lower.visits))
        for level, mask, lower_mask in zip(levels[1:], kept[1:], kept, strict=False):
            places = np.cumsum(lower_mask, dtype=np.int32) - 1
            level.contexts = places[level.contexts[mask]]
            level.suffixes = places[level.suffixes[mask]]
            level.rows = level.rows[mask]
            level.probs = level.probs[mask]
            level.counts = level.counts[mask]
            level.visits = level.visits[lower_mask]
            level.backoffs = level.backoffs[lower_mask]

    def reestimate(self, steps: int) -> None:
        """Move the probabilities below the top order towards those that make the counts most likely.

        A context predicts a word either directly or for a longer context that backs off, and then chooses only among
        the words that the longer one lacks. Each step divides a count by the chances that its word had.
        """
        for level, higher in zip(self.levels, self.levels[1:], strict=False):
            least = level.visits[level.contexts]
            for _ in range(steps):
                backed_off = higher.backoffs / higher.left(level.probs[higher.suffixes])
                chances, word_chances = _chances(level, higher, backed_off)
                probs = level.counts / np.maximum(word_chances, least)
                level.probs = probs / (level.context_sums(probs) + level.backoffs / chances)[level.contexts]

    def _find_stationary_counts(self, ends: list[Ints]) -> None:
        """Step the chain from the unigram distribution until it settles. ``ends`` are the n-grams that end in </s>."""
        levels = self.levels
        left = [np.zeros(1), *(level.left(level.probs) for level in levels[1:])]
        weights = [
            own / level.left(lower.probs[level.suffixes])
            for own, level, lower in zip(left[1:], levels[1:], levels, strict=False)
        ]
        levels[0].visits[0] = 1
        for _ in range(_MAX_STEPS):
            self._count(weights, left)
            if self._step(ends) < _STATIONARY_TOLERANCE:
                break
        for level, chances in zip(levels, self._count(weights, left), strict=True):
            level.visits += _LEAST_VISITS + _LEAST_DIRECT_SHARE * chances
        self._count(weights, left)

    def _count(self, backoff_weights: list[Floats], left: list[Floats]) -> list[Floats]:
        """Set the counts that follow from the visits, and give each context's chances to predict."""
        top = self.levels[-1]
        top.counts = top.probs * top.visits[top.contexts]
        top.backoffs = top.visits * left[-1]
        all_chances = [top.visits]
        for k in range(len(self.levels) - 2, -1, -1):
            level = self.levels[k]
            chances, word_chances = _chances(level, self.levels[k + 1], all_chances[0] * backoff_weights[k])
            level.counts = level.probs * np.maximum(word_chances, level.visits[level.contexts])
            level.backoffs = chances * left[k]
            all_chances.insert(0, chances)
        return all_chances

    def _step(self, ends: list[Ints]) -> float:
        """Set the visits one token later, and give the share of them that moved."""
        top = self.levels[-1]
        visits = [np.zeros(1), *(level.counts.copy() for level in self.levels[:-1])]
        visits[-1] += _sums(top.suffixes, top.counts, len(visits[-1]))
        for arrivals, rows in zip(visits[1:], ends, strict=False):  # After </s>, the next sentence starts.
            ended = arrivals[rows].sum()
            arrivals[rows] = 0
            visits[1][BOS] += ended
        total = sum(arrivals.sum() for arrivals in visits)
        moved = 0.0
        for level, arrivals in zip(self.levels, visits, strict=True):
            arrivals /= total
            moved += np.abs(arrivals - level.visits).sum() / 2
            level.visits = arrivals
        return moved


def _chances(level: Level, higher: Level, backed_off: Floats) -> tuple[Floats, Floats]:
    """The weight with which each context of a level predicts, and with which each of its n-grams does.

    ``backed_off`` is the weight that each longer context hands down. It does not count for the words listed there.
    """
    chances = level.visits + _sums(level.suffixes, backed_off, len(level.visits))
    return chances, chances[level.contexts] - _sums(higher.suffixes, backed_off[higher.contexts], len(level.probs))


def _sums(groups: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(float, copy=False)  # It gives integers where there are no values.
