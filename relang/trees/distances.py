"""Distances between texts, from the cross-entropy of each under each one's model."""

import numpy as np

from relang._util.types import Floats


def symmetric(bits: Floats) -> Floats:
    """The mean of both directions, and 0 from a text to itself."""
    both = (bits + bits.T) / 2
    np.fill_diagonal(both, 0)
    return both


def centred(bits: Floats) -> Floats:
    """`symmetric`, less what each text adds to all its pairs beyond the average text. A result may be below zero."""
    both = symmetric(bits)
    if len(both) < 4:  # Centring would leave three texts equally far apart.
        return both
    offsets = both.sum(axis=1) / (len(both) - 2)
    offsets -= offsets.mean()
    return symmetric(both - offsets[:, None] - offsets)
