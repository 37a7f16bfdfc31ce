"""Reading a user's tree."""

import io
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from relang.errors import InputError
from relang.text.named import name_of
from relang.text.reading import describe, read_lines

if TYPE_CHECKING:
    from Bio.Phylo.BaseTree import Clade, Tree

#: Newick text, the ``Path`` of a Newick file, or a Biopython tree.
TreeLike: TypeAlias = Union[str, Path, "Tree", "Clade"]

#: Marks a name written in hexadecimal. No text's name has a control character.
_HEX = "\x01"
_COMMENT_OR_LABEL = re.compile(r"\[[^]]*]?|'(?P<quoted>(?:[^']|'')*)'|(?<=[(,])\s*(?P<bare>[^\s()\[':;,][^()\[:;,]*)")


def clades_of(tree: TreeLike, role: str, encoding: str | None) -> list["Clade"]:
    """The nodes of a tree in preorder, so that the leaves below any node are adjacent."""
    from Bio.Phylo.BaseTree import Clade, Tree

    parsed: Any = _read_newick(tree, role, encoding) if isinstance(tree, str | os.PathLike) else tree
    if not isinstance(parsed, Tree | Clade):
        raise InputError(f"{role} must be Newick text, a Path or a Bio.Phylo tree, not {type(tree).__name__}")
    clades, stack = [], [parsed.root]
    while stack:
        clades.append(stack.pop())
        stack += clades[-1].clades
    return clades


def _read_newick(source: str | Path, role: str, encoding: str | None) -> "Tree":
    from Bio import Phylo
    from Bio.Phylo.NewickIO import NewickError

    text = _COMMENT_OR_LABEL.sub(_hex_label, " ".join(read_lines(source, encoding))).strip()
    try:
        if text.startswith("("):
            return Phylo.read(io.StringIO(text), "newick")
        problem = "it does not start with '('" + (". Give a file as a pathlib.Path" if isinstance(source, str) else "")
    except (NewickError, ValueError) as error:
        problem = str(error)
    raise InputError(f"{describe(source, role)} is not one tree in Newick format: {problem}")


def _hex_label(match: re.Match[str]) -> str:
    """Biopython's parser misreads a name with a space, a backslash or an apostrophe first, so it is given none."""
    label = (match["quoted"] or "").replace("''", "'") or (match["bare"] or "").strip()
    return label and _HEX + label.encode(errors="surrogatepass").hex()


def leaf_name(leaf: "Clade") -> str:
    """The name of a leaf from `clades_of`."""
    name = str(leaf.name or "")
    return name_of(bytes.fromhex(name[1:]).decode(errors="replace") if name.startswith(_HEX) else name)


def leaf_names(clades: Sequence["Clade"], role: str) -> set[str]:
    """The names of the leaves, which must be distinct."""
    names = Counter(leaf_name(clade) for clade in clades if not clade.clades and clade.name)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError(f"{role} has more than one leaf named {repeated[0]!r}")
    return set(names)
