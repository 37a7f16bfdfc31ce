"""From gains to distances: corrections for the length and spelling of each text, and for its script."""

from collections.abc import Sequence

import numpy as np

from relang._util.types import Bools, Floats
from relang.phylogeny.letters.samples import ABJADS

#: A text's spread is estimated as if it had been compared with this many more texts, and found average.
_PRIOR_TEXTS = 20
#: The effect of two scripts is estimated as if this many more pairs of texts had shown none.
_PRIOR_PAIRS = 5
_POLISH_ROUNDS = 6
#: The weight of the gain on all letters; the gain on consonant classes has the rest.
LETTER_WEIGHT = 0.5


def standardised(gains: Floats) -> Floats:
    """Gains with each text's median taken out (Tukey's median polish), and brought to a common spread.

    A long text with an unusual spelling has large gains and losses, and a short one has small ones.
    """
    n = len(gains)
    if n < 4:  # Three texts would come out equally far apart.
        return gains
    others = ~np.eye(n, dtype=bool)
    for _ in range(_POLISH_ROUNDS):
        half = np.median(gains[others].reshape(n, n - 1), axis=1) / 2
        gains = gains - (half + half[:, None])
    spread = (np.abs(gains) * others).sum(axis=1) + 1e-9
    scale = np.sqrt((n * spread / spread.mean() + _PRIOR_TEXTS) / (n + _PRIOR_TEXTS))
    return gains / (scale * scale[:, None])


def across_scripts(letters: Floats, consonants: Floats, scripts: Sequence[str]) -> Floats:
    """One similarity from the gains on all letters and on consonant classes, in which scripts do not attract.

    A script shows in its romanisation mostly through the vowels, so the consonants are the neutral measure. What the
    letters add to them counts only as far as it differs from its mean over the pairs of texts in the same two scripts.
    It does not count at all for a text in an abjad.
    """
    others = ~np.eye(len(scripts), dtype=bool)
    excess = letters - consonants
    excess -= excess[others].sum() / max(others.sum(), 1)
    abjad = np.isin(scripts, list(ABJADS))
    names, ids = np.unique(scripts, return_inverse=True)
    script_pairs = ids[:, None] * len(names) + ids
    sums = np.bincount(script_pairs[others], excess[others], len(names) ** 2)
    script_effects = sums / (np.bincount(script_pairs[others], minlength=len(sums)) + _PRIOR_PAIRS)
    excess -= script_effects[script_pairs]
    excess[abjad[:, None] | abjad] = 0
    return consonants + LETTER_WEIGHT * excess


def identical(gains: Floats) -> Bools:
    """Which pairs of texts gain as much from each other's model as from their own."""
    return np.isclose(gains, gains.diagonal(), 0, 1e-9) & np.isclose(gains, gains.diagonal()[:, None], 0, 1e-9)


def to_distances(similarity: Floats, same: Bools) -> Floats:
    """How much less alike two texts are than the average text is to itself. Pairs that are the ``same`` get 0."""
    level = max(similarity.diagonal().mean(), similarity[~same].max(initial=-np.inf))
    return np.where(same, 0, level - similarity)
