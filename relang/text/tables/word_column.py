"""The words in a list or a table that may also have counts, pronunciations, comments and a header."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from relang.errors import InputError
from relang.text.reading import headword
from relang.text.reading.rows import read_rows, separator_of
from relang.text.tables.table import place_of

# What OpenFst, Kaldi, SentencePiece and their kind list beside the words.
_SYMBOL = re.compile(
    r"<(eps|epsilon|blank|blk|pad|sil|SIL|sos/eos)>|#\d+|#nonterm\S*|!SIL|!sil|\[(PAD|UNK|CLS|SEP|MASK)]"
)
_NUMBER = re.compile(r"[-+]?(\d+([.,'’ \xa0\u202f]\d+)*|\.\d+)([eE][-+]?\d+)? ?%?")
_COUNT_OR_NONE = re.compile(r"\d|^(n/?a|nan|inf(inity)?|none|null|\W+)$", re.IGNORECASE)
_WORD_AND_COUNT = re.compile(r"[^\s,;]*[^\s,;\d][,;] ?\d+\s*")  # sol,12
_COUNT_AFTER_SPACE = re.compile(r"(?<=\D) +\d+$")  # Where a space was typed for a tab.
# Words after a #, or the CMU dictionary's mark. "# 12" is a symbol and its number, and "##ing" a piece of a word.
_COMMENT = re.compile(r"#+ +[^\W\d]..|#\w+ \w\w+ \w|;;;")
_MORE_THAN_A_WORD = re.compile(r'\w[/,;=|"]|[/"]\w')  # sol/B, "sol", word=sol
_HEADINGS = ("word", "words", "wordform", "form", "token", "tokens", "headword", "lemma", "lexeme")
#: Lines with one cell above a header.
_MAX_TITLES = 5
#: A rank, a word, its count and its share.
_MAX_COLUMNS = 4
#: A phone's name is shorter than this on average (AH0, CH, B), and a word is longer.
_MEAN_PHONE_LENGTH = 2.75


def listed_words(lines: list[str], name: str, *, is_called_lexicon: bool = False) -> Iterable[str]:
    """The words of lines whose layout no ending declares. One that could be read in two ways is refused."""
    lines = [line for line in lines if line.strip() and not _COMMENT.match(line)]
    rows = [line.split() for line in lines]
    after_tabs = [line.split("\t")[1].strip() for line in lines if "\t" in line.strip()]
    if len(lines) > 1 and (2 * len(after_tabs) > len(lines) or _is_numeric(after_tabs)):
        return table_words(lines, name, "\t")
    if 2 * sum(map(bool, map(_WORD_AND_COUNT.fullmatch, lines))) > len(lines):
        return table_words(lines, name, separator_of(lines))
    if 2 * sum(map(_is_word_with_numbers, rows)) > len(rows):
        return without_symbols(_counted_words(rows, name))
    if 2 * sum(len(row) > 1 for row in rows) > len(rows) and _is_lexicon(rows, name, is_called_lexicon):
        return without_symbols(map(headword, lines))
    words = [word for row in rows for word in row]
    if 3 * sum(map(bool, map(_MORE_THAN_A_WORD.search, words))) > len(words):
        raise InputError(
            f"{name} has more than words, as in {next(filter(_MORE_THAN_A_WORD.search, words))!r:.40}. Give "
            f"relang.read(path, format=...): 'hunspell', 'lexicon', 'csv' with column=, or 'text' to take it all; "
            f"or pass a list of the words"
        )
    return words


def table_words(lines: list[str], name: str, separator: str) -> Iterable[str]:
    """The column that a header calls ``word``, or else the first that is not numbers. A row may lack its count."""
    rows = [row.cells for row in read_rows([line for line in lines if not _COMMENT.match(line)], name, separator)]
    if not rows:
        return []
    width = max(map(len, rows))
    rows = [cells + [""] * (width - len(cells)) for cells in rows]
    numeric = [_is_numeric([cells[place] for cells in rows[1:] or rows]) for place in range(width)]
    first = next((number for number, cells in enumerate(rows[:_MAX_TITLES]) if sum(map(bool, cells)) > 1), 0)
    if first + 1 < len(rows) and _is_header(rows[first], numeric) and any(numeric):
        first += _is_header(rows[first + 1], numeric)  # A header of two rows.
    has_header = _is_header(rows[first], numeric)
    place = place_of(rows[first], _HEADINGS) if has_header else None
    if place is None:
        place = next((place for place in range(width) if not numeric[place] and any(row[place] for row in rows)), 0)
    cells = [_COUNT_AFTER_SPACE.sub("", row[place]) for row in rows[first + 1 if has_header else 0 :]]
    return without_symbols(headword(word) for cell in cells for word in cell.split())


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return 2 * sum(map(bool, map(_NUMBER.fullmatch, filled))) > len(filled)


def _is_header(cells: list[str], numeric: list[bool]) -> bool:
    """Whether a row has no number above the numbers, and either a known heading or a heading for every column."""
    if any(_COUNT_OR_NONE.search(cell) for cell, is_numeric in zip(cells, numeric, strict=True) if is_numeric):
        return False
    return place_of(cells, _HEADINGS) is not None or (any(numeric) and all(cells[1:]))


def _is_word_with_numbers(row: list[str]) -> bool:
    return 2 <= len(row) <= _MAX_COLUMNS and sum(not _NUMBER.fullmatch(cell) for cell in row) == 1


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
    return [row[place] for row in body]


def _is_lexicon(rows: list[list[str]], name: str, is_called_lexicon: bool) -> bool:
    """Whether each row is a word and its phones or pieces. A list of words does not repeat short items as phones do."""
    spoken = [row for row in rows if len(row) > 1 and not row[0].startswith(("<", "!", "["))]
    if 2 * sum(row[0] == re.sub("[▁|]|@@|##", "", "".join(row[1:])) for row in spoken) > len(spoken):
        return True
    # Kaldi marks a phone's place in the word: AH_B.
    phones = [field.partition("_")[0] for row in spoken for field in row[1:] if not _NUMBER.fullmatch(field)]
    phone_length = fmean(map(len, phones or [""]))
    are_short = phone_length <= _MEAN_PHONE_LENGTH
    if is_called_lexicon and are_short:
        return True
    if not is_called_lexicon:
        if len(spoken) < 2 or len(set(phones)) == len(phones) or not are_short:
            return False
        if fmean(len(row[0]) for row in spoken) >= 2 * phone_length:
            return True
    raise InputError(
        f"{name} may be a pronunciation lexicon, or words with spaces between. Give relang.read(path, "
        f"format='lexicon') for the first word of each line, or format='text' for all; or pass a list of the words"
    )


def without_symbols(entries: Iterable[str]) -> list[str]:
    """The words of some entries, each of which may be a phrase."""
    return [word for entry in entries for word in entry.split() if not _SYMBOL.fullmatch(word)]
