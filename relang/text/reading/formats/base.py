"""What the reader of a format is given."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple, TypeAlias

from relang.errors import InputError
from relang.text.reading.blocks import lines_of
from relang.text.reading.rows import column_key, some

#: A table's column, by name or by position from 0; a JSON key; or an ELAN tier.
Column: TypeAlias = str | int | None

#: Where the text is unless ``column=`` says otherwise: Common Voice's name, then that of Hugging Face's datasets.
DEFAULT_COLUMNS = ("sentence", "text")


class OpenFile(NamedTuple):
    """A file to be read once: by its decoded ``blocks`` or, in a binary format, by its ``stream``."""

    name: str
    blocks: Iterable[str]
    stream: IO[Any]
    column: Column

    def lines(self) -> Iterator[str]:
        return lines_of(self.blocks)


def find_column(names: Sequence[str], column: Column) -> int | None:
    """The position of the column with the text. An exact name comes before one in another case."""
    keys = [column_key(name) for name in names]
    for wanted in DEFAULT_COLUMNS if column is None else [str(column)]:
        if wanted in names:
            return names.index(wanted)
        if column_key(wanted) in keys:
            return keys.index(column_key(wanted))
    return None


def no_column(file: OpenFile, names: Iterable[str], kind: str = "column", more_advice: str = "") -> InputError:
    """The error for a file without the column, key or tier that was wanted."""
    wanted = " or ".join(map(repr, DEFAULT_COLUMNS if file.column is None else [file.column]))
    return InputError(
        f"{file.name} has no {kind} called {wanted}, only {some(names)}. Name the one with the text, as in "
        f"relang.read(path, column=...){more_advice}"
    )
