"""Word lists as tables: CSV, TSV, LingPy's format or a DataFrame. The header's names tell a long table from a wide."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from relang.errors import InputError, OptionError
from relang.phylogeny.words.cells import is_missing
from relang.phylogeny.words.entries import Choices, Entries, Entry, says_yes
from relang.phylogeny.words.wide_tables import read_wide
from relang.text import nfc
from relang.text.tables import MISSING, Row, Table, column_key, one_spelling, place_of, read_table, some

#: The usual names of each column, the most exact first, without case, spaces or underscores.
_COLUMN_NAMES = {
    "language": ("language", "doculect", "languageid", "languagename", "taxon", "taxa", "variety", "lect", "lang"),
    "concept": ("concept", "concepts", "parameterid", "parameter", "meaning", "conceptid", "concepticongloss", "gloss"),
    "form": ("ipa", "form", "wordform", "transcription", "word", "counterpart", "asjp", "value", "entry"),
    "segments": ("segments", "tokens", "ipatokens", "tokenizedcounterpart"),
    "cognate_set": ("cognateset", "cognatesetid", "cogid", "cognacy", "cognateclass", "cogids"),
    "loan": ("loan", "loanword", "borrowed", "borrowing"),
    "glottocode": ("glottocode",),
}
_HEADINGS = {"language", "doculect", "concept", "gloss", "form", "ipa"}
#: Where a row has no IPA, these columns are tried in turn.
_OTHER_FORMS = ("form", "wordform", "transcription", "word", "counterpart", "orthography", "spelling", "value")
#: ASJP's table begins with these columns, and then has one for each concept.
_ASJP_COLUMNS = ("names", "wls_fam", "wls_gen", "e", "hh", "lat", "lon", "long", "pop", "wcode", "iso")

_LINGPY_BLOCK = re.compile(r"<(\w+)( [^<>]*)?>\s*")
_COMMENT = re.compile(r"@\w+ ?:|#(?!\s*\d*[\t,;|])")
# An apostrophe keeps a spreadsheet from running a cell. `Wordlist.save` adds one, and reading takes it away.
_GUARDED = re.compile(r"^'(?='*[=+@-])")


def read_text_table(lines: Iterable[str], name: str, choices: Choices) -> Entries:
    """The entries of a delimited table, with or without LingPy's additions."""

    def is_header(cells: list[str]) -> bool:
        if choices.roles:
            return all(place_of(cells, [column]) is not None for column in choices.roles.values())
        return {"language", "concept"} <= _roles(cells, choices).keys() or column_key(cells[0]) == "concept"

    table = read_table(list(_without_lingpy_additions(lines)), name, is_header)
    uncommented = [row for row in table.rows if not row.cells[0].startswith("#")]
    has_ids = column_key(table.header[0]) in ("id", "idx")  # Then a row is a comment if its id has a #.
    return _entries(Table(name, table.header, uncommented if has_ids else table.rows), choices)


def read_frame(frame: pd.DataFrame, choices: Choices) -> Entries:
    """The entries of a DataFrame. Its index is a column too, unless it only numbers the rows."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[level or "" for level in frame.index.names], allow_duplicates=True)
    header = [re.sub(r"^Unnamed: \d+$", "", _text(column)) for column in frame.columns]
    cells = frame.to_numpy(object).tolist()
    rows = [Row(label, list(map(_text, row))) for label, row in zip(frame.index, cells, strict=True)]
    return _entries(Table("the table", header, rows), choices)


def guarded(cell: object) -> object:
    """A cell with one more apostrophe if it begins as a guarded one does, so that it reads back as it is."""
    return f"'{cell}" if isinstance(cell, str) and _GUARDED.match(cell) else cell


def _without_lingpy_additions(lines: Iterable[str]) -> Iterator[str]:
    """Blank the comments, the ``@key: value`` lines and the blocks such as ``<dst>`` ... ``</dst>``."""
    closing = None
    for line in lines:
        if closing is None and (block := _LINGPY_BLOCK.fullmatch(line)):
            closing = f"</{block[1]}>"
        yield "" if closing or _COMMENT.match(line) else line
        if closing and line.startswith(closing):
            closing = None
    if closing:
        raise InputError(f"a block of the word list is never closed: add the line {closing}")


def _text(cell: object) -> str:
    """A DataFrame's cell as text. A list is one of segments."""
    if isinstance(cell, list | tuple | np.ndarray):
        cell = " ".join(map(str, cell))
    return "" if pd.isna(cell) is True else nfc(str(cell))


