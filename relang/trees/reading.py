"""Reading a user's tree or classification."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import pandas as pd

from relang.errors import InputError
from relang.text import describe
from relang.text.reading import file_lines, name_of
from relang.trees.newick import Outline, parse_trees

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Clade, Tree

#: Newick or NEXUS text, the ``Path`` of such a file, a Biopython tree, or a mapping or Series from name to family.
TreeLike: TypeAlias = Union[str, Path, "Tree", "Clade", Mapping[Any, Any], pd.Series]


def read_tree(tree: TreeLike, role: str, encoding: str | None) -> Outline:
    """The nodes and labels of a tree, or of several with different leaves. Every error names its ``role``."""
    if isinstance(tree, str | os.PathLike):
        return _from_text(tree, role, encoding)
    if isinstance(tree, Mapping | pd.Series):
        return _from_families(tree)
    from Bio.Phylo.BaseTree import Clade, Tree

    if not isinstance(tree, Tree | Clade):
        raise InputError(
            f"{role} must be Newick text, a Path, a Bio.Phylo tree or a mapping from name to family, "
            f"not {type(tree).__name__}"
        )
    outline = Outline([], [])
    stack = [(-1, tree.root)]
    while stack:
        parent, clade = stack.pop()
        stack += [(len(outline.labels), child) for child in clade.clades]
        outline.parents.append(parent)
        outline.labels.append(name_of(clade.name or ""))
    return outline


def leaves_of(outline: Outline) -> list[int]:
    """The nodes that have a label and no children."""
    inner = set(outline.parents)
    return [node for node, label in enumerate(outline.labels) if label and node not in inner]


def _from_text(source: Any, role: str, encoding: str | None) -> Outline:
    text = "\n".join(file_lines(source, encoding))
    start = f"{describe(source, role)} is not one tree in Newick or NEXUS format"
    if "(" not in text and "#nexus" not in text.lower():
        advice = ". Give a file as a pathlib.Path" if isinstance(source, str) else ""
        raise InputError(f"{start}: it has no '('{advice}")
    try:
        outline = parse_trees(text)
    except InputError as error:
        raise InputError(f"{start}: {error}") from None
    # Several trees are the families of one classification, unless they are alternatives, which share their leaves.
    roots: list[int] = []
    for node, parent in enumerate(outline.parents):
        roots.append(node if parent < 0 else roots[parent])
    trees_with = Counter(label for label, _ in {(outline.labels[leaf], roots[leaf]) for leaf in leaves_of(outline)})
    if shared := [label for label, count in trees_with.items() if count > 1]:
        label = min(shared)
        raise InputError(f"{start}: {trees_with[label]:,} trees have the leaf {label!r}. Give one, or their consensus")
    return outline


def _from_families(families: Any) -> Outline:
    """A tree for each family. A list or tuple is a lineage, from the family down. A blank family is not known."""
    paths = []
    for name, family in families.items():
        groups = family if isinstance(family, list | tuple) else [family]
        if lineage := [name_of(group).strip() for group in groups if pd.notna(group) and str(group).strip()]:
            paths.append((lineage, name_of(name)))
    outline = Outline([], [])
    nodes: dict[tuple[int, str], int] = {}
    for lineage, name in sorted(paths):
        parent = -1
        for group in lineage:
            if (parent, group) not in nodes:
                nodes[parent, group] = len(outline.labels)
                outline.parents.append(parent)
                outline.labels.append(group)
            parent = nodes[parent, group]
        outline.parents.append(parent)
        outline.labels.append(name)
    return outline
