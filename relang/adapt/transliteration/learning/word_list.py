"""Reading a user's bilingual word list, as people type it or a spreadsheet saves it."""

import csv
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import regex
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from relang.adapt.transliteration.rules import clean_rule
from relang.adapt.transliteration.word_forms import WordForms
from relang.datasets import udhr_languages
from relang.errors import InputError
from relang.text import read_lines

WordList: TypeAlias = Mapping[str, str] | Iterable[tuple[str, str]] | Path

#: In the order of preference. An arrow is read as a tab.
_SEPARATORS = "\t;,|"
_ARROW = regex.compile(r"\s*(?:-+>|=>|→)\s*")
_DECLARED = regex.compile(r'"?sep=(.)"?[\t;,]*', regex.IGNORECASE)
_COMMENT = regex.compile(r"(?:^|\s)#.*|#[^\t;,]*$")
_BETWEEN_TRANSLATIONS = regex.compile(r"[,;/|]")
_REMARK = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_HEADING = regex.compile(
    r"(?<![a-z])(?:source|target|src|tgt|trg|related|from|to|word|term|lemma|entry|headword|form|translation|gloss"
    r"|meaning|original|language|lang|note|remark|comment)s?(?![a-z])"
)
#: How alike a heading and the English name of a language must be, so that *português* counts as *Portuguese*.
_NAME_LIKENESS = 0.75


class _Row(NamedTuple):
    place: str
    cells: list[Any]


def read_word_list(
    word_list: WordList,
    encoding: str | None,
    forms: tuple[WordForms, WordForms],
    vocabularies: tuple[Collection[str], Collection[str]],
) -> tuple[dict[str, list[str]], list[str]]:
    """Each related word's translations, in the form that a dictionary holds, and a note on each row that gave none.

    ``forms`` and ``vocabularies`` are those of the related and the target text.
    """
    is_file = isinstance(word_list, os.PathLike)
    rows = _file_rows(Path(word_list), encoding) if isinstance(word_list, os.PathLike) else _given_rows(word_list)
    header = _header(rows, vocabularies) if is_file else None
    translations: dict[str, list[str]] = {}
    skipped = []
    for row in rows:
        try:
            if row is header:
                raise InputError("taken as the header")
            word, options = _entry(row.cells, forms)
            translations.setdefault(word, []).extend(options)
        except InputError as error:
            skipped.append(f"{row.place}: {error}")
    if skipped and not translations:
        raise InputError(f"no row of the word list has a related word and then its translation. {skipped[0]}")
    return translations, skipped


def _entry(cells: list[Any], forms: tuple[WordForms, WordForms]) -> tuple[str, list[str]]:
    if not _has_two_sides(cells):
        raise InputError("a side is missing")
    word, translations = (_REMARK.sub("", cell) for cell in cells[:2])
    rules, errors = [], []
    for translation in _BETWEEN_TRANSLATIONS.split(translations):
        try:
            rules.append(clean_rule("dictionary", word, translation, *forms))
        except InputError as error:
            errors.append(error)
    if not rules:
        raise errors[0]
    return rules[0].source, [rule.target for rule in rules]


def _has_two_sides(cells: list[Any]) -> bool:
    return len(cells) >= 2 and all(isinstance(cell, str) and cell.strip() for cell in cells[:2])


def _given_rows(word_list: Any) -> list[_Row]:
    if isinstance(word_list, str | bytes) or not isinstance(word_list, Iterable):
        raise InputError(f"word_list= is a mapping, a list of pairs or a Path, not {type(word_list).__name__}")
    if hasattr(word_list, "itertuples"):
        word_list = word_list.itertuples(index=False)
    rows = []
    for number, entry in enumerate(word_list.items() if hasattr(word_list, "items") else word_list, 1):
        place = f"word_list, entry {number}"
        if not isinstance(entry, tuple | list) or len(entry) < 2:
            raise InputError(f"{place}: expected a related word and its translation, not {entry!r:.80}")
        several = isinstance(entry[1], tuple | list) and all(isinstance(option, str) for option in entry[1])
        rows.append(_Row(place, [entry[0], ";".join(entry[1]) if several else entry[1]]))
    return rows


