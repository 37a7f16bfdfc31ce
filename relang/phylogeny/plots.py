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
from relang.phylogeny.labels import INK, group_colours, text_style
from relang.trees.dendrogram import Dendrogram
from relang.trees.formats import NamedTree

#: The width of an average character, as a share of the font size.
_CHARACTER_WIDTH = 0.58
_POINTS_PER_INCH = 72


def tree_figure_size(leaves: int, circular: bool) -> tuple[float, float]:
    """Inches that leave room for a readable label on every leaf, up to some 1,500 in a circle."""
    if circular:
        side = float(np.clip(3.5 + leaves / 33, 7, 40))
        return side, side
    return 7.5, min(1.3 + leaves * (0.25 if leaves < 20 else 0.17), 200)


def matrix_figure_size(texts: int) -> tuple[float, float]:
    side = float(np.clip(3 + texts * 0.13, 4, 12) if texts < 120 else min(texts * 0.075, 40))
    return side + 1, side


def draw_tree(ax: Axes, tree: NamedTree, groups: Sequence[str | None], circular: bool, unit: str | None) -> None:
    """Draw to the scale of ``unit`` or, without one, the branching alone."""
    shape, colours = tree.shape, group_colours(groups)
    depths, rows = shape.depths() if unit else _steps(shape), _rows(shape)
    style = text_style([*tree.names, *colours])
    inks = [colours.get(group or "", INK) for group in groups]
    for left, right in shape.joins:
        inks.append(inks[left] if inks[left] == inks[right] else INK)
    canvas = (_Circle if circular else _Rectangle)(ax, tree.names, float(depths.max()) or 1.0)
    paths = [
        canvas.elbow(depths[parent], rows[parent], depths[node], rows[node])
        for node, parent in enumerate(shape.parents()[:-1])
    ]
    width = min(1.3, canvas.font_size / 7)
    ax.add_collection(LineCollection(paths, colors=inks[:-1], linewidths=width, capstyle="round"), autolim=False)
    for leaf, name in enumerate(tree.names):
        canvas.label(name, depths[leaf], rows[leaf], color=inks[leaf], fontsize=canvas.font_size, **style)
    for node in range(shape.size, shape.root):
        if (support := tree.support_of(node)) is not None:
            place = canvas.point(depths[node], rows[node])
            beside: dict[str, Any] = {"xytext": (1.5, 0), "textcoords": "offset points", "va": "center_baseline"}
            beside["bbox"] = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0}
            ax.annotate(f"{support:.0f}", place, fontsize=canvas.font_size * 0.65, color="#666666", **beside)
    canvas.scale(unit)
    if colours:
        _legend(ax, colours, (0, 1) if circular else (1, 1), style)


def _rows(shape: Dendrogram) -> Floats:
    """Each leaf's place from the top, and each join's between its children."""
    rows = np.zeros(shape.root + 1)
    rows[shape.members[shape.root]] = np.arange(shape.size)
    for node, pair in enumerate(shape.joins, shape.size):
        rows[node] = rows[list(pair)].mean()
    return rows


def _steps(shape: Dendrogram) -> Floats:
    """Depths that line the leaves up and put each join one step from its nearer child."""
    heights = [0] * shape.size
    for left, right in shape.joins:
        heights.append(max(heights[left], heights[right]) + 1)
    return heights[-1] - np.array(heights, float)


def _size_in_points(ax: Axes) -> tuple[float, float]:
    points_per_pixel = _POINTS_PER_INCH / ax.figure.dpi
    return ax.bbox.width * points_per_pixel, ax.bbox.height * points_per_pixel


def _legend(ax: Axes, colours: dict[str, str], corner: tuple[int, int], style: dict[str, Any]) -> None:
    handles = [Line2D([], [], color=colour, linewidth=4) for colour in colours.values()]
    font = FontProperties(family=style["fontfamily"], size=max(9, min(_size_in_points(ax)) / 80))
    with rc_context({"text.parse_math": False, "text.usetex": False}):
        ax.legend(
            handles, list(colours), prop=font, frameon=False, handlelength=1, loc="upper left", bbox_to_anchor=corner
        )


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
            self.ax.annotate(f"{length:g} {unit}", (corner, corner), (0, 5), textcoords="offset points")


def draw_matrix(ax: Axes, values: Floats, labels: Sequence[str], groups: Sequence[str | None], unit: str) -> None:
    """A heat map without its diagonal, which would take up the range of the colours."""
    n, colours, style = len(values), group_colours(groups), text_style(labels)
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
