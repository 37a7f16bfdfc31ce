"""Pairs of languages that have too few concepts in common to be compared directly."""

import numpy as np

from relang._util.types import Floats

#: Fewer concepts than this say little about two languages.
MIN_SHARED = 10
#: The third languages that are tried for a language: this many of its closest, and of the most complete. Trying them
#: all would take time in the cube of their number.
_CANDIDATES = 10


def with_gaps_filled(likeness: Floats, shared: Floats) -> Floats:
    """Judge a pair with few ``shared`` concepts through a third language that has enough with each.

    The pair is as alike as the weaker link of the best such chain. Without a chain it keeps its own likeness, which is
    NaN if it shares nothing.
    """
    is_thin = shared < MIN_SHARED
    if not is_thin.any():
        return likeness
    links = np.where(is_thin, -np.inf, likeness)
    chains = np.full_like(likeness, -np.inf)
    most_complete = np.argsort(-shared.diagonal(), kind="stable")
    for language in np.flatnonzero(is_thin.any(axis=1) & ~is_thin.all(axis=1)):
        closest = np.argsort(-links[language], kind="stable")[:_CANDIDATES]
        complete = most_complete[~is_thin[language, most_complete]][:_CANDIDATES]
        thirds = np.concatenate([closest, complete])
        chains[language] = np.minimum(links[language, thirds, None], links[thirds]).max(axis=0)
    chains = np.maximum(chains, chains.T)
    return np.where(is_thin & np.isfinite(chains), chains, np.where(shared > 0, likeness, np.nan))
