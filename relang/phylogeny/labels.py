"""Options that give each language something by its name, such as a label or a group."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd

from relang.errors import OptionError
from relang.text.reading import name_of

ByName: TypeAlias = Mapping[Any, Any] | pd.Series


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
