"""What `relang.select` returns."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from relang.adapt.selection.kept_lines import KeptLines

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Selection(KeptLines):
    """The lines that were kept, best first. They can be passed wherever a corpus is taken.

    Attributes
    ----------
    scores : DataFrame
        A row per line kept: ``origin``, ``line`` (from 1), ``score`` (lower is better), and the text in ``sentence``,
        or for a parallel pool in ``source`` and ``target``. A pool that is a pandas Series gives its index.
    curve : DataFrame or None
        With ``dev=``, the dev ``perplexity`` of the target plus the best ``n`` lines, for each ``n`` that was tried.
    pool_size : int
        How many lines of the pool could have been kept.
    backend : str
        The backend that trained the models.
    settings : dict
        The keywords of `relang.select` that select the same lines again.

    See Also
    --------
    relang.select : Makes one.
    """

    def __init__(
        self,
        scores: pd.DataFrame,
        pool_size: int,
        curve: pd.DataFrame | None,
        settings: Mapping[str, Any],
        backend: str,
    ) -> None:
        super().__init__(scores, pool_size, settings, backend)
        self.curve = curve

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw dev perplexity against the number of lines added, or without ``dev=`` the scores by rank.

        Parameters
        ----------
        ax
            Where to draw. The default is a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.
        """
        import matplotlib.pyplot as plt

        ax = ax or plt.subplots(figsize=(6, 3.6), layout="constrained")[1]
        if self.curve is None:
            ax.plot(range(1, len(self) + 1), self.scores["score"])
            ax.set(xlabel="rank", ylabel=f"{self.settings['method']} score (lower is better)")
        else:
            perplexities = self.curve["perplexity"]
            ax.plot(perplexities.iloc[1:], marker=".", label="target and selection")
            ax.axhline(perplexities.iloc[0], color="0.5", linestyle="--", label="target alone")
            if len(self):
                ax.plot(len(self), perplexities[len(self)], "o", color="C3", label=f"kept: {len(self):,}")
            ax.set(xlabel="lines added", ylabel="dev perplexity", xscale="log")
            ax.legend(frameon=False)
        ax.spines[["top", "right"]].set_visible(False)
        return ax

    def _summary(self) -> str:
        return f"{len(self):,} of {self.pool_size:,} lines, by {self.settings['method']}"
