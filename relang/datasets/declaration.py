"""The Universal Declaration of Human Rights: a zip of texts and a table of their languages."""

from __future__ import annotations

import csv
import zipfile
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.resources import files
from typing import TYPE_CHECKING

from relang.errors import OptionError

if TYPE_CHECKING:
    import pandas as pd

_SETS = ("europe", "world", "all")
_CODE_COLUMNS = ("code", "iso639_3", "iso639_1", "macrolanguage")
# Codes whose usual meaning the table does not settle.
_ALIASES = {
    "no": "nob",
    "nor": "nob",
    "sr": "srp_latn",
    "srp": "srp_latn",
    "ak": "twi",
    "azb": "032",
    "kg": "kng",
    "nr": "nbl",
}
# Texts of the source collection that are not in the language of their label (model-labelled: see CREDITS.txt).
_MISLABELLED = {
    "ckb": "Central Kurdish is a copy of Northern Kurdish, 'kmr'",
    "032": "South Azerbaijani is in Turkish, 'tur'",
    "kng": "Koongo is a copy of Kituba, 'ktu'",
    "pcd": "Picard is in Walloon, 'wln'",
    "tzm": "Central Atlas Tamazight is in Kabyle, 'kab'",
    "nbl": "Southern Ndebele is in Northern Ndebele, 'nde'",
}

_Row = dict[str, str]


def udhr(languages: str | Iterable[str] = "europe") -> dict[str, str]:
    """Return translations of the Universal Declaration of Human Rights.

    Parameters
    ----------
    languages : str or iterable of str
        ``"europe"`` (49 Latin-script languages), ``"world"`` (414 languages in some 30 scripts), ``"all"`` (428
        texts), or codes. A code is one of `udhr_languages`, or else ISO 639-1 or 639-3. Where an ISO code fits
        several texts, the one in ``"europe"`` is taken: ``"pt"`` is ``"por_PT"``.

    Returns
    -------
    dict of str to str
        The texts, a paragraph per line, under the codes as they were given.

    Raises
    ------
    OptionError
        If no text has one of the codes.

    See Also
    --------
    udhr_languages : The codes, names and scripts.

    Examples
    --------
    >>> len(udhr("europe"))
    49
    >>> udhr(["es", "ita"])["es"].splitlines()[0]
    'Declaración Universal de Derechos Humanos'
    """
    with files(__package__).joinpath("udhr.zip").open("rb") as file, zipfile.ZipFile(file) as archive:
        return {key: archive.read(f"{row['code']}.txt").decode() for key, row in _select(languages).items()}


def udhr_languages(languages: str | Iterable[str] = "all") -> pd.DataFrame:
    """Describe the bundled translations.

    Parameters
    ----------
    languages : str or iterable of str
        As for `udhr`.

    Returns
    -------
    pandas.DataFrame
        A row for each key of ``udhr(languages)``, with the columns ``code``, ``name``, ``iso639_1``, ``iso639_3``,
        ``macrolanguage``, ``script``, ``letters`` (the length of the text), ``europe`` and ``world`` (whether it is in
        that set). A code that does not exist is the empty string.

    Raises
    ------
    OptionError
        If a code is not known.

    See Also
    --------
    udhr : The texts.

    Examples
    --------
    >>> udhr_languages(["pt", "srp_cyrl"])[["code", "name", "script"]]
                  code                   name    script
    pt          por_PT  Portuguese (Portugal)     Latin
    srp_cyrl  srp_cyrl     Serbian (Cyrillic)  Cyrillic
    """
    import pandas as pd

    rows = _select(languages)
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=list(_read_table()[0]))
    return table.assign(
        letters=table["letters"].astype(int), europe=table["europe"] == "1", world=table["world"] == "1"
    )


def _read_table() -> list[_Row]:
    lines = files(__package__).joinpath("udhr.tsv").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _select(languages: str | Iterable[str]) -> dict[str, _Row]:
    rows = _read_table()
    if isinstance(languages, str) and languages in _SETS:
        return {row["code"]: row for row in rows if languages == "all" or row[languages] == "1"}
    rows.sort(key=lambda row: row["europe"] != "1")
    by_code: dict[str, _Row] = {}
    for column in _CODE_COLUMNS:
        for row in rows:
            if row[column]:
                by_code.setdefault(row[column].lower(), row)
    codes = languages if isinstance(languages, Iterable) and not isinstance(languages, str) else [languages]
    return {code: _look_up(code, by_code) for code in codes}


def _look_up(code: object, by_code: dict[str, _Row]) -> _Row:
    key = str(code).strip().lower().replace("-", "_")
    key = _ALIASES.get(key, key)
    if key in by_code:
        return by_code[key]
    if key in _MISLABELLED:
        raise OptionError(f"no bundled text has the code {code!r}: the published text for {_MISLABELLED[key]}")
    by_name = {row["name"].lower(): row for row in by_code.values()}
    names = [name for name in by_name if len(key) > 3 and key in name] or get_close_matches(key, by_name)
    hint = ", ".join(f"{by_name[name]['code']!r} ({by_name[name]['name']})" for name in names[:3])
    raise OptionError(
        f"no bundled text has the code {code!r}{f'; perhaps {hint}' if hint else ''}. Give 'europe', 'world', 'all' or "
        "a list of ISO 639-1 or 639-3 codes; relang.datasets.udhr_languages() lists them"
    )
