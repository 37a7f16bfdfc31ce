"""Scores of candidate models on the dev and test texts, and the table of them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from relang._util.types import Bools, Floats
from relang.lm import EOS, UNK, Encoded, LanguageModel
from relang.lm.mixing import fit_weights, mix


@dataclass(frozen=True, eq=False)
class Scores:
    """By held-out text: log10 probabilities of the tokens that the baseline knows, and which words are unknown."""

    log10_probs: dict[str, Floats]
    unknown: dict[str, Bools]

    def perplexity(self, name: str = "dev") -> float:
        return float(10 ** -self.log10_probs[name].mean())

    def only(self, name: str) -> "Scores":
        return Scores({name: self.log10_probs[name]}, {name: self.unknown[name]})


def mixture(parts: Sequence[Scores]) -> tuple[Scores, Floats]:
    """The scores of the linear mixture that is best on dev, and its weights."""
    weights, names = fit_weights(np.array([part.log10_probs["dev"] for part in parts])), parts[0].log10_probs
    mixed = {name: mix([part.log10_probs[name] for part in parts], weights) for name in names}
    return Scores(mixed, {name: np.all([part.unknown[name] for part in parts], axis=0) for name in names}), weights


class Report:
    """Scores models on the same tokens, those whose words the baseline has, and keeps a row for each step."""

    def __init__(self, baseline: LanguageModel, texts: Mapping[str, Encoded]) -> None:
        self._texts, self._vocabulary = texts, baseline.vocabulary
        self._scored = {name: text.predicted & (text.ids_in(baseline.word_ids) != UNK) for name, text in texts.items()}
        self._rows: list[dict[str, Any]] = []
        self.baseline = self.score(baseline)

    def score(self, model: LanguageModel) -> Scores:
        shared, texts = self._vocabulary | model.vocabulary, self._texts.items()
        return Scores(
            {name: model.log10_probs(text, shared)[self._scored[name]] for name, text in texts},
            {name: (text.ids_in(model.word_ids) == UNK)[text.ids > EOS] for name, text in texts},
        )

    def add(self, language: Hashable, step: str, sentences: int, scores: Scores, weight: float = np.nan) -> None:
        row = {"language": language, "step": step, "sentences": sentences, "weight": weight}
        for name in scores.log10_probs:
            row[f"{name}_perplexity"] = scores.perplexity(name)
            row[f"{name}_gain"] = 100 * (1 - scores.perplexity(name) / self.baseline.perplexity(name))
            row[f"{name}_oov_rate"] = scores.unknown[name].mean()
        self._rows.append(row)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self._rows)
