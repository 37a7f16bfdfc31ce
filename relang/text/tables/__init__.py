"""Small tables, read whole: `read_table` for one with a header, `read_vocabulary` and `read_families`."""

from relang.text.reading.rows import SEPARATORS, Row, column_key, read_rows, separator_of, some
from relang.text.tables.families import read_families
from relang.text.tables.table import MISSING, Table, one_spelling, place_of, read_table
from relang.text.tables.vocabulary import read_vocabulary

__all__ = [
    "MISSING",
    "SEPARATORS",
    "Row",
    "Table",
    "column_key",
    "one_spelling",
    "place_of",
    "read_families",
    "read_rows",
    "read_table",
    "read_vocabulary",
    "separator_of",
    "some",
]
