"""Where things go in the picture of a tree. A place is a depth, measured from the root, and a row."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from relang.phylogeny.plots.style import INK, size_in_points

#: The width of an average character, as a share of the font size.
_CHARACTER_WIDTH = 0.58
#: How far a label stands from its leaf, in font sizes. The leaf's mark needs the room.
_LABEL_GAP = 0.7


class Rectangle:
    """The root at the left, and the rows from the top down."""

    @staticmethod
    def figure_size(rows: float) -> tuple[float, float]:
        """Inches that leave room for a readable label on every row."""
        return 7.5, min(1.3 + rows * (0.25 if rows < 20 else 0.17), 200)

    def __init__(self, ax: Axes, labels: Sequence[str], rows: float, depth: float) -> None:
        self._ax = ax
        self._depth = depth
        width, height = size_in_points(ax)
        self.font_size = float(np.clip(0.95 * height / rows, 1, 10))
        label_share = min(0.5, _CHARACTER_WIDTH * self.font_size * (max(map(len, labels)) + 2) / width)
        ax.set(xlim=(-0.03 * depth, depth / (1 - label_share)), ylim=(rows - 0.3, -0.7), yticks=[])
        ax.spines[["left", "top", "right"]].set_visible(False)

    def point(self, depth: Any, row: Any) -> Any:
        return depth, row

    def across(self, depth: float, first_row: float, last_row: float) -> Any:
        """The corners of a line at one depth."""
        return np.array([(depth, first_row), (depth, last_row)])

    def label(self, text: str, depth: float, row: float, **style: Any) -> Any:
        """Write the label of a tip, and return the point for its mark."""
        beside = _moved(self._ax, _LABEL_GAP * self.font_size, 0)
        self._ax.text(depth, row, text, va="center_baseline", transform=beside, fontsize=self.font_size, **style)
        return depth, row

    def scale(self, unit: str | None) -> None:
        if unit is None:
            self._ax.set_axis_off()
            return
        self._ax.set_xlabel(f"branch length ({unit})")
        self._ax.set_xticks([tick for tick in self._ax.get_xticks() if 0 <= tick <= self._depth])
        self._ax.spines["bottom"].set_bounds(0, self._depth)


class Circle:
    """The root in the middle, and the rows clockwise from the top. The labels stand in a ring."""

    @staticmethod
    def figure_size(rows: float) -> tuple[float, float]:
        """Inches that leave room for a readable label on every row, up to some 1,000."""
        side = float(np.clip(6 + rows / 35, 6, 40))
        return side + 1.5, side

    def __init__(self, ax: Axes, labels: Sequence[str], rows: float, depth: float) -> None:
        self._ax = ax
        self._depth = depth
        self._radians_per_row = 2 * np.pi / (rows + 1)
        self._hole = depth / 8  # Keeps the first branches apart.
        radius = min(size_in_points(ax)) / 2
        ring_width = _CHARACTER_WIDTH * min(max(map(len, labels)) + 2, 30)  # In font sizes.
        # The labels must not touch each other at the ring's inner edge.
        self.font_size = float(np.clip(radius / (1 / self._radians_per_row + ring_width), 1, 10))
        reach = (depth + self._hole) / max(1 - ring_width * self.font_size / radius, 0.4)
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
        ax.set_axis_off()

    def point(self, depth: Any, row: Any) -> Any:
        angle = (row + 1) * self._radians_per_row
        return (depth + self._hole) * np.sin(angle), (depth + self._hole) * np.cos(angle)

    def across(self, depth: float, first_row: float, last_row: float) -> Any:
        """The corners of an arc at one depth, about two degrees apart."""
        degrees = np.degrees(abs(last_row - first_row) * self._radians_per_row)
        return np.column_stack(self.point(depth, np.linspace(first_row, last_row, 2 + int(degrees / 2))))

    def label(self, text: str, depth: float, row: float, **style: Any) -> Any:
        """Write the label of a tip, with a faint line to it, and return the point for its mark."""
        on_ring = self.point(self._depth, row)
        leader = np.array([self.point(depth, row), on_ring])
        self._ax.plot(*leader.T, color=INK, alpha=0.15, linewidth=self.font_size / 14)
        angle = (row + 1) * self._radians_per_row
        gap = _LABEL_GAP * self.font_size
        on_right = angle < np.pi
        style |= {
            "rotation": (90 if on_right else 270) - np.degrees(angle),
            "ha": "left" if on_right else "right",
            "transform": _moved(self._ax, gap * np.sin(angle), gap * np.cos(angle)),
        }
        self._ax.text(
            on_ring[0], on_ring[1], text, rotation_mode="anchor", va="center", fontsize=self.font_size, **style
        )
        return on_ring

    def scale(self, unit: str | None) -> None:
        if unit is not None:
            length = float(f"{self._depth / 4:.1g}")
            corner = 0.95 * self._ax.get_xlim()[0]
            self._ax.plot([corner, corner + length], [corner, corner], color=INK)
            self._ax.annotate(f"{length:g} ({unit})", (corner, corner), (0, 5), textcoords="offset points")


def _moved(ax: Axes, right: float, up: float) -> Any:
    """The data's coordinates, moved by some points."""
    return offset_copy(ax.transData, ax.figure, right, up, units="points")  # type: ignore[arg-type]
