"""The table of what each step gave."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from relang.adapt.borrowing.validation import Outcome
from relang.lm import EOS, UNK, NgramModel
from relang.lm.evaluation import HeldOut, OpenScores

#: What the report calls the target language, and all the languages together.
TARGET, ALL = "target", "all"


class Report:
    """A row for each step, with the figures that `relang.compare` would give."""

    def __init__(self, dev: HeldOut) -> None:
        self._dev = dev
        self._rows: list[dict[str, Any]] = []

    def add(self, language: Hashable, step: str, sentences: int, outcome: Outcome, note: str = "") -> None:
        row = {"language": language, "step": step, "sentences": sentences, "order": outcome.order, "note": note}
        row["weight"] = sum(outcome.weights) if language != TARGET else 1.0
        self._rows.append(row | _figures("dev", self._dev, outcome.dev))

    def add_test(self, test: HeldOut, models: Mapping[str, NgramModel]) -> None:
        """Score the models of some steps on a test text."""
        for row in self._rows:
            if model := models.get(row["step"]):
                row |= _figures("test", test, test.scores(model))

    def table(self) -> pd.DataFrame:
        table = pd.DataFrame(self._rows)
        for name in ("dev", "test"):
            if (column := f"{name}_perplexity") in table:
                gains = 100 * (1 - table[column] / table[column].iloc[0])
                table.insert(list(table).index(column) + 1, f"{name}_gain", gains)
        return table[[*table.columns.drop("note"), "note"]]


def _figures(name: str, held_out: HeldOut, scores: OpenScores) -> dict[str, float]:
    tokens = np.count_nonzero((held_out.text.ids > EOS) | (held_out.text.ids == UNK))
    return {
        f"{name}_perplexity": held_out.perplexity(scores.log10_probs()),
        f"{name}_oov_rate": np.count_nonzero(scores.unknown) / tokens,
    }
