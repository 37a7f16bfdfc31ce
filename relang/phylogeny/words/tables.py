"""Word lists as tables: CSV, TSV, LingPy's format or a DataFrame; long or wide."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from relang.errors import InputError, OptionError
from relang.text import nfc
from relang.text.reading import describe, file_lines

#: The usual names of each column, the most exact first, without case, spaces or underscores.
_COLUMN_NAMES = {
    "language": ("language", "doculect", "languageid", "languagename", "taxon", "taxa", "variety", "lect", "lang"),
    "concept": ("concept", "parameterid", "parameter", "meaning", "conceptid", "concepticongloss", "gloss"),
    "form": ("ipa", "form", "transcription", "word", "counterpart", "value", "entry"),
    "segments": ("segments", "tokens"),
}
#: Columns of a wide table that hold no words. ``id`` and ``no`` may be languages, and are left out if they are numbers.
_REMARKS = re.compile(r"|unnamed:\d+|(note|comment|remark|source)s?|concepticon\w*|glottocode|iso639\w*|family|pos")
#: What spreadsheets and R write for a missing value. Case matters: "na" and "nan" are words in many languages.
_MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "None", "<NA>", "XXX"})
_SEPARATORS = "\t,;|"
#: The header is among the first so many lines, not counting blank ones and LingPy's comments and metadata.
_HEADER_LINES = 20
_COMMENT = re.compile(r"\([^()]*\)|(?<=\w )\[[^][]*]")
_BETWEEN_SYNONYMS = re.compile(r"[,;/~\n]")


def read_table(source: str | Path, given: Mapping[str, str], encoding: str | None) -> pd.DataFrame:
    """The cells below a file's header, indexed by line number. The separator is the one that gives the best header."""
    name = describe(source, "the table")
    if isinstance(source, Path) and source.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{name} is a spreadsheet: save it as CSV, or pass pandas.read_excel({source.name!r})")
    lines = list(file_lines(source, encoding))
    candidates = islice(
        (i for i, line in enumerate(lines) if re.match(r"(?![#@]\s?\w+:|sep=).*\w", line)), _HEADER_LINES
    )
    try:
        headers = [(place, separator) for place in candidates for separator in _SEPARATORS]
        start, separator = max(headers, key=lambda at: _merit(_cells(lines[at[0]], at[1]), given), default=(0, ""))
        header = _cells(lines[start], separator) if separator else []
        if len(header) < 2:
            raise InputError(f"{name} is not a table: it needs a header, and commas or tabs between its columns")
        reader = csv.reader((line + "\n" for line in lines[start + 1 :]), **_dialect(lines, separator))
        rows = [(start + 1 + reader.line_num, row) for row in reader if not _is_comment(row, header)]
    except csv.Error as error:
        raise InputError(f"{name} is not a valid table ({error}): check its quotation marks") from error
    for number, row in rows:
        if any(map(str.strip, row[len(header) :])):
            raise InputError(
                f"{name}, line {number:,}: {len(row)} cells, but the header has {len(header)}. "
                f"Put quotation marks around a cell that holds {separator!r}"
            )
    cells = [(row + [""] * len(header))[: len(header)] for _, row in rows]
    return pd.DataFrame(cells, pd.Index([number for number, _ in rows], int), header, dtype=object)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _dialect(lines: Sequence[str], separator: str) -> dict[str, Any]:
    """A TSV file may have a lone quotation mark, as a stress mark or in a note; it then has no quoted cells."""
    cells = (cell for line in lines if '"' in line for cell in line.split("\t"))
    unquoted = separator == "\t" and any(cell.startswith('"') and not cell.rstrip().endswith('"') for cell in cells)
    quoting = csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL
    return {"delimiter": separator, "skipinitialspace": True, "strict": True, "quoting": quoting}


def _merit(cells: Sequence[str], given: Mapping[str, str]) -> tuple[int, int]:
    """How much a row looks like a header: by the columns that it names, then by its width."""
    roles = _roles(cells, given).keys() if len(cells) > 1 else set()
    return len(roles) if roles & {"language", "concept"} else 0, sum(bool(cell.strip()) for cell in cells or [""]) + (
        len(cells) > 1 and not cells[0].strip()
    )


def _is_comment(row: Sequence[str], header: Sequence[str]) -> bool:
    """A blank row, a repeated header, or one of LingPy's comments."""
    if not any(map(str.strip, row)) or list(row) == list(header):
        return True
    return row[0].startswith("#") and (_key(header[0]) == "id" or not any(row[1:]))


