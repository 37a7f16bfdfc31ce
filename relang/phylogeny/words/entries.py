"""What the readers of word lists are asked for, and what they give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from relang.text.tables import column_key

#: What a column ``Loan`` says of a word that was borrowed. The last two are the World Loanword Database's.
_YES = frozenset({"true", "t", "yes", "y", "1", "1.0", "x", "+", "loan", "1. clearly borrowed", "2. probably borrowed"})


class Entry(NamedTuple):
    """A cell with a language's words for a concept. A fact that the list does not give is blank."""

    language: str
    concept: str
    form: str
    segments: str = ""
    cognate_set: str = ""
    is_loan: bool = False


@dataclass
class Entries:
    """A source's cells, and what else it says."""

    rows: list[Entry] = field(default_factory=list)
    #: By language.
    full_names: dict[str, str] = field(default_factory=dict)
    glottocodes: dict[str, str] = field(default_factory=dict)
    #: The columns and rows of a wide table that hold no words.
    left_out: list[str] = field(default_factory=list)
    #: Where the header declares it.
    transcription: str | None = None
    files: list[Path] = field(default_factory=list)


class Choices(NamedTuple):
    """The user's keywords: a column's name for each role, and the names to use or to skip."""

    roles: Mapping[str, str]
    use: Sequence[str]
    #: ``None`` unless given. Giving it settles whatever is in doubt.
    skip: Sequence[str] | None

    def uses(self, name: str) -> bool:
        return column_key(name) in map(column_key, self.use)

    def skips(self, name: str) -> bool:
        return column_key(name) in map(column_key, self.skip or ())


def says_yes(cell: object) -> bool:
    """Whether a cell marks its word, as a loan for instance."""
    return str(cell).lower() in _YES
