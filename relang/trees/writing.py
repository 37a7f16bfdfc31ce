"""Trees, distances and characters as Newick, NEXUS, CSV and plain text."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
import pandas as pd
from anyascii import anyascii

from relang.files import not_a_formula
from relang.trees.named_tree import NamedTree

# Outside quotes, Newick reads an underscore as a space.
_BARE = re.compile(r"[A-Za-z0-9]+")


def to_newick(tree: NamedTree, lengths: bool = True, plain: bool = False) -> str:
    """A tree in Newick format, with `plain_names` if ``plain``."""
    parts = dict(enumerate(_labels(tree.names, plain)))
    for node, children in tree.children.items():
        if children:
            support = tree.support_of(node)
            label = "" if support is None else f"{support:.4g}"
            parts[node] = f"({','.join(map(parts.pop, children))}){label}"
        if lengths and node != tree.shape.root:
            parts[node] += f":{tree.lengths[node]:.6f}"
    return parts[tree.shape.root] + ";"


def to_text(tree: NamedTree) -> str:
    """A drawing with a line for each leaf, without branch lengths. A join of families is a dotted ``?``."""
    lines = []
    # For each node to draw: what stands before it on its first line, and on the lines below that.
    stack = [(tree.shape.root, "", "")]
    while stack:
        node, start, indent = stack.pop()
        children = tree.children[node]
        if not children:
            lines.append(f"{start}─ {tree.names[node]}")
            continue
        support = tree.support_of(node)
        label = "" if support is None else f"{support:.0f}"
        indent += " " * len(label)
        fork, down = "┬│" if tree.is_related(node) else "?┆"
        for child in reversed(children):
            is_last = child == children[-1]
            corner = start + label + fork if child == children[0] else indent + ("└" if is_last else "├")
            branch = "─" if tree.within_family[child] else "┄"
            stack.append((child, corner + branch, indent + (" " if is_last else down) + " "))
    return "\n".join(lines)


def to_nexus(tree: NamedTree, distances: pd.DataFrame, plain: bool = False) -> str:
    """The blocks TAXA, DISTANCES and TREES. The tree's names are those of the distances."""
    labels = _labels(list(distances.index), plain)
    size = f"DIMENSIONS NTAX={len(labels)};"
    rows = [" ".join([label, *map("{:.6f}".format, row)]) for label, row in zip(labels, distances.values, strict=True)]
    return _nexus(
        TAXA=[size, "TAXLABELS", *labels, ";"],
        DISTANCES=[size, "FORMAT TRIANGLE=BOTH DIAGONAL LABELS=LEFT;", "MATRIX", *rows, ";"],
        TREES=[f"TREE relang = [&R] {to_newick(tree, plain=plain)}"],
    )


def cognates_to_nexus(cognates: pd.DataFrame, languages: Sequence[str]) -> str:
    """Cognate sets as a matrix of binary characters, which BEAST and MrBayes read.

    ``cognates`` has the columns ``language``, ``concept`` and ``cognate``. A character is a cognate set of one concept.
    A language has 1 if it has a word of that set, 0 if its words for the concept are of other sets, and else ``?``.

    The first character is 0 for all. BEAST needs it to correct for the sets that no language has kept, which no list
    can show. Names are `plain_names`, since MrBayes takes no others.
    """
    words = pd.crosstab(cognates["language"], [cognates["concept"], cognates["cognate"]])
    present = words.reindex(languages, fill_value=0) > 0
    attested = present.T.groupby(level="concept").transform("any").T
    states = np.where(present, "1", np.where(attested, "0", "?"))

    names = plain_names(languages)
    width = max(map(len, names))
    rows = [f"{name:{width}}  0{''.join(row)}" for name, row in zip(names, states, strict=True)]
    characters = ["ascertainment", *plain_names([f"{concept} {cognate}" for concept, cognate in present.columns])]
    return _nexus(
        DATA=[
            f"DIMENSIONS NTAX={len(names)} NCHAR={len(characters)};",
            # MrBayes has no type BINARY, and BEAST 2 assumes four states unless the symbols are listed.
            'FORMAT DATATYPE=STANDARD SYMBOLS="01" MISSING=? GAP=-;',
            *(f"[{number} {name}]" for number, name in enumerate(characters, 1)),
            "MATRIX",
            *rows,
            ";",
        ]
    )


def _nexus(**blocks: Sequence[str]) -> str:
    lines = ["#NEXUS"]
    for name, commands in blocks.items():
        lines += ["", f"BEGIN {name};", *commands, "END;"]
    return "\n".join(lines) + "\n"


def to_spreadsheet(matrix: pd.DataFrame, separator: str = ",") -> str:
    """CSV in which a name that a spreadsheet would run as a formula has an apostrophe before it."""
    names = list(map(not_a_formula, matrix.index))
    text = io.StringIO()
    matrix = matrix.set_axis(names).set_axis(names, axis=1)
    matrix.to_csv(text, sep=separator, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return text.getvalue()


def plain_names(names: Sequence[str]) -> list[str]:
    """Distinct names in ASCII letters, digits and underscores, which every program reads without quotation marks.

    Examples
    --------
    >>> plain_names(["K'iche'", "Kiche", "Norwegian (Bokmål)"])
    ['Kiche_2', 'Kiche', 'Norwegian_Bokmal']
    """
    stems = ["_".join(re.findall(r"\w+", re.sub("['`]", "", anyascii(name)))) or "text" for name in names]
    taken = set()
    result = list(names)
    # A name that is plain already keeps its spelling.
    for place in sorted(range(len(names)), key=lambda place: (stems[place] != names[place], names[place])):
        numbered = (f"{stems[place]}_{number}" for number in count(2))
        result[place] = next(name for name in chain([stems[place]], numbered) if name not in taken)
        taken.add(result[place])
    return result


def _labels(names: Sequence[str], plain: bool) -> list[str]:
    """Names as Newick and NEXUS write them."""
    if plain:
        return plain_names(names)
    return [name if _BARE.fullmatch(name) else "'" + name.replace("'", "''") + "'" for name in names]
