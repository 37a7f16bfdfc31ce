"""The ways in which the result of `relang.cluster` is shown and written."""

import base64
import io
from abc import ABC
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from relang import trees
from relang._util.result import Result
from relang.errors import OptionError
from relang.files import PICTURES, TREE_FORMATS, PathLike, check_output, write_bytes, write_text
from relang.phylogeny.labels import ByName, display_names, looked_up

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from relang.phylogeny.plots import Wedges


class TreeOutputs(Result, ABC):
    """The methods of `Clustering` that give text, pictures and files. The subclass sets the attributes."""

    names: list[str]
    families: pd.Series
    distances: pd.DataFrame
    _tree: trees.NamedTree
    #: The unit of the distances.
    _unit: str

    def newick(self, *, lengths: bool = True, labels: ByName | None = None, plain_names: bool = False) -> str:
        """The tree in Newick format. Bootstrap support, in percent, is the label of an inner node.

        Parameters
        ----------
        lengths
            Whether to write the branch lengths.
        labels
            What to write in place of some or all of the names.
        plain_names
            Whether to respell names in ASCII letters, digits and underscores, for programs that misread quoted ones.

        Returns
        -------
        str
            One line, ending in a semicolon.

        See Also
        --------
        save : Writes it to a file.
        nexus : The tree with the distances.
        """
        return trees.to_newick(self._labelled(labels), lengths, plain_names)

    def nexus(self, *, labels: ByName | None = None, plain_names: bool = False) -> str:
        """The distances and the tree in NEXUS format, for SplitsTree and FigTree. The parameters are as for `newick`.

        Returns
        -------
        str
            The blocks TAXA, DISTANCES and TREES.

        See Also
        --------
        save : Writes it to a file.
        """
        return trees.to_nexus(*self._for_files(labels, plain_names), plain_names)

    def text(self, *, labels: ByName | None = None) -> str:
        """The tree as lines of text. ``labels`` is as for `newick`.

        Returns
        -------
        str
            A line for each language. A join between families is marked ``?``.

        See Also
        --------
        plot : The tree as a picture.
        """
        return trees.to_text(self._labelled(labels))

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        groups: ByName | None = None,
        labels: ByName | None = None,
        layout: str = "auto",
        lengths: bool = True,
        wedges: "Wedges" = False,
    ) -> "Axes":
        """Draw the tree, with any bootstrap support beside its branches. The branches between families are dotted.

        Parameters
        ----------
        ax
            Where to draw. The default is a new figure, sized for the number of leaves.
        groups
            A group for some or all of the names, such as a known family. The 18 largest groups get a mark, whose colour
            and shape colour-blind readers can tell apart.
        labels
            What to write in place of some or all of the names.
        layout
            ``"rectangular"``, ``"circular"``, or ``"auto"`` for a circle above 80 rows.
        lengths
            Whether to draw the branches to scale, or only the branching.
        wedges
            ``True`` draws each family of three or more as one wedge. A list chooses among the numbers in ``families``
            and the names in ``groups``. A wedge that is not a whole group is named after one of its languages.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.

        Raises
        ------
        OptionError
            If ``layout`` is not one of the three, or ``wedges`` names no family or group.

        See Also
        --------
        save : Writes the picture to a file.
        plot_distances : The distances as a heat map.
        """
        return self._draw(ax, groups=groups, labels=labels, layout=layout, lengths=lengths, wedges=wedges, shown=True)

    def plot_distances(
        self, ax: "Axes | None" = None, *, groups: ByName | None = None, labels: ByName | None = None
    ) -> "Axes":
        """Draw the distances as a heat map, in the order of the tree's leaves. The parameters are those of `plot`.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.

        See Also
        --------
        plot : The tree.
        """
        from relang.phylogeny.plots import plot_matrix

        names = [self._tree.names[leaf] for leaf in self._tree.shape.members[-1]]
        values = self.distances.loc[names, names].to_numpy()
        return plot_matrix(ax, values, display_names(labels, names), looked_up("groups", groups, names), self._unit)

    def save(
        self, path: PathLike, *, labels: ByName | None = None, plain_names: bool = False, **plot_options: Any
    ) -> None:
        """Write a file of the kind that its name's ending says.

        ``.nwk`` is the tree, ``.csv`` and ``.tsv`` are the distances, and ``.nex`` is both. ``.png``, ``.svg`` and
        ``.pdf`` are the picture, and take the keywords of `plot`. ``labels`` and ``plain_names`` are as for `newick`.

        Raises
        ------
        OptionError
            If the ending names another kind of file.
        OutputError
            If the path is one of the inputs, or cannot be written.

        See Also
        --------
        newick : The tree as a string.
        nexus : The distances and the tree as a string.
        """
        kind = check_output(path, TREE_FORMATS, self.sources)
        if kind in PICTURES:
            picture = self._picture(kind, dpi=150, labels=labels, **plot_options)
            with write_bytes(path) as binary:
                binary.write(picture)
            return
        if plot_options:
            raise OptionError(f"{next(iter(plot_options))}= is for pictures, not for a {kind} file")
        if kind == "newick":
            text = self.newick(labels=labels, plain_names=plain_names) + "\n"
        elif kind == "nexus":
            text = self.nexus(labels=labels, plain_names=plain_names)
        else:
            _, distances = self._for_files(labels, plain_names)
            text = trees.to_spreadsheet(distances, "\t" if kind == "tsv" else ",")
        with write_text(path) as file:
            file.write(text)

    def _labelled(self, labels: ByName | None) -> trees.NamedTree:
        return replace(self._tree, names=display_names(labels, self._tree.names))

    def _for_files(self, labels: ByName | None, plain_names: bool) -> tuple[trees.NamedTree, pd.DataFrame]:
        """The tree and the distances, under the same names."""
        names = display_names(labels, self._tree.names)
        if plain_names:
            names = trees.plain_names(names)
        renamed = dict(zip(self._tree.names, names, strict=True))
        return replace(self._tree, names=names), self.distances.rename(index=renamed, columns=renamed)

    def _draw(
        self,
        ax: "Axes | None" = None,
        *,
        groups: ByName | None = None,
        labels: ByName | None = None,
        layout: str = "auto",
        lengths: bool = True,
        wedges: "Wedges" = False,
        shown: bool = False,
    ) -> "Axes":
        """`plot`, by default on a figure that pyplot does not know of."""
        from relang.phylogeny.plots import plot_tree

        return plot_tree(
            ax,
            self._labelled(labels),
            families=self.families[list(self._tree.names)].tolist(),
            groups=looked_up("groups", groups, self._tree.names),
            wedges=wedges,
            layout=layout,
            unit=self._unit if lengths else None,
            shown=shown,
        )

    def _picture(self, kind: str, dpi: int, **plot_options: Any) -> bytes:
        picture = io.BytesIO()
        self._draw(**plot_options).figure.savefig(picture, format=kind, dpi=dpi)  # type: ignore[union-attr]
        return picture.getvalue()

    def __str__(self) -> str:
        if all(map(self._tree.is_related, self._tree.children)):
            return self.text()
        return self.text() + "\n? joins families: their likeness is no more than chance"

    def _details_html(self) -> str:
        source = "data:image/png;base64," + base64.b64encode(self._picture("png", dpi=100)).decode()
        return f'<img src="{source}" alt="{escape(self.newick(lengths=False))}">'
