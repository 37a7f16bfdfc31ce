"""What the pictures share: fonts, the marks of groups, and the legend."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib import font_manager, rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D

POINTS_PER_INCH = 72
INK = "#333333"
DOTTED: dict[str, Any] = {"color": "#999999", "linestyle": (0, (1, 1.6))}

#: Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow, which is too pale for a line.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9")
#: Groups differ in shape too. There is one more shape than there are colours, so no pair of the two comes twice.
_SHAPES = "os^DvPX"
#: The legend of more groups would be too long to search.
_MAX_GROUPS = 18


class Mark(NamedTuple):
    """How a group is shown."""

    colour: str
    shape: str


def group_marks(groups: Sequence[str | None]) -> dict[str, Mark]:
    """A mark for each group or, if there are too many, for the largest."""
    sizes = Counter(sorted(group for group in groups if group is not None))
    return {
        group: Mark(_COLOURS[rank % len(_COLOURS)], _SHAPES[rank % len(_SHAPES)])
        for rank, (group, _) in enumerate(sizes.most_common(_MAX_GROUPS))
    }


def draw_mark(ax: Axes, point: Any, mark: Mark, size: float, **options: Any) -> None:
    ax.plot(*point, marker=mark.shape, color=mark.colour, markersize=size, markeredgewidth=0, clip_on=False, **options)


def draw_legend(ax: Axes, marks: Mapping[str, Mark], dotted: bool, style: dict[str, Any], **place: Any) -> None:
    """A key to the marks, and to the dotted lines if there are any."""
    keys = {group: Line2D([], [], color=mark.colour, marker=mark.shape) for group, mark in marks.items()}
    if dotted:
        keys["no evidence\nof kinship"] = Line2D([], [], **DOTTED)
    if keys:
        font = FontProperties(family=style["fontfamily"], size=max(9, min(size_in_points(ax)) / 80))
        with rc_context({"text.parse_math": False, "text.usetex": False}):
            ax.legend(keys.values(), keys.keys(), prop=font, frameon=False, handlelength=1.8, **place)


def size_in_points(ax: Axes) -> tuple[float, float]:
    points_per_pixel = POINTS_PER_INCH / ax.figure.dpi
    return ax.bbox.width * points_per_pixel, ax.bbox.height * points_per_pixel


def new_axes(size: tuple[float, float], shown: bool) -> Axes:
    """Axes on a new figure. Unless it is to be ``shown``, pyplot does not know of it, and so does not keep it."""
    if shown:
        from matplotlib import pyplot

        return pyplot.figure(figsize=size, layout="compressed").add_subplot()
    return Figure(size, layout="compressed").add_subplot()


def text_style(labels: Sequence[str]) -> dict[str, Any]:
    """Keywords that make matplotlib draw labels as they are, with installed fonts for what its own font lacks.

    Matplotlib warns of any character that no font has.
    """
    families = list(rcParams["font.family"])
    default = font_manager.findfont(font_manager.FontProperties())
    missing = set(map(ord, "".join(labels))) - FT2Font(default).get_charmap().keys()
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)):
        if not missing:
            break
        # Last Resort has every character, as a box.
        if font.style == "normal" and font.weight == 400 and not font.name.startswith("Last Resort"):
            try:
                found = missing & FT2Font(font.fname).get_charmap().keys()
            except (OSError, RuntimeError):  # Removed since matplotlib listed it.
                continue
            if found:
                families.append(font.name)
            missing -= found
    return {"fontfamily": families, "parse_math": False, "usetex": False}
