"""A Biopython tree that passes on its rerooting to the result that it came from."""

from collections.abc import Callable, Sequence
from typing import Any

from Bio.Phylo.BaseTree import Clade, Tree


class LinkedTree(Tree):
    """Calls ``reroot`` with the names of each new outgroup, as long as its leaves are still ``names``."""

    def __init__(self, root: Clade, names: Sequence[str], reroot: Callable[[list[str]], None]) -> None:
        super().__init__(root, rooted=True)
        self._names, self._reroot = set(names), reroot

    def root_with_outgroup(self, outgroup_targets: Any, *more_targets: Any, outgroup_branch_length: Any = None) -> None:
        """Reroot this tree, as Biopython does, and the result with it. ``root_at_midpoint`` calls this too."""
        outgroup = self.common_ancestor(outgroup_targets, *more_targets)
        if outgroup is not self.root and {leaf.name for leaf in self.get_terminals()} == self._names:
            self._reroot([leaf.name for leaf in outgroup.get_terminals()])
        super().root_with_outgroup(outgroup, outgroup_branch_length=outgroup_branch_length)
