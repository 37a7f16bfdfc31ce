"""What `relang.select` returns."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from relang._util.result import Result
from relang.adapt.selection.pool import Candidate, Pool, side_of
from relang.errors import OptionError
from relang.files import PathLike, check_output, write_text
from relang.text import Parallel

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Selection(Result):
    """The lines that were kept, best first.

    Attributes
    ----------
    scores : DataFrame
        A row per line kept: ``origin``, ``line`` (from 1), ``score`` (lower is better), and the text in ``sentence``,
        or for a parallel pool in ``source`` and ``target``.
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
        kept: Sequence[Candidate],
        pool: Pool,
        pool_size: int,
        curve: pd.DataFrame | None,
        settings: Mapping[str, Any],
        backend: str,
    ) -> None:
        super().__init__(settings, backend)
        self._sides = {"source": 0, "target": -1} if pool.parallel else {"sentence": -1}
        rows = [candidate.row for candidate in kept]
        table = pd.DataFrame(
            [(pool.origins[c.origin], c.line, c.score) for c in kept], columns=["origin", "line", "score"]
        )
        self.scores = table.assign(
            **{name: pd.Series(side_of(rows, s), dtype=object) for name, s in self._sides.items()}
        )
        self.pool_size, self.curve = pool_size, curve

    @property
    def sentences(self) -> list[Any]:
        """The lines as they were written; for a parallel pool, ``(source, target)`` pairs."""
        sides = [self.scores[name].tolist() for name in self._sides]
        return sides[0] if len(sides) == 1 else list(zip(*sides, strict=True))

    @property
    def parallel(self) -> Parallel:
        """The pairs kept from a parallel pool.

        Raises
        ------
        OptionError
            If the pool was not a `relang.Parallel`.
        """
        if len(self._sides) == 1:
            raise OptionError("the pool was not Parallel: use .sentences")
        return Parallel(self.scores["source"].tolist(), self.scores["target"].tolist())

    def save(self, path: PathLike, target_path: PathLike | None = None) -> None:
        """Write the lines. A parallel selection takes two paths: the source side's, then the target side's.

        Raises
        ------
        OptionError
            If there is not one path for each side, or an ending names another format than text.
        OutputError
            If a path is one of the inputs, or cannot be written.

        See Also
        --------
        sentences : The lines as a list.
        """
        paths = [path] if target_path is None else [path, target_path]
        for one in paths:
            check_output(one, ["text"], self.sources)
        if len({Path(one).resolve() for one in paths}) != len(self._sides) or len(paths) != len(self._sides):
            raise OptionError("save a parallel selection to two different paths, and any other to one")
        with ExitStack() as files:  # Neither file takes its place until both are written.
            for one, name in zip(paths, self._sides, strict=True):
                file = files.enter_context(write_text(one))
                file.writelines(f"{line}\n" for line in self.scores[name])
                file.flush()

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

    def __len__(self) -> int:
        return len(self.scores)

    def _summary(self) -> str:
        return f"{len(self):,} of {self.pool_size:,} lines, by {self.settings['method']}"

    def _details_html(self) -> str:
        return self.scores.head(10).to_html()
