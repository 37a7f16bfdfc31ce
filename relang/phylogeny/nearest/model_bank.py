"""Many letter models stored n-gram by n-gram, so that new words are scored under all of them at once."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from relang._util.arrays import offsets
from relang._util.jit import kernel, kernel_input
from relang._util.types import Floats, Ints
from relang.lm.ngrams import count_ngrams
from relang.lm.tokens import BOS, UNK, encode_words, word_ids
from relang.phylogeny.letters.training import TrainedTexts

#: A letter that a model lacks gets this share of its ``<unk>``, about one over the size of an alphabet.
_UNKNOWN_SHARE = 1 / 50


class _ByNgram(NamedTuple):
    """For each n-gram of one order, from ``starts[row]`` on: the models that list it, and their values."""

    starts: Ints
    models: Ints
    values: Floats


class ModelBank:
    """The models of some texts. Scoring takes time for the n-grams of the new words, not for those of the texts."""

    def __init__(self, trained: TrainedTexts) -> None:
        placed, self._index = trained.models, trained.table.index
        self._letter_ids = word_ids(trained.table.letters)
        self._unknown = np.array([10 ** one.model.probs[0][UNK] * _UNKNOWN_SHARE for one in placed], np.float32)
        self._probs, self._bows = [], []
        for level, size in enumerate(self._index.sizes):
            rows = [one.rows[level] for one in placed]
            self._probs.append(_by_ngram(rows, [one.model.probs[level] for one in placed], size))
            if level < self._index.order - 1:
                self._bows.append(_by_ngram(rows, [one.model.bows[level] for one in placed], size))

    def log2_probs(self, words: Sequence[str]) -> Floats:
        """Distinct words by models, as float32. An empty word has no tokens, and gets 0."""
        text = encode_words(dict.fromkeys(words, 1))
        index = count_ngrams(text, self._index.order).index
        rows = self._index.rows_of(index, np.fromiter(map(self._letter_ids.get, text.words, repeat(-1)), np.int64))
        starts = offsets(np.array(index.sizes))
        probabilities = np.empty((starts[-1], len(self._unknown)), np.float32)
        below, contexts = self._unknown[None], np.full(index.size, -1)
        for level, own in enumerate(np.split(probabilities, starts[1:-1])):
            np.take(below, index.suffixes[level], axis=0, out=own, mode="clip")
            if level:
                contexts = rows[level - 1][index.prefixes(level)]
            _back_off(
                own, contexts, *self._bows[level - 1] if level else self._probs[0], rows[level], *self._probs[level]
            )
            below = own
        probabilities[BOS] = 1  # It is never predicted, and its probability of 0 has no logarithm.

        longest = text.ids.astype(np.int64)
        for start, found in zip(starts, index.walk(text.ids), strict=False):
            longest = np.where(found >= 0, found + start, longest)
        predicted = text.ids != BOS
        row_starts = offsets(predicted)[text.line_starts]
        cells = np.ones(row_starts[-1], np.float32), longest[predicted], row_starts
        return sparse.csr_array(cells, shape=(len(words), starts[-1])) @ np.log2(probabilities, out=probabilities)


def _by_ngram(rows: Sequence[Ints], log10_values: Sequence[Floats], size: int) -> _ByNgram:
    cells = (
        10 ** np.concatenate(log10_values, dtype=np.float32),
        np.concatenate(rows),
        offsets(np.array([*map(len, rows)])),
    )
    matrix = sparse.csr_array(cells, shape=(len(rows), size)).tocsc()
    return _ByNgram(kernel_input(matrix.indptr, np.int64), kernel_input(matrix.indices, np.int32), matrix.data)


@kernel
def _back_off(
    probabilities: Floats,
    contexts: Ints,
    bow_starts: Ints,
    bow_models: Ints,
    bows: Floats,
    rows: Ints,
    starts: Ints,
    models: Ints,
    probs: Floats,
) -> None:
    """Turn the probabilities of each n-gram's suffix into its own. A row or context of -1 is listed by no model."""
    for i in range(len(rows)):
        if contexts[i] >= 0:
            for cell in range(bow_starts[contexts[i]], bow_starts[contexts[i] + 1]):
                probabilities[i, bow_models[cell]] *= bows[cell]
        if rows[i] >= 0:
            for cell in range(starts[rows[i]], starts[rows[i] + 1]):
                probabilities[i, models[cell]] = probs[cell]
