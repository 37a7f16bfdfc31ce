"""Many letter models stored n-gram by n-gram, so that new words are scored under all of them at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from relang._util.arrays import offsets
from relang._util.jit import kernel, kernel_input
from relang._util.types import Floats, Ints
from relang.lm.ngrams import NgramIndex, count_ngrams
from relang.lm.tokens import BOS, UNK, encode_words
from relang.phylogeny.letters import TrainedTexts

#: A letter that a model lacks gets this share of its ``<unk>``, about one over the size of an alphabet.
_UNKNOWN_SHARE = 1 / 50


class _ByNgram(NamedTuple):
    """For each n-gram, from ``starts[row]`` on: the models that list it, and their values. Orders lie end to end."""

    starts: Ints
    models: Ints
    values: Floats

    @classmethod
    def of(cls, rows: Sequence[Ints], log10_values: Sequence[Floats], size: int) -> "_ByNgram":
        """From each model's rows and values."""
        values = 10 ** np.concatenate(log10_values, dtype=np.float32)
        model_starts = offsets(np.array([*map(len, rows)]))
        matrix = sparse.csr_array((values, np.concatenate(rows), model_starts), shape=(len(rows), size)).tocsc()
        return cls(kernel_input(matrix.indptr, np.int64), kernel_input(matrix.indices, np.uint16), matrix.data)


@dataclass(frozen=True, eq=False)
class ModelBank:
    """The models of some texts. Scoring takes time for the n-grams of the new words, not for those of the texts.

    Attributes
    ----------
    scripts, lengths
        The script of each text, and its number of letters.
    letters, index
        The letters and the n-grams of all the models.
    unknown
        Each model's probability of a letter that it lacks.
    probs, bows
        The probabilities and the back-off weights.
    """

    scripts: Any
    lengths: Ints
    letters: Sequence[str]
    index: NgramIndex
    unknown: Floats
    probs: _ByNgram
    bows: _ByNgram

    @classmethod
    def of(cls, trained: TrainedTexts, scripts: Any) -> "ModelBank":
        index = trained.table.index
        starts = offsets(np.array(index.sizes))
        rows = []
        probs = []
        context_rows = []
        bows = []
        for placed in trained.models:
            levels = [level_rows + start for level_rows, start in zip(placed.rows, starts, strict=False)]
            rows.append(np.concatenate(levels))
            probs.append(np.concatenate(placed.model.probs))
            context_rows.append(rows[-1][: -len(levels[-1]) or None])
            bows.append(np.concatenate([np.zeros(0), *placed.model.bows]))
        unknown = np.array([10 ** own[UNK] * _UNKNOWN_SHARE for own in probs], np.float32)
        by_ngram = _ByNgram.of(rows, probs, starts[-1]), _ByNgram.of(context_rows, bows, starts[-2])
        lengths = np.array([sum(len(word) * count for word, count in text.items()) for text in trained.texts])
        return cls(scripts, lengths, trained.table.letters, index, unknown, *by_ngram)

    def to_arrays(self) -> dict[str, Any]:
        arrays = {"scripts": self.scripts, "lengths": self.lengths, "unknown": self.unknown}
        arrays |= {
            "letters": np.array(self.letters),
            "sizes": np.array(self.index.sizes),
            "keys": np.concatenate(self.index.keys),
        }
        for kind, table in ("probs", self.probs), ("bows", self.bows):
            arrays |= {f"{kind}_{name}": array for name, array in table._asdict().items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "ModelBank":
        unigrams, *higher_keys = np.split(arrays["keys"], np.cumsum(arrays["sizes"])[:-1])
        tables = (_ByNgram(*(arrays[f"{kind}_{name}"] for name in _ByNgram._fields)) for kind in ("probs", "bows"))
        index = NgramIndex(len(unigrams), higher_keys)
        return cls(arrays["scripts"], arrays["lengths"], arrays["letters"].tolist(), index, arrays["unknown"], *tables)

    def log2_probs(self, words: Sequence[str]) -> Floats:
        """Distinct words by models, as float32. An empty word has no tokens, and gets 0."""
        text = encode_words(dict.fromkeys(words, 1))
        ngrams = count_ngrams(text, self.index.order).index
        probabilities = self._probabilities(ngrams, text.words)
        probabilities[BOS] = 1  # It is never predicted, and its probability of 0 has no logarithm.
        # Each letter is scored by the longest n-gram that ends there.
        longest = text.ids.astype(np.int64)
        for start, found in zip(offsets(np.array(ngrams.sizes)), ngrams.walk(text.ids), strict=False):
            longest = np.where(found >= 0, found + start, longest)
        word_starts = offsets(text.predicted.astype(np.int64))[text.line_starts]
        cells = np.ones(word_starts[-1], np.float32), longest[text.predicted], word_starts
        uses = sparse.csr_array(cells, shape=(len(words), len(probabilities)))
        return uses @ np.log2(probabilities, out=probabilities)

    @cached_property
    def _letter_ids(self) -> dict[str, int]:
        return {letter: number for number, letter in enumerate(self.letters)}

    def _probabilities(self, ngrams: NgramIndex, letters: Sequence[str]) -> Floats:
        """Some n-grams, order after order, by models: the probability of the last letter after the others."""
        found = self.index.rows_of(ngrams, np.array([self._letter_ids.get(letter, -1) for letter in letters]))
        starts = offsets(np.array(self.index.sizes))
        rows = [np.where(own >= 0, own + start, -1) for own, start in zip(found, starts, strict=False)]
        probabilities = np.empty((sum(ngrams.sizes), len(self.unknown)), np.float32)
        below = self.unknown[None]
        for level, own in enumerate(np.split(probabilities, np.cumsum(ngrams.sizes)[:-1])):
            np.take(below, ngrams.suffixes[level], axis=0, out=own, mode="clip")
            contexts = rows[level - 1][ngrams.prefixes(level)] if level else np.full(len(own), -1)
            _back_off(own, contexts, *self.bows, rows[level], *self.probs)
            below = own
        return probabilities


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
