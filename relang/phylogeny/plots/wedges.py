"""Which subtrees are drawn as wedges, and what they are called."""

from collections.abc import Collection, Sequence
from typing import TypeAlias

from relang.errors import OptionError
from relang.trees import NamedTree

#: ``True`` for every family; or some families' numbers and groups' names.
Wedges: TypeAlias = bool | int | str | Collection[int | str]

#: A pair takes no more rows than its wedge would.
_MIN_LEAVES = 3


def find_wedges(tree: NamedTree, wedges: Wedges, families: Sequence[int], groups: Sequence[str | None]) -> list[int]:
    """The highest nodes whose leaves are all of one of the chosen families or groups."""
    if isinstance(wedges, bool):
        chosen = set[int | str](families if wedges else ())
    elif isinstance(wedges, Collection) and not isinstance(wedges, str):
        chosen = set(wedges)
    else:
        chosen = {wedges}
    if unknown := chosen - {*families, *groups}:
        raise OptionError(
            f"wedges= has {unknown.pop()!r}, which is no number in .families and no group in groups=. "
            "Give some of those, or True for every family"
        )
    shared: dict[int, set[int | str]] = {}
    for node, children in tree.children.items():
        if children:
            shared[node] = set.intersection(*(shared[child] for child in children))
        else:
            shared[node] = chosen & {families[node], groups[node]}

    found = []
    stack = [tree.shape.root]
    while stack:
        node = stack.pop()
        if shared[node] and len(tree.shape.members[node]) >= _MIN_LEAVES:
            found.append(node)
        else:
            stack += tree.children[node]
    return found


def wedge_label(leaves: Sequence[int], names: Sequence[str], groups: Sequence[str | None]) -> str:
    """A wedge is named after its group if it is all of that group, and else after the language in its middle."""
    group = common_group([groups[leaf] for leaf in leaves])
    if group and groups.count(group) == len(leaves):
        return f"{group} ({len(leaves)})"
    return f"{names[leaves[len(leaves) // 2]]} and {len(leaves) - 1} more"


def common_group(groups: Sequence[str | None]) -> str | None:
    return groups[0] if len(set(groups)) == 1 else None
