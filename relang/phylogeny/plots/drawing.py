"""Pictures of a tree and of a matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D

from relang._util.types import Floats
from relang.errors import check_choice
from relang.phylogeny.plots.labels import INK, group_colours, text_style
from relang.phylogeny.plots.support_labels import place_numbers
from relang.trees import NamedTree

#: The width of an average character, as a share of the font size.
_CHARACTER_WIDTH = 0.58
_POINTS_PER_INCH = 72
#: Above this many leaves, a tree is drawn as a circle.
_MAX_ROWS = 120
_DOTTED: dict[str, Any] = {"color": "#999999", "linestyle": (0, (1, 1.6))}


def tree_figure_size(leaves: int, circular: bool) -> tuple[float, float]:
    """Inches that leave room for a readable label on every leaf, up to some 1,500 in a circle."""
    if circular:
        side = float(np.clip(3.5 + leaves / 33, 7, 40))
        return side + 1.5, side
    return 7.5, min(1.3 + leaves * (0.25 if leaves < 20 else 0.17), 200)


def matrix_figure_size(texts: int) -> tuple[float, float]:
    side = float(np.clip(3 + texts * 0.13, 4, 12) if texts < 120 else min(texts * 0.075, 40))
    return side + 1, side


def is_circular(layout: str, leaves: int) -> bool:
    check_choice("layout", layout, ("auto", "rectangular", "circular"))
    return layout == "circular" or (layout == "auto" and leaves > _MAX_ROWS)


def new_axes(size: tuple[float, float]) -> Axes:
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained").add_subplot()


def draw_tree(ax: Axes, tree: NamedTree, groups: Sequence[str | None], circular: bool, unit: str | None) -> None:
    """Draw to the scale of ``unit`` or, without one, the branching alone."""
    colours = group_colours(groups)
    depths, rows = tree.shape.depths() if unit else _steps(tree), _rows(tree)
    style = text_style([*tree.names, *colours])
    inks = {leaf: colours.get(group or "", INK) for leaf, group in enumerate(groups)}
    canvas = (_Circle if circular else _Rectangle)(ax, tree.names, float(depths.max()) or 1.0)
    paths: dict[int, Any] = {}
    for node, children in tree.children.items():
        paths |= {child: canvas.elbow(depths[node], rows[node], depths[child], rows[child]) for child in children}
        below = {inks[child] for child in children}
        inks.setdefault(node, below.pop() if len(below) == 1 else INK)
    width = min(1.3, canvas.font_size / 7)
    solid, dotted = ([node for node in paths if tree.within_family[node] == flag] for flag in (True, False))
    lines = LineCollection([paths[node] for node in solid], colors=[inks[node] for node in solid], capstyle="round")
    ax.add_collection(
        LineCollection([paths[node] for node in dotted], linewidths=width * 0.8, **_DOTTED), autolim=False
    )
    lines.set_linewidth(width)
    ax.add_collection(lines, autolim=False)
    for leaf, name in enumerate(tree.names):
        canvas.label(name, depths[leaf], rows[leaf], color=inks[leaf], fontsize=canvas.font_size, **style)
    canvas.scale(unit)
    _legend(ax, groups, bool(dotted), style, loc="upper left", bbox_to_anchor=(1, 1))
    numbers = [
        (f"{support:.0f}", canvas.point(depths[node], rows[node]))
        for node in tree.children
        if (support := tree.support_of(node)) is not None
    ]
    if numbers:
        place_numbers(ax, numbers, list(paths.values()), canvas.font_size * 0.65)


def _rows(tree: NamedTree) -> Floats:
    """Each leaf's place from the top, and each join's between its children."""
    rows = np.zeros(tree.shape.root + 1)
    rows[tree.shape.members[-1]] = np.arange(tree.shape.size)
    for node, children in tree.children.items():
        if children:
            rows[node] = (rows[children[0]] + rows[children[-1]]) / 2
    return rows


def _steps(tree: NamedTree) -> Floats:
    """Depths that line the leaves up and put each join one step from its nearest child."""
    heights = np.zeros(tree.shape.root + 1)
    for node, children in tree.children.items():
        heights[node] = heights[children].max(initial=-1) + 1
    return heights[-1] - heights


def _size_in_points(ax: Axes) -> tuple[float, float]:
    points_per_pixel = _POINTS_PER_INCH / ax.figure.dpi
    return ax.bbox.width * points_per_pixel, ax.bbox.height * points_per_pixel


def _legend(ax: Axes, groups: Sequence[str | None], dotted: bool, style: dict[str, Any], **place: Any) -> None:
    """A key to every colour, and to the dotted lines if there are any."""
    colours = group_colours(groups)
    entries = [(group, Line2D([], [], color=colour, linewidth=4)) for group, colour in colours.items()]
    if colours and any(group not in colours for group in groups):
        entries.append(("other", Line2D([], [], color=INK, linewidth=4)))
    if dotted:
        entries.append(("no evidence\nof kinship", Line2D([], [], **_DOTTED)))
    if entries:
        names, handles = zip(*entries, strict=True)
        font = FontProperties(family=style["fontfamily"], size=max(9, min(_size_in_points(ax)) / 80))
        with rc_context({"text.parse_math": False, "text.usetex": False}):
            ax.legend(handles, names, prop=font, frameon=False, handlelength=1.4, **place)


class _Rectangle:
    """The root at the left, and a row for each leaf."""

    def __init__(self, ax: Axes, labels: Sequence[str], depth: float) -> None:
        self.ax, self.depth = ax, depth
        width, height = _size_in_points(ax)
        self.font_size = float(np.clip(0.95 * height / len(labels), 1, 10))
        label_share = min(0.5, _CHARACTER_WIDTH * self.font_size * (max(map(len, labels)) + 1) / width)
        ax.set(xlim=(-0.03 * depth, depth / (1 - label_share)), ylim=(len(labels) - 0.3, -0.7), yticks=[])
        ax.spines[["left", "top", "right"]].set_visible(False)

    def point(self, depth: Any, row: Any) -> Any:
        return depth, row

    def elbow(self, parent_depth: float, parent_row: float, depth: float, row: float) -> Any:
        return [(parent_depth, parent_row), (parent_depth, row), (depth, row)]

    def label(self, text: str, depth: float, row: float, **style: Any) -> None:
        self.ax.text(depth + self.depth / 100, row, text, va="center_baseline", **style)

    def scale(self, unit: str | None) -> None:
        if unit is None:
            self.ax.set_axis_off()
            return
        self.ax.set_xlabel(f"branch length ({unit})")
        self.ax.set_xticks([tick for tick in self.ax.get_xticks() if 0 <= tick <= self.depth])
        self.ax.spines["bottom"].set_bounds(0, self.depth)


class _Circle:
    """The root in the middle, and the leaves clockwise from the top."""

    def __init__(self, ax: Axes, labels: Sequence[str], depth: float) -> None:
        self.ax, self.depth, self._step = ax, depth, 2 * np.pi / (len(labels) + 1)
        self._hole = depth / 8
        radius, letters = min(_size_in_points(ax)) / 2, _CHARACTER_WIDTH * min(max(map(len, labels)) + 1, 30)
        # The labels take the outer ring, and must not touch each other at its inner edge.
        self.font_size = float(np.clip(radius / (1 / self._step + letters), 1, 10))
        reach = (depth + self._hole) / max(1 - letters * self.font_size / radius, 0.4)
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
        ax.set_axis_off()

    def point(self, depth: Any, row: Any) -> Any:
        angle = (row + 1) * self._step
        return (depth + self._hole) * np.sin(angle), (depth + self._hole) * np.cos(angle)

    def elbow(self, parent_depth: float, parent_row: float, depth: float, row: float) -> Any:
        arc = np.linspace(parent_row, row, 2 + int(abs(row - parent_row) * self._step * 30))
        return np.vstack([np.column_stack(self.point(parent_depth, arc)), self.point(depth, row)])

    def label(self, text: str, depth: float, row: float, **style: Any) -> None:
        leader = np.array([self.point(depth, row), self.point(self.depth, row)])
        self.ax.plot(*leader.T, color=style["color"], alpha=0.2, linewidth=self.font_size / 14)
        degrees = np.degrees((row + 1) * self._step)
        turn, align = (90, "left") if degrees < 180 else (270, "right")
        x, y = self.point(self.depth * 1.01, row)
        self.ax.text(x, y, text, rotation=turn - degrees, rotation_mode="anchor", ha=align, va="center", **style)

    def scale(self, unit: str | None) -> None:
        if unit is not None:
            length, corner = float(f"{self.depth / 4:.1g}"), 0.95 * self.ax.get_xlim()[0]
            self.ax.plot([corner, corner + length], [corner, corner], color=INK)
            self.ax.annotate(f"{length:g} ({unit})", (corner, corner), (0, 5), textcoords="offset points")


def draw_matrix(ax: Axes, values: Floats, labels: Sequence[str], groups: Sequence[str | None], unit: str) -> None:
    """A heat map without its diagonal, which would take up the range of the colours."""
    n, colours, style = len(values), group_colours(groups), text_style([*labels, *filter(None, groups)])
    # Most pairs are unrelated, so most of the colours go to the large distances.
    image = ax.imshow(np.ma.masked_array(values, np.eye(n, dtype=bool)), "magma", PowerNorm(2), interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, label=f"distance ({unit})", shrink=0.5, fraction=0.04, pad=0.02)
    style["fontsize"] = float(np.clip(0.85 * min(_size_in_points(ax)) / n, 1, 10))
    ax.set_xticks(range(n), labels, rotation=90, **style)
    ax.set_yticks(range(n), labels, **style)
    ax.tick_params(length=0, pad=2)
    for ticks in (ax.get_xticklabels(), ax.get_yticklabels()):
        for tick, group in zip(ticks, groups, strict=True):
            tick.set_color(colours.get(group or "", INK))
    _legend(ax, groups, False, style, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4)
