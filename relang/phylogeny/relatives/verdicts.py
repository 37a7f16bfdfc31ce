"""Whether the likeness of a text to a candidate is more than chance."""

from typing import Any

import numpy as np

from relang._util.types import Ints
from relang.phylogeny.relatives.scoring import Scores

LIKELY, POSSIBLE, CHANCE = "likely", "possible", "chance"

# These were tuned on sentences and pages from the first half of FLORES and from Tatoeba, with each text's own language
# left out: LIKELY so that some 95% of such first rows are in the text's family, POSSIBLE so that a few percent of
# unrelated candidates reach it.
#: The least gain in bits per word is ``a + b / letters``, since a short text has large gains by chance.
_LIKELY_GAIN = (0.45, 25)
_POSSIBLE_GAIN = (0.25, 15)
#: A shared script or shared spelling habits give a high gain too, but only a relative predicts the text well outright.
_LIKELY_BITS_PER_LETTER = 4.25


def verdicts(scores: Scores, candidates: Ints) -> Any:
    """The verdict on some candidates, of which there is a row for each text."""
    gain, cross_entropy = (np.take_along_axis(one, candidates, axis=1) for one in (scores.gain, scores.cross_entropy))
    likely, possible = (gain > a + b / np.maximum(scores.letters, 1) for a, b in (_LIKELY_GAIN, _POSSIBLE_GAIN))
    return np.select([likely & (cross_entropy < _LIKELY_BITS_PER_LETTER), possible], [LIKELY, POSSIBLE], CHANCE)
