"""What `relang.borrow` returns."""

from collections.abc import Hashable, Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from relang._util.result import Result
from relang.adapt.borrowing.other_unit import OtherUnitTrial
from relang.adapt.borrowing.report import BorrowingReport
from relang.adapt.transliteration import Transliterator
from relang.errors import check_choice
from relang.lm import LanguageModel, NgramModel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Borrowing(Result):
    """A model that has borrowed from related languages, and an account of what it gained. Printing it gives `notes`.

    `relang.compare` and `relang.interpolate` take it in place of its model.

    Attributes
    ----------
    model : LanguageModel
        The result. ``model.save(path)`` writes it exactly: as one back-off model, unless it mixes two units.
    baseline : NgramModel
        Kneser-Ney on the target text alone, in the same unit.
    transliterators : dict
        The `Transliterator` of each related language that was tried.
    weights : Series
        The share of held-out text that the counts of ``"target"`` and of each language account for; 0 for one that was
        left out.
    dropped : dict
        For each language that was left out, the reason.
    report : DataFrame
        A row per ``language`` and ``step``, with its ``sentences``, ``similarity``, ``order``, ``weight`` and ``note``.
        For ``dev`` and ``test`` it has the ``_perplexity`` per word as `relang.compare` gives it, its ``_gain`` in
        percent, and the ``_oov_rate``. No figure is of text that the model was fitted on.
    settings : dict
        Keywords that give the result again: ``relang.borrow(target, related=..., dev=..., **result.settings)``.
    """

    def __init__(
        self,
        model: LanguageModel,
        baseline: NgramModel,
        transliterators: dict[Hashable, Transliterator],
        report: BorrowingReport,
        other_unit: OtherUnitTrial | None,
        settings: Mapping[str, Any],
    ) -> None:
        super().__init__(settings, baseline.backend)
        self.model = model
        self.baseline = baseline
        self.transliterators = transliterators
        self.weights = report.weights()
        self.dropped = report.dropped()
        self.report = report.table()
        self._remarks = report.notes()
        self._other_unit = other_unit

    @property
    def gains(self) -> pd.Series:
        """The fall in perplexity in percent: by ``smoothing``, by ``borrowing`` after that, and in ``total``.

        It is measured on ``test`` if there is one, and otherwise by cross-validation on dev.
        """
        baseline, smoothed, final = self._perplexities()
        ratios = {"smoothing": smoothed / baseline, "borrowing": final / smoothed, "total": final / baseline}
        return 100 * (1 - pd.Series(ratios, name="gain"))

    @property
    def notes(self) -> list[str]:
        """In sentences: where the gain comes from, why a language was left out, and whether another unit is better.

        The first reading takes a moment, to try that unit.
        """
        self._try_other_unit()
        baseline, smoothed, final = self._perplexities()
        measure = "test perplexity" if self._judged_on() == "test" else "held-out perplexity"
        notes = [f"Smoothing takes {measure} from {baseline:,.1f} to {smoothed:,.1f} ({smoothed / baseline - 1:+.1%})."]
        if self._used():
            notes.append(f"Borrowing takes it from there to {final:,.1f} ({final / smoothed - 1:+.1%}).")
        if borrowed := getattr(self.model, "word_model", self.model).borrowed_words:
            notes.append(f"The model has {len(borrowed):,} words that the target text lacks.")
        return notes + self._remarks

    def plot(self, ax: "Axes | None" = None, *, measure: str = "perplexity") -> "Axes":
        """Draw the report, a step that was tried to a row. ``measure`` is ``"perplexity"`` or ``"oov_rate"``.

        Returns
        -------
        matplotlib.axes.Axes
        """
        import matplotlib.pyplot as plt
        from matplotlib.ticker import PercentFormatter

        check_choice("measure", measure, ("perplexity", "oov_rate"))
        report = self.report[self.report["step"] != "not tried"]
        rows = range(len(report))
        ax = ax or plt.subplots(figsize=(6.5, 1.2 + 0.3 * len(report)), layout="constrained")[1]
        for name, marker in (("dev", "o"), ("test", "s")):
            if (column := f"{name}_{measure}") in report:
                values = report[column] / (report[column].iloc[0] if measure == "perplexity" else 1)
                (points,) = ax.plot(values, rows, marker, label=name)
                ax.axvline(values.iloc[0], color=points.get_color(), linewidth=0.8, linestyle=":")
        labels = [f"{language}: {step}" for language, step in zip(report["language"], report["step"], strict=True)]
        ax.set_yticks(rows, labels, parse_math=False)
        ax.set_ylim(len(report) - 0.5, -0.5)
        ax.set_xlabel("perplexity, as a share of the baseline's" if measure == "perplexity" else "unknown words")
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.grid(axis="y", color="0.92")
        ax.spines[["top", "right"]].set_visible(False)
        ax.legend(frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
        return ax

    def __str__(self) -> str:
        return "\n".join([repr(self), *self.notes])

    def __getstate__(self) -> dict[str, Any]:
        self._try_other_unit()  # The trial holds the texts, which a pickle must not.
        return vars(self)

    def _try_other_unit(self) -> None:
        if self._other_unit is not None:
            self._remarks += self._other_unit.notes()
            self._other_unit = None

    def _used(self) -> list[Hashable]:
        return [name for name in self.weights.index[1:] if name not in self.dropped]

    def _judged_on(self) -> str:
        return "test" if "test_perplexity" in self.report else "dev"

    def _perplexities(self) -> list[float]:
        """Those of the baseline, of the target alone with fitted smoothing, and of the model."""
        return self.report[f"{self._judged_on()}_perplexity"].iloc[[0, 1, -1]].tolist()

    def _parts(self) -> Iterable[Result]:
        parts = getattr(self.model, "parts", {}).values()
        return [self.model, *parts, self.baseline, *self.transliterators.values()]

    def _summary(self) -> str:
        before, _, after = self._perplexities()
        text = "test" if self._judged_on() == "test" else "cross-validated"
        used = ", ".join(map(repr, self._used())) or "no language"
        return f"from {used}, {text} perplexity {before:,.1f} to {after:,.1f} ({after / before - 1:+.1%})"

    def _details_html(self) -> str:
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return f"<ul>{notes}</ul>" + self.report.to_html(index=False, na_rep="", float_format="{:.3f}".format)
