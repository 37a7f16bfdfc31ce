"""How often a model expects each of its words, and each word after another.

Its unigrams do not say: under Kneser-Ney they count the contexts that a word has, so "Francisco" is rare however often
it occurs. The model's stationary distribution does say.
"""

from typing import NamedTuple

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.ngrams import Backoff, ExpectedCounts, with_suffixes


class Frequencies(NamedTuple):
    """Shares of all the tokens of a model's own text.

    Attributes
    ----------
    of_words
        For each word id.
    firsts, seconds, of_bigrams
        The two word ids and the share of each bigram that the model lists.
    """

    of_words: Floats
    firsts: Ints
    seconds: Ints
    of_bigrams: Floats


def expected_frequencies(model: Backoff) -> Frequencies:
    if model.order == 1:
        no_ids = np.empty(0, np.int32)
        return Frequencies(np.power(10, model.probs[0], dtype=float), no_ids, no_ids, np.empty(0))
    levels = ExpectedCounts(with_suffixes(model)).levels
    # An n-gram occurs where it predicts its last word itself, and wherever a longer one that ends in it does.
    shares = [levels[-1].counts]
    for higher, level in zip(levels[:0:-1], levels[-2::-1], strict=True):
        shares.append(level.counts + np.bincount(higher.suffixes, shares[-1], len(level.counts)))
    return Frequencies(shares[-1], levels[1].contexts, levels[1].suffixes, shares[-2])
