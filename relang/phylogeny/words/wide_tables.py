"""Wide word lists: a row for each concept and a column for each language, or the other way round."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from relang.errors import InputError
from relang.phylogeny.words.cells import is_missing, looks_like_asjp
from relang.phylogeny.words.entries import Choices, Entries, Entry
from relang.text.tables import Table, column_key, one_spelling, some

# Model-written lists of headings, as `_heading` gives them.
#: Neither a language nor a concept is called so.
_NO_WORDS = re.compile(
    r"|.*(notes|comments?|remarks?|glottocode|etymology)|note|sources?|concepticon.*|iso(639.*|code)?|pos|partofspeech"
    r"|(language)?(subgroup|subfamily|subbranch|classification|macroarea)|lang(uage)?(family|code|name|id)|glotto"
    r"|latitude|longitude|url|abbreviation|autonym|semantic(field|category|domain)"
    r"|notas|observa(ciones|ções|tions)|remarques|(an|be)merkung(en)?|примечани[ея]|[ck]omm?ent(ar|aire)\w*"
)
#: No language is called so, but a concept may be. Before the first concept, it is taken to describe the languages.
_NO_LANGUAGE = re.compile(
    r"famil(y|ia|le|ie)|genus|branch|group|dialect|village|town|location|locality|place|district|province|region|area"
    r"|country|speakers?|informant|consultant|date(recorded)?|code|category|class|wordclass|type|description|script"
    r"|definition|domain|field|meaning|references?|page|item|obs|examples?|audio|recording|checked(by)?|loan"
    r"|(notes?(on|for)|notes|comment|remark|gloss).*|.+(note|source|gloss|cognates?|cognacy|cogid|loan)"
)
#: An id, a measure, a Glottocode or a file's name.
_CODE = re.compile(r"[A-Z]{1,3}[-_. ]*\d+|\d+[A-Za-z]?|[a-z]{4}\d{4}|.*\.(wav|mp3|jpg|png)")
#: Headings of the column of concepts that may be in it too.
_ALSO_CONCEPTS = {"language", "meaning", "word"}
#: Fewer cells than this show nothing about their column.
_MIN_CELLS = 3
#: A language has a different word for nearly every concept.
_MIN_CELLS_TO_REPEAT = 8
#: A kind of cell is no sign of anything if more than this share of the table is like it.
_RARE = 0.4


class _Series(NamedTuple):
    """A row or a column: a language's words, a concept's, or something else."""

    name: str
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if not is_missing(cell)]


def read_wide(table: Table, row_role: str, label_place: int, choices: Choices) -> Entries:
    """The entries of a table whose rows are labelled, in one column, with languages or with concepts."""
    places = [place for place in range(len(table.header)) if place != label_place]
    labels = one_spelling(table.column(label_place))
    headings = one_spelling(table.header)
    rows = [
        _Series(label, [row.cells[place] for place in places]) for label, row in zip(labels, table.rows, strict=True)
    ]
    columns = [_Series(headings[place], table.column(place)) for place in places]
    languages, concepts = (rows, columns) if row_role == "language" else (columns, rows)
    kept_languages = _kept(languages, choices, lambda place, key: bool(_NO_LANGUAGE.fullmatch(key)))
    first_concept = len(list(takewhile(_describes_languages, concepts)))
    kept_concepts = _kept(concepts, choices, lambda place, key: place < first_concept or key == "family")

    _check_rows(table, rows, label_place, row_role, kept_concepts if row_role == "language" else kept_languages)
    if choices.skip is None:
        _refuse_other_content(
            table.name,
            [_Series(languages[i].name, [languages[i].cells[j] for j in kept_concepts]) for i in kept_languages],
            [_Series(concepts[j].name, [concepts[j].cells[i] for i in kept_languages]) for j in kept_concepts],
            choices,
        )
    entries = Entries()
    pairs = [(i, j) for i in kept_languages for j in kept_concepts]
    for i, j in pairs if row_role == "language" else sorted(pairs, key=lambda pair: pair[1]):
        entries.rows.append(Entry(languages[i].name, concepts[j].name, languages[i].cells[j]))
    for series, kept in (languages, set(kept_languages)), (concepts, set(kept_concepts)):
        entries.left_out += [one.name for place, one in enumerate(series) if place not in kept and one.name]
    for concept in concepts:
        if column_key(concept.name).endswith("glottocode"):
            entries.glottocodes = {languages[i].name: concept.cells[i] for i in kept_languages}
    return entries


def _kept(series: list[_Series], choices: Choices, is_about_the_words: Callable[[int, str], bool]) -> list[int]:
    """The positions of the rows, or of the columns, that hold words."""
    kept = []
    for place, one in enumerate(series):
        key = _heading(one.name)
        holds_no_words = _NO_WORDS.fullmatch(key) or is_about_the_words(place, key) or _only_numbers(one)
        if choices.uses(one.name) or not (holds_no_words or choices.skips(one.name)):
            kept.append(place)
    return kept


def _heading(name: str) -> str:
    """A name without case, spaces, or the punctuation that a heading may have."""
    return column_key(re.sub(r"[.:?()]", "", name))


def _only_numbers(series: _Series) -> bool:
    """Whether the cells are blanks, numbers or numbered ids. Without digits, ``id`` is Indonesian."""
    are_ids = column_key(series.name) == "id" and all(re.search(r"\d", cell) for cell in series.filled)
    return are_ids or not _has_letters(series)


def _has_letters(series: _Series) -> bool:
    return any(character.isalpha() for cell in series.cells if not is_missing(cell) for character in cell)


def _describes_languages(concept: _Series) -> bool:
    key = _heading(concept.name)
    return bool(_NO_WORDS.fullmatch(key) or _NO_LANGUAGE.fullmatch(key)) or _only_numbers(concept)


def _check_rows(table: Table, rows: list[_Series], label_place: int, role: str, kept_columns: list[int]) -> None:
    """Refuse words without a label, and a second table below or beside the first."""
    heading = column_key(table.header[label_place])
    for (line, _), row in zip(table.rows, rows, strict=True):
        words = _Series(row.name, [row.cells[place] for place in kept_columns])
        if not row.name and _has_letters(words):
            raise InputError(
                f"{table.name}, row {line}: {words.filled[0]!r} has no {role}. Fill in every row, under one header"
            )
    labels = [label for label, _ in groupby(column_key(row.name) for row in rows if row.name)]
    repeats = len(labels) - len(set(labels))
    headings_again = {*labels, *map(column_key, table.header[label_place + 1 :])} - _ALSO_CONCEPTS - {""}
    if heading in headings_again or (repeats > 1 and 4 * repeats > len(labels)):
        raise InputError(
            f"{table.name} has a second block. Join the blocks, with one header and one row for each {role}"
        )


def _refuse_other_content(name: str, languages: list[_Series], concepts: list[_Series], choices: Choices) -> None:
    """Refuse rows and columns with unknown headings whose cells are unlike words."""
    cells = [cell for language in languages for cell in language.filled]
    capitals_are_rare = _share(_is_capitalised, cells) < _RARE and not looks_like_asjp(cells)
    phrases_are_rare = _share(_is_phrase, cells) < _RARE
    codes_are_rare = _share(_CODE.fullmatch, cells) < _RARE
    doubtful = [one.name for one in languages if _is_prose(one.filled) or _is_categories(one.filled)]
    doubtful += [one.name for one in languages if phrases_are_rare and _are_sparse_phrases(one)]
    doubtful += [one.name for one in languages + concepts if codes_are_rare and _are_codes(one.filled)]
    doubtful += [one.name for one in concepts if capitals_are_rare and _are_names(one.filled)]
    if doubtful := [label for label in dict.fromkeys(doubtful) if not choices.uses(label)]:
        raise InputError(
            f"in {name}, the cells of {some(doubtful)} look like remarks, not words. Give skip={doubtful[:12]} "
            f"to leave them out, or skip=[] to read them as words"
        )


def _is_prose(cells: list[str]) -> bool:
    return len(cells) >= _MIN_CELLS and _share(re.compile(r"\w\w+ \w\w+ \w\w+|https?://").match, cells) > 0.5


def _are_sparse_phrases(language: _Series) -> bool:
    """Remarks are made on few rows, and in several words."""
    return 2 * len(language.filled) < len(language.cells) and _share(_is_phrase, language.filled) >= 0.5


def _is_phrase(cell: str) -> bool:
    return re.match(r"\w\w+ \w\w", cell) is not None


def _are_codes(cells: list[str]) -> bool:
    return len(cells) >= _MIN_CELLS and all(map(_CODE.fullmatch, cells))


def _is_categories(cells: list[str]) -> bool:
    return len(cells) >= _MIN_CELLS_TO_REPEAT and 2 * len(set(cells)) < len(cells)


def _are_names(cells: list[str]) -> bool:
    return len(cells) >= _MIN_CELLS and all(map(_is_capitalised, cells))


def _is_capitalised(cell: str) -> bool:
    return cell[0].isupper()


def _share(test: Callable[[str], object], cells: list[str]) -> float:
    return sum(bool(test(cell)) for cell in cells) / max(len(cells), 1)
