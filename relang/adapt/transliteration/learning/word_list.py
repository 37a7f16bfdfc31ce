"""The usable entries of a user's bilingual word list."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import regex
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from relang.adapt.transliteration.learning.word_list_file import ListRow, read_rows
from relang.adapt.transliteration.rules import clean_rule
from relang.adapt.transliteration.word_forms import WordForms
from relang.datasets import udhr_languages
from relang.errors import InputError
from relang.text.reading import FileCorpus

WordList: TypeAlias = Mapping[str, str] | Iterable[tuple[str, str]] | Path

_BETWEEN_TRANSLATIONS = regex.compile(r"[,;/|]")
_REMARK = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_HEADING = regex.compile(
    r"(?<![a-z])(?:source|target|src|tgt|trg|related|from|to|word|term|lemma|entry|headword|form|translation|gloss"
    r"|meaning|original|language|lang|note|remark|comment)s?(?![a-z])"
)
#: How alike a heading and the English name of a language must be, so that *português* counts as *Portuguese*.
_NAME_LIKENESS = 0.75
#: A shorter word is like some language's name by chance.
_MIN_NAME_LENGTH = 6
#: Two words that are more alike than this are an entry, not the headings of two columns.
_COGNATE_LIKENESS = 0.5


def read_word_list(
    word_list: WordList,
    encoding: str | None,
    forms: tuple[WordForms, WordForms],
    vocabularies: tuple[Collection[str], Collection[str]],
) -> tuple[dict[str, list[str]], list[str]]:
    """Each related word's translations, in the form that a dictionary holds, and a note on each row that gave none.

    ``forms`` and ``vocabularies`` are those of the related and the target text.
    """
    if isinstance(word_list, os.PathLike | FileCorpus):
        rows = read_rows(word_list, encoding)
        header = _header(rows, vocabularies)
    else:
        rows = _given_rows(word_list)
        header = None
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
    _check_direction(translations, *vocabularies)
    return translations, skipped


def _check_direction(translations: dict[str, list[str]], related: Collection[str], target: Collection[str]) -> None:
    """Refuse a list whose entries the two texts bear out far more often when they are read backwards."""
    pairs = [(word, options[0]) for word, options in translations.items()]
    forwards, backwards = (
        sum(left in one and right in other and not (left in other and right in one) for left, right in pairs)
        for one, other in ((related, target), (target, related))
    )
    if backwards > 2 * (forwards + 1):
        raise InputError(
            f"{backwards:,} entries of the word list have a target word first and a related word second: "
            "swap its columns, so that the related word comes first"
        )


def _entry(cells: list[Any], forms: tuple[WordForms, WordForms]) -> tuple[str, list[str]]:
    if not _has_two_sides(cells):
        raise InputError("a side is missing")
    word, translations = (_REMARK.sub("", cell) for cell in cells[:2])
    rules = []
    errors = []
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


def _given_rows(word_list: Any) -> list[ListRow]:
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
        rows.append(ListRow(place, [entry[0], ";".join(entry[1]) if several else entry[1]]))
    return rows


def _header(rows: list[ListRow], vocabularies: tuple[Collection[str], Collection[str]]) -> ListRow | None:
    """The first full row, if it names the columns, or differs from the others as headings do."""
    full = [row for row in rows if _has_two_sides(row.cells)]
    if not full:
        return None
    cells = [cell.strip() for cell in full[0].cells]
    roman = [anyascii(cell).lower() for cell in cells]
    found_in_texts = sum(cell.lower() in words for cell, words in zip(cells, vocabularies, strict=False))
    headings = sum(bool(_HEADING.search(cell)) for cell in roman)
    if headings >= (2 if found_in_texts else 1) or (found_in_texts < 2 and _are_language_codes(*roman[:2])):
        return full[0]
    if Levenshtein.normalized_similarity(*roman[:2]) > _COGNATE_LIKENESS:  # Such as português and portugués.
        return None
    others_with_capitals = sum(_has_capitals(row.cells) for row in full[1:])
    stands_out = _has_capitals(cells) and 2 * others_with_capitals < len(full) - 1
    return full[0] if stands_out or any(map(_is_language_name, roman[:2])) else None


def _has_capitals(cells: list[str]) -> bool:
    return all(cell.strip()[0].isupper() for cell in cells[:2])


def _are_language_codes(first: str, second: str) -> bool:
    languages = udhr_languages()
    return first != second and {first, second} <= {*languages["iso639_1"], *languages["iso639_3"]}


def _is_language_name(word: str) -> bool:
    names = [name.split()[0].strip(",").lower() for name in udhr_languages()["name"]]
    likeness = Levenshtein.normalized_similarity
    return len(word) >= _MIN_NAME_LENGTH and bool(
        process.extractOne(word, names, scorer=likeness, score_cutoff=_NAME_LIKENESS)
    )
