"""The decoder's weights with the fewest errors on a dev set, by the cross-entropy method (Rubinstein 1999).

A count of errors on a few hundred words is noisy. So no single trial is taken for the answer: each round tries points
around a centre, and moves the centre to the mean of the best of them.
"""

from collections.abc import Callable

import numpy as np

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.tasks.search import Weights

#: How far the first round reaches in the log of ``lm_weight``, and in each bonus.
_SPREAD = np.array([0.35, 1.2, 1.2])
_SHRINKAGE = 0.8
_ROUNDS = 5
#: Half of a round's trials mirror the others, so that the centre does not drift by chance.
_PAIRS = 7
_BEST = 4
_LEAST_WEIGHT = 0.1


def tuned_weights(errors: Callable[[Weights], float], start: Weights, seed: int, progress: bool) -> Weights:
    """Weights near which ``errors`` is low. They are never worse than ``start``."""
    random = np.random.default_rng(seed)
    centre = np.array([np.log(max(start.lm_weight, _LEAST_WEIGHT)), start.character_bonus, start.word_bonus])
    with progress_bar(range(_ROUNDS), label="tuning", show=progress, unit="rounds") as rounds:
        for number in rounds:
            steps = random.normal(size=(_PAIRS, len(centre))) * _SPREAD * _SHRINKAGE**number
            trials = centre + np.concatenate([steps, -steps])
            costs = [errors(_weights_at(trial)) for trial in trials]
            centre = trials[np.argsort(costs, kind="stable")[:_BEST]].mean(axis=0)
    return min(start, _weights_at(centre), key=errors)


def _weights_at(point: Floats) -> Weights:
    return Weights(*(round(float(value), 3) for value in (np.exp(point[0]), *point[1:])))
