"""The default distance: how much one text's model adds to a background model in predicting another text.

Cross-entropy is dominated by what a model gets wrong, and one odd spelling convention makes it wrong everywhere. Mixed
with the background, a model can lose little, so the score is made by what two texts share and the others lack.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.lm import Backoff
from relang.phylogeny.ngrams import NgramTable, WordCounts

#: The weight of a text's own model in its mixture with the background.
MIXTURE_WEIGHT = 1 / 3
#: A text's spread is estimated as if it had been compared with this many more texts, and found average.
_PRIOR_TEXTS = 20
_POLISH_ROUNDS = 6


class Gain:
    """Scores the texts of a table against the background, which is the mean of ``models``."""

    def __init__(self, table: NgramTable, texts: Sequence[WordCounts], models: Sequence[Backoff]) -> None:
        self.table = table
        counts = table.frequencies(texts) @ table.events
        #: The table's columns that some token falls in. The other arrays hold only these.
        self.columns = np.flatnonzero(counts.sum(axis=0))
        self.background = sum(map(self._probabilities, models), np.zeros(len(self.columns))) / len(models)
        weighted = counts[:, self.columns] @ sparse.diags_array(-np.log(self.background))
        #: Texts by columns: each token weighs as much as it surprises the background, and a text weighs 1.
        self.weights = sparse.diags_array(1 / weighted.sum(axis=1)) @ weighted

    def _probabilities(self, model: Backoff) -> Floats:
        return self.table.place(model).probabilities()[self.columns]

    def per_token(self, model: Backoff) -> Floats:
        """For each column, the bits saved by mixing the model into the background."""
        return np.log2(1 - MIXTURE_WEIGHT + MIXTURE_WEIGHT * self._probabilities(model) / self.background)

    def matrix(self, models: Sequence[Backoff], progress: bool = False) -> Floats:
        """Models by texts: the weighted mean of the bits saved."""
        bar = progress_bar(models, label="comparing", show=progress, unit="models")
        return np.array([self.weights @ self.per_token(model) for model in bar])


def gain_distances(gains: Floats) -> Floats:
    """How many bits less two texts gain from each other's models than the average text gains from its own.

    A long text with an unusual spelling has large gains and losses, and a short one has small ones. So each text's
    gains are first taken from their median and brought to a common spread. Texts with the same words are at distance 0.
    """
    scores: Floats = (gains + gains.T) / 2
    same = np.isclose(scores, scores.diagonal(), 0, 1e-9) & np.isclose(scores, scores.diagonal()[:, None], 0, 1e-9)
    if len(scores) > 3:
        scores = _standardised(scores)
    level = max(scores.diagonal().mean(), scores[~same].max(initial=-np.inf))
    return np.where(same, 0, level - scores)


def _standardised(scores: Floats) -> Floats:
    n = len(scores)
    others = ~np.eye(n, dtype=bool)
    for _ in range(_POLISH_ROUNDS):
        half = np.median(scores[others].reshape(n, n - 1), axis=1) / 2
        scores = scores - (half + half[:, None])
    spread = (np.abs(scores) * others).sum(axis=1) + 1e-9
    scale = np.sqrt((n * spread / spread.mean() + _PRIOR_TEXTS) / (n + _PRIOR_TEXTS))
    return scores / (scale * scale[:, None])
