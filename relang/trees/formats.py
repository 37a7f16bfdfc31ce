"""Trees and distances as Newick, NEXUS, CSV, plain text and Biopython objects."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from relang._util.types import Floats
from relang._util.writing import not_a_formula
from relang.trees.dendrogram import Dendrogram

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Tree

# Outside quotes, Newick reads an underscore as a space.
_BARE = re.compile(r"[A-Za-z0-9]+")


@dataclass(frozen=True, eq=False)
class NamedTree:
    """A tree with a name for each leaf and, after a bootstrap, the support of each join in percent."""

    shape: Dendrogram
    names: Sequence[str]
    support: Floats | None = None

    def support_of(self, node: int) -> float | None:
        """The support of the branch above a node; ``None`` for a leaf and for the root."""
        if self.support is None or not self.shape.size <= node < self.shape.root:
            return None
        return float(self.support[node - self.shape.size])

    def newick(self, lengths: bool) -> str:
        parts: dict[int, str] = {}
        for node in range(self.shape.root + 1):
            if children := self.shape.children(node):
                support = self.support_of(node)
                text = (
                    f"({','.join(parts.pop(child) for child in children)}){'' if support is None else f'{support:.4g}'}"
                )
            else:
                text = self.names[node] if _BARE.fullmatch(self.names[node]) else _quoted(self.names[node])
            parts[node] = text + f":{self.shape.lengths[node]:.6f}" * (lengths and node != self.shape.root)
        return parts[self.shape.root] + ";"

    def biopython(self) -> "Tree":
        from Bio.Phylo.BaseTree import Clade, Tree

        clades: list[Clade] = []
        for node, length in enumerate(self.shape.lengths.tolist()):
            children = [clades[child] for child in self.shape.children(node)]
            clades.append(Clade(length, None if children else self.names[node], children, self.support_of(node)))
        return Tree(clades[-1], rooted=True)

    def text(self) -> str:
        """A drawing with a line for each leaf. Branch lengths are not shown."""
        lines, stack = [], [(self.shape.root, "", "")]
        while stack:
            node, start, indent = stack.pop()
            if not (children := self.shape.children(node)):
                lines.append(f"{start}─ {self.names[node]}")
                continue
            label = "" if (support := self.support_of(node)) is None else f"{support:.0f}"
            indent += " " * len(label)
            stack += [(children[1], f"{indent}└─", f"{indent}  "), (children[0], f"{start}{label}┬─", f"{indent}│ ")]
        return "\n".join(lines)


def _quoted(name: str) -> str:
    return "'" + name.replace("'", "''") + "'"


def nexus(distances: pd.DataFrame) -> str:
    """A TAXA block and a DISTANCES block, as SplitsTree reads them."""
    labels, size = [_quoted(name) for name in distances.index], f"DIMENSIONS NTAX={len(distances)};"
    rows = [" ".join([label, *map("{:.6f}".format, row)]) for label, row in zip(labels, distances.values, strict=True)]
    taxa = ["BEGIN TAXA;", size, "TAXLABELS", *labels, ";", "END;"]
    matrix = ["BEGIN DISTANCES;", size, "FORMAT TRIANGLE=BOTH DIAGONAL LABELS=LEFT;", "MATRIX", *rows, ";", "END;"]
    return "\n".join(["#NEXUS", "", *taxa, "", *matrix, ""])


def spreadsheet(matrix: pd.DataFrame) -> str:
    """CSV in which a name that a spreadsheet would run as a formula has an apostrophe before it."""
    names = list(map(not_a_formula, matrix.index))
    text = io.StringIO()
    matrix.set_axis(names).set_axis(names, axis=1).to_csv(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return text.getvalue()