def _file_rows(path: Path, encoding: str | None) -> list[_Row]:
    numbered = enumerate(read_lines(path, encoding), 1)
    lines = {number: _ARROW.sub("\t", _COMMENT.sub("", line)) for number, line in numbered}
    lines = {number: line for number, line in lines.items() if line.strip(f' "{_SEPARATORS}')}
    if lines and (declared := _DECLARED.fullmatch(lines[min(lines)].strip(" "))):
        separators = declared[1]
        del lines[min(lines)]
    else:
        separators = _separators(list(lines.values()))
    rows = []
    for number, line in lines.items():
        try:
            rows.append(_Row(f"{path}, line {number}", _cells(line, separators)))
        except (csv.Error, ValueError) as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    # A first column without any letter is empty or holds row numbers.
    while rows and all(len(row.cells) > 2 for row in rows[-1:]) and not _has_letters(rows[len(rows) > 1 :]):
        rows = [_Row(row.place, row.cells[1:]) for row in rows]
    return rows


def _has_letters(rows: list[_Row]) -> bool:
    return 2 * sum(any(map(str.isalpha, "".join(row.cells[:1]))) for row in rows) > len(rows) / 2


def _separators(lines: list[str]) -> str:
    """The separator that most lines have. If there is none, each line may have any, or just a space."""
    for separator in _SEPARATORS:
        if 2 * sum(separator in regex.sub(r'"[^"]*"', "", line) for line in lines) > len(lines):
            return separator
    unseparated = sum(set(_SEPARATORS).isdisjoint(line) for line in lines)
    return _SEPARATORS + " " * (2 * unseparated > len(lines))


def _cells(line: str, separators: str) -> list[str]:
    separator = next((separator for separator in separators if separator in line), separators[-1])
    if separator == " ":
        return line.split(maxsplit=1)
    if separator == "\t":  # Several tabs between two words only line up the columns.
        line = regex.sub(r"^([^\t]+)\t+(?=[^\t]+$)", "\\1\t", line)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _header(rows: list[_Row], vocabularies: tuple[Collection[str], Collection[str]]) -> _Row | None:
    """The first full row, if it names the columns, or differs from the others as headings do."""
    full = [row for row in rows if _has_two_sides(row.cells)]
    if not full:
        return None
    cells, others = [cell.strip() for cell in full[0].cells], [row.cells[:2] for row in full[1:]]

    def in_texts(pair: list[str]) -> int:
        return sum(cell.strip().lower() in words for cell, words in zip(pair, vocabularies, strict=False))

    def has_capitals(pair: list[str]) -> bool:
        return all(cell.strip()[0].isupper() for cell in pair[:2])

    languages = udhr_languages()
    codes = {*languages["iso639_1"].dropna(), *languages["iso639_3"].dropna()}
    names = [name.split()[0].strip(",").lower() for name in languages["name"]]
    roman = [anyascii(cell).lower() for cell in cells]
    are_headings = [bool(_HEADING.search(cell)) for cell in roman]
    are_languages = [
        len(cell) > 5
        and bool(process.extractOne(cell, names, scorer=Levenshtein.normalized_similarity, score_cutoff=_NAME_LIKENESS))
        for cell in roman[:2]
    ]
    are_cognates = Levenshtein.normalized_similarity(*roman[:2]) > 0.5
    is_header = (
        sum(are_headings) >= (2 if in_texts(cells) else 1)
        or (codes.issuperset(roman[:2]) and roman[0] != roman[1] and in_texts(cells) < 2)
        or (not are_cognates and any(are_languages))
        or (not are_cognates and has_capitals(cells) and 2 * sum(map(has_capitals, others)) < len(others))
    )
    return full[0] if is_header else None
