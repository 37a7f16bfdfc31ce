"""Distances between texts, from the cross-entropy of each under each one's model."""

import numpy as np

from relang._util.types import Floats


def symmetric(bits: Floats) -> Floats:
    """The mean of both directions, and 0 from a text to itself."""
    both = (bits + bits.T) / 2
    np.fill_diagonal(both, 0)
    return both


def centred(bits: Floats) -> Floats:
    """`symmetric`, double-centred: every text gets the same mean distance to the others. A result may be negative."""
    both = symmetric(bits)
    if len(both) < 4:  # Centring would leave three texts equally far apart.
        return both
    offsets = both.sum(axis=1) / (len(both) - 2)
    offsets -= offsets.mean()
    return symmetric(both - offsets[:, None] - offsets)
