"""The gain: how much one text's model adds to a background model in predicting another text.

Cross-entropy is dominated by what a model gets wrong, and one odd spelling convention makes it wrong everywhere. Mixed
with the background, a model can lose little, so the score is made by what two texts share and the others lack.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from relang._util.progress import progress_bar
from relang._util.types import Floats, Ints
from relang.lm.tokens import encode_words
from relang.phylogeny.letters.ngrams import PlacedModel
from relang.phylogeny.letters.training import TrainedTexts

#: The weight of a text's own model in its mixture with the background. Tuned on the UDHR, where 0.1 to 0.5 do as well.
MIXTURE_WEIGHT = 1 / 3

#: The bootstrap resamples this many random parts of the n-grams: the most that fit in the cells, within the limits.
_MIN_PARTS = 8
_MAX_PARTS = 200
_MAX_CELLS = 20_000_000


def bits_saved(probabilities: Floats, background: Floats) -> Floats:
    """The bits by which mixing a model into the background lowers the cost of a token."""
    return np.log2(1 - MIXTURE_WEIGHT + probabilities * (MIXTURE_WEIGHT / background))


@dataclass(frozen=True, eq=False)
class GainParts:
    """The gains split by parts of the n-grams: models by texts by parts, and the texts' ``weights`` in each part."""

    gains: Floats
    weights: Floats

    def resampled(self, random: np.random.Generator) -> Floats:
        """The gains in a Bayesian bootstrap of the parts (Rubin 1981), which leaves no short text without one."""
        shares = random.dirichlet(np.ones(self.weights.shape[1])).astype(np.float32)
        gains = (self.gains @ shares) / (self.weights @ shares)
        return (gains + gains.T) / 2


@dataclass(frozen=True, eq=False)
class MixtureGain:
    """Scores some texts against the background, which is the mean of their models.

    Attributes
    ----------
    columns
        The table's columns that tokens are scored by. The other arrays hold only these.
    background
        The background's probability of each.
    weights
        Texts by columns: each token weighs as much as it surprises the background, and a text weighs 1.
    """

    trained: TrainedTexts
    columns: Ints
    background: Floats
    weights: sparse.csr_array

    @classmethod
    def of(cls, trained: TrainedTexts) -> Self:
        table = trained.table
        columns = table.longest_columns()
        total = sum(map(PlacedModel.probabilities, trained.models), np.zeros(table.size))
        background = total[columns] / len(trained.models)
        surprises = table.counts[:, columns] @ sparse.diags_array(-np.log(background))
        return cls(trained, columns, background, sparse.diags_array(1 / surprises.sum(axis=1)) @ surprises)

    def per_token(self, model: PlacedModel) -> Floats:
        """For each column, the bits saved by mixing the model into the background."""
        return bits_saved(model.probabilities().take(self.columns), self.background)

    def matrix(self) -> Floats:
        """For each pair of texts, the weighted mean of the bits saved, averaged over the two directions."""
        models = progress_bar(self.trained.models, label="comparing", show=self.trained.progress, unit="models")
        gains = np.array([self.weights @ self.per_token(model) for model in models])
        return (gains + gains.T) / 2

    def in_parts(self, random: np.random.Generator) -> GainParts:
        """Deal the n-grams out to parts at random, and sum the gains within each."""
        texts, columns = self.weights.shape
        parts = min(max(_MAX_CELLS // texts**2, _MIN_PARTS), _MAX_PARTS)
        cells = self.weights.tocoo()
        rows = cells.row * parts + random.integers(parts, size=columns)[cells.col]
        weights = sparse.csr_array((cells.data, (rows, cells.col)), shape=(texts * parts, columns))
        gains = np.empty((texts, texts * parts), np.float32)
        for row, model in zip(gains, self.trained.models, strict=True):
            row[:] = weights @ self.per_token(model)
        return GainParts(gains.reshape(texts, texts, parts), weights.sum(axis=1).reshape(texts, parts))

    def shared(self, pair: tuple[int, int], n: int) -> tuple[float, pd.DataFrame, pd.DataFrame]:
        """The gain of two texts, and the ``n`` n-grams and the ``n`` words that add most to it."""
        table = self.trained.table
        counts = table.counts[list(pair)][:, self.columns].toarray()
        # Row by row: each text's tokens under the other's model.
        gains = self.weights[list(pair)].toarray() * [self.per_token(self.trained.models[i]) for i in pair[::-1]] / 2
        ngrams = _largest(gains.sum(axis=0), counts, n)
        ngrams.insert(0, "ngram", [table.spell(column) for column in self.columns[ngrams.index]])

        texts = [self.trained.texts[i] for i in pair]
        types = sorted(set().union(*texts))
        frequencies = np.array([[text.get(word, 0) for word in types] for text in texts], float)
        per_word = self._word_sums(types, np.divide(gains, counts, out=np.zeros_like(gains), where=counts > 0))
        words = _largest((frequencies * per_word).sum(axis=0), frequencies, n)
        words.insert(0, "word", [types[i] for i in words.index])
        return float(gains.sum()), ngrams.reset_index(drop=True), words.reset_index(drop=True)

    def _word_sums(self, words: list[str], values: Floats) -> Floats:
        """For each row of a value per column, its sum over the tokens of each word."""
        table = self.trained.table
        by_column = np.zeros((len(values), table.size))
        by_column[:, self.columns] = values
        spelled = encode_words(dict.fromkeys(words, 1))
        return np.add.reduceat(by_column[:, table.longest_matches(spelled)], spelled.line_starts[:-1], axis=1)


def _largest(gains: Floats, counts: Floats, n: int) -> pd.DataFrame:
    table = pd.DataFrame({"gain": gains, "first": counts[0].astype(int), "second": counts[1].astype(int)})
    return table[counts.any(axis=0)].sort_values("gain", ascending=False, kind="stable").head(n)
