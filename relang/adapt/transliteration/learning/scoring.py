"""The probability that a related word translates as each of its candidates: a log-linear model.

A candidate may be right as a *cognate*, or as a word that merely has the same *use*. Each reading has odds against the
third possibility, that the target text lacks the word's translation.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from relang._util.types import Bools, Floats, Ints

Features = dict[str, Floats]

#: The weight of each feature for a cognate and for a word of the same use; `Learner.features` defines them. They were
#: fitted by examples/benchmarks/transliterate_weights.py, on pairs of languages that the reported figures do not use.
WEIGHTS: Mapping[str, tuple[float, float]] = {
    "bias": (-1.32, -4.51),
    "share of spelling": (0.98, 0.0),
    "edit cost per letter": (-1.05, 0.0),
    "spelling against chance": (0.1, 0.22),
    "same spelling": (0.87, 0.0),
    "unequal length": (0.0, -1.75),
    "related count": (0.33, 1.56),
    "target count": (0.44, 1.16),
    "rarer in target": (-0.51, -1.19),
    "commoner in target": (-0.31, -0.23),
    "target vocabulary": (0.0, -0.52),
    "pair of words": (-6.66, -1.64),
    "loose pair": (0.0, -0.42),
    "one is a name": (-0.3, 0.0),
    "neighbouring words": (1.04, 0.3),
    "neighbouring endings": (0.99, 0.99),
    "better fit elsewhere": (0.0, -1.94),
    "pivot translation": (7.09, 13.72),
    "other pivot translations": (0.68, 0.09),
    "overused": (-1.15, -10.54),
}
#: How far each unit is overused depends on the other words' choices, and settles after so many passes.
_PASSES = 4


class Posterior(NamedTuple):
    """For each candidate, the probability that it is right, and that it is right as a cognate."""

    right: Floats
    cognate: Floats


def posterior(features: Features, words: Ints, units: Ints, demand: Floats, cognate_only: Bools) -> Posterior:
    """Weigh all candidates, adding to ``features`` how far other words have ``overused`` each one's unit.

    ``demand`` is the share of the unit's occurrences that the word would account for. Candidates that are
    ``cognate_only`` cannot be right by their use.
    """
    cognate_score, use_score = (
        sum(WEIGHTS[name][reading] * values for name, values in features.items()) for reading in (0, 1)
    )
    overused: Floats = np.zeros(len(words))
    mean: Floats | None = None
    for _ in range(_PASSES):
        features["overused"] = overused
        cognate = np.exp(cognate_score + WEIGHTS["overused"][0] * overused)
        either = cognate + np.exp(use_score + WEIGHTS["overused"][1] * overused) * ~cognate_only
        totals = 1 + np.bincount(words, either)[words]
        mean = either / totals if mean is None else (mean + either / totals) / 2  # Averaging stops oscillation.
        overused = np.log1p(np.maximum(np.bincount(units, mean * demand)[units] - mean * demand, 0))
    return Posterior(either / totals, cognate / totals)
