"""Word lists in CLDF. Only files in the dataset's own folder are read, though its metadata may name any URL."""

import csv
import json
import warnings
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from relang.errors import InputError
from relang.phylogeny.words.tables import long_table, read_table
from relang.text import nfc
from relang.text.reading import file_lines

if TYPE_CHECKING:
    from pycldf import Dataset

_WORDLIST = "http://cldf.clld.org/v1.0/terms.rdf#Wordlist"


def read_cldf(path: Path) -> tuple[pd.DataFrame, dict[str, str], list[Path]]:
    """The forms of a dataset as a long table, its languages' names by their IDs, and the dataset's files."""
    if path.is_dir():
        folder = path / "cldf" if (path / "cldf").is_dir() else path
        found = [
            file for file in sorted(folder.glob("*metadata.json")) if _metadata(file).get("dc:conformsTo") == _WORDLIST
        ]
        if not found and (forms := folder / "forms.csv").is_file():  # CLDF allows a word list without metadata.
            return long_table(read_table(forms, {}, None), {}, str(forms)), {}, [forms]
        if len(found) != 1:
            raise InputError(
                f"{folder} has {len(found) or 'no'} CLDF word lists: give the path of one metadata file, or of a table"
            )
        path = found[0]
    try:
        with warnings.catch_warnings(action="ignore"):  # csvw warns of columns that are not used here.
            return _read(path)
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, csv.Error) as error:
        raise InputError(f"cannot read the CLDF word list {path}: {error}. Check it with `cldf validate`") from error


def _metadata(path: Path) -> dict[str, Any]:
    try:
        data = json.loads("\n".join(file_lines(path)))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error
    return data if isinstance(data, dict) else {}


def _read(path: Path) -> tuple[pd.DataFrame, dict[str, str], list[Path]]:
    from csvw.metadata import TableGroup
    from pycldf import Dataset

    data = _metadata(path)
    if not data.get("tables"):
        raise InputError(f"{path} is not the metadata of a CLDF dataset: it lists no tables")
    # csvw fetches a schema or a dialect that is given as a link, as soon as it reads the metadata.
    for part in (data, *data["tables"]):
        if links := [part[key] for key in ("tableSchema", "dialect") if isinstance(part.get(key), str)]:
            raise _outside(path, links[0])
    dataset, files = Dataset(TableGroup.from_file(path, data)), [path]
    for table in dataset.tables:
        file = table.url.resolve(table.base)
        if not isinstance(file, Path) or ".." in (link := Path(table.url.string)).parts or link.is_absolute():
            raise _outside(path, file)
        files += [file, file.with_name(file.name + ".zip")]
    if "FormTable" not in dataset:
        raise InputError(f"{path} is not a CLDF word list: it has no FormTable")
    concepts = _names(dataset, "ParameterTable")
    uses = Counter(concepts.values())
    concepts = {key: name if uses[name] == 1 else f"{name} ({key})" for key, name in concepts.items()}
    terms = ["languageReference", "parameterReference", "form"]
    terms += ["segments"] if ("FormTable", "segments") in dataset else []
    rows = [
        (nfc(str(row[terms[0]])), concepts.get(str(key), str(key)), row["form"] or "", _joined(row.get("segments")))
        for row in _rows(dataset, "FormTable", terms)
        for key in (row[terms[1]] if isinstance(row[terms[1]], list) else [row[terms[1]]])
        if key is not None and row[terms[0]] is not None
    ]
    return (
        pd.DataFrame(rows, columns=["language", "concept", "form", "segments"]),
        _names(dataset, "LanguageTable"),
        files,
    )


def _rows(dataset: "Dataset", table: str, terms: list[str]) -> Any:
    """A table's rows. Published datasets leave required cells empty, as for a word that was not found."""
    for column in dataset[table].tableSchema.columns:
        column.required = False
    return dataset.iter_rows(table, *terms)


def _names(dataset: "Dataset", table: str) -> dict[str, str]:
    if table not in dataset or (table, "name") not in dataset:
        return {}
    return {nfc(str(row["id"])): row["name"] for row in _rows(dataset, table, ["id", "name"]) if row["name"]}


def _joined(segments: list[str | None] | str | None) -> str:
    return " ".join(filter(None, segments)) if isinstance(segments, list) else segments or ""


def _outside(path: Path, link: object) -> InputError:
    return InputError(
        f"{path} links to {str(link)!r}. relang reads only tables in the dataset's folder, with their schemas in the "
        "metadata: download the whole dataset"
    )
