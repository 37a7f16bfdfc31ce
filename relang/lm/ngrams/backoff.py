"""The back-off model in arrays, which every backend yields."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from relang._util.arrays import split
from relang._util.types import Floats, Ints
from relang.lm.ngrams.index import NgramIndex
from relang.lm.ngrams.lookup import Scorer
from relang.lm.tokens import BOS

#: The log10 probability that ARPA files give to what cannot occur, such as ``<s>``.
NEVER = -99.0


@dataclass(frozen=True, eq=False)
class Backoff:
    """An n-gram model as an ARPA file holds it.

    Attributes
    ----------
    words
        The word of each id, starting with ``<unk>``, ``<s>`` and ``</s>``.
    index
        The listed n-grams.
    probs
        For each level, the log10 probability of each row's last word after its prefix.
    bows
        For each level but the highest, the log10 back-off weight of each row as a context.
    """

    words: Sequence[str]
    index: NgramIndex
    probs: list[Floats]
    bows: list[Floats]

    @property
    def order(self) -> int:
        return self.index.order

    @property
    def sizes(self) -> list[int]:
        """The number of n-grams of each order."""
        return self.index.sizes

    @cached_property
    def scorer(self) -> Scorer:
        """The model in the flat arrays that compiled code reads."""
        probs = np.concatenate(self.probs, dtype=np.float64)
        bows = np.concatenate([np.empty(0), *self.bows], dtype=np.float64)
        # The levels become views of the flat arrays, so that the model is in memory once.
        self.probs[:], self.bows[:] = split(probs, self.index.sizes), split(bows, self.index.sizes[:-1])
        return Scorer(np.array(self.index.sizes), *self.index.trie, probs, bows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Backoff, (self.words, self.index, self.probs, self.bows)

    def score(self, ids: Ints) -> Floats:
        """The log10 probability of each position of a text in this vocabulary; 0 at ``<s>``."""
        return self.scorer.scores(ids)

    def score_ngrams(self, ngrams: Ints) -> Floats:
        """The log10 probability of each row's last word after its other words, listed or not."""
        words = ngrams[:, -1]
        scores = self.probs[0][words].astype(np.float64)
        for level in range(1, min(self.order, ngrams.shape[1])):
            contexts = self.index.find_ngrams(ngrams[:, -1 - level : -1])
            self._step_up(scores, level, contexts, self.index.find(level, contexts, words))
        return scores

    def mass(self, members: Floats, ids: Ints) -> Floats:
        """At each position of a text, the sum of all words' probabilities, each times its entry in ``members``."""
        mass = np.full(len(ids), members @ 10 ** self.probs[0])
        for level, contexts in zip(range(1, self.order), self.index.walk(ids), strict=False):
            prefixes, counted = self.index.prefixes(level), members[self.index.last_words(level)]
            listed = np.bincount(prefixes, counted * 10 ** self.probs[level], len(self.bows[level - 1]))
            below = np.bincount(prefixes, counted * 10 ** one_level_down(self, level), len(listed))
            known = np.flatnonzero(contexts[:-1] >= 0)
            rows = contexts[known]
            mass[known + 1] = listed[rows] + 10 ** self.bows[level - 1][rows] * (mass[known + 1] - below[rows]).clip(0)
        return mass

    def _step_up(self, scores: Floats, level: int, contexts: Ints, rows: Ints) -> None:
        """Turn scores from the level below into scores at ``level``, in place."""
        known = np.flatnonzero(contexts >= 0)
        scores[known] += self.bows[level - 1][contexts[known]]
        listed = np.flatnonzero(rows >= 0)
        scores[listed] = self.probs[level][rows[listed]]


def normalised(words: Sequence[str], index: NgramIndex, probs: Sequence[Floats]) -> Backoff:
    """The model with these log10 probabilities, and the back-off weights that make every context sum to 1."""
    unigrams = 10 ** probs[0]
    unigrams[BOS] = 0
    model = Backoff(words, index, [probs[0] - np.log10(unigrams.sum())], [])
    model.probs[0][BOS] = NEVER
    for level in range(1, index.order):
        contexts, count = index.prefixes(level), len(index.keys[level - 1])
        listed = np.bincount(contexts, 10 ** probs[level], count)
        below = np.bincount(contexts, 10 ** one_level_down(model, level), count)
        # Where either side has nothing left for other words, the listed words are rescaled to leave them as much as
        # the level below does.
        full = (listed > 1 - 1e-12) | (below > 1 - 1e-12)
        scale = np.divide(below, listed, out=np.ones(count), where=full)
        model.bows.append(np.log10(np.divide(1 - listed, 1 - below, out=np.ones(count), where=~full)))
        model.probs.append(probs[level] + np.log10(scale)[contexts])
    return model


def one_level_down(model: Backoff, level: int) -> Floats:
    """For each row of a level, its word's log10 probability when the oldest token of its context is dropped."""
    suffixes = model.index.suffixes[level]
    scores = model.probs[level - 1].take(suffixes).astype(np.float64, copy=False)
    if len(missing := np.flatnonzero(suffixes < 0)):
        scores[missing] = model.score_ngrams(model.index.ngrams(level, missing)[:, 1:])
    return scores
