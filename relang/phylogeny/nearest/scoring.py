"""How well each candidate's letter models predict the words of a text.

A candidate's *gain* on a word is the bits saved by mixing its model into the background, the mean of all the models.
A word costs a candidate at most 0.58 bits, so that a name or a foreign word cannot outweigh the rest of a sentence.
"""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from scipy import sparse

from relang._util.arrays import Numbering, offsets
from relang._util.types import Bools, Floats
from relang.phylogeny.letters.gain import bits_saved
from relang.phylogeny.letters.samples import ABJADS, Sample
from relang.phylogeny.nearest.candidates import AS_WRITTEN, CONSONANTS, Candidates, spelled
from relang.text import batches

# The next six were tuned on the first half of FLORES and on Tatoeba, against the bundled texts.
#: A word weighs its count to this power, so that a few very common words do not decide alone.
_COUNT_POWER = 0.75
#: What is left of the weight of a name. It is not 0, since the first word of a sentence looks like one.
_NAME_WEIGHT = 0.2
#: A word's probability is raised to this power, since a model of a few pages is too sure of itself.
_FLATTENING = 0.5
#: The weight of the gain on the words as written, which tells apart languages that share a script.
_WRITTEN_WEIGHT = 0.15
#: Gains on consonant classes are smaller than on letters. Where they stand alone, they are scaled by this.
_ABJAD_SCALE = 1.5
#: The effect of a script is estimated as if this many more candidates in it had shown none.
_PRIOR_CANDIDATES = 3

#: A word's best model counts this much in the background, so that a text's own language does not hide its relatives.
_BEST_SHARE = 1 / 16
#: More distinct words than this, or letters of one word, change no ranking. The commonest words are kept.
_MAX_WORDS, _MAX_LETTERS = 20_000, 200
#: Letters times models that are scored at once.
_BLOCK_CELLS = 10_000_000


class Scores(NamedTuple):
    """Texts by candidates.

    Attributes
    ----------
    gain
        The mean bits saved per word, with the evidence of the script.
    cross_entropy
        The bits per plain letter under the candidate's model alone.
    letters
        One column: the length of each text's distinct words.
    """

    gain: Floats
    cross_entropy: Floats
    letters: Floats


class Words:
    """The distinct words of some texts, and a matrix of texts by words with their weights."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        numbers, columns, counts, names = Numbering(), [], list[int](), list[bool]()
        for sample in samples:
            own = sample.words
            kept = own if len(own) <= _MAX_WORDS else nlargest(_MAX_WORDS, sorted(own), key=own.__getitem__)
            columns.append(numbers.numbers(kept))
            counts += map(own.__getitem__, kept)
            names += map(sample.names.__contains__, kept)
        self.words = [word[:_MAX_LETTERS] for word in numbers]
        self.scripts = np.array([sample.script for sample in samples])
        places = np.concatenate(columns), offsets(np.array([*map(len, columns)]))
        discounts = np.where(names, _NAME_WEIGHT, 1)
        self.distinct = sparse.csr_array((discounts, *places))
        weights = sparse.csr_array((discounts * np.array(counts) ** _COUNT_POWER, *places))
        self.total = weights.sum(axis=1)[:, None]
        #: Each row sums to 1.
        self.weights = sparse.csr_array(weights / self.total, dtype=np.float32)


class Pool:
    """The models that are compared: those of one or more sets of candidates, as far as they are ``kept``."""

    def __init__(self, parts: Sequence[Candidates], kept: Bools, progress: bool) -> None:
        self._parts, self._kept, self._progress = parts, kept, progress
        self._scripts = np.concatenate([part.scripts for part in parts])[kept]

    def scores(self, words: Words) -> Scores:
        """Combine the gains on plain letters, on consonant classes and on the words as written."""
        letters, log2_probs = self.mean_gains(words, "plain")
        consonants, written = (self.mean_gains(words, spelling)[0] for spelling in (CONSONANTS, AS_WRITTEN))
        abjad = np.isin(words.scripts, list(ABJADS))[:, None] | np.isin(self._scripts, list(ABJADS))
        gain = np.where(abjad, _ABJAD_SCALE * consonants, (letters + consonants) / 2)
        usual = np.median(gain, axis=1, keepdims=True)
        for script in np.intersect1d(words.scripts, self._scripts):
            texts, sharing = words.scripts == script, self._scripts == script
            block, count = np.ix_(texts, sharing), sharing.sum()
            # A shared script makes every word look a little alike. That is taken out, and the script is counted as
            # one piece of evidence, which decides for a few words and fades over a page.
            attraction = np.median(gain[block], axis=1, keepdims=True) - usual[texts]
            gain[block] -= attraction * count / (count + _PRIOR_CANDIDATES)
            gain[block] += np.log2(len(sharing) / count) / np.maximum(words.total[texts], 1)
            gain[block] += _WRITTEN_WEIGHT * (written[block] - np.median(written[block], axis=1, keepdims=True))
        lengths = np.array([len(word) + 1 if word else 0 for word in spelled(words.words, "plain")])
        mean_length = (words.weights @ lengths)[:, None]
        cross_entropy = np.divide(-log2_probs, mean_length, out=np.full(gain.shape, np.inf), where=mean_length > 0)
        return Scores(gain, cross_entropy, (words.distinct @ lengths)[:, None])

    def mean_gains(self, words: Words, spelling: str) -> tuple[Floats, Floats]:
        """Texts by models, in one spelling: the mean gain of a word, and its mean log2 probability."""
        numbers = Numbering()
        columns = numbers.numbers(spelled(words.words, spelling))[words.weights.indices]
        weights = sparse.csr_array((words.weights.data, columns, words.weights.indptr)).tocsc()
        gains, log2_probs = np.zeros((2, weights.shape[0], len(self._scripts)))
        banks, start = [part.bank(spelling, self._progress) for part in self._parts], 0
        for block in batches(numbers, _BLOCK_CELLS // len(self._kept)):
            by_word = np.hstack([bank.log2_probs(block) for bank in banks]).compress(self._kept, axis=1)
            relative = np.exp2(((by_word - by_word.max(axis=1, keepdims=True)) * _FLATTENING).clip(-100))
            background = (relative.sum(axis=1, keepdims=True) - (1 - _BEST_SHARE)) / by_word.shape[1]
            block_weights = weights[:, start : (start := start + len(block))]
            gains += block_weights @ bits_saved(relative, background)
            log2_probs += block_weights @ by_word
        return gains, log2_probs
