"""Writing each branch's support where it covers no branch, name or other number."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from relang._util.types import Floats
from relang.phylogeny.plots.style import POINTS_PER_INCH

_GREY = "#555555"
#: The width and the height of a digit, as shares of the font size.
_DIGIT_WIDTH = 0.64
_DIGIT_HEIGHT = 1.0
#: The picture is divided into cells. A number stands within reach of its join, and has a line to it unless it is near.
_CELLS_PER_FONT_SIZE = 6
_REACH = 54
_NEAR = 5


def place_numbers(ax: Axes, numbers: Sequence[tuple[str, Any]], branches: Sequence[Any], font_size: float) -> None:
    """Write each text in the free place nearest its point. One with no free place within reach is left out."""
    ax.figure.canvas.figure.draw_without_rendering()  # Settles the layout, and so where everything is.
    points_per_cell = font_size / _CELLS_PER_FONT_SIZE
    cells_per_pixel = POINTS_PER_INCH / ax.figure.dpi / points_per_cell

    def cells(pixels: Any) -> Floats:
        return (np.asarray(pixels) - ax.bbox.p0) * cells_per_pixel + 2 * _REACH

    taken = np.zeros(np.ceil(cells(ax.bbox.p1)).astype(int) + 2 * _REACH, bool)
    for branch in branches:
        corners = cells(ax.transData.transform(branch))
        along = np.append(0, np.cumsum(np.abs(np.diff(corners, axis=0)).sum(axis=1)))
        steps = np.linspace(0, along[-1], int(along[-1]) + 2)
        taken[tuple(np.interp(steps, along, axis).astype(int) for axis in corners.T)] = True
    for name in ax.texts:
        (left, bottom), (right, top) = cells(name.get_window_extent().get_points()).astype(int).clip(0)
        taken[left:right, bottom:top] = True
    for text, point in numbers:
        # With a margin of one cell all round.
        size = np.ceil(np.array([len(text) * _DIGIT_WIDTH, _DIGIT_HEIGHT]) * _CELLS_PER_FONT_SIZE).astype(int) + 2
        join = cells(ax.transData.transform(point))
        for corner, gap in _places(join, size):
            box = tuple(slice(start, start + length) for start, length in zip(corner, size, strict=True))
            if not taken[box].any():
                taken[box] = True
                pointer = {"arrowstyle": "-", "color": _GREY, "linewidth": 0.25, "shrinkA": 0, "shrinkB": 0}
                ax.annotate(
                    text,
                    point,
                    tuple((corner + size / 2 - join) * points_per_cell),
                    textcoords="offset points",
                    arrowprops=pointer | {"patchA": None} if gap > _NEAR else None,
                    ha="center",
                    va="center",
                    fontsize=font_size,
                    color=_GREY,
                ).set_in_layout(False)
                break


def _places(join: Floats, size: Any) -> Any:
    """The lower left corners for a box, each with the box's distance from the join: the nearest first."""
    moves = np.mgrid[-_REACH - size[0] : _REACH, -_REACH - size[1] : _REACH].reshape(2, -1).T
    gaps = np.hypot(*np.maximum(moves, -moves - size).clip(0).T)
    # Among near places, the one most nearly level with the join, and to its right, is the least ambiguous.
    order = np.argsort(gaps + 0.3 * np.abs(moves[:, 1] + size[1] / 2) + (moves[:, 0] < 0), kind="stable")
    return zip(join.astype(int) + moves[order], gaps[order], strict=True)
