"""The account of what each step gave: a table, and sentences about the donors that quote its figures."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from relang.adapt.borrowing.choices import DonorTrial
from relang.adapt.borrowing.validation import Figures, Outcome, Validator
from relang.lm import LanguageModel
from relang.lm.evaluation import HeldOut

#: What the report calls the target language, and all the languages together.
TARGET = "target"
ALL = "all"
#: A smaller part of a donor's gain is not mentioned.
_NOTABLE_SHARE = 0.1
#: The notes warn of perplexities that rest on fewer lines.
_FEW_LINES = 50


@dataclass(eq=False)
class DonorRecord:
    """What became of one related text. It has no ``trial`` if it was not on the shortlist, or `is_empty`."""

    sentences: int
    similarity: float
    trial: DonorTrial | None = None
    is_kept: bool = False
    copied_lines: int = 0
    translated_lines: int = 0
    translated_test_lines: int = 0

    @property
    def used(self) -> bool:
        return self.trial is not None and (self.trial.helps or self.is_kept)

    @property
    def is_empty(self) -> bool:
        return self.copied_lines == self.sentences


@dataclass(eq=False)
class BorrowingReport:
    """The outcomes of Kneser-Ney, of the target alone and of the final model, and a record of each donor."""

    validator: Validator
    baseline: Outcome
    alone: Outcome
    final: Outcome
    donors: Mapping[Hashable, DonorRecord]
    _on_test: dict[str, Figures] = field(default_factory=dict, init=False)
    _test_lines: int = field(default=0, init=False)

    def add_test(self, test: HeldOut, baseline: LanguageModel, alone: LanguageModel, final: LanguageModel) -> None:
        """Score the three finished models on a test text."""
        self._test_lines = len(test.text.filled_lines)
        for step, model in {"baseline": baseline, "smoothing tuned": alone, "final": final}.items():
            scores = test.scores(model)
            self._on_test[step] = Figures.of([test], scores.log10_probs(), scores.unknown)

    def table(self) -> pd.DataFrame:
        own_sentences = len(self.validator.blender.splits[-1].train.lines)
        rows = [
            self._row(TARGET, "baseline", own_sentences, self.baseline),
            self._row(TARGET, "smoothing tuned", own_sentences, self.alone),
        ]
        all_sentences = own_sentences
        dropped = self.dropped()
        for name, donor in self.donors.items():
            note = "used" if donor.used else f"left out: {dropped[name]}"
            facts = {"language": name, "similarity": donor.similarity, "note": note}
            if donor.trial is None:
                rows.append({"step": "not tried", "sentences": donor.sentences, "order": self.alone.order} | facts)
                continue
            for version in donor.trial.versions:
                row = self._row(name, version.step, len(version.text.lines), version.outcome) | facts
                rows.append(row if version is donor.trial.best else row | {"note": ""})
            all_sentences += len(donor.trial.best.text.lines) if donor.used else 0
        rows.append(self._row(ALL, "final", all_sentences, self.final))
        columns = ["language", "step", "sentences", "similarity", "order", "weight"]
        for text in ("dev", "test") if self._on_test else ("dev",):
            columns += [f"{text}_perplexity", f"{text}_gain", f"{text}_oov_rate"]
        return pd.DataFrame(rows, columns=[*columns, "note"])

    def weights(self) -> pd.Series:
        used = [name for name, donor in self.donors.items() if donor.used]
        shares = dict(zip(used, self.final.weights, strict=True))
        values = [1 - sum(shares.values()), *(shares.get(name, 0.0) for name in self.donors)]
        return pd.Series(values, pd.Index([TARGET, *self.donors], name="language", tupleize_cols=False), name="weight")

    def dropped(self) -> dict[Hashable, str]:
        """For each donor that is not used, the reason."""
        return {name: self._reason(donor) for name, donor in self.donors.items() if not donor.used}

    def notes(self) -> list[str]:
        notes = [note for name, donor in self.donors.items() for note in self._about(name, donor)]
        if untried := [name for name, donor in self.donors.items() if not (donor.trial or donor.is_empty)]:
            notes.append(f"Not tried, since others share more words with the target: {', '.join(map(repr, untried))}.")
        lines = self._test_lines or sum(part.text.lines for part in self.validator.reported_texts)
        if lines < _FEW_LINES:
            notes.append(f"The perplexities are rough: they are of only {lines} held-out sentence(s).")
        return notes

    def _row(self, language: Hashable, step: str, sentences: int, outcome: Outcome) -> dict[str, Any]:
        row = {"language": language, "step": step, "sentences": sentences, "order": outcome.order, "note": ""}
        row["weight"] = 1.0 if language == TARGET else sum(outcome.weights)
        row |= _columns("dev", outcome.figures, self.baseline.figures)
        if step in self._on_test:
            row |= _columns("test", self._on_test[step], self._on_test["baseline"])
        return row

    def _about(self, name: Hashable, donor: DonorRecord) -> Iterator[str]:
        if donor.used and donor.trial:
            outcome = donor.trial.best.outcome
            if donor.trial.helps:
                yield f"{name!r} is used: by itself {self._effect(outcome)}{self._sources(outcome)}."
            else:
                yield f"{name!r} is used, as keep= asks: by itself {self._effect(outcome)}."
        elif donor.trial or donor.is_empty:
            yield f"{name!r} was left out: {self._reason(donor)}."
        if donor.copied_lines:
            yield f"{name!r} had {donor.copied_lines:,} line(s) of dev or test, which were removed from it."
        if donor.translated_lines:
            yield (
                f"{name!r} seems to translate {donor.translated_lines:,} held-out line(s), so each was predicted "
                "without its translation."
            )
        if donor.used and donor.translated_test_lines:
            yield (
                f"{name!r} seems to translate {donor.translated_test_lines:,} line(s) of test, so other text will gain "
                "less than test does."
            )

    def _reason(self, donor: DonorRecord) -> str:
        if donor.is_empty:
            return "it has only lines of dev or test"
        if donor.trial is None:
            return f"its similarity of {donor.similarity:.0%} is not on the shortlist"
        outcome = donor.trial.best.outcome
        lowers = outcome.figures.perplexity < self.alone.figures.perplexity
        return self._effect(outcome) + (", which may be chance" if lowers else "")

    def _effect(self, outcome: Outcome) -> str:
        change = outcome.figures.perplexity / self.alone.figures.perplexity - 1
        return f"it {'lowers' if change < 0 else 'raises'} held-out perplexity by {abs(change):.1%}"

    def _sources(self, outcome: Outcome) -> str:
        gains = pd.Series(self.validator.sources_of_gain(outcome, self.alone)).clip(lower=0)
        shares = (gains / np.maximum(gains.sum(), np.finfo(float).tiny)).sort_values(ascending=False, kind="stable")
        parts = [f"{share:.0%} on {kind}" for kind, share in shares.items() if share >= _NOTABLE_SHARE]
        return f" (of the gain, {', '.join(parts)})" if parts else ""


def _columns(text: str, figures: Figures, baseline: Figures) -> dict[str, float]:
    return {
        f"{text}_perplexity": figures.perplexity,
        f"{text}_gain": 100 * (1 - figures.perplexity / baseline.perplexity),
        f"{text}_oov_rate": figures.oov_rate,
    }
