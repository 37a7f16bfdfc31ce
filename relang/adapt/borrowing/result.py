"""What `relang.borrow` returns."""

from collections.abc import Hashable, Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from relang._util.result import Result
from relang.adapt.transliteration import Transliterator
from relang.errors import check_choice
from relang.lm import NgramModel

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Another unit is recommended if it lowers perplexity by this share.
_MUCH_BETTER = 0.15
#: The notes warn of perplexities that rest on fewer lines.
_FEW_LINES = 50


class Borrowing(Result):
    """A model that has borrowed from related languages, and an account of what it gained. Printing it gives `notes`.

    Attributes
    ----------
    model : NgramModel
        The result. ``model.save(path)`` writes it exactly, as one back-off model.
    baseline : NgramModel
        Kneser-Ney on the target text alone, in the same unit.
    transliterators : dict
        The `Transliterator` of each related language.
    weights : Series
        The share of held-out text that the counts of ``"target"`` and of each language account for; 0 for one that was
        left out.
    dropped : dict
        For each language that was left out, the reason.
    report : DataFrame
        A row per ``language`` and ``step``, with its ``sentences``, ``order``, ``weight`` and ``note``. For ``dev`` and
        ``test`` it has the ``_perplexity`` per word as `relang.compare` gives it, its ``_gain`` in percent, and the
        ``_oov_rate``. No figure is of text that the model was fitted on.
    settings : dict
        Keywords that give the result again: ``relang.borrow(target, related=..., dev=..., **result.settings)``.
    """

    def __init__(
        self,
        model: NgramModel,
        baseline: NgramModel,
        transliterators: dict[Hashable, Transliterator],
        weights: pd.Series,
        dropped: dict[Hashable, str],
        report: pd.DataFrame,
        other_unit: tuple[str, float] | None,
        judged_lines: int,
        settings: Mapping[str, Any],
    ) -> None:
        super().__init__(settings, baseline.backend)
        self.model, self.baseline, self.transliterators = model, baseline, transliterators
        self.weights, self.dropped, self.report, self._other_unit = weights, dropped, report, other_unit
        self._judged_lines = judged_lines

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
        """In sentences: where the gain comes from, why a language was left out, and whether another unit is better."""
        baseline, smoothed, final = self._perplexities()
        notes = [
            f"Smoothing takes perplexity from {baseline:,.1f} to {smoothed:,.1f} ({smoothed / baseline - 1:+.1%})."
        ]
        if self._used():
            notes.append(f"Borrowing takes it from there to {final:,.1f} ({final / smoothed - 1:+.1%}).")
        if self.model.borrowed_words:
            notes.append(f"The model has {len(self.model.borrowed_words):,} words that the target text lacks.")
        notes += [f"{name!r} was left out: {reason}." for name, reason in self.dropped.items()]
        if self._other_unit and self._other_unit[1] >= _MUCH_BETTER:
            name, gain = self._other_unit
            notes.append(f"tokenizer={name!r} would do much better: in a quick trial, perplexity was {gain:.0%} lower.")
        if self._judged_lines < _FEW_LINES:
            notes.append(f"The perplexities are rough: they are of only {self._judged_lines} held-out sentence(s).")
        return notes

    def plot(self, ax: "Axes | None" = None, *, measure: str = "perplexity") -> "Axes":
        """Draw the report, a step to a row. ``measure`` is ``"perplexity"`` or ``"oov_rate"``.

        Returns
        -------
        matplotlib.axes.Axes
        """
        import matplotlib.pyplot as plt
        from matplotlib.ticker import PercentFormatter

        check_choice("measure", measure, ("perplexity", "oov_rate"))
        report, rows = self.report, range(len(self.report))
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

    def _used(self) -> list[Hashable]:
        return [name for name in self.weights.index[1:] if name not in self.dropped]

    def _judged_on(self) -> str:
        return "test" if "test_perplexity" in self.report else "dev"

    def _perplexities(self) -> list[float]:
        """Those of the baseline, of the target alone with fitted smoothing, and of the model."""
        return self.report[f"{self._judged_on()}_perplexity"].iloc[[0, 1, -1]].tolist()

    def _parts(self) -> Iterable[Result]:
        return [
            self.model,
            self.baseline,
            *self.transliterators.values(),
        ]

    def _summary(self) -> str:
        before, _, after = self._perplexities()
        text = "test" if self._judged_on() == "test" else "cross-validated"
        used = ", ".join(map(repr, self._used())) or "no language"
        return f"from {used}, {text} perplexity {before:,.1f} to {after:,.1f} ({after / before - 1:+.1%})"

    def _details_html(self) -> str:
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return f"<ul>{notes}</ul>" + self.report.to_html(index=False, na_rep="", float_format="{:.3f}".format)