def _tidy(cell: str) -> str:
    """A cell with single spaces. Its lines are synonyms."""
    return _GUARDED.sub("", " ".join(cell.strip().replace("\n", "; ").split()))


def _entries(table: Table, choices: Choices) -> Entries:
    header = [_tidy(" ".join(cell.split())) for cell in table.header]
    table = Table(table.name, header, [Row(line, list(map(_tidy, cells))) for line, cells in table.rows])
    roles = _roles(header, choices)
    if absent := [role for role in choices.roles if role not in roles]:
        raise OptionError(
            f"{absent[0]}={choices.roles[absent[0]]!r} is no column of {table.name}: it has {some(header)}"
        )
    if tuple(header[:2]) == _ASJP_COLUMNS[:2]:
        return _read_asjp(table, choices)
    axes = roles.keys() & {"language", "concept"}
    has_words = bool(roles.keys() & {"form", "segments"})
    if len(axes) == 2 and has_words:
        return _read_long(table, roles, choices)
    if len(axes) == 1 and not has_words:
        axis = axes.pop()
        return read_wide(table, axis, roles[axis], choices)
    if not axes and not has_words and header[:1] == [""]:  # Rows with labels but no heading are concepts.
        return read_wide(table, "concept", 0, choices)
    raise InputError(
        f"cannot tell the columns of {table.name}, which are {some(header)}. Name them with language=, concept= and "
        "form=; or, if there is a column for each language, name the column of concepts with concept=, and any that "
        "is neither with skip="
    )


def _roles(header: Sequence[str], choices: Choices) -> dict[str, int]:
    """The position of the column for each role that has one."""
    taken = set(map(column_key, [*choices.roles.values(), *choices.use, *(choices.skip or ())]))
    roles = {}
    for role, usual in _COLUMN_NAMES.items():
        names = [choices.roles[role]] if role in choices.roles else [name for name in usual if name not in taken]
        if (place := place_of(header, names)) is not None:
            roles[role] = place
    return roles


def _read_asjp(table: Table, choices: Choices) -> Entries:
    facts = table.header[: table.header.index("iso") + 1] if "iso" in table.header else _ASJP_COLUMNS
    rows = [Row(line, [cells[0], *cells[len(facts) :]]) for line, cells in table.rows]
    words = Table(table.name, ["names", *table.header[len(facts) :]], rows)
    entries = read_wide(words, "language", 0, choices._replace(skip=choices.skip or ()))
    entries.left_out += facts[1:]
    entries.transcription = "asjp"
    return entries


def _read_long(table: Table, roles: dict[str, int], choices: Choices) -> Entries:
    """A table with a row for each word."""
    columns = {role: table.column(roles.get(role)) for role in _COLUMN_NAMES}
    columns |= {role: one_spelling(columns[role]) for role in ("language", "concept")}
    second_headers = {name for name in set(columns["language"]) if column_key(name) in _HEADINGS}
    heading = {role: column_key(table.header[place]) for role, place in roles.items()}
    # In CLDF, a Value without a Form is only a remark.
    for name in () if "form" in choices.roles or heading.get("form") == "form" else _OTHER_FORMS:
        if (place := place_of(table.header, [name])) not in (None, *roles.values()) and not choices.skips(name):
            pairs = zip(columns["form"], table.column(place), strict=True)
            columns["form"] = [other if is_missing(form) else form for form, other in pairs]
    entries = Entries(transcription="asjp" if heading.get("form") == "asjp" else None)
    entries.left_out = list(filter(choices.skips, table.header))
    for row, *cells in zip(table.rows, *columns.values(), strict=True):
        language, concept, form, segments, cognate_set, loan, glottocode = cells
        segments = "" if segments in MISSING else segments
        if is_missing(form) and not segments:
            continue
        if not language or not concept:
            role = "concept" if language else "language"
            raise InputError(f"{table.name}, row {row.line}: {form!r} has no {role}. Fill in every row")
        if language in second_headers:
            raise InputError(f"{table.name}, row {row.line}: a second header. Put all the rows under the first")
        is_loan = says_yes(loan)
        if heading.get("cognate_set", "").startswith("cogid"):  # In LingPy 0 is no set, and a loan's is negative.
            is_loan = is_loan or re.match(r"-\d", cognate_set) is not None
            cognate_set = " ".join(part.lstrip("-") for part in cognate_set.split() if part not in ("0", "0.0"))
        cognate_set = "" if cognate_set in MISSING or cognate_set in ("?", "-") else cognate_set
        entries.rows.append(Entry(language, concept, form, segments, cognate_set, is_loan))
        if glottocode:
            entries.glottocodes[language] = glottocode
    return entries
