"""Lines kept from a pool: what the results of `relang.select` and `relang.mine` have in common."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd

from relang._util.result import Result
from relang.adapt.selection.pool import SOURCE, TARGET, Pool, ScoredRow, side_of
from relang.errors import OptionError
from relang.files import PathLike, check_output, write_text
from relang.text import Parallel


def scores_table(rows: Sequence[ScoredRow], pool: Pool) -> pd.DataFrame:
    """The place, the score and the text of each row."""
    places = [(pool.origins[row.origin], row.line, row.score) for row in rows]
    table = pd.DataFrame(places, columns=["origin", "line", "score"]).astype({"line": int, "score": float})
    sides = {"source": SOURCE, "target": TARGET} if pool.parallel else {"sentence": TARGET}
    for name, side in sides.items():
        table[name] = pd.Series(side_of((row.text for row in rows), side), dtype=object)
    return table.set_axis(pool.index_of(rows))


class KeptLines(Result):
    """Some lines of a pool, best first. They are a corpus, unless they are pairs."""

    def __init__(
        self, scores: pd.DataFrame, pool_size: int, settings: Mapping[str, Any], backend: str = "builtin"
    ) -> None:
        super().__init__(settings, backend)
        self.scores = scores
        self.pool_size = pool_size
        self._text_columns = ["sentence"] if "sentence" in scores else ["source", "target"]

    @property
    def sentences(self) -> list[Any]:
        """The lines as they were written; for a parallel pool, ``(source, target)`` pairs."""
        sides = [self.scores[name].tolist() for name in self._text_columns]
        return sides[0] if len(sides) == 1 else list(zip(*sides, strict=True))

    @property
    def parallel(self) -> Parallel:
        """The pairs kept from a parallel pool.

        Raises
        ------
        OptionError
            If the pool was not a `relang.Parallel`.
        """
        if len(self._text_columns) == 1:
            raise OptionError("the pool was not Parallel: use .sentences")
        return Parallel(self.scores["source"].tolist(), self.scores["target"].tolist())

    def save(self, path: PathLike, target_path: PathLike | None = None) -> None:
        """Write the lines. Pairs take two paths: the source side's, then the target side's.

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
        if not len(paths) == len({Path(one).resolve() for one in paths}) == len(self._text_columns):
            raise OptionError("save pairs to two different paths, and any other lines to one")
        with ExitStack() as files:  # Neither file takes its place until both are written.
            for one, name in zip(paths, self._text_columns, strict=True):
                file = files.enter_context(write_text(one))
                file.writelines(f"{line}\n" for line in self.scores[name])
                file.flush()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.scores)

    def _details_html(self) -> str:
        return self.scores.head(10).to_html()
