"""Minimum error rate training (Och 2003): the weights under which a pool's best candidates have the highest BLEU."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relang._util.jit import kernel
from relang._util.ragged import Ragged
from relang._util.types import Floats, Ints
from relang.smt.tune.bleu import bleu

_RUNS = 6  # Runs whose weights are averaged.
_SWEEPS = 3  # Passes of a run over all its directions.
_MIN_GAIN = 0.01  # A step that gains less BLEU is not taken.
_REACH = 0.1  # The longest step along one line, with weights whose absolute values sum to 1.


@dataclass(frozen=True)
class CandidatePool:
    """Translation translations, sorted by sentence."""

    sentences: Ints
    features: Floats  # A row for each feature.
    statistics: Ints  # A row for each candidate.

    @cached_property
    def bounds(self) -> Ints:
        return np.searchsorted(self.sentences, np.arange(self.sentences[-1] + 2))

    @classmethod
    def merge(cls, pools: list["CandidatePool"]) -> "CandidatePool":
        """The distinct candidates of several pools."""
        sentences = np.concatenate([pool.sentences for pool in pools])
        features = np.hstack([pool.features for pool in pools])
        statistics = np.vstack([pool.statistics for pool in pools])
        rows = np.column_stack([sentences.astype(np.int32), np.rint(features.T * 100).astype(np.int32), statistics])
        hashes = Ragged.end_to_end(rows.ravel(), np.full(len(rows), rows.shape[1])).hashes()
        kept = np.sort(np.unique(hashes, return_index=True)[1])
        kept = kept[np.argsort(sentences[kept], kind="stable")]
        return cls(sentences[kept], features.take(kept, axis=1), statistics[kept])


def optimise(pool: CandidatePool, weights: Floats, random: np.random.Generator) -> Floats:
    """The mean of the weights that several runs reach, each on its own resampling of the sentences.

    One run settles on whichever spike of the error surface it meets; the mean of several does better on new text.
    """
    sentences = len(pool.bounds) - 1
    size = len(weights)
    results = []
    for _ in range(_RUNS):
        importance = random.exponential(size=sentences)
        current = weights / np.abs(weights).sum()
        scores = current.astype(np.float32) @ pool.features
        for _ in range(_SWEEPS):
            oblique = random.normal(size=(size // 2, size)) * (np.abs(current) + 0.02)
            for direction in random.permutation([*np.eye(size), *oblique / np.abs(oblique).sum(axis=1, keepdims=True)]):
                axes = np.flatnonzero(direction)
                slopes = pool.features[axes[0]] if len(axes) == 1 else direction.astype(np.float32) @ pool.features
                if step := line_search(pool, scores, slopes, importance):
                    current = current + step * direction
                    scores = scores + np.float32(step) * slopes
        results.append(current / np.abs(current).sum())
    return np.mean(results, axis=0)


def line_search(pool: CandidatePool, scores: Floats, slopes: Floats, importance: Floats) -> float:
    """The step at which ``scores + step * slopes`` picks the best candidates; 0 if no step is clearly better."""
    firsts = np.empty(len(importance), np.int64)
    steps = np.empty(len(scores))
    changes = np.empty((3, len(scores)), np.int32)
    count = _upper_envelopes(scores, slopes, pool.bounds, firsts, steps, changes)
    order = np.argsort(steps[:count])
    before, after = changes[:2, order]
    differences = (pool.statistics[after] - pool.statistics[before]) * importance[pool.sentences[after], None]
    values = bleu(np.cumsum(np.vstack([importance @ pool.statistics[firsts], differences]), axis=0))
    edges = np.concatenate([[-_REACH], steps[order], [_REACH]])
    now = values[np.searchsorted(steps[order], 0)]
    best = np.argmax(np.where(np.diff(edges) > 1e-5, values, 0))  # Narrower intervals are rounding errors.
    return float(edges[best] + edges[best + 1]) / 2 if values[best] > now + _MIN_GAIN else 0.0


@kernel
def _upper_envelopes(scores: Floats, slopes: Floats, bounds: Ints, firsts: Ints, steps: Floats, changes: Ints) -> int:
    """Find each sentence's best candidate at ``-_REACH``, and each step up to ``_REACH`` at which the best changes."""
    count = 0
    rivals = changes[2]  # Working space.
    for sentence in range(len(firsts)):
        best = last = bounds[sentence]
        top_left = top_right = -np.inf
        for row in range(bounds[sentence], bounds[sentence + 1]):
            left = scores[row] - _REACH * slopes[row]
            right = scores[row] + _REACH * slopes[row]
            if left > top_left:
                best = row
                top_left = left
            if right > top_right:
                last = row
                top_right = right
        firsts[sentence] = best
        if slopes[last] <= slopes[best]:
            continue
        # Any other line of the envelope passes above the point where the two outermost cross.
        crossing = (np.float64(scores[best]) - scores[last]) / (np.float64(slopes[last]) - slopes[best])
        height = scores[best] + crossing * slopes[best] - 1e-9
        found = 0
        for row in range(bounds[sentence], bounds[sentence + 1]):
            if scores[row] + crossing * slopes[row] >= height:
                rivals[found] = row
                found += 1
        while True:
            nearest = _REACH
            successor = -1
            for row in rivals[:found]:
                if slopes[row] > slopes[best]:
                    step = (np.float64(scores[best]) - scores[row]) / (np.float64(slopes[row]) - slopes[best])
                    if step < nearest:
                        nearest = step
                        successor = row
            if successor < 0:
                break
            steps[count] = nearest
            changes[0, count] = best
            changes[1, count] = successor
            best = successor
            count = count + 1
    return count
