"""The words of a ``vocabulary=`` argument."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterable

from relang.errors import InputError
from relang.text.markers import MARKERS
from relang.text.reading import Corpus, describe, file_lines, files_of, read_lines
from relang.text.tokenizers import Tokenizer

# What OpenFst, Kaldi, SentencePiece and their kind list beside the words.
_SYMBOL = re.compile(r"<(eps|epsilon|blank|blk|pad|sil|SIL|sos/eos)>|#\d+|#nonterm\S*|!SIL|!sil|;;;")
_NUMBER = re.compile(r"[-+]?(\d+([.,'’ \xa0\u202f]\d+)*|\.\d+)([eE][-+]?\d+)? ?%?")
_SPACES = re.compile("[ \t]+")
_CSV = re.compile(r"\.csv(\.(gz|bz2|xz))?$", re.IGNORECASE)
_HEADERS = ("word", "words", "token", "tokens", "form", "lemma", "headword")
#: A rank, a word, its count and its share.
_MAX_COLUMNS = 4
_PRONUNCIATION_NUMBER = re.compile(r"(?<=.)\(\d+\)$")  # As in the CMU dictionary's "read(2)".
#: A phone's name is shorter than this on average (AH0, CH, B), and a word is longer.
_MEAN_PHONE_LENGTH = 2.75
#: A Chinese character has up to this many phones, and a letter of an alphabet fewer.
_PHONES_PER_LETTER = 4


def read_vocabulary(words: Corpus, tokenizer: Tokenizer, encoding: str | None = None) -> frozenset[str]:
    """The tokens that a ``vocabulary=`` argument lists.

    Parameters
    ----------
    words
        A collection of words; or a text or file of words with white space between; or a table with a word on each
        line: a symbol table such as Kaldi's ``words.txt``, a list of counts, SentencePiece's ``.vocab`` or a
        pronunciation lexicon.
    tokenizer
        Each word is put in the form that it gives.
    encoding
        The encoding of the files. The default is UTF-8.

    Returns
    -------
    frozenset of str
        The words, without ``<s>``, ``</s>`` and ``<unk>``, or a table's symbols such as ``<eps>`` and ``#0``.

    Raises
    ------
    InputError
        If there is no word, or a row of a table is not like the others.

    See Also
    --------
    relang.train : Takes the same as ``vocabulary``.

    Examples
    --------
    >>> from relang.text import get_tokenizer
    >>> read_vocabulary("<eps> 0\\nSol 1\\n#0 2", get_tokenizer("words"))
    frozenset({'sol'})
    """
    entries: set[str] = set()
    sources: Iterable[Corpus] = files_of(words) or ()
    for source in sources or [words]:
        lines = [
            line
            for line in (file_lines if isinstance(source, os.PathLike) else read_lines)(source, encoding)
            if line.strip()
        ]
        if (column := _word_column(lines, describe(source, "vocabulary="))) is not None:
            entries.update(word for word in column if not _SYMBOL.fullmatch(word))
        elif isinstance(source, str | os.PathLike | io.IOBase):
            entries.update(word for line in lines for word in line.split())
        else:
            entries.update(map(str.strip, lines))
    tokens = {word if word.startswith("<esc:") else tokenizer.as_token(word) for word in entries - MARKERS.keys()}
    if not (tokens := tokens - MARKERS.keys() - {""}):
        raise InputError("vocabulary= has no words")
    return frozenset(tokens)


def _word_column(lines: list[str], name: str) -> list[str] | None:
    """The words, if the lines are a table."""
    if delimited := _delimited_rows(lines, name):
        return _first_text_column(delimited, name)
    rows = [_SPACES.split(line.strip()) for line in lines if not line.startswith(";;;")]
    if 2 * sum(map(_is_word_with_numbers, rows)) > len(rows):
        return _first_text_column(rows, name)
    return [_PRONUNCIATION_NUMBER.sub("", row[0]) for row in rows] if _is_lexicon(rows) else None


def _delimited_rows(lines: list[str], name: str) -> list[list[str]]:
    """The cells of a CSV file, or of lines with a tab on each; otherwise nothing."""
    if _CSV.search(name):
        lines = [line for line in lines if not line.startswith("sep=")]
        delimiter = max(",;\t", key=lambda mark: sum(mark in line for line in lines))
        try:
            rows = list(csv.reader(lines, delimiter=delimiter))
        except csv.Error as error:
            raise InputError(f"{name}: {error}") from error
    else:
        rows = [line.split("\t") for line in lines if "\t" in line.strip()]
        rows = rows if len(rows) == len(lines) > 1 else []
    return [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]


def _is_word_with_numbers(row: list[str]) -> bool:
    return 2 <= len(row) <= _MAX_COLUMNS and sum(not _NUMBER.fullmatch(cell) for cell in row) == 1


def _first_text_column(rows: list[list[str]], name: str) -> list[str]:
    """The first column that is not mostly numbers, without its header."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    full = [row for row in rows if len(row) == width]
    numeric = [2 * sum(bool(_NUMBER.fullmatch(row[column])) for row in full) >= len(full) for column in range(width)]
    column = numeric.index(False) if False in numeric else 0

    def fits(row: list[str]) -> bool:
        numbers = (cell for place, cell in enumerate(row) if place != column and numeric[place])
        return len(row) == width and all(map(_NUMBER.fullmatch, numbers))

    if not fits(rows[0]) or (not any(numeric) and rows[0][column].lower() in _HEADERS):
        rows = rows[1:]
    if wrong := next((row for row in rows if not fits(row)), None):
        raise InputError(
            f"{name} is a table, but the row {' '.join(wrong)!r:.60} is not like the others: "
            f"remove it, or give a word on each line"
        )
    return [_PRONUNCIATION_NUMBER.sub("", row[column]) for row in rows]


def _is_lexicon(rows: list[list[str]]) -> bool:
    """Whether each row is a word and its phones: short symbols, about as many as the word has letters."""
    spoken = [row for row in rows if len(row) > 1 and not row[0].startswith(("<", "!", "["))]
    if not spoken or sum(len(row) == 1 for row in rows) > 0.1 * len(rows):
        return False
    phones = [phone for row in spoken for phone in row[1:] if not _NUMBER.fullmatch(phone)]
    names = {phone.partition("_")[0] for phone in phones}  # Kaldi marks a phone's place in the word: AH_B.
    letters = sum(len(row[0]) for row in spoken)
    short = sum(map(len, names)) <= _MEAN_PHONE_LENGTH * len(names)
    lengths = sum(len(phone.partition("_")[0]) for phone in phones)
    shorter_than_words = lengths / max(len(phones), 1) < 0.75 * letters / len(spoken) or not spoken[-1][0].isascii()
    return short and shorter_than_words and len(spoken) < len(phones) <= _PHONES_PER_LETTER * letters
