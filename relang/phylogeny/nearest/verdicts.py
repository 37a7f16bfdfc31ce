"""Whether the likeness of a text to a candidate is more than chance, and whether they are in one language."""

from typing import Any, NamedTuple

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.phylogeny.nearest.scoring import RELATIVE_BITS, STRANGER_BITS, Closeness

LIKELY = "likely"
RELATED = "related"
POSSIBLE = "possible"
CHANCE = "chance"


class _Threshold(NamedTuple):
    """The gain must be above ``least_gain + chance_gain / letters``, since a short text has large gains by chance.

    A shared script or spelling gives a gain too, but only a relative's model predicts the text well outright, at fewer
    than ``most_bits`` per letter.
    """

    least_gain: float
    chance_gain: float
    most_bits: float


# These were tuned on sentences and pages from the first half of FLORES and from Tatoeba, with each text's own language
# left out: LIKELY so that some 95% of such first rows are in the text's family, POSSIBLE so that a few percent of
# unrelated candidates reach it.
_THRESHOLDS = {LIKELY: _Threshold(0.45, 25, RELATIVE_BITS), POSSIBLE: _Threshold(0.25, 15, STRANGER_BITS)}

# These were fitted on lines from the first half of FLORES and from Tatoeba, against the bundled texts and against
# single texts, so that nine in ten lines in the candidate's language pass.
#: The most bits per letter, for models of these many letters: a larger one predicts relatives better too.
_OWN_LANGUAGE_BITS = (3.3, 2.8)
_MODEL_LETTERS = (10_000, 40_000)
_RIVAL_WEIGHT = 0.5
_MAX_RIVAL_BITS = 3


def kinship_verdicts(closeness: Closeness, letters: Floats, candidates: Ints) -> Any:
    """Whether candidates, of which there is a row for each text, are in its language or a relative."""
    gain = np.take_along_axis(closeness.gain, candidates, axis=1)
    bits = np.take_along_axis(closeness.plain.cross_entropy, candidates, axis=1)
    passed = [
        (gain > least_gain + chance_gain / np.maximum(letters, 1)) & (bits < most_bits)
        for least_gain, chance_gain, most_bits in _THRESHOLDS.values()
    ]
    return np.select(passed, list(_THRESHOLDS), CHANCE)


def is_own_language(closeness: Closeness, rival_bits: Floats, candidates: Ints) -> Bools:
    """Whether candidates predict a text as the model of its own language would: well outright, and beside any other.

    ``rival_bits`` is the text's cross-entropy as written, under the best model of another language than the candidate.
    """
    bits = np.take_along_axis(closeness.plain.cross_entropy, candidates, axis=1)
    behind_rival = np.take_along_axis(closeness.written.cross_entropy, candidates, axis=1) - rival_bits
    most_bits = np.interp(np.log(closeness.model_letters[candidates]), np.log(_MODEL_LETTERS), _OWN_LANGUAGE_BITS)
    return bits + _RIVAL_WEIGHT * behind_rival.clip(-_MAX_RIVAL_BITS, _MAX_RIVAL_BITS) < most_bits


def best_rivals(bits: Floats, languages: Ints, candidates: Ints) -> Floats:
    """For each text and candidate, the fewest ``bits`` (texts by models) among the models of other ``languages``."""
    best_language = languages[bits.argmin(axis=1)][:, None]
    runner_up = np.where(languages == best_language, np.inf, bits).min(axis=1, keepdims=True)
    return np.where(languages[candidates] == best_language, runner_up, bits.min(axis=1, keepdims=True))
