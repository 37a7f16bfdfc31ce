"""What `relang.cluster` returns."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from relang._util.types import Floats
from relang.errors import OptionError, check_integer
from relang.phylogeny.evidence import TreeEvidence
from relang.phylogeny.explanation import Explanation, WordExplanation
from relang.phylogeny.labels import ByName, looked_up
from relang.phylogeny.result_outputs import TreeOutputs
from relang.phylogeny.words import Wordlist
from relang.text.reading import name_of
from relang.trees import NamedTree, TreeLike, compare_trees

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Tree

_COMPARISONS = {
    "letters": "by letter models",
    "parallel": "as parallel texts",
    "wordlist": "by a word list",
    "cognates": "by cognate sets",
}


class Clustering(TreeOutputs):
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
        ``"letters"``, ``"parallel"`` (the word list found in translations), ``"wordlist"`` (the forms of a word list)
        or ``"cognates"`` (its cognate sets, with its forms).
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
        self, names: list[str], evidence: TreeEvidence, tree: NamedTree, settings: Mapping[str, Any], backend: str
    ) -> None:
        super().__init__(settings, backend)
        self.names = names
        self.compared_by = evidence.kind
        self._evidence = evidence
        self._unit = evidence.unit
        self.aligned = sorted(evidence.aligned(), key=names.index)
        self._tree = tree
        self.families = pd.Series(tree.families, evidence.names, name="family")[names]
        self.distances = self._table(evidence.distances)
        if evidence.settings.preset == "paper":  # Its trees are shown as the paper's method gives them.
            self._tree = replace(tree, families=None)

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

        Edits change only that object. `rooted` and `collapsed` give a result whose other outputs follow.
        """
        return self._tree.biopython()

    @property
    def merges(self) -> pd.DataFrame:
        """A row for each join, after the joins within it: ``left``, ``right``, ``score``, ``related`` and ``support``.

        A group is written as its names with ``+`` between them. The score is the perplexity that chose the pair under
        ``method="merge"``, and otherwise the mean distance between the two groups. A join is ``related`` if its
        groups share a family. ``support`` is there after a bootstrap, and is missing for a group of whole families.
        """
        tree = self._tree
        shape = tree.shape
        names = np.array(tree.names, object)
        nodes = sorted(node for node in tree.children if node >= shape.size)
        joins = np.array(nodes, int) - shape.size
        sides = [["+".join(names[shape.members[child]]) for child in shape.children(node)] for node in nodes]
        table = pd.DataFrame(sides, joins, ["left", "right"]).assign(score=shape.scores[joins])
        if tree.families is not None:
            table["related"] = np.array(list(map(tree.is_related, nodes)), bool)
        if tree.support is not None:
            table["support"] = np.array(list(map(tree.support_of, nodes)), float)
        return table

    def rooted(self, outgroup: object = None, *, midpoint: bool = False) -> "Clustering":
        """A copy of the result with another root: between an outgroup and the rest, or at the midpoint.

        Parameters
        ----------
        outgroup
            A name, or a list of names that form a group in the tree.
        midpoint
            In place of an outgroup: put the root halfway along the longest path between two leaves.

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
        if midpoint == (outgroup is not None):
            raise OptionError("give either an outgroup or midpoint=True")
        if midpoint:
            tree = self._tree.rooted_at_midpoint()
        elif isinstance(outgroup, Iterable) and not isinstance(outgroup, str):
            tree = self._tree.rooted(set(map(self._name, outgroup)))
        else:
            tree = self._tree.rooted({self._name(outgroup)})
        if self._evidence.settings.method != "merge":  # Its scores are perplexities, which a new join does not have.
            scores = tree.shape.means_across(self._evidence.distances)
            tree = replace(tree, shape=replace(tree.shape, scores=scores))
        return self._with_tree(tree)

    def _with_tree(self, tree: NamedTree) -> "Clustering":
        result = copy.copy(self)
        result._tree = tree
        return result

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
        return self._with_tree(replace(self._tree, min_support=min_support))

    def compare(
        self, reference: TreeLike, *, glottocodes: ByName | None = None, encoding: str | None = None
    ) -> pd.Series:
        """Compare the tree with a reference: a tree in Newick or NEXUS, or a mapping from each name to its family.

        Parameters
        ----------
        reference
            Newick or NEXUS text, the ``Path`` of such a file, a ``Bio.Phylo`` tree, or a mapping or Series.
        glottocodes
            The Glottocode of some or all of the languages, by which they are found in Glottolog's tree. Those of a word
            list are used without being given.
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
        codes = {} if self.wordlist is None else dict(self.wordlist.glottocodes)
        given = looked_up("glottocodes", glottocodes, self.names)
        codes |= {name: code for name, code in zip(self.names, given, strict=True) if code}
        return compare_trees(self._tree.biopython(), reference=reference, glottocodes=codes, encoding=encoding)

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
        first_leaf, second_leaf = (self._tree.names.index(self._name(name)) for name in (first, second))
        return self._evidence.explain(first_leaf, second_leaf, check_integer("n", n, 1))

    def _name(self, key: object) -> str:
        if (name := name_of(key)) not in self.names:
            raise OptionError(f"no text is named {name!r}: the names are like {self.names[:3]}")
        return name

    def _summary(self) -> str:
        languages = "1 language" if len(self.names) == 1 else f"{len(self.names):,} languages"
        families = "1 family" if self.families.max() == 1 else f"{self.families.max():,} families"
        summary = f"{languages} in {families}, compared {_COMPARISONS[self.compared_by]}"
        others = sorted(set(self.names) - set(self.aligned))
        if self.aligned and others:
            examples = others if len(others) <= 3 else [*others[:3], "..."]
            summary += f" ({len(others):,} not aligned, by letters: {', '.join(examples)})"
        return summary

    def __getstate__(self) -> dict[str, Any]:
        # Pickle recurses, and a Biopython tree may be too deep for it. A copy must not share it either.
        return {name: value for name, value in vars(self).items() if name != "tree"}
