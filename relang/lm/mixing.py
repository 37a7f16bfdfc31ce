"""The arithmetic of linear mixtures."""

from collections.abc import Sequence

import numpy as np

from relang._util.types import Floats
from relang.lm.backoff import Backoff, normalised
from relang.lm.encoding import UNK, vocabulary_of, word_ids
from relang.lm.index import index_ngrams

_EM_ROUNDS = 2000
_EM_TOLERANCE = 1e-7


def mix(log10_probs: Sequence[Floats] | Floats, weights: Floats) -> Floats:
    """The log10 of the weighted sum of the probabilities, given as a row of log10 values for each model."""
    rows = np.asarray(log10_probs)[weights > 0]
    top = rows.max(axis=0)
    return top + np.log10(weights[weights > 0] @ 10 ** (rows - top))


def fit_weights(log10_probs: Floats) -> Floats:
    """The mixture weights of highest likelihood, given a row of log10 probabilities for each model."""
    return likeliest_weights(10 ** (log10_probs - log10_probs.max(axis=0)), np.ones(log10_probs.shape[1]))


def likeliest_weights(probs: Floats, counts: Floats, prior: Floats | float = 0.0) -> Floats:
    """Expectation maximisation from equal weights, for events (columns) seen ``counts`` times.

    ``prior`` is a count for each model that it has before any event.
    """
    weights = np.full(len(probs), 1 / len(probs))
    for _ in range(_EM_ROUNDS):
        credit = weights * (probs @ (counts / (weights @ probs))) + prior
        before, weights = weights, credit / credit.sum()
        if np.abs(weights - before).max() < _EM_TOLERANCE:
            break
    return weights


def flatten(models: Sequence[Backoff], weights: Floats) -> Backoff:
    """One back-off model for a mixture: exact for each n-gram that a part lists, and backing off for the others."""
    words = vocabulary_of(*(model.words for model in models))
    joint_ids = word_ids(words)
    to_joint = [np.array([joint_ids[word] for word in model.words], np.int32) for model in models]
    used = [(model, ids) for model, ids, weight in zip(models, to_joint, weights, strict=True) if weight > 0]
    tables = [ids[model.index.ngrams(level)] for model, ids in used for level in range(model.order)]
    index, _ = index_ngrams(len(words), tables)
    del tables
    probs = []
    for level in range(index.order):
        ngrams = index.ngrams(level)
        total = np.zeros(len(ngrams))
        for (model, ids), weight in zip(used, weights[weights > 0], strict=True):
            to_own = np.full(len(words), UNK, np.int32)
            to_own[ids] = np.arange(len(ids))
            own = to_own[ngrams]
            shares = np.where(own[:, -1] == UNK, 1 + len(words) - len(ids), 1)
            total += weight * 10 ** model.score_ngrams(own) / shares
        probs.append(np.log10(total))
    return normalised(words, index, probs)
