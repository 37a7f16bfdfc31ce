"""Trees and distances as Newick, NEXUS, CSV, plain text and Biopython objects."""

import csv
import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from anyascii import anyascii

from relang._util.types import Bools, Floats, Ints
from relang.errors import OptionError
from relang.files import not_a_formula
from relang.trees.dendrogram import Dendrogram, split_key

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Tree

# Outside quotes, Newick reads an underscore as a space.
_BARE = re.compile(r"[A-Za-z0-9]+")


@dataclass(frozen=True, eq=False)
class NamedTree:
    """A tree as it is shown and written.

    Attributes
    ----------
    shape, names
        The binary tree, and the name of each leaf.
    support
        After a bootstrap, the support of each join in percent, or NaN.
    families
        The family of each leaf. A join between families is no evidence, so it is dotted and has no support.
    min_support
        If given, a branch with less support or with none is collapsed: its children become its parent's.
    """

    shape: Dendrogram
    names: Sequence[str]
    support: Floats | None = None
    families: Ints | None = None
    min_support: float | None = None

    @cached_property
    def within_family(self) -> Bools:
        """For each node, whether the branch above it has members of one family on both sides."""
        nodes = range(self.shape.root + 1)
        if self.families is None:
            return np.ones(len(nodes), bool)
        sizes = np.bincount(self.families)
        below = (np.bincount(self.families[self.shape.members[node]], minlength=len(sizes)) for node in nodes)
        return np.array([((counts > 0) & (counts < sizes)).any() for counts in below])

    def is_evidence(self, node: int) -> bool:
        """Whether a node is a leaf, or a join within a family."""
        return node < self.shape.size or bool(self.within_family[list(self.shape.joins[node - self.shape.size])].any())

    def support_of(self, node: int) -> float | None:
        """The support of the branch above a node; ``None`` for a leaf, the root and a join of families."""
        if self.support is None or not self.shape.size <= node < self.shape.root or not self.is_evidence(node):
            return None
        return None if np.isnan(value := float(self.support[node - self.shape.size])) else value

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """The children of each node that is not collapsed. A node comes after its children."""
        children: dict[int, list[int]] = {}
        for node in range(self.shape.root + 1):
            groups = (children.pop(one) if self._is_collapsed(one) else [one] for one in self.shape.children(node))
            children[node] = [child for group in groups for child in group]
        return children

    def _is_collapsed(self, node: int) -> bool:
        if self.min_support is None or node < self.shape.size:
            return False
        if (support := self.support_of(node)) is not None:
            return support < self.min_support
        return not self.is_evidence(node)

    @cached_property
    def lengths(self) -> Floats:
        """The length of the branch above each node. That of a collapsed branch is added to those below it."""
        lengths, parents = self.shape.lengths.copy(), self.shape.parents()
        for node in reversed(range(self.shape.root)):
            if parents[node] not in self.children:
                lengths[node] += lengths[parents[node]]
        return lengths

    def rooted(self, outgroup: Collection[str]) -> "NamedTree":
        """The tree with its root on the branch between some leaves and the others. Support stays on its branch."""
        old, wanted = self.shape, sum(1 << leaf for leaf, name in enumerate(self.names) if name in outgroup)
        keys = [split_key(leaves, old.size) for leaves in old.leaf_sets]
        if (key := split_key(wanted, old.size)) == 0:
            raise OptionError("an outgroup has at least one of the names, and not all of them")
        if key not in keys:
            everything = old.leaf_sets[-1]
            sides = [
                side for leaves in old.leaf_sets for side in (leaves, everything ^ leaves) if side & wanted == wanted
            ]
            extra = min(sides, key=int.bit_count) ^ wanted
            others = [name for leaf, name in enumerate(self.names) if extra >> leaf & 1]
            raise OptionError(
                f"the outgroup is not a group in this tree: the smallest one that holds it has {len(others):,} more, "
                f"such as {others[:5]}. Add those, or root on one name"
            )
        shape = old.rerooted(keys.index(key))
        scores = dict(zip(map(old.sides, range(len(old.joins))), old.scores, strict=True))
        shape = replace(shape, scores=np.array([scores.get(shape.sides(i), np.nan) for i in range(len(shape.joins))]))
        if self.support is None:
            return replace(self, shape=shape)
        support: dict[int, float] = {}
        for split, value in zip(keys[old.size :], self.support.tolist(), strict=True):
            support[split] = np.fmax(value, support.get(split, np.nan))  # The old root's two branches are one.
        splits = [split_key(leaves, old.size) for leaves in shape.leaf_sets[old.size :]]
        return replace(self, shape=shape, support=np.array([support.get(split, np.nan) for split in splits]))

    def newick(self, lengths: bool, plain: bool = False) -> str:
        """The tree in Newick format, with `plain_names` if ``plain``."""
        quoted = [name if _BARE.fullmatch(name) else _quoted(name) for name in self.names]
        parts = dict(enumerate(plain_names(self.names) if plain else quoted))
        for node, children in self.children.items():
            if children:
                label = "" if (support := self.support_of(node)) is None else f"{support:.4g}"
                parts[node] = f"({','.join(map(parts.pop, children))}){label}"
            parts[node] += f":{self.lengths[node]:.6f}" * (lengths and node != self.shape.root)
        return parts[self.shape.root] + ";"

    def biopython(self) -> "Tree":
        from Bio.Phylo.BaseTree import Clade, Tree

        clades: dict[int, Clade] = {}
        for node, children in self.children.items():
            name, below = None if children else self.names[node], list(map(clades.pop, children))
            clades[node] = Clade(float(self.lengths[node]), name, below, self.support_of(node))
        return Tree(clades[self.shape.root], rooted=True)

    def text(self) -> str:
        """A drawing with a line for each leaf, without branch lengths. A join of families is a dotted ``?``."""
        lines, stack = [], [(self.shape.root, "", "")]
        while stack:
            node, start, indent = stack.pop()
            if not (children := self.children[node]):
                lines.append(f"{start}─ {self.names[node]}")
                continue
            label = "" if (support := self.support_of(node)) is None else f"{support:.0f}"
            indent += " " * len(label)
            fork, down = "┬│" if self.is_evidence(node) else "?┆"
            for child in reversed(children):
                corner = start + label + fork if child == children[0] else indent + "├└"[child == children[-1]]
                under = indent + (" " if child == children[-1] else down) + " "
                stack.append((child, corner + ("─" if self.within_family[child] else "┄"), under))
        return "\n".join(lines)


