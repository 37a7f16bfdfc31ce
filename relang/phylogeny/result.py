"""What `relang.cluster` returns."""

import base64
import io
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from relang._util.outputs import PathLike
from relang._util.result import notebook_view
from relang._util.types import Floats
from relang._util.writing import write_bytes, write_text
from relang.errors import OptionError, check_choice, check_integer
from relang.phylogeny.explanation import Explanation, explain
from relang.phylogeny.fitting import Fit
from relang.phylogeny.labels import ByName, display_names, looked_up
from relang.text.named import name_of
from relang.trees import formats
from relang.trees.comparison import compare_trees
from relang.trees.reading import TreeLike

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Tree
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: Above this many leaves, a tree is drawn as a circle.
_MAX_ROWS = 120
_UNIT = "bits"
_NEWICK, _NEXUS, _PICTURES = (".nwk", ".newick", ".tre", ".tree"), (".nex", ".nexus"), (".png", ".svg", ".pdf")


class Clustering:
    """A family tree of texts, with the figures behind it. ``print`` draws it as text, and a notebook as a picture.

    Attributes
    ----------
    names : list of str
        The texts' names, in the order of the input, which is also that of the tables.
    distances : pandas.DataFrame
        Symmetric, in bits per letter.
    perplexities : pandas.DataFrame
        Per letter, word ends included. The row is the model, and the column the text.
    backend : str
        The backend that trained the models.
    settings : dict
        The keywords of `relang.cluster` that give this result.

    Examples
    --------
    >>> import relang
    >>> result = relang.cluster(relang.datasets.udhr(["es", "de", "it", "nl", "pt"]))
    >>> print(result)
    ┬─┬── de
    │ └── nl
    └─┬── it
      └─┬── es
        └── pt
    >>> result.distances["es"].drop("es").idxmin()
    'pt'
    """

    def __init__(self, names: list[str], fit: Fit) -> None:
        self.names, self.backend = names, fit.trainer.name
        self.settings = fit.settings.keywords() | {"backend": self.backend}
        self._tree = formats.NamedTree(fit.tree, sorted(names), fit.support() if fit.settings.bootstrap else None)
        self.distances = self._table(fit.separation.distances)
        self.perplexities = self._table(2 ** fit.totals.bits()).rename_axis(index="model", columns="text")
        # The models are large, and are trained again if an explanation needs them.
        self._texts, self._settings = fit.samples, fit.settings

    def _table(self, matrix: Floats) -> pd.DataFrame:
        return pd.DataFrame(matrix, self._tree.names, self._tree.names).loc[self.names, self.names]

    @cached_property
    def tree(self) -> "Tree":
        """The tree as a ``Bio.Phylo`` object. After a bootstrap, each inner clade's ``confidence`` is its support."""
        return self._tree.biopython()

    @cached_property
    def merges(self) -> pd.DataFrame:
        """A row for each join, after the joins within it: ``left``, ``right``, ``score``, and ``support`` if known.

        A group is written as its names with ``+`` between them. The score is the perplexity that chose the pair under
        ``method="merge"``, and otherwise the mean distance between the two groups.
        """
        shape, names = self._tree.shape, np.array(self._tree.names, object)
        nodes = range(shape.size, shape.root + 1)
        sides = [["+".join(names[shape.members[child]]) for child in shape.children(node)] for node in nodes]
        table = pd.DataFrame(sides, columns=["left", "right"]).assign(score=shape.scores)
        if self._tree.support is not None:
            table["support"] = np.array([self._tree.support_of(node) for node in nodes], float)
        return table

    def newick(self, *, lengths: bool = True) -> str:
        """The tree in Newick format. Bootstrap support, in percent, is the label of each inner node."""
        return self._tree.newick(lengths)

    def nexus(self) -> str:
        """The distances in NEXUS format, for SplitsTree."""
        return formats.nexus(self.distances)

    def text(self, *, labels: ByName | None = None) -> str:
        """The tree as lines of text, with ``labels`` in place of the names that it has as keys."""
        return self._labelled(labels).text()

    def compare(self, reference: TreeLike, *, encoding: str | None = None) -> pd.Series:
        """Compare the tree with a reference: Newick text, the ``Path`` of a Newick file, or a ``Bio.Phylo`` tree.

        The result has ``quartet_distance``, ``clades_found``, ``clades``, ``leaves`` and ``left_out``; see
        `relang.phylogeny.compare_trees`.
        """
        return compare_trees(self._tree.biopython(), reference=reference, encoding=encoding)

    def explain(self, first: object, second: object, *, n: int = 20) -> Explanation:
        """The ``n`` n-grams and words that do most to make two texts close, measured as ``distance="gain"`` does."""
        names = name_of(first), name_of(second)
        if unknown := [name for name in names if name not in self.names]:
            raise OptionError(f"no text is named {unknown[0]!r}: the names are like {self.names[:3]}")
        pair = self._tree.names.index(names[0]), self._tree.names.index(names[1])
        return explain(self._fit, pair, names, check_integer("n", n, 1))

    @cached_property
    def _fit(self) -> Fit:
        return Fit(self._texts, self._settings)

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        groups: ByName | None = None,
        labels: ByName | None = None,
        layout: str = "auto",
        lengths: bool = True,
    ) -> "Axes":
        """Draw the tree, with any bootstrap support beside its branches.

        Parameters
        ----------
        ax
            Where to draw. The default is a new figure, sized for the number of leaves.
        groups
            A group for some or all of the names, such as a known family. The 14 largest groups get a colour.
        labels
            What to write in place of some or all of the names.
        layout
            ``"rectangular"``, ``"circular"``, or ``"auto"`` for a circle above 120 leaves.
        lengths
            Whether to draw the branches to scale, or only the branching.
        """
        from relang.phylogeny import plots

        circular = self._is_circular(layout)
        tree, leaf_groups = self._labelled(labels), looked_up("groups", groups, self._tree.names)
        ax = ax or _new_axes(plots.tree_figure_size(len(self.names), circular))
        plots.draw_tree(ax, tree, leaf_groups, circular, _UNIT if lengths else None)
        return ax

    def plot_distances(
        self, ax: "Axes | None" = None, *, groups: ByName | None = None, labels: ByName | None = None
    ) -> "Axes":
        """Draw the distances as a heat map, in the order of the tree's leaves. The parameters are those of `plot`."""
        from relang.phylogeny import plots

        names = [self._tree.names[leaf] for leaf in self._tree.shape.members[-1]]
        shown, leaf_groups = display_names(labels, names), looked_up("groups", groups, names)
        ax = ax or _new_axes(plots.matrix_figure_size(len(names)))
        plots.draw_matrix(ax, self.distances.loc[names, names].to_numpy(), shown, leaf_groups, _UNIT)
        return ax

    def save(self, path: PathLike, **plot_options: Any) -> None:
        """Write a file of the kind that its name's ending says.

        ``.nwk`` is the tree; ``.nex`` and ``.csv`` are the distances; ``.png``, ``.svg`` and ``.pdf`` are the picture
        of the tree, and take the keywords of `plot`.
        """
        ending = check_choice("the ending of path", Path(path).suffix.lower(), (*_NEWICK, *_NEXUS, ".csv", *_PICTURES))
        if ending in _PICTURES:
            figure = self._figure(**plot_options)
            with write_bytes(path) as binary:
                figure.savefig(binary, format=ending[1:], dpi=150)
            return
        if plot_options:
            raise OptionError(f"{next(iter(plot_options))}= is for pictures, not for a {ending} file")
        with write_text(path) as file:
            if ending in _NEWICK:
                file.write(self.newick() + "\n")
            else:
                file.write(self.nexus() if ending in _NEXUS else formats.spreadsheet(self.distances))

    def _labelled(self, labels: ByName | None) -> formats.NamedTree:
        return replace(self._tree, names=display_names(labels, self._tree.names))

    def _figure(self, layout: str = "auto", **options: Any) -> "Figure":
        """The picture of the tree, on a figure that pyplot does not know of and so neither shows nor keeps."""
        from matplotlib.figure import Figure

        from relang.phylogeny import plots

        figure = Figure(plots.tree_figure_size(len(self.names), self._is_circular(layout)), layout="constrained")
        self.plot(figure.add_subplot(), layout=layout, **options)
        return figure

    def _is_circular(self, layout: str) -> bool:
        check_choice("layout", layout, ("auto", "rectangular", "circular"))
        return layout == "circular" or (layout == "auto" and len(self.names) > _MAX_ROWS)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"<Clustering of {len(self.names):,} texts: {settings}>"

    def _repr_html_(self) -> str:
        picture = io.BytesIO()
        self._figure().savefig(picture, format="png", dpi=100)
        source = "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()
        return notebook_view(repr(self)[1:-1], f'<img src="{source}" alt="{escape(self.newick(lengths=False))}">')

    def __getstate__(self) -> dict[str, Any]:
        # Pickle recurses, and a Biopython tree may be too deep for it.
        return {name: value for name, value in vars(self).items() if name not in ("tree", "_fit")}


def _new_axes(size: tuple[float, float]) -> "Axes":
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained").add_subplot()
