"""The words in a list or a table that may also have counts, pronunciations, comments and a header.

An ending declares a table or a lexicon. Other lines are words with white space between, with three exceptions that
Kaldi and its kind write under any name: columns with tabs, a word with its numbers, and a word with its phones. What
only resembles one of those is refused.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from relang.errors import InputError
from relang.text.reading import headword
from relang.text.reading.rows import read_rows, some
from relang.text.tables.table import place_of

# What OpenFst, Kaldi, SentencePiece and their kind list beside the words.
_SYMBOL = re.compile(
    r"<(eps|epsilon|blank|blk|pad|sil|SIL|sos/eos)>|#\d+|#nonterm\S*|!SIL|!sil|\[(PAD|UNK|CLS|SEP|MASK|unused\d+)]"
)
_NUMBER = re.compile(r"[-+]?(\d+([.,'’ \xa0\u202f]\d+)*\.?|\.\d+)([eE][-+]?\d+)? ?%?")
_COUNT_OR_NONE = re.compile(r"\d|^(n/?a|nan|inf(inity)?|none|null|\W+)$", re.IGNORECASE)
_NUMBER_AFTER_SPACE = re.compile(r"(?<=\D) +\d[\d.]*$")  # Where a space was typed for a tab.
# Words after a #. "# 12" is a symbol and its number, and "##ing" a piece of a word.
_WORDED_COMMENT = re.compile(r'"?#+ +[^\W\d]|#\w+ \w\w+ \w')
_FLAGS = re.compile(r"\w/\w")  # sol/B
_MORE_THAN_A_WORD = re.compile(r'\w[/,;=|")]|[/"(]\w|\w:\d|^[-*•]$')  # "sol", word=sol, sol:12, (n.), a bullet
_HEADINGS = ("word", "words", "wordform", "form", "token", "tokens", "headword", "lemma", "lexeme", "sentence", "text")
#: Lines with one cell above a header.
_MAX_TITLES = 5
#: A phone's name is shorter than this on average (AH0, CH, B), and a word is longer.
_MEAN_PHONE_LENGTH = 2.75


def without_comments(lines: list[str], *, is_keyman: bool = False) -> list[str]:
    """Lines that begin with # are comments in Keyman's lists, and in any other where one of them has words."""
    marks = ("#", '"#', ";;;") if is_keyman or any(map(_WORDED_COMMENT.match, lines)) else (";;;",)
    return ["" if line.lstrip().startswith(marks) else line for line in lines]


def listed_words(lines: list[str], name: str, *, is_called_lexicon: bool = False) -> list[str]:
    """The words of lines whose layout no ending declares."""
    lines = [line for line in without_comments(lines) if line.strip()]
    rows = [line.split() for line in lines]
    after_tabs = [line.split("\t")[1].strip() for line in lines if "\t" in line.strip()]
    if len(lines) > 1 and (2 * len(after_tabs) > len(lines) or _is_numeric(after_tabs)):
        return table_words(lines, name, "\t")
    if 2 * sum(map(_is_word_with_numbers, rows)) > len(rows):
        return only_words(_counted_words(rows, name), name)
    if 2 * sum(len(row) > 1 for row in rows) > len(rows):
        spoken = [row for row in rows if len(row) > 1 and not row[0].startswith(("<", "!", "["))]
        if _is_lexicon(spoken, is_called_lexicon):
            return only_words(map(headword, lines), name)
        if is_called_lexicon or _may_be_lexicon(spoken):
            raise InputError(
                f"{name} may be a pronunciation lexicon, or words with spaces between. Give relang.read(path, "
                f"format='lexicon') for the first word of each line, or relang.read(path, format='text') for all"
            )
    return only_words(lines, name)


def table_words(lines: list[str], name: str, separator: str) -> list[str]:
    """The column that a header calls ``word``, or else the first that is not numbers. A row may lack its count."""
    rows = [row.cells for row in read_rows(lines, name, separator, cells_have_lines=False)]
    if not rows:
        return []
    width = max(map(len, rows))
    rows = [cells + [""] * (width - len(cells)) for cells in rows]
    numeric = [_is_numeric([cells[place] for cells in rows[1:] or rows]) for place in range(width)]
    first = next((number for number, cells in enumerate(rows[:_MAX_TITLES]) if sum(map(bool, cells)) > 1), 0)
    if first + 1 < len(rows) and _is_header(rows[first], numeric) and any(numeric):
        first += _is_header(rows[first + 1], numeric)  # A header of two rows.
    has_header = _is_header(rows[first], numeric)
    body = rows[first + 1 :] if has_header else rows
    place = place_of(rows[first], _HEADINGS) if has_header else None
    if place is None:
        place = _first_text_column(body, numeric, name)
    entries = (_NUMBER_AFTER_SPACE.sub("", cells[place]) for cells in body)
    words = [headword(word) for entry in entries for word in entry.split()]
    return only_words(words, name) if width == 1 else without_symbols(words)  # Its separator may be another.


