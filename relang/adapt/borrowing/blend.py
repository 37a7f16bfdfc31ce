"""Interpolation of several texts' counts, with weights that depend on the context and on the n-gram.

    p(w | h) = (p(w | h less its oldest word) + the sum over texts of gate(h) * factor(h w) * odds(h w)) / Z(h)

Gates and factors are exponentials of weighted features. With one text and no weights this is Kneser-Ney, and with any
weights it is exactly a back-off model, whose back-off weight is 1 / Z(h).
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import optimize, sparse

from relang._util.arrays import offsets, ranges
from relang._util.types import Floats, Ints
from relang.adapt.borrowing.evidence import TRAITS, Evidence, Votes
from relang.lm import BOS, UNK, Backoff, Encoded
from relang.lm.backoff import NEVER

#: For each level, a row per text: the weights of the bins of all traits, then those of the context's features.
Weights: TypeAlias = list[np.ndarray]

_BINS = sum(TRAITS)
#: For each trait, the place among the weights of each cell's bin.
_CELL_BINS = np.indices(TRAITS).reshape(len(TRAITS), -1) + offsets(np.array(TRAITS))[:-1, None]
#: What a dev token counts for if only related text has its word. Probability given to such words is taken from the
#: target's own, which is where most users will measure.
_NEW_WORD_WEIGHT = 0.25
_BIN_PENALTY, _FEATURE_PENALTY, _CONSTANT_PENALTY = 4.0, 2.0, 0.2
_ITERATIONS = 60
_MAX_UNKNOWN = 0.25


@dataclass(frozen=True, eq=False)
class _Support:
    """One text's part at one level in the dev tokens: its odds by (context, cell), and the tokens that it has seen."""

    odds: sparse.csr_array
    bins: Ints
    hits: Ints
    hit_odds: Floats
    hit_cells: Ints

    @classmethod
    def gather(cls, votes: Votes, contexts: Ints, rows: Ints) -> "_Support":
        starts, ends = np.searchsorted(votes.contexts, np.array([contexts, contexts + 1], np.int32))
        entries = ranges(starts, ends - starts)
        cells = np.flatnonzero(np.bincount(votes.cells[entries]))
        columns = np.searchsorted(cells, votes.cells[entries])
        shape = (len(contexts), len(cells))
        odds = sparse.csr_array((votes.odds[entries].astype(float), columns, offsets(ends - starts)), shape=shape)
        odds.sum_duplicates()
        places = np.searchsorted(votes.rows, rows.astype(np.int32))
        hits = np.flatnonzero(np.append(votes.rows, -2)[places] == rows)
        hit_cells = np.searchsorted(cells, votes.cells[places[hits]])
        return cls(odds, _CELL_BINS[:, cells], hits, votes.odds[places[hits]], hit_cells)


class _Level:
    """One level of the model, on the dev ``tokens`` whose context is listed there."""

    def __init__(self, evidence: Evidence, level: int, contexts: Ints, rows: Ints) -> None:
        self.tokens = np.flatnonzero(contexts >= 0)
        distinct, self._context = np.unique(contexts[self.tokens], return_inverse=True)
        self.features = evidence.features(level, distinct)
        self._texts = [_Support.gather(votes, distinct, rows[self.tokens]) for votes in evidence.votes[level]]

    def forward(self, weights: np.ndarray, below: Floats) -> Floats:
        """The tokens' probabilities, from those one level down."""
        self._below, self._sums, self._totals = below, below.copy(), np.ones(self.features.shape[1])
        self._terms = []
        for text, own in zip(self._texts, weights, strict=True):
            gates, factors = np.exp(own[_BINS:] @ self.features), np.exp(own[text.bins].sum(axis=0))
            masses = gates * (text.odds @ factors)
            votes = gates[self._context[text.hits]] * factors[text.hit_cells] * text.hit_odds
            self._totals += masses
            self._sums[text.hits] += votes
            self._terms.append((gates, factors, masses, votes))
        return self._sums / self._totals[self._context]

    def backward(self, credit: Floats) -> tuple[Floats, Floats]:
        """After `forward`: the gradient of ``credit @ log(probabilities)``, and the credit for the level below."""
        size = len(self._totals)
        shares, debits = credit / self._sums, np.bincount(self._context, credit, size) / self._totals
        gradient = []
        for text, (gates, factors, masses, votes) in zip(self._texts, self._terms, strict=True):
            earned = shares[text.hits] * votes
            by_context = np.bincount(self._context[text.hits], earned, size) - debits * masses
            by_cell = np.bincount(text.hit_cells, earned, len(factors)) - factors * ((debits * gates) @ text.odds)
            by_bin = np.bincount(text.bins.ravel(), np.tile(by_cell, len(TRAITS)), _BINS)
            gradient.append(np.concatenate([by_bin, self.features @ by_context]))
        return np.ravel(gradient), shares * self._below


