"""A table of languages with their families or Glottocodes, to compare a tree with."""

from pathlib import Path
from typing import TYPE_CHECKING

from relang.errors import InputError
from relang.text.reading import file_lines
from relang.text.tables.table import MISSING, one_spelling, place_of, read_table

if TYPE_CHECKING:
    import pandas as pd

_FACTS = ("family", "glottocode")


def read_families(path: Path, encoding: str | None = None) -> "pd.DataFrame":
    """The ``family`` and ``glottocode`` of each name in a table's first column. One that is not given is ``""``."""
    import pandas as pd

    table = read_table(list(file_lines(path, encoding)), str(path), lambda cells: place_of(cells, _FACTS) is not None)
    places = {fact: place_of(table.header, [fact]) for fact in _FACTS}
    others = [place for place in range(len(table.header)) if place not in places.values() and any(table.column(place))]
    # pandas and R number the rows in a first column without a heading.
    others = [place for place in others if table.header[place] or not "".join(table.column(place)).isdecimal()]
    if not others or set(places.values()) == {None}:
        raise InputError(f"{path} needs a header, the names in its first column, and a column 'family' or 'glottocode'")
    facts = pd.DataFrame({fact: table.column(place) for fact, place in places.items()}).replace(list(MISSING), "")
    facts["family"] = one_spelling([" ".join(family.split()) for family in facts["family"]])
    facts["name"] = table.column(others[0])
    facts = facts[facts["name"] != ""].drop_duplicates().set_index("name")
    if facts.index.has_duplicates:
        raise InputError(f"{path} has {facts.index[facts.index.duplicated()][0]!r} in two rows that differ: keep one")
    return facts
