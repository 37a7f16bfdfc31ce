"""How well each candidate's letter models predict the words of a text.

A candidate's *gain* on a word is the bits saved by mixing its model into the background, the mean of all the models.
A word costs a candidate at most 0.58 bits, so that a name or a foreign word cannot outweigh the rest of a sentence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.phylogeny.letters import ABJADS, bits_saved
from relang.phylogeny.nearest.candidates import CandidateTexts
from relang.phylogeny.nearest.spellings import AS_WRITTEN, CONSONANTS, PLAIN
from relang.phylogeny.nearest.weighted_words import WeightedWords, predicted_letters
from relang.text import batches

# The next six were tuned on the first half of FLORES and on Tatoeba, against the bundled texts.
#: A word's probability is raised to this power, since a model of a few pages is too sure of itself.
_FLATTENING = 0.5
#: The weight of the gain on the words as written, which tells apart languages that share a script.
_WRITTEN_WEIGHT = 0.15
#: Gains on consonant classes are smaller than on letters. Where they stand alone, they are scaled by this.
_ABJAD_SCALE = 1.5
#: The effect of a script is estimated as if this many more candidates in it had shown none.
_PRIOR_CANDIDATES = 3
#: Bits per romanised letter. Below the first, a model predicts a text as only a relative's does; above the second, no
#: better than a stranger's.
RELATIVE_BITS = 4.25
STRANGER_BITS = 5.0

#: A word's best model counts this much in the background, so that a text's own language does not hide its relatives.
_BEST_SHARE = 1 / 16
#: Letters times models that are scored at once.
_BLOCK_CELLS = 10_000_000


class Fit(NamedTuple):
    """Texts by models, in one spelling: the mean bits saved per word, and the bits per letter under the model alone."""

    gain: Floats
    cross_entropy: Floats


class Closeness(NamedTuple):
    """Texts by models.

    Attributes
    ----------
    gain
        The gains in all spellings combined, with the evidence of the script.
    plain, written
        The fit of the romanised letters, and of the words as written.
    model_letters
        One row: how many romanised letters each model was trained on.
    """

    gain: Floats
    plain: Fit
    written: Fit
    model_letters: Ints


@dataclass(frozen=True, eq=False)
class Panel:
    """The models that are compared: those of one or more sets of texts, as far as they are ``kept``."""

    parts: Sequence[CandidateTexts]
    kept: Bools
    progress: bool

    def closeness(self, words: WeightedWords) -> Closeness:
        """Combine the gains on plain letters, on consonant classes and on the words as written."""
        plain, consonants, written = (self.fit(words, spelling) for spelling in (PLAIN, CONSONANTS, AS_WRITTEN))
        banks = [part.bank(PLAIN, self.progress) for part in self.parts]
        scripts = np.concatenate([bank.scripts for bank in banks])[self.kept]
        lengths = np.concatenate([bank.lengths for bank in banks])[self.kept]
        abjad = np.isin(words.scripts, list(ABJADS))[:, None] | np.isin(scripts, list(ABJADS))
        gain = np.where(abjad, _ABJAD_SCALE * consonants.gain, (plain.gain + consonants.gain) / 2)
        # Without its vowels, a text is cheap under any model of an abjad, and so its cost says nothing.
        strangeness = np.where(abjad, 1, np.interp(plain.cross_entropy, [RELATIVE_BITS, STRANGER_BITS], [0, 1]))
        gain = _with_script_as_evidence(gain, written.gain, strangeness, words, scripts)
        return Closeness(gain, plain, written, lengths)

    def fit(self, words: WeightedWords, spelling: str) -> Fit:
        spellings, weights = words.in_spelling(spelling)
        banks = [part.bank(spelling, self.progress) for part in self.parts]
        gain, log2_probs = np.zeros((2, weights.shape[0], self.kept.sum()))
        start = 0
        for block in batches(spellings, _BLOCK_CELLS // len(self.kept)):
            by_word = np.hstack([bank.log2_probs(block) for bank in banks]).compress(self.kept, axis=1)
            block_weights = weights[:, start : start + len(block)]
            gain += block_weights @ _word_gains(by_word)
            log2_probs += block_weights @ by_word
            start += len(block)
        mean_length = (weights @ predicted_letters(spellings))[:, None]
        return Fit(gain, np.divide(-log2_probs, mean_length, out=np.full(gain.shape, np.inf), where=mean_length > 0))


def _word_gains(log2_probs: Floats) -> Floats:
    """Words by models. Probabilities are taken relative to each word's best, which is then 1."""
    relative = np.exp2(((log2_probs - log2_probs.max(axis=1, keepdims=True)) * _FLATTENING).clip(-100))
    background = (relative.sum(axis=1, keepdims=True) - 1 + _BEST_SHARE) / log2_probs.shape[1]
    return bits_saved(relative, background)


def _with_script_as_evidence(
    gain: Floats, written_gain: Floats, strangeness: Floats, words: WeightedWords, scripts: Any
) -> Floats:
    """A shared script makes every word look a little alike. Take that out, and count the script once for the text.

    It then decides for a few words, and fades over a page. What is taken out is the median gain in the script, over
    that of all candidates. But a script such as Devanagari is used mostly by one family, whose kinship that median
    measures too. So it is taken from a candidate only in proportion to its ``strangeness``, from 0 to 1.
    """
    usual = np.median(gain, axis=1, keepdims=True)
    gain = gain.copy()
    for script in np.intersect1d(words.scripts, scripts):
        texts = words.scripts == script
        sharing = scripts == script
        block = np.ix_(texts, sharing)
        attraction = np.median(gain[block], axis=1, keepdims=True) - usual[texts]
        attraction *= sharing.sum() / (sharing.sum() + _PRIOR_CANDIDATES)
        gain[block] -= np.minimum(attraction, attraction * strangeness[block])
        gain[block] += -np.log2(sharing.mean()) / np.maximum(words.totals[texts], 1)
        gain[block] += _WRITTEN_WEIGHT * (written_gain[block] - np.median(written_gain[block], axis=1, keepdims=True))
    return gain
