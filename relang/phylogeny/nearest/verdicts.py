"""Whether the likeness of a text to a candidate is more than chance."""

from typing import Any

import numpy as np

from relang._util.types import Ints
from relang.phylogeny.nearest.scoring import Scores

LIKELY, POSSIBLE, CHANCE = "likely", "possible", "chance"

# These were tuned on sentences and pages from the first half of FLORES and from Tatoeba, with each text's own language
# left out: LIKELY so that some 95% of such first rows are in the text's family, POSSIBLE so that a few percent of
# unrelated candidates reach it.
#: The least gain in bits per word is ``a + b / letters``, since a short text has large gains by chance. The third
#: figure is the most bits per letter: a shared script or spelling gives a gain too, but only a relative's model
#: predicts the text well outright.
_THRESHOLDS = {LIKELY: (0.45, 25, 4.25), POSSIBLE: (0.25, 15, 5.0)}


def verdicts(scores: Scores, candidates: Ints) -> Any:
    """The verdict on some candidates, of which there is a row for each text."""
    gain, cross_entropy = (np.take_along_axis(one, candidates, axis=1) for one in (scores.gain, scores.cross_entropy))
    letters = np.maximum(scores.letters, 1)
    passed = [(gain > a + b / letters) & (cross_entropy < most_bits) for a, b, most_bits in _THRESHOLDS.values()]
    return np.select(passed, list(_THRESHOLDS), CHANCE)
