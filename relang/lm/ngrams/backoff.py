"""The back-off model in arrays, which every backend yields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from relang._util.arrays import split
from relang._util.types import Floats, Ints
from relang.lm.ngrams.index import NgramIndex
from relang.lm.ngrams.lookup import Scorer, Trie
from relang.lm.tokens import BOS

#: The log10 probability that ARPA files give to what cannot occur, such as ``<s>``.
NEVER = -99.0
#: Probabilities that sum to more than this leave nothing but rounding error.
_ALL = 1 - 1e-12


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

    @classmethod
    def from_scorer(cls, words: Sequence[str], scorer: Scorer) -> "Backoff":
        """The model whose levels are views of these flat arrays."""
        sizes = scorer.sizes.tolist()
        index = NgramIndex.from_trie(sizes, Trie(scorer.starts, scorer.words))
        model = cls(words, index, split(scorer.probs, sizes), split(scorer.bows, sizes[:-1]))
        vars(model)["scorer"] = scorer
        return model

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
        self.probs[:] = split(probs, self.index.sizes)
        self.bows[:] = split(bows, self.index.sizes[:-1])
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
            self.back_off(scores, level, contexts, self.index.find(level, contexts, words))
        return scores

    def scores_on(self, index: NgramIndex, ids: Ints) -> Iterator[Floats]:
        """`score_ngrams` for each level of another index that lists every suffix. Its words have ``ids`` here."""
        rows = ids
        scores = self.probs[0][ids].astype(np.float64)
        yield scores
        for level in range(1, index.order):
            scores = scores.take(index.suffixes[level])
            if level < self.order:
                contexts = index.per_row(level, rows)
                rows = self.index.find(level, contexts, ids[index.words[level]])
                self.back_off(scores, level, contexts, rows)
            yield scores

    def back_off(self, scores: Floats, level: int, contexts: Ints, rows: Ints) -> None:
        """One step of the back-off recurrence: turn each ``scores[i]`` from log10 p(w | h') into log10 p(w | h).

        p(w | h) is the listed probability of h w if there is one, and otherwise bow(h) p(w | h'). Here h has ``level``
        words, and h' lacks the oldest. ``contexts`` has the row of h, and ``rows`` that of h w; -1 if it is not listed.
        """
        known = np.flatnonzero(contexts >= 0)
        scores[known] += self.bows[level - 1][contexts[known]]
        listed = np.flatnonzero(rows >= 0)
        scores[listed] = self.probs[level][rows[listed]]

    def next_probs(self, history: Sequence[int]) -> Floats:
        """The probability (not a logarithm) of every word after some word ids; 0 for ``<s>``.

        It applies all the back-off weights in one product, so that the vocabulary is gone through only once.
        """
        log10_weight = 0.0
        listed = []
        for level in range(min(len(history), self.order - 1), 0, -1):  # From the longest context to the shortest.
            context = self.index.find_one(history[-level:])
            if context >= 0:
                rows = slice(*self.index.starts[level][context : context + 2])
                log10_probs = np.add(self.probs[level][rows], log10_weight, dtype=float)
                listed.append((self.index.words[level][rows], log10_probs))
                log10_weight += float(self.bows[level - 1][context])
        probs = self._unigrams * 10**log10_weight
        for ids, log10_probs in reversed(listed):
            probs[ids] = 10**log10_probs
        probs[BOS] = 0
        return probs

    @cached_property
    def _unigrams(self) -> Floats:
        return np.power(10, self.probs[0], dtype=float)

    def mass(self, members: Floats, ids: Ints) -> Floats:
        """At each position of a text, the sum of all words' probabilities, each times its entry in ``members``.

        mass(h) = sum of p(w | h) + bow(h) (mass(h') - sum of p(w | h')), with both sums over the words listed after h.
        """
        mass = np.full(len(ids), members @ 10 ** self.probs[0])
        for level, contexts in zip(range(1, self.order), self.index.walk(ids), strict=False):
            prefixes = self.index.prefixes(level)
            counted = members[self.index.words[level]]
            listed = np.bincount(prefixes, counted * 10 ** self.probs[level], len(self.bows[level - 1]))
            below = np.bincount(prefixes, counted * 10 ** one_level_down(self, level), len(listed))
            known = np.flatnonzero(contexts[:-1] >= 0)
            rows = contexts[known]
            mass[known + 1] = listed[rows] + 10 ** self.bows[level - 1][rows] * (mass[known + 1] - below[rows]).clip(0)
        return mass


def normalised(words: Sequence[str], index: NgramIndex, probs: Sequence[Floats]) -> Backoff:
    """The model with these log10 probabilities, and the back-off weights that make every context sum to 1."""
    unigrams = 10 ** probs[0]
    unigrams[BOS] = 0
    model = Backoff(words, index, [probs[0] - np.log10(unigrams.sum())], [])
    model.probs[0][BOS] = NEVER
    for level in range(1, index.order):
        below = 10 ** one_level_down(model, level)
        scales, weights = backoff_weights(index.prefixes(level), index.sizes[level - 1], 10 ** probs[level], below)
        model.bows.append(np.log10(weights))
        model.probs.append(probs[level] + np.log10(scales)[index.prefixes(level)])
    return model


def backoff_weights(contexts: Ints, size: int, probs: Floats, below: Floats) -> tuple[Floats, Floats]:
    """For each of ``size`` contexts, a factor for its listed probabilities and its back-off weight. No logarithms.

    Each n-gram has its context, p(w | h) in ``probs`` and p(w | h') in ``below``. The weight is
    (1 - sum of p(w | h)) / (1 - sum of p(w | h')), and the factor is 1. But where either side has nothing left for
    other words, the weight is 1, and the factor leaves them as much as the level below does.
    """
    listed = np.bincount(contexts, probs, size)
    listed_below = np.bincount(contexts, below, size)
    full = (listed > _ALL) | (listed_below > _ALL)
    scales = np.divide(listed_below, listed, out=np.ones(size), where=full)
    return scales, np.divide(1 - listed, 1 - listed_below, out=np.ones(size), where=~full)


def one_level_down(model: Backoff, level: int) -> Floats:
    """For each row of a level, its word's log10 probability when the oldest token of its context is dropped."""
    suffixes = model.index.suffixes[level]
    scores = model.probs[level - 1].take(suffixes).astype(np.float64, copy=False)
    if len(missing := np.flatnonzero(suffixes < 0)):
        scores[missing] = model.score_ngrams(model.index.ngrams(level, missing)[:, 1:])
    return scores
