"""The picture of a tree."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon

from relang._util.types import Floats
from relang.errors import check_choice
from relang.phylogeny.plots.layouts import Circle, Rectangle
from relang.phylogeny.plots.style import DOTTED, INK, Mark, draw_legend, draw_mark, group_marks, new_axes, text_style
from relang.phylogeny.plots.support_labels import place_numbers
from relang.phylogeny.plots.wedges import Wedges, common_group, find_wedges, wedge_label
from relang.trees import NamedTree

#: With more rows, a rectangular tree does not fit a page at a readable size, so the default is a circle.
_MAX_ROWS = 80


class _Tip(NamedTuple):
    """An end of the drawn tree, a leaf or a wedge: its label, its group, and how many rows it takes."""

    label: str
    group: str | None
    rows: float


def plot_tree(
    ax: Axes | None,
    tree: NamedTree,
    *,
    families: Sequence[int],
    groups: Sequence[str | None],
    wedges: Wedges,
    layout: str,
    unit: str | None,
    shown: bool = True,
) -> Axes:
    """Draw to the scale of ``unit`` or, without one, the branching alone. See `Clustering.plot` and `new_axes`."""
    check_choice("layout", layout, ("auto", "rectangular", "circular"))
    children = _drawn_children(tree, find_wedges(tree, wedges, families, groups))
    tips = {node: _tip(tree, node, groups) for node in tree.shape.preorder() if children.get(node) == []}
    rows = _rows(children, tips)
    depths = tree.shape.depths() if unit else _steps(tree, children)
    # A wedge ends at its deepest leaf.
    ends = {node: float(depths[tree.shape.members[node]].max()) for node in tips}

    row_count = sum(tip.rows for tip in tips.values())
    is_circle = layout == "circular" or (layout == "auto" and row_count > _MAX_ROWS)
    kind = Circle if is_circle else Rectangle
    ax = ax or new_axes(kind.figure_size(row_count), shown)
    labels = [tip.label for tip in tips.values()]
    canvas = kind(ax, labels, row_count, max(ends.values()) or 1.0)
    marks = group_marks(groups)
    colours = _colours(children, tips, marks)
    style = text_style([*labels, *marks])
    line_width = min(1.3, canvas.font_size / 7)

    branches = {
        child: np.vstack(
            [canvas.across(depths[node], rows[node], rows[child]), canvas.point(depths[child], rows[child])]
        )
        for node in children
        for child in children[node]
    }
    has_dotted = _draw_branches(ax, tree, branches, colours, line_width)
    outlines = list(branches.values())
    for node, tip in tips.items():
        if node >= tree.shape.size:
            half = (tip.rows - 0.4) / 2
            base = canvas.across(ends[node], rows[node] - half, rows[node] + half)
            apex = canvas.point(depths[node], rows[node])
            outlines.append(np.vstack([apex, base, apex]))
            fill = to_rgba(colours[node], 0.3)
            ax.add_patch(Polygon(outlines[-1], facecolor=fill, edgecolor=colours[node], linewidth=line_width))
        point = canvas.label(tip.label, ends[node], rows[node], color=INK, **style)
        if tip.group in marks:
            draw_mark(ax, point, marks[tip.group], 0.7 * canvas.font_size)
    canvas.scale(unit)

    groups_shown = {tip.group for tip in tips.values()}
    marks_shown = {group: mark for group, mark in marks.items() if group in groups_shown}
    draw_legend(ax, marks_shown, has_dotted, style, loc="upper left", bbox_to_anchor=(1, 1))
    numbers = [
        (f"{support:.0f}", canvas.point(depths[node], rows[node]))
        for node in children
        if (support := tree.support_of(node)) is not None
    ]
    if numbers:
        place_numbers(ax, numbers, outlines, canvas.font_size * 0.65)
    return ax


def _drawn_children(tree: NamedTree, wedges: Sequence[int]) -> dict[int, list[int]]:
    """`NamedTree.children`, without the nodes inside wedges."""
    children: dict[int, list[int]] = tree.children | {node: [] for node in wedges}
    hidden = [child for node in wedges for child in tree.children[node]]
    for node in hidden:
        hidden += children.pop(node)
    return children


def _tip(tree: NamedTree, node: int, groups: Sequence[str | None]) -> _Tip:
    if node < tree.shape.size:
        return _Tip(tree.names[node], groups[node], 1)
    leaves = tree.shape.members[node].tolist()
    # The square root shows which families are large, and still saves most of their rows.
    rows = len(leaves) ** 0.5
    return _Tip(wedge_label(leaves, tree.names, groups), common_group([groups[leaf] for leaf in leaves]), rows)


def _rows(children: dict[int, list[int]], tips: dict[int, _Tip]) -> dict[int, float]:
    """The middle of each tip's rows, and for each join the place between its children."""
    rows = {}
    taken = 0.0
    for node, tip in tips.items():
        rows[node] = taken + (tip.rows - 1) / 2
        taken += tip.rows
    for node, below in children.items():
        if below:
            rows[node] = (rows[below[0]] + rows[below[-1]]) / 2
    return rows


def _steps(tree: NamedTree, children: dict[int, list[int]]) -> Floats:
    """Depths that line the leaves up and put each join one step from its nearest child. A wedge is two steps deep."""
    heights = np.zeros(tree.shape.root + 1)
    for node, below in children.items():
        if below:
            heights[node] = heights[below].max() + 1
        elif node >= tree.shape.size:
            heights[node] = 2
    return heights[-1] - heights


def _colours(children: dict[int, list[int]], tips: dict[int, _Tip], marks: dict[str, Mark]) -> dict[int, str]:
    """For each node, the colour of the group that all its leaves are of, if there is one."""
    groups: dict[int, str | None] = {}
    for node, below in children.items():
        groups[node] = common_group([groups[child] for child in below]) if below else tips[node].group
    return {node: marks[group].colour if group in marks else INK for node, group in groups.items()}


def _draw_branches(ax: Axes, tree: NamedTree, branches: dict[int, Any], colours: dict[int, str], width: float) -> bool:
    """Draw the branch above each node: solid within a family, and else dotted. Returns whether any is dotted."""
    solid = [node for node in branches if tree.within_family[node]]
    dotted = [branches[node] for node in branches if not tree.within_family[node]]
    ax.add_collection(LineCollection(dotted, linewidths=0.8 * width, **DOTTED), autolim=False)
    solid_colours = [colours[node] for node in solid]
    lines = LineCollection([branches[node] for node in solid], colors=solid_colours, linewidths=width, capstyle="round")
    ax.add_collection(lines, autolim=False)
    return bool(dotted)
