"""The arithmetic of linear mixtures."""

from collections.abc import Sequence

import numpy as np

from relang._util.types import Floats

_EM_ROUNDS = 2000
_EM_TOLERANCE = 1e-7


def mix(log10_probs: Sequence[Floats] | Floats, weights: Floats) -> Floats:
    """The log10 of the weighted sum of the probabilities, given as a row of log10 values for each model."""
    rows = np.asarray(log10_probs)[weights > 0]
    top = rows.max(axis=0)
    return top + np.log10((weights[weights > 0, None] * 10 ** (rows - top)).sum(axis=0))


def fit_weights(log10_probs: Floats) -> Floats:
    """The mixture weights of highest likelihood, given a row of log10 probabilities for each model."""
    return likeliest_weights(10 ** (log10_probs - log10_probs.max(axis=0)), np.ones(log10_probs.shape[1]))


def likeliest_weights(probs: Floats, counts: Floats, prior: Floats | float = 0.0) -> Floats:
    """Expectation maximisation from equal weights, for events (columns) seen ``counts`` times.

    ``prior`` is a count for each model that it has before any event.
    """
    weights = np.full(len(probs), 1 / len(probs))
    for _ in range(_EM_ROUNDS):
        # Unlike a matrix product, einsum gives the same sums with any number of threads.
        credit = weights * np.einsum("me,e->m", probs, counts / np.einsum("m,me->e", weights, probs)) + prior
        before = weights
        weights = credit / credit.sum()
        if np.abs(weights - before).max() < _EM_TOLERANCE:
            break
    return weights
