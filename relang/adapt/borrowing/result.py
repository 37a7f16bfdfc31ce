"""What `relang.borrow` returns."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from relang._util.result import notebook_view
from relang.adapt.transliteration import Transliterator
from relang.errors import check_choice
from relang.lm import NgramModel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Borrowing:
    """A model that has borrowed from related languages, and an account of what it gained.

    Attributes
    ----------
    model : NgramModel
        The result. ``model.save(path)`` writes it exactly, as one ARPA file.
    baseline : NgramModel
        Kneser-Ney on the target text alone.
    transliterators : dict
        The `Transliterator` of each related language.
    weights : Series
        How much of a linear mixture goes to ``"target"`` and to each language: 0 for one that was left out.
    report : DataFrame
        A row per ``language`` and ``step``, with its ``sentences`` and ``weight``, and for ``dev`` and ``test`` the
        ``_perplexity`` on the tokens that the target text has, its ``_gain`` in percent, and the ``_oov_rate``.
    settings : dict
        The arguments that would give the same result again.
    """

    model: NgramModel
    baseline: NgramModel
    transliterators: dict[Hashable, Transliterator]
    weights: pd.Series
    report: pd.DataFrame
    settings: dict[str, Any]

    def plot(self, ax: "Axes | None" = None, *, measure: str = "perplexity") -> "Axes":
        """Draw the report, a step to a row. ``measure`` is ``"perplexity"`` or ``"oov_rate"``."""
        import matplotlib.pyplot as plt
        from matplotlib.ticker import PercentFormatter

        check_choice("measure", measure, ("perplexity", "oov_rate"))
        report, rows = self.report, range(len(self.report))
        ax = ax or plt.subplots(figsize=(6.5, 1.2 + 0.3 * len(report)), layout="constrained")[1]
        for name, marker in (("dev", "o"), ("test", "s")):
            if (column := f"{name}_{measure}") in report:
                (points,) = ax.plot(report[column], rows, marker, label=name)
                ax.axvline(report[column].iloc[0], color=points.get_color(), linewidth=0.8, linestyle=":")
        labels = [f"{language}: {step}" for language, step in zip(report["language"], report["step"], strict=True)]
        ax.set_yticks(rows, labels, parse_math=False)
        ax.set_ylim(len(report) - 0.5, -0.5)
        ax.set_xlabel("perplexity on the target's words" if measure == "perplexity" else "unknown words")
        if measure == "oov_rate":
            ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.grid(axis="y", color="0.92")
        ax.spines[["top", "right"]].set_visible(False)
        ax.legend(frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
        return ax

    def __repr__(self) -> str:
        used = ", ".join(repr(name) for name, weight in self.weights.iloc[1:].items() if weight) or "no language"
        before, after = self.report["dev_perplexity"].dropna().iloc[[0, -1]]
        return f"<Borrowing from {used}: dev perplexity {before:.1f} to {after:.1f} ({after / before - 1:+.1%})>"

    def _repr_html_(self) -> str:
        table = self.report.to_html(index=False, na_rep="", float_format="{:.3f}".format)
        return notebook_view(repr(self)[1:-1], table)