def _key(column: object) -> str:
    return re.sub(r"[\s_-]", "", str(column)).casefold()


def _roles(columns: Iterable[object], given: Mapping[str, str]) -> dict[str, int]:
    """The position of the column for each role that has one."""
    keys, taken = list(map(_key, columns)), set(map(_key, given.values()))
    roles = {}
    for role, usual in _COLUMN_NAMES.items():
        names = [_key(given[role])] if role in given else [name for name in usual if name not in taken]
        if found := [keys.index(name) for name in names if name in keys]:
            roles[role] = found[0]
    return roles


def long_table(table: pd.DataFrame, given: Mapping[str, str], name: str) -> pd.DataFrame:
    """The cells of any table as ``language``, ``concept``, ``form`` and ``segments``, all ``str``."""
    labels = table.index
    if any(table.index.names) or not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(names=[level or "" for level in table.index.names], allow_duplicates=True)
    columns, roles = [_text(column) for column in table.columns], _roles(table.columns, given)
    if absent := [role for role in given if role not in roles]:
        raise OptionError(f"{absent[0]}={given[absent[0]]!r} is no column of {name}: it has {_some(columns)}")
    cells = np.array([[_text(cell) for cell in row] for row in table.to_numpy(object).tolist()], object)
    cells = cells.reshape(table.shape)
    if not roles and columns[:1] == [""]:  # Rows with labels but no heading are concepts.
        roles = {"concept": 0}
    if {"language", "concept"} < roles.keys():
        long = pd.DataFrame({role: cells[:, roles[role]] if role in roles else "" for role in _COLUMN_NAMES}, labels)
    elif roles.keys() in ({"language"}, {"concept"}):
        long = _from_wide(cells, columns, labels, *roles.popitem())
    else:
        raise InputError(
            f"cannot tell the columns of {name}, which are {_some(columns)}. Name them with language=, concept= and "
            "form=; or, if there is a column for each language, name the column of concepts with concept="
        )
    long = long[((long["form"] != "") & ~long["form"].isin(_MISSING)) | (long["segments"] != "")]
    for role in ("language", "concept"):
        if len(blank := long[long[role] == ""]):
            raise InputError(
                f"{name}, row {blank.index[0]}: {blank['form'].iloc[0]!r} has no {role}. Fill in every row"
            )
    return long.assign(
        language=_one_spelling(long["language"]),
        concept=_one_spelling(long["concept"]),
        segments=long["segments"].mask(long["segments"].isin(_MISSING), ""),
    )


def _from_wide(cells: np.ndarray, columns: Sequence[str], labels: pd.Index, role: str, place: int) -> pd.DataFrame:
    kept = [i for i, column in enumerate(columns) if i != place and not _REMARKS.fullmatch(_key(column))]
    other = "language" if role == "concept" else "concept"
    long = {role: cells[:, place].repeat(len(kept)), other: [columns[i] for i in kept] * len(cells)}
    return pd.DataFrame(long | {"form": cells[:, kept].ravel(), "segments": ""}, labels.repeat(len(kept)), dtype=object)


def _text(cell: object) -> str:
    """A cell as text with single spaces. A list is one of segments."""
    if isinstance(cell, list | tuple | np.ndarray):
        cell = " ".join(map(str, cell))
    return "" if pd.isna(cell) is True else " ".join(nfc(str(cell)).replace("\n", "; ").split())


def _one_spelling(names: pd.Series) -> pd.Series:
    """Names that differ only in case, width or a final full stop are the same, and get the commonest spelling."""
    counts = names.value_counts().to_dict()
    keys = {name: normalize("NFKC", name).casefold().rstrip(".") for name in counts}
    spellings = {keys[name]: name for name in sorted(counts, key=lambda name: (counts[name], name))}
    return names.map({name: spellings[key] for name, key in keys.items()})


def _some(columns: Sequence[str]) -> str:
    return ", ".join(map(repr, columns[:8])) + " and more" * (len(columns) > 8)


def synonyms(cell: str) -> list[str]:
    """The words of a cell, without remarks in brackets.

    Examples
    --------
    >>> synonyms("/dɒɡ/, [haʊnd] (archaic, poetic)")
    ['dɒɡ', 'haʊnd']
    """
    words = (word.strip(" []") for word in _BETWEEN_SYNONYMS.split(_COMMENT.sub("", cell)))
    return [word for word in words if word]
