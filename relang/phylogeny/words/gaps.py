"""Pairs of languages that have too few concepts in common to be compared directly."""

import numpy as np

from relang._util.types import Bools, Floats

#: Fewer concepts than this say little about two languages.
MIN_SHARED = 10
#: The third languages that are tried for a language: this many of its closest, and of the most complete. Trying them
#: all would take time in the cube of their number.
_CANDIDATES = 10


def with_gaps_filled(likeness: Floats, shared: Floats) -> Floats:
    """Judge a pair with few ``shared`` concepts through a third language that has enough with each.

    The pair is as alike as the weaker link of the best such chain. Without one it keeps its own likeness or, if it
    shares nothing, takes a chain of any links. What is still unknown is NaN.
    """
    own = np.where(shared > 0, likeness, np.nan)
    filled = _chained(own, shared, shared < MIN_SHARED)
    if np.isnan(filled).any():
        filled = np.where(np.isnan(filled), _chained(own, shared, shared == 0), filled)
    return filled


def _chained(likeness: Floats, shared: Floats, is_gap: Bools) -> Floats:
    """The likeness, with the best chain of two other links in each gap that has one."""
    links = np.where(is_gap, -np.inf, likeness)
    chains = np.full_like(likeness, -np.inf)
    most_complete = np.argsort(-shared.diagonal(), kind="stable")
    for language in np.flatnonzero(is_gap.any(axis=1) & ~is_gap.all(axis=1)):
        closest = np.argsort(-links[language], kind="stable")[:_CANDIDATES]
        complete = most_complete[~is_gap[language, most_complete]][:_CANDIDATES]
        thirds = np.concatenate([closest, complete])
        chains[language] = np.minimum(links[language, thirds, None], links[thirds]).max(axis=0)
    chains = np.maximum(chains, chains.T)
    return np.where(is_gap & np.isfinite(chains), chains, likeness)
