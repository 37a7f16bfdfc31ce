"""Word lists in CLDF. Only files in the dataset's own folder are read, though its metadata may name any URL."""

import csv
import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from relang.errors import InputError, RelangError
from relang.phylogeny.words.entries import Choices, Entries, Entry, says_yes
from relang.phylogeny.words.tables import read_text_table
from relang.text import nfc
from relang.text.reading import file_lines
from relang.text.tables import some

if TYPE_CHECKING:
    from pycldf import Dataset

_WORDLIST = "http://cldf.clld.org/v1.0/terms.rdf#Wordlist"
#: LingPy's methods, as Lexibank's column Cognate_Detection_Method names them. Their sets are not experts'.
_AUTOMATIC = re.compile(r"lexstat|\bsca\b|turchin|edit-dist|infomap|automatic", re.IGNORECASE)


def read_cldf(path: Path, encoding: str | None, choices: Choices) -> Entries:
    """The entries of a dataset, from its folder or its metadata file."""
    if path.is_dir():
        folder = path / "cldf" if (path / "cldf").is_dir() else path
        candidates = sorted(folder.glob("*metadata.json"))
        found = [file for file in candidates if _metadata(file).get("dc:conformsTo") == _WORDLIST]
        if not found and (forms := folder / "forms.csv").is_file():  # CLDF allows a word list without metadata.
            entries = read_text_table(file_lines(forms, encoding), str(forms), choices)
            entries.files = [forms]
            return entries
        if len(found) != 1:
            raise InputError(
                f"{folder} has {len(found) or 'no'} CLDF word lists: give the path of one metadata file, or of a table"
            )
        path = found[0]
    try:
        with warnings.catch_warnings(action="ignore"):  # csvw warns of columns that are not used here.
            return _entries(*_open(path, encoding))
    except RelangError:
        raise
    except UnicodeError as error:
        raise InputError(
            f"a table of {path} is not in its encoding ({error}): name the right one with encoding="
        ) from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError, csv.Error) as error:
        raise InputError(f"cannot read the CLDF word list {path}: {error}. Check it with `cldf validate`") from error


def _metadata(path: Path) -> dict[str, Any]:
    try:
        data = json.loads("\n".join(file_lines(path)))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error
    return data if isinstance(data, dict) else {}


def _open(path: Path, encoding: str | None) -> tuple["Dataset", list[Path]]:
    """A dataset in which every cell is optional text, and its files."""
    from csvw.dsv_dialects import Dialect
    from csvw.metadata import TableGroup
    from pycldf import Dataset

    data = _metadata(path)
    if not data.get("tables"):
        raise InputError(f"{path} is not the metadata of a CLDF dataset: it lists no tables")
    # csvw fetches a schema or a dialect that is given as a link, as soon as it reads the metadata.
    for part in (data, *data["tables"]):
        if links := [part[key] for key in ("tableSchema", "dialect") if isinstance(part.get(key), str)]:
            raise _outside(path, links[0])
    dataset = Dataset(TableGroup.from_file(path, data))
    files = [path]
    for table in dataset.tables:
        file = table.url.resolve(table.base)
        if not isinstance(file, Path) or ".." in (link := Path(table.url.string)).parts or link.is_absolute():
            raise _outside(path, file)
        files += [file, file.with_name(file.name + ".zip")]
        if encoding is not None:
            table.dialect = table.dialect or dataset.tablegroup.dialect or Dialect()
            table.dialect.encoding = encoding
        # Published datasets leave required cells empty, and write NA for a latitude.
        for column in table.tableSchema.columns:
            column.required = False
            column.datatype = None
    if "FormTable" not in dataset:
        raise InputError(f"{path} is not a CLDF word list: it has no FormTable")
    return dataset, files


def _entries(dataset: "Dataset", files: list[Path]) -> Entries:
    entries = Entries(files=files)
    for row in _rows(dataset, "LanguageTable", "id", "name", "glottocode"):
        language = nfc(str(row["id"]))
        entries.full_names[language] = row.get("name") or language
        entries.glottocodes[language] = row.get("glottocode") or ""
    concepts = _concepts(dataset)
    cognate_sets = _cognate_sets(dataset)
    loans = {row.get("targetFormReference") for row in _rows(dataset, "BorrowingTable", "targetFormReference")} - {None}
    terms = ("id", "languageReference", "parameterReference", "form", "segments", "cognatesetReference")
    for row in dataset.iter_rows("FormTable", *_present(dataset, "FormTable", terms)):
        if cognate_sets is None:  # Lexibank's datasets repeat the judgements beside the forms.
            sets = _listed(row.get("cognatesetReference") or row.get("Cognacy"))
        else:
            sets = cognate_sets.get(row.get("id"), [])
        for concept in _listed(row["parameterReference"]) if row["languageReference"] else []:
            entry = Entry(
                language=nfc(row["languageReference"]),
                concept=concepts.get(concept, concept),
                form=row["form"] or "",
                segments=" ".join(_listed(row.get("segments"))),
                cognate_set=" ".join(dict.fromkeys("_".join(name.split()) for name in sets)),
                is_loan=says_yes(row.get("Loan")) or row.get("id") in loans,
            )
            entries.rows.append(entry)
    if not entries.rows:
        forms = dataset["FormTable"]
        raise InputError(
            f"{forms.url} has no row with a language and a concept. Check its separator, and that its first line names "
            f"the columns as the metadata does: {some(column.name for column in forms.tableSchema.columns)}"
        )
    return entries


def _concepts(dataset: "Dataset") -> dict[str, str]:
    """Each concept's name by its ID, with the ID added where two share a name."""
    names = {row["id"]: row["name"] for row in _rows(dataset, "ParameterTable", "id", "name") if row.get("name")}
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else f"{name} ({key})" for key, name in names.items()}


def _cognate_sets(dataset: "Dataset") -> dict[str | None, list[str]] | None:
    """The sets of each form by its ID, several if its parts were judged; ``None`` without a CognateTable."""
    rows = _rows(dataset, "CognateTable", "formReference", "cognatesetReference")
    sets: dict[str | None, list[str]] = defaultdict(list)
    for row in rows:
        if not _AUTOMATIC.search(row.get("Cognate_Detection_Method") or ""):
            sets[row["formReference"]] += _listed(row["cognatesetReference"])
    return sets if rows else None


def _rows(dataset: "Dataset", table: str, *terms: str) -> list[dict[str, Any]]:
    """The rows of a table that a dataset need not have. Copies of datasets often leave out its file."""
    try:
        return list(dataset.iter_rows(table, *_present(dataset, table, terms))) if table in dataset else []
    except FileNotFoundError:
        return []


def _present(dataset: "Dataset", table: str, terms: Iterable[str]) -> list[str]:
    return [term for term in terms if (table, term) in dataset]


def _listed(cell: list[str | None] | str | None) -> list[str]:
    """The values of a cell, whether or not its column has a separator."""
    return list(filter(None, cell if isinstance(cell, list) else [cell]))


def _outside(path: Path, link: object) -> InputError:
    return InputError(
        f"{path} links to {str(link)!r}. relang reads only tables in the dataset's folder, with their schemas in the "
        "metadata: download the whole dataset"
    )