def plain_names(names: Sequence[str]) -> list[str]:
    """Distinct names in ASCII letters, digits and underscores, which every program reads without quotation marks.

    Examples
    --------
    >>> plain_names(["K'iche'", "Kiche", "Norwegian (Bokmål)"])
    ['Kiche_2', 'Kiche', 'Norwegian_Bokmal']
    """
    stems = ["_".join(re.findall(r"\w+", re.sub("['`]", "", anyascii(name)))) or "text" for name in names]
    taken, result = set(), list(names)
    # A name that is plain already keeps its spelling.
    for place in sorted(range(len(names)), key=lambda place: (stems[place] != names[place], names[place])):
        result[place], number = stems[place], 1
        while result[place] in taken:
            result[place] = f"{stems[place]}_{(number := number + 1)}"
        taken.add(result[place])
    return result


def _quoted(name: str) -> str:
    return "'" + name.replace("'", "''") + "'"


def nexus(distances: pd.DataFrame) -> str:
    """A TAXA block and a DISTANCES block, as SplitsTree reads them."""
    labels, size = [_quoted(name) for name in distances.index], f"DIMENSIONS NTAX={len(distances)};"
    rows = [" ".join([label, *map("{:.6f}".format, row)]) for label, row in zip(labels, distances.values, strict=True)]
    taxa = ["BEGIN TAXA;", size, "TAXLABELS", *labels, ";", "END;"]
    matrix = ["BEGIN DISTANCES;", size, "FORMAT TRIANGLE=BOTH DIAGONAL LABELS=LEFT;", "MATRIX", *rows, ";", "END;"]
    return "\n".join(["#NEXUS", "", *taxa, "", *matrix, ""])


def spreadsheet(matrix: pd.DataFrame, separator: str = ",") -> str:
    """CSV in which a name that a spreadsheet would run as a formula has an apostrophe before it."""
    names = list(map(not_a_formula, matrix.index))
    text = io.StringIO()
    matrix = matrix.set_axis(names).set_axis(names, axis=1)
    matrix.to_csv(text, sep=separator, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return text.getvalue()
