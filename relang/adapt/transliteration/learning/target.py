"""What the learner knows of the target language: its words, its commonest pairs, and which follow which."""

import numpy as np
from scipy import sparse

from relang._util.types import Bools, Floats, Ints
from relang.adapt.transliteration import is_word
from relang.adapt.transliteration.learning.spelling import Spellings
from relang.lm.counts import count_ngrams
from relang.lm.encoding import BOS, UNK, Encoded
from relang.lm.smoothing import estimate

#: The unit that stands for any word that the target text lacks.
NEW = UNK

_PHRASES = 1500
_MIN_PHRASE_COUNT = 4


class Target:
    """The *units* that a related word may become, and a bigram model to judge them in context.

    A unit is a target word, with that word's id, or a common pair of words, numbered after them.
    """

    def __init__(self, text: Encoded) -> None:
        counts = count_ngrams(text, 2)
        model = estimate(counts, "kneser-ney")
        self.words, self._index = text.words, counts.index
        size, lefts, rights = len(text.words), counts.index.prefixes(1), counts.index.last_words(1)
        spelled = np.array([is_word(word) for word in text.words])
        eligible = np.flatnonzero(spelled[lefts] & spelled[rights] & (counts.counts[1] >= _MIN_PHRASE_COUNT))
        pairs = eligible[np.argsort(-counts.counts[1][eligible], kind="stable")[:_PHRASES]]

        self.first: Ints = np.concatenate([np.arange(size), lefts[pairs]])
        self.last: Ints = np.concatenate([np.arange(size), rights[pairs]])
        self.is_pair: Bools = np.arange(len(self.first)) >= size
        self.is_word: Bools = spelled[self.first]
        self.names = [*text.words, *(f"{text.words[lefts[row]]} {text.words[rights[row]]}" for row in pairs)]
        self.spellings = Spellings(self.names)
        self.ids = {name: unit for unit, name in enumerate(self.names)}
        self.counts: Floats = np.maximum(np.concatenate([text.word_frequencies(), counts.counts[1][pairs]]), 1.0)
        self.by_count: Ints = np.argsort(-self.counts, kind="stable")
        self.tokens = len(text.ids)

        # p(v | u) / p(v) is the product of a factor for u, one for v, and one for the pair if it was seen.
        lower = 10 ** model.probs[0]
        lower[NEW] = lower[BOS] = lower[BOS + 1 :].min()
        self._as_left = 10 ** model.bows[0]
        self._as_right = lower * self.tokens / self.counts[:size]
        self._as_pair = np.append(10 ** model.probs[1] / (self._as_left[lefts] * lower[rights]), 1)
        self._log_pairs = sparse.csr_array((np.log(self._as_pair[:-1]), (lefts, rights)), shape=(size, size))

    def affinity(self, left: Ints, right: Ints) -> Floats:
        """How many times likelier each ``right`` unit is after its ``left`` unit than anywhere."""
        before, after = self.last[left], self.first[right]
        return self._as_left[before] * self._as_right[after] * self._as_pair[self._index.find(1, before, after)]

    def fit(self, before: sparse.csr_array, after: sparse.csr_array, units: Ints) -> Floats:
        """The mean log affinity of each of ``units`` (columns) with distributions of neighbouring words (rows)."""
        first, last = self.first[units], self.last[units]
        pairs = before @ self._log_pairs[:, first] + after @ self._log_pairs[last].T
        return pairs.toarray() + np.log(self._as_right[first] * self._as_left[last])

    def scarcity(self, uses: np.ndarray) -> Floats:
        """A factor for each unit: above 1 if these uses leave it rarer than in the target text, below 1 if commoner.

        Without it, a few units that fit anywhere take over.
        """
        size = len(self.words)
        written = np.bincount(self.first, uses, size) + np.bincount(self.last, uses * self.is_pair, size)
        ratios = (self.counts + 2) / (np.append(written, uses[size:]) * self.tokens / written.sum() + 2)
        ratios[NEW] = 1
        # A pair also arises from two words side by side, so its own ratio can only show that it is overused.
        return (ratios[self.first] * ratios[self.last]) ** 0.25 * np.where(self.is_pair, np.minimum(ratios, 1), 1)
