"""What `relang.cluster` returns."""

import base64
import copy
import io
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from html import escape
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from relang._util.result import Result
from relang._util.types import Floats
from relang.errors import OptionError, check_integer
from relang.files import PICTURES, TREE_FORMATS, PathLike, check_output, write_bytes, write_text
from relang.phylogeny.evidence import Evidence
from relang.phylogeny.explanation import Explanation, WordExplanation
from relang.phylogeny.families import JoinMeans
from relang.phylogeny.fitting import fit
from relang.phylogeny.plots.labels import ByName, display_names, looked_up
from relang.phylogeny.words.wordlist import Wordlist
from relang.text.reading import name_of
from relang.trees import TreeLike, compare_trees, formats

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Tree
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COMPARISONS = {"letters": "by letter models", "parallel": "as parallel texts", "wordlist": "by a word list"}


class Clustering(Result):
    """A family tree of languages, with the figures behind it. ``print`` draws it as text, and a notebook as a picture.

    Attributes
    ----------
    names : list of str
        The languages' names, in the order of the input, which is also that of the tables.
    families : pandas.Series
        Each language's family: a group whose likeness is more than chance. They are numbered from 1, the largest first.
        A language with no detectable relative is a family of one. A join between families is no evidence of kinship, or
        against it: it is drawn dotted, and has no support.
    distances : pandas.DataFrame
        Symmetric. For letter models they are in bits per letter; for words, 0 is the same and about 1 is chance.
    compared_by : str
        ``"letters"``, ``"parallel"`` (the word list found in translations) or ``"wordlist"``.
    aligned : list of str
        The texts that were compared as translations. Any others were compared by their letters.
    settings : dict
        The keywords of `relang.cluster` that give this result.
    backend : str
        The backend that trains the letter models.

    See Also
    --------
    relang.cluster : Makes one.

    Examples
    --------
    >>> import relang
    >>> result = relang.cluster(relang.datasets.udhr(["es", "de", "it", "nl", "pt"]))
    >>> print(result)
    ?┄┬── de
    ┆ └── nl
    └┄┬── it
      └─┬── es
        └── pt
    ? joins families: their likeness is no more than chance
    >>> result.distances["es"].drop("es").idxmin()
    'pt'
    """

    def __init__(
        self, names: list[str], evidence: Evidence, settings: Mapping[str, Any], backend: str = "builtin"
    ) -> None:
        super().__init__(settings, backend)
        self.names, self.compared_by, self._evidence = names, evidence.kind, evidence
        self.aligned = sorted(evidence.aligned(), key=names.index)
        self._tree = fit(evidence)
        self.families = pd.Series(self._tree.families, evidence.names, name="family")[names]
        self.distances = self._table(evidence.separation.distances)
        if evidence.settings.preset == "paper":  # Its trees are shown as the paper's method gives them.
            self._tree = replace(self._tree, families=None)

    def _table(self, matrix: Floats) -> pd.DataFrame:
        return pd.DataFrame(matrix, self._tree.names, self._tree.names).loc[self.names, self.names]

    @cached_property
    def perplexities(self) -> pd.DataFrame:
        """Per letter, word ends included. The row is the model, and the column the text. A word list has none."""
        return self._table(2 ** self._evidence.cross_entropies()).rename_axis(index="model", columns="text")

    @cached_property
    def wordlist(self) -> Wordlist | None:
        """The word list that was given, or found in the translations; ``None`` if letters were compared."""
        if (words := self._evidence.wordlist()) is not None:
            words.sources |= self.sources
        return words

    @cached_property
    def tree(self) -> "Tree":
        """The tree as a ``Bio.Phylo`` object. After a bootstrap, an inner clade's ``confidence`` is its support.

        Its ``root_with_outgroup`` and ``root_at_midpoint`` reroot this result too. Other edits change only the object.
        """
        from relang.trees import LinkedTree

        return LinkedTree(self._tree.biopython().root, self._tree.names, self._reroot)

    @property
    def merges(self) -> pd.DataFrame:
        """A row for each join, after the joins within it: ``left``, ``right``, ``score``, ``related`` and ``support``.

        A group is written as its names with ``+`` between them. The score is the perplexity that chose the pair under
        ``method="merge"``, and otherwise the mean distance between the two groups. A join is ``related`` if it is
        within a family. ``support`` is there after a bootstrap, and is missing for the other joins.
        """
        tree, shape, names = self._tree, self._tree.shape, np.array(self._tree.names, object)
        nodes = range(shape.size, shape.root + 1)
        sides = [["+".join(names[shape.members[child]]) for child in shape.children(node)] for node in nodes]
        table = pd.DataFrame(sides, columns=["left", "right"]).assign(score=shape.scores)
        if tree.families is not None:
            table["related"] = np.array(list(map(tree.is_evidence, nodes)), bool)
        if tree.support is not None:
            table["support"] = np.array(list(map(tree.support_of, nodes)), float)
        return table if tree.min_support is None else table[[node in tree.children for node in nodes]]

    def rooted(self, outgroup: object) -> "Clustering":
        """A copy of the result whose root is on the branch between an outgroup and the rest.

        Parameters
        ----------
        outgroup
            A name, or a list of names that form a group in the tree.

        Returns
        -------
        Clustering
            With the same families, and each support on the same branch.

        Raises
        ------
        OptionError
            If a name is not known, or no branch separates those names from the others.

        See Also
        --------
        collapsed : Removes the weak branches.
        """
        several = isinstance(outgroup, Iterable) and not isinstance(outgroup, str)
        result = copy.copy(self)
        result._reroot([self._name(name) for name in (outgroup if several else [outgroup])])  # type: ignore[attr-defined]
        return result

    def _reroot(self, outgroup: list[str]) -> None:
        tree = self._tree.rooted(set(outgroup))
        if self._evidence.settings.method != "merge":
            scores = JoinMeans(tree.shape)(self._evidence.separation.distances)
            tree = replace(tree, shape=replace(tree.shape, scores=scores))
        self._tree = tree
        vars(self).pop("tree", None)

    def collapsed(self, min_support: float = 70) -> "Clustering":
        """A copy of the result without the joins between families, and without the branches that have little support.

        Parameters
        ----------
        min_support
            The least support, in percent, of a branch that stays. It has no effect without a bootstrap.

        Returns
        -------
        Clustering
            Its nodes may have more than two children. Each leaf keeps its distance from the root.

        Raises
        ------
        OptionError
            If ``min_support`` is not a percentage.

        See Also
        --------
        rooted : Moves the root.
        """
        if isinstance(min_support, bool) or not isinstance(min_support, Real) or not 0 <= min_support <= 100:
            raise OptionError(f"min_support={min_support!r} is not allowed: give a percentage from 0 to 100")
        if 0 < min_support < 1:
            raise OptionError(f"min_support is in percent: give {100 * min_support:g}, not {min_support!r}")
        result = copy.copy(self)
        result._tree = replace(self._tree, min_support=min_support)
        return result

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
        nexus : The distances.
        """
        return self._labelled(labels).newick(lengths, plain_names)

    def nexus(self, *, labels: ByName | None = None, plain_names: bool = False) -> str:
        """The distances in NEXUS format, for SplitsTree. The parameters are those of `newick`.

        Returns
        -------
        str
            A TAXA block and a DISTANCES block.

        See Also
        --------
        save : Writes it to a file.
        """
        return formats.nexus(self._labelled_distances(labels, plain_names))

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
        return self._labelled(labels).text()

    def compare(self, reference: TreeLike, *, encoding: str | None = None) -> pd.Series:
        """Compare the tree with a reference: a tree in Newick or NEXUS, or a mapping from each name to its family.

        Parameters
        ----------
        reference
            Newick or NEXUS text, the ``Path`` of such a file, a ``Bio.Phylo`` tree, or a mapping or Series.
        encoding
            The encoding of a file. The default is UTF-8.

        Returns
        -------
        pandas.Series
            ``quartet_distance``, ``clades_found``, ``clades``, ``leaves``, ``left_out`` and ``missed``.

        Raises
        ------
        InputError
            If the reference cannot be read, or has fewer than four of the tree's languages.

        See Also
        --------
        relang.phylogeny.compare_trees : The same for any two trees, with the meaning of each entry.
        """
        return compare_trees(self._tree.biopython(), reference=reference, encoding=encoding)

    def explain(self, first: object, second: object, *, n: int = 20) -> Explanation | WordExplanation:
        """List the n-grams or words that do most to make two languages close.

        Parameters
        ----------
        first, second
            The names of the two languages.
        n
            How many rows each table has.

        Returns
        -------
        Explanation or WordExplanation
            The n-grams and words that they share, if their letters were compared; or else their words by concept.

        Raises
        ------
        OptionError
            If a name is not known.

        See Also
        --------
        relang.nearest : Ranks languages by their closeness to one text.
        """
        pair = (self._tree.names.index(self._name(name)) for name in (first, second))
        return self._evidence.explain(next(pair), next(pair), check_integer("n", n, 1))

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        groups: ByName | None = None,
        labels: ByName | None = None,
        layout: str = "auto",
        lengths: bool = True,
    ) -> "Axes":
        """Draw the tree, with any bootstrap support beside its branches. The branches between families are dotted.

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

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.

        Raises
        ------
        OptionError
            If ``layout`` is not one of the three.

        See Also
        --------
        save : Writes the picture to a file.
        plot_distances : The distances as a heat map.
        """
        from relang.phylogeny.plots import drawing as plots

        circular = plots.is_circular(layout, len(self.names))
        tree, leaf_groups = self._labelled(labels), looked_up("groups", groups, self._tree.names)
        ax = ax or plots.new_axes(plots.tree_figure_size(len(self.names), circular))
        plots.draw_tree(ax, tree, leaf_groups, circular, self._evidence.unit if lengths else None)
        return ax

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
        from relang.phylogeny.plots import drawing as plots

        names = [self._tree.names[leaf] for leaf in self._tree.shape.members[-1]]
        shown, leaf_groups = display_names(labels, names), looked_up("groups", groups, names)
        ax = ax or plots.new_axes(plots.matrix_figure_size(len(names)))
        plots.draw_matrix(ax, self.distances.loc[names, names].to_numpy(), shown, leaf_groups, self._evidence.unit)
        return ax

    def save(
        self, path: PathLike, *, labels: ByName | None = None, plain_names: bool = False, **plot_options: Any
    ) -> None:
        """Write a file of the kind that its name's ending says.

        ``.nwk`` is the tree; ``.nex``, ``.csv`` and ``.tsv`` are the distances; ``.png``, ``.svg`` and ``.pdf`` are the
        picture of the tree, and take the keywords of `plot`. ``labels`` and ``plain_names`` are as for `newick`.

        Raises
        ------
        OptionError
            If the ending names another kind of file.
        OutputError
            If the path is one of the inputs, or cannot be written.

        See Also
        --------
        newick : The tree as a string.
        nexus : The distances as a string.
        """
        kind = check_output(path, TREE_FORMATS, self.sources)
        if kind in PICTURES:
            figure = self._figure(labels=labels, **plot_options)
            with write_bytes(path) as binary:
                figure.savefig(binary, format=kind, dpi=150)
            return
        if plot_options:
            raise OptionError(f"{next(iter(plot_options))}= is for pictures, not for a {kind} file")
        if kind == "newick":
            text = self.newick(labels=labels, plain_names=plain_names) + "\n"
        elif kind == "nexus":
            text = self.nexus(labels=labels, plain_names=plain_names)
        else:
            text = formats.spreadsheet(self._labelled_distances(labels, plain_names), "\t" if kind == "tsv" else ",")
        with write_text(path) as file:
            file.write(text)

    def _name(self, key: object) -> str:
        if (name := name_of(key)) not in self.names:
            raise OptionError(f"no text is named {name!r}: the names are like {self.names[:3]}")
        return name

    def _labelled(self, labels: ByName | None) -> formats.NamedTree:
        return replace(self._tree, names=display_names(labels, self._tree.names))

    def _labelled_distances(self, labels: ByName | None, plain: bool) -> pd.DataFrame:
        names = display_names(labels, self.names)
        names = formats.plain_names(names) if plain else names
        return pd.DataFrame(self.distances.to_numpy(), names, names)

    def _figure(self, layout: str = "auto", **options: Any) -> "Figure":
        """The picture of the tree, on a figure that pyplot does not know of and so neither shows nor keeps."""
        from matplotlib.figure import Figure

        from relang.phylogeny.plots import drawing as plots

        size = plots.tree_figure_size(len(self.names), plots.is_circular(layout, len(self.names)))
        figure = Figure(size, layout="constrained")
        self.plot(figure.add_subplot(), layout=layout, **options)
        return figure

    def __str__(self) -> str:
        is_dotted = not all(map(self._tree.is_evidence, self._tree.children))
        return self.text() + "\n? joins families: their likeness is no more than chance" * is_dotted

    def _summary(self) -> str:
        count = int(self.families.max())
        summary = (
            f"{len(self.names):,} language{'s' * (len(self.names) > 1)} in {count:,} famil{'ies' if count > 1 else 'y'}"
        )
        summary += f", compared {_COMPARISONS[self.compared_by]}"
        if self.aligned and (others := sorted(set(self.names) - set(self.aligned))):
            summary += (
                f" ({len(others):,} not aligned, by letters: {', '.join(others[:3])}{', ...' * (len(others) > 3)})"
            )
        return summary

    def _details_html(self) -> str:
        picture = io.BytesIO()
        self._figure().savefig(picture, format="png", dpi=100)
        source = "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()
        return f'<img src="{source}" alt="{escape(self.newick(lengths=False))}">'

    def __getstate__(self) -> dict[str, Any]:
        # Pickle recurses, and a Biopython tree may be too deep for it. A copy must not share it either.
        return {name: value for name, value in vars(self).items() if name != "tree"}
