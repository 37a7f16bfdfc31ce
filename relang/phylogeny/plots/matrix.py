"""The picture of a matrix of distances."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.transforms import offset_copy

from relang._util.types import Floats
from relang.phylogeny.plots.style import draw_legend, draw_mark, group_marks, new_axes, size_in_points, text_style


def plot_matrix(
    ax: Axes | None, values: Floats, labels: Sequence[str], groups: Sequence[str | None], unit: str
) -> Axes:
    """A heat map without its diagonal, which would take up the range of the colours."""
    size = len(values)
    ax = ax or new_axes(_figure_size(size), shown=True)
    off_diagonal = np.ma.masked_array(values, np.eye(size, dtype=bool))
    # Most pairs are unrelated, so most of the colours go to the large distances.
    image = ax.imshow(off_diagonal, "magma", PowerNorm(2), interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, label=f"distance ({unit})", shrink=0.5, fraction=0.04, pad=0.02)

    marks = group_marks(groups)
    style = text_style([*labels, *marks])
    font_size = float(np.clip(0.85 * min(size_in_points(ax)) / size, 1, 10))
    ax.set_xticks(range(size), labels, rotation=90, fontsize=font_size, **style)
    ax.set_yticks(range(size), labels, fontsize=font_size, **style)
    ax.tick_params(length=0, pad=2 + font_size if marks else 2)

    gap = 1 + font_size / 2
    left = offset_copy(ax.get_yaxis_transform(), ax.figure, x=-gap, units="points")  # type: ignore[arg-type]
    below = offset_copy(ax.get_xaxis_transform(), ax.figure, y=-gap, units="points")  # type: ignore[arg-type]
    for place, group in enumerate(groups):
        if group in marks:
            draw_mark(ax, (0, place), marks[group], 0.75 * font_size, transform=left, scalex=False, scaley=False)
            draw_mark(ax, (place, 0), marks[group], 0.75 * font_size, transform=below, scalex=False, scaley=False)
    draw_legend(ax, marks, False, style, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3 + size // 50)
    return ax


def _figure_size(rows: int) -> tuple[float, float]:
    """Inches that leave room for a readable label on every row."""
    side = float(np.clip(3 + rows * 0.13, 4, 12) if rows < 120 else min(3 + rows * 0.075, 40))
    return side + 1, side
