"""The probabilities of words that a text does not have at a position, from a model that can only score texts."""

from typing import TYPE_CHECKING

import numpy as np

from relang._util.arrays import offsets, ranges
from relang._util.types import Floats, Ints
from relang.lm.encoding import BOS, EOS, Encoded

if TYPE_CHECKING:
    from relang.lm.model import LanguageModel

#: How many pairs of a position and a word are scored at once.
_BATCH = 200_000


def log10_probs_instead(model: "LanguageModel", text: Encoded, positions: Ints, ids: Ints) -> Floats:
    """The log10 probability of each of the model's words ``ids`` (columns) at each of some positions (rows).

    Each pair becomes a sentence of its own: as much of the context as the model can use, and the word.
    """
    sentence_starts = text.sentence_starts()
    first = sentence_starts[np.searchsorted(sentence_starts, positions, "right") - 1] + 1
    first = np.maximum(first, positions - model.order + 1).repeat(len(ids))
    context_lengths = positions.repeat(len(ids)) - first
    # The words are added after the text's own, but for <unk> and </s>, which have one id in every vocabulary.
    words = [*text.words, *(model.words[i] for i in ids.tolist())]
    new_ids = np.tile(np.where(ids > EOS, len(text.words) + np.arange(len(ids)), ids), len(positions))
    starts = offsets(context_lengths + np.where(new_ids == EOS, 2, 3))
    places = starts[:-1] + 1 + context_lengths
    tokens = np.full(starts[-1], EOS, np.int32)
    tokens[starts[:-1]], tokens[places] = BOS, new_ids
    tokens[ranges(starts[:-1] + 1, context_lengths)] = text.ids[ranges(first, context_lengths)]
    return model.log10_probs(Encoded(words, tokens, starts))[places].reshape(len(positions), len(ids))


def mass(model: "LanguageModel", members: Floats, text: Encoded, positions: Ints) -> Floats:
    """`LanguageModel.mass`, by scoring each member at each position."""
    ids = np.flatnonzero(members)
    ids = ids[ids != BOS]
    sums, step = np.zeros(len(positions)), max(1, _BATCH // max(1, len(ids)))
    for start in range(0, len(positions) if len(ids) else 0, step):
        scores = log10_probs_instead(model, text, positions[start : start + step], ids)
        sums[start : start + step] = (10**scores * members[ids]).sum(axis=1)
    return sums
