"""Taking the spellings of some words out of a model, while its probabilities stay."""

import random
from collections.abc import Mapping, Set
from itertools import count

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.ngrams import Backoff, union_index
from relang.lm.tokens import vocabulary_of, word_ids


def numbers_for(words: Set[str], taken: Set[str]) -> dict[str, str]:
    """A new name for each word, such as ``<cut:17>``, that is not ``taken``.

    The order has no seed, so that it tells nothing of a word's place in the alphabet. No score depends on it.
    """
    shuffled = list(words)
    random.Random().shuffle(shuffled)
    names = (name for name in map("<cut:{}>".format, count()) if name not in taken)
    return dict(zip(shuffled, names, strict=False))


def with_words_renamed(model: Backoff, names: Mapping[str, str]) -> Backoff:
    """The same model with new names for some words. Its ids follow the alphabetical order of those."""
    renamed = [names.get(word, word) for word in model.words]
    words = vocabulary_of(renamed)
    new_ids = np.fromiter(map(word_ids(words).__getitem__, renamed), np.int32)
    index, [rows] = union_index(len(words), [model.index], [new_ids])
    return Backoff(words, index, list(map(_moved, model.probs, rows)), list(map(_moved, model.bows, rows)))


def _moved(values: Floats, rows: Ints) -> Floats:
    moved = np.empty_like(values)
    moved[rows] = values
    return moved
