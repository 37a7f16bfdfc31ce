"""The gain: how much one text's model adds to a background model in predicting another text.

Cross-entropy is dominated by what a model gets wrong, and one odd spelling convention makes it wrong everywhere. Mixed
with the background, a model can lose little, so the score is made by what two texts share and the others lack.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.phylogeny.letters.ngrams import PlacedModel, spelled_batches
from relang.phylogeny.letters.training import TrainedTexts

#: The weight of a text's own model in its mixture with the background. Tuned on the UDHR, where 0.1 to 0.5 do as well.
MIXTURE_WEIGHT = 1 / 3


def bits_saved(probabilities: Floats, background: Floats) -> Floats:
    """The bits by which mixing a model into the background lowers the cost of a token."""
    return np.log2(1 - MIXTURE_WEIGHT + probabilities * (MIXTURE_WEIGHT / background))


class Gain:
    """Scores some texts against the background, which is the mean of their models."""

    def __init__(self, trained: TrainedTexts) -> None:
        self.trained, table = trained, trained.table
        #: The table's columns that tokens are scored by. The other arrays hold only these.
        self.columns = table.longest_columns()
        self.counts = table.counts[:, self.columns]
        total = sum(map(PlacedModel.probabilities, trained.models), np.zeros(table.starts[-1]))
        self.background = total[self.columns] / len(trained.models)
        weighted = self.counts @ sparse.diags_array(-np.log(self.background))
        #: Texts by columns: each token weighs as much as it surprises the background, and a text weighs 1.
        self.weights = sparse.diags_array(1 / weighted.sum(axis=1)) @ weighted

    def per_token(self, model: PlacedModel) -> Floats:
        """For each column, the bits saved by mixing the model into the background."""
        return bits_saved(model.probabilities().take(self.columns), self.background)

    def matrix(self) -> Floats:
        """For each pair of texts, the weighted mean of the bits saved, averaged over the two directions."""
        models = progress_bar(self.trained.models, label="comparing", show=self.trained.progress, unit="models")
        gains = np.array([self.weights @ self.per_token(model) for model in models])
        return (gains + gains.T) / 2

    def shared(self, pair: tuple[int, int], n: int) -> tuple[float, pd.DataFrame, pd.DataFrame]:
        """The gain of two texts, and the ``n`` n-grams and the ``n`` words that add most to it."""
        counts = self.counts[list(pair)].toarray()
        # Row by row: each text's tokens under the other's model.
        parts = self.weights[list(pair)].toarray() * [self.per_token(self.trained.models[i]) for i in pair[::-1]] / 2
        ngrams = _largest(parts.sum(axis=0), counts, n)
        ngrams.insert(0, "ngram", [self.trained.table.spell(column) for column in self.columns[ngrams.index]])

        texts = [self.trained.texts[i] for i in pair]
        types = sorted(set().union(*texts))
        frequencies = np.array([[text.get(word, 0) for word in types] for text in texts], float)
        per_word = self._word_sums(types, np.divide(parts, counts, out=np.zeros_like(parts), where=counts > 0))
        words = _largest((frequencies * per_word).sum(axis=0), frequencies, n)
        words.insert(0, "word", [types[i] for i in words.index])
        return float(parts.sum()), ngrams.reset_index(drop=True), words.reset_index(drop=True)

    def _word_sums(self, words: list[str], values: Floats) -> Floats:
        """For each row of a value per column, its sum over the tokens of each word."""
        table = self.trained.table
        by_column = np.zeros((len(values), table.starts[-1]))
        by_column[:, self.columns] = values
        return np.hstack(
            [
                np.add.reduceat(by_column[:, table.longest_matches(batch)], batch.line_starts[:-1], axis=1)
                for batch in spelled_batches(dict.fromkeys(words, 1))
            ]
        )


def _largest(parts: Floats, counts: Floats, n: int) -> pd.DataFrame:
    table = pd.DataFrame({"gain": parts, "first": counts[0].astype(int), "second": counts[1].astype(int)})
    return table[counts.any(axis=0)].sort_values("gain", ascending=False, kind="stable").head(n)
