"""The names, colours and fonts of the leaves in a picture."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd

from relang.errors import OptionError
from relang.text.reading import name_of

#: Something for each text, by its name.
ByName: TypeAlias = Mapping[Any, Any] | pd.Series

INK = "#333333"
#: Dark enough for small text on white.
_PALETTE = (
    *("#1f77b4", "#d95f02", "#2ca02c", "#d62728", "#7b4fb3", "#8c564b", "#e7298a", "#0e9aa7"),
    *("#8a8a00", "#22318c", "#b8860b", "#0b6b4f", "#8e1b5c", "#5b7f95"),
)


def looked_up(option: str, values: ByName | None, names: Sequence[str]) -> list[str | None]:
    """The value that an option has for each name."""
    if values is None:
        return [None] * len(names)
    if not isinstance(values, Mapping | pd.Series):
        raise OptionError(f"{option}= takes a mapping or a Series by the texts' names, not {type(values).__name__}")
    by_name = {name_of(key): str(value) for key, value in values.items() if pd.isna(value) is not True}
    if by_name and by_name.keys().isdisjoint(names):
        raise OptionError(f"{option}= has none of the texts' names as a key: they are like {list(names[:3])}")
    return [by_name.get(name) for name in names]


def display_names(labels: ByName | None, names: Sequence[str]) -> list[str]:
    return [label or name for label, name in zip(looked_up("labels", labels, names), names, strict=True)]


def group_colours(groups: Sequence[str | None]) -> dict[str, str]:
    """A colour for each group or, if there are too many to tell apart, for the largest."""
    sizes = Counter(sorted(group for group in groups if group is not None))
    return dict(zip((group for group, _ in sizes.most_common()), _PALETTE, strict=False))


def text_style(labels: Sequence[str]) -> dict[str, Any]:
    """Keywords that make matplotlib draw labels as they are, with installed fonts for what its own font lacks.

    Matplotlib warns of any character that no font has.
    """
    from matplotlib import font_manager, rcParams
    from matplotlib.ft2font import FT2Font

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
            families += [font.name] if found else []
            missing -= found
    return {"fontfamily": families, "parse_math": False, "usetex": False}