class Likelihood:
    """The log-likelihood of a dev text as a function of the weights. Its cost does not grow with the training texts."""

    def __init__(self, evidence: Evidence, dev: Encoded) -> None:
        ids, tokens = dev.with_words(evidence.words).ids, np.flatnonzero(dev.predicted)
        self._known, self._unknown = evidence.known[ids[tokens]], ids[tokens] == UNK
        self._uniform = _uniform(evidence)[ids[tokens]]
        self._credit = np.where(self._known, 1, _NEW_WORD_WEIGHT * ~self._unknown)
        self._levels = []
        contexts = np.where(self._unknown, -1, 0)
        for level, rows in enumerate(evidence.index.walk(ids)):
            self._levels.append(_Level(evidence, level, contexts, rows[tokens]))
            contexts = rows[tokens - 1]
        self._shapes = [(evidence.texts, _BINS + len(level.features)) for level in self._levels]

    def fit(self) -> Weights:
        """The likeliest weights, held towards plain Kneser-Ney for the target and a smaller say for other texts."""
        start = np.zeros(sum(rows * columns for rows, columns in self._shapes))
        penalties = np.full(len(start), _FEATURE_PENALTY)
        for weights, penalty in zip(self._split(start), self._split(penalties), strict=True):
            weights[1:, _BINS] = -1
            penalty[:, :_BINS], penalty[:, _BINS] = _BIN_PENALTY, _CONSTANT_PENALTY

        def loss(flat: Floats) -> tuple[float, Floats]:
            value, gradient = self.with_gradient(flat)
            pull = penalties * (flat - start)
            return pull @ (flat - start) / 2 - value, pull - gradient

        options = {"maxiter": _ITERATIONS, "maxcor": 30}
        bounds = optimize.Bounds(start - 6, start + 6)
        return self._split(
            optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
        )

    def with_gradient(self, flat: Floats) -> tuple[float, Floats]:
        """The log-likelihood under all weights in one array, and its gradient."""
        value = self._credit @ np.log(self._probabilities(self._split(flat)))
        credit, gradients = self._credit.copy(), []
        for level in reversed(self._levels):
            gradient, credit[level.tokens] = level.backward(credit[level.tokens])
            gradients.append(gradient)
        return float(value), np.concatenate(gradients[::-1])

    def unknown_probability(self, weights: Weights, baseline: Backoff, dev: Encoded) -> float:
        """The least unigram probability for ``<unk>`` at which words outside the target text cost no more than before.

        More text means less backing off, so at the baseline's figure the blend would lose on every unknown word.
        """
        before = baseline.score(dev.with_words(baseline.words).ids)[dev.predicted][~self._known].sum()
        now = np.log10(self._probabilities(weights)[~self._known]).sum()
        needed = (before - now) / self._unknown.sum() if self._unknown.any() else -np.inf
        return min(10 ** np.clip(needed, baseline.probs[0][UNK], baseline.probs[0][UNK] + 2), _MAX_UNKNOWN)

    def _probabilities(self, weights: Weights) -> Floats:
        """Each token's probability; for an unknown word, as if ``<unk>`` had a unigram probability of 1."""
        probs = self._uniform + self._unknown
        for level, own in zip(self._levels, weights, strict=True):
            probs[level.tokens] = level.forward(own, probs[level.tokens])
        return probs

    def _split(self, flat: Floats) -> Weights:
        ends = np.cumsum([rows * columns for rows, columns in self._shapes])
        return [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), self._shapes, strict=True)]


def blend(evidence: Evidence, weights: Weights, unknown: float) -> Backoff:
    """The whole model under these weights, with ``unknown`` as the unigram probability of ``<unk>``."""
    index, probs, bows = evidence.index, [], []
    below = _uniform(evidence)
    for level, level_weights in enumerate(weights):
        size = evidence.context_count(level)
        sums, totals = below[index.suffixes[level]] if level else below, np.ones(size)
        blocks = np.array_split(np.arange(size), 1 + size // 100_000)
        gates = np.hstack([np.exp(level_weights[:, _BINS:] @ evidence.features(level, block)) for block in blocks])
        for votes, own, own_gates in zip(evidence.votes[level], level_weights, gates, strict=True):
            cast = own_gates[votes.contexts] * np.exp(own[_CELL_BINS].sum(axis=0))[votes.cells] * votes.odds
            sums[votes.rows] += cast
            totals += np.bincount(votes.contexts, cast, size)
        below = sums / totals[index.prefixes(level)]
        if not level:
            below *= 1 - unknown
            below[UNK], below[BOS] = unknown, 10**NEVER
        probs.append(np.log10(below))
        bows.append(-np.log10(totals))
    return Backoff(evidence.words, index, probs, bows[1:])


def _uniform(evidence: Evidence) -> Floats:
    return evidence.known / evidence.known.sum()