def _first_text_column(rows: list[list[str]], numeric: list[bool], name: str) -> int:
    """Refused if it holds ids or categories, or if the words may stand side by side in one row."""
    places = [place for place in range(len(numeric)) if not numeric[place] and any(row[place] for row in rows)]
    if len(places) > 1:
        kinds = {re.sub(r"\d", "", row[places[0]]) for row in rows}
        if len(kinds) == 1 or 10 * len(kinds) <= len(rows):
            raise InputError(
                f"cannot tell which column of {name} has the words: a row is {some(rows[-1], 6)}. Give "
                f"relang.read(path, column=...) a name, or a position from 0; or put a word on each line"
            )
    return places[0] if places else 0


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return 2 * sum(map(bool, map(_NUMBER.fullmatch, filled))) > len(filled)


def _is_header(cells: list[str], numeric: list[bool]) -> bool:
    """Whether a row has no number above the numbers, and either a known heading or a heading for every column."""
    if any(_COUNT_OR_NONE.search(cell) for cell, is_numeric in zip(cells, numeric, strict=True) if is_numeric):
        return False
    return place_of(cells, _HEADINGS) is not None or (any(numeric) and all(cells[1:]))


def _is_word_with_numbers(row: list[str]) -> bool:
    return len(row) > 1 and sum(not _NUMBER.fullmatch(cell) for cell in row) == 1


def _counted_words(rows: list[list[str]], name: str) -> list[str]:
    """The words of rows with spaces between a word and its numbers. The word may be a number itself."""
    shapes = Counter(tuple(bool(_NUMBER.fullmatch(cell)) for cell in row) for row in rows if _is_word_with_numbers(row))
    numeric = shapes.most_common(1)[0][0]
    place = numeric.index(False)

    def fits(row: list[str]) -> bool:
        return len(row) == len(numeric) and all(map(_NUMBER.fullmatch, row[:place] + row[place + 1 :]))

    body = rows if fits(rows[0]) else rows[1:]  # A header, or the size of a table of symbols.
    if wrong := next((row for row in body if not fits(row)), None):
        raise InputError(
            f"{name} is a table, but the row {' '.join(wrong)!r:.60} is not like the others: remove it, or give "
            f"relang.read(path, format='lexicon') for the first word of each line"
        )
    if all(row[place].endswith(":") for row in body):
        raise InputError(f"{name} has a colon after each word: remove them, or pass a list of the words")
    return [row[place] for row in body]


def _phones(rows: list[list[str]]) -> list[str]:
    """What follows the first word of each row. Kaldi marks a phone's place in the word: AH_B."""
    return [field.partition("_")[0] for row in rows for field in row[1:] if not _NUMBER.fullmatch(field)]


def _is_lexicon(rows: list[list[str]], is_called_lexicon: bool) -> bool:
    """Whether the rows spell their first words: in pieces, or in short phones that recur, about one for a letter."""
    if 2 * sum(row[0] == re.sub("[▁|]|@@|##", "", "".join(row[1:])) for row in rows) > len(rows):
        return True
    phones = _phones(rows)
    phone_length = fmean(map(len, phones or [""]))
    if is_called_lexicon:
        return phone_length <= _MEAN_PHONE_LENGTH
    letters = sum(len(row[0]) for row in rows)
    are_like_phones = phone_length <= min(_MEAN_PHONE_LENGTH, letters / len(rows) / 2)
    return are_like_phones and len(rows) > 1 and len(set(phones)) < len(phones) and 2 * len(phones) > letters


def _may_be_lexicon(rows: list[list[str]]) -> bool:
    """Whether the first words are of another kind than the rest. In running text, they are found in both places."""
    others = [field.casefold() for field in _phones(rows)]
    distinct = set(others)
    if len(rows) < 2 or 2 * sum(row[0].casefold() in distinct for row in rows) >= len(rows):
        return False
    if len(rows) > 2 and all(len(row) == 2 for row in rows):
        return True
    are_short = fmean(map(len, others or [""])) <= _MEAN_PHONE_LENGTH
    return len(distinct) < len(others) if are_short else 4 * len(distinct) < len(others)


def only_words(entries: Iterable[str], name: str) -> list[str]:
    """`without_symbols`, unless many entries have more than a word: Hunspell's flags, or a program's punctuation."""
    words = without_symbols(entries)
    for pattern, share in (_FLAGS, 0.1), (_MORE_THAN_A_WORD, 1 / 3):  # Running text has a few commas.
        found = list(filter(pattern.search, words))
        if len(found) > share * len(words):
            raise InputError(
                f"{name} has more than words, as in {found[0]!r:.40}. Give relang.read(path, format=...): 'hunspell', "
                f"'lexicon', 'csv', or 'text' to take it all; or pass a list of the words"
            )
    return words


def without_symbols(entries: Iterable[str]) -> list[str]:
    """The words of some entries, each of which may be a phrase."""
    return [word for entry in entries for word in entry.split() if not _SYMBOL.fullmatch(word)]
