"""The words of a ``vocabulary=`` argument."""

import io
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from relang.errors import InputError
from relang.text.markers import MARKERS
from relang.text.reading import Corpus, FileCorpus, as_file_corpus, file_corpora, file_lines, headword, read_lines
from relang.text.reading.rows import read_rows, separator_of
from relang.text.tables.table import place_of
from relang.text.tokenizers import Tokenizer

# What OpenFst, Kaldi, SentencePiece and their kind list beside the words.
_SYMBOL = re.compile(
    r"<(eps|epsilon|blank|blk|pad|sil|SIL|sos/eos)>|#\d+|#nonterm\S*|!SIL|!sil|\[(PAD|UNK|CLS|SEP|MASK)]"
)
_NUMBER = re.compile(r"[-+]?(\d+([.,'’ \xa0\u202f]\d+)*|\.\d+)([eE][-+]?\d+)? ?%?")
_COUNT_OR_NONE = re.compile(r"\d|^(n/?a|nan|inf(inity)?|none|null|\W+)$", re.IGNORECASE)
_WORD_AND_COUNT = re.compile(r"[^\s,;]*[^\s,;\d][,;] ?\d+\s*")
_COMMENT = re.compile(r"#+ +[^\W\d]..|#\w+ \w\w+ \w|;;;")
_MORE_THAN_A_WORD = re.compile(r'\w[/,;=|"]|[/"]\w')
_COUNT_AFTER_SPACE = re.compile(r"(?<=\D) +\d+$")
_TYPED = "vocabulary="
_HEADINGS = ("word", "words", "wordform", "form", "token", "tokens", "headword", "lemma", "lexeme")
_LEXICON_NAME = re.compile(r".*lexicon.*|.*\.(dict?|lex)(\.\w+)?", re.IGNORECASE)
#: Lines with one cell above a header.
_MAX_TITLES = 5
#: A rank, a word, its count and its share.
_MAX_COLUMNS = 4
#: A phone's name is shorter than this on average (AH0, CH, B), and a word is longer.
_MEAN_PHONE_LENGTH = 2.75


def read_vocabulary(words: Corpus, tokenizer: Tokenizer, encoding: str | None = None) -> frozenset[str]:
    """The tokens that a ``vocabulary=`` argument lists.

    Parameters
    ----------
    words
        A collection of words, or a mapping from them; a text or file of words with white space between; or a file with
        a word on each line: a symbol table such as Kaldi's ``words.txt``, a list of counts such as Keyman's, a
        pronunciation lexicon or a Hunspell dictionary. `relang.read` declares a file's format or column.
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
        If there is no word, or a file's layout is not certain.

    See Also
    --------
    relang.train : Takes the same as ``vocabulary``.

    Examples
    --------
    >>> from relang.text import get_tokenizer
    >>> read_vocabulary("<eps> 0\\nSol 1\\n#0 2", get_tokenizer("words"))
    frozenset({'sol'})
    """
    is_collection = isinstance(words, Collection) and not isinstance(words, str) and set(map(type, words)) == {str}
    # A function's tokens may be any characters, even spaces, so they are taken as given.
    as_given: Any = words if is_collection and tokenizer.function is not None else None
    entries = set(_entries(words, encoding) if as_given is None else as_given) - MARKERS.keys()
    tokens = {word if word.startswith("<esc:") else tokenizer.as_token(word) for word in entries}
    tokens -= {*MARKERS, ""}
    if not tokens:
        raise InputError("vocabulary= has no words")
    return frozenset(tokens)


def _entries(words: Any, encoding: str | None) -> Iterable[str]:
    if isinstance(words, io.IOBase | FileCorpus):
        words = as_file_corpus(words, encoding)
        return [word for file in words.each_file() for word in _file_words(file)]
    if files := file_corpora(words, encoding):
        return [word for file in files for word in _file_words(file)]
    if isinstance(words, str):
        return _listed_words(list(read_lines(words)), _TYPED)
    if isinstance(words, Mapping):
        return _without_symbols(read_lines(list(words)))
    return map(str.strip, read_lines(words, encoding))


def _file_words(file: FileCorpus) -> Iterable[str]:
    """The words of a file in the format that is declared for it, or else as a list."""
    if file.format is None and file.ending == ".json":
        return _json_words(file)
    if file.format is None and file.ending == ".dic":
        file = _as_hunspell(file)
    if file.format == "text":
        return " ".join(file).split()
    file.check_ending()
    if file.column is not None or file.file_format() not in ("text", "csv", "tsv"):
        return _without_symbols(file)
    lines = list(file_lines(file))
    if file.file_format() == "csv":
        return _table_words(lines, str(file), separator_of(lines))
    if file.file_format() == "tsv":  # As in Keyman's word lists, any line that begins with # is a comment.
        lines = ["" if line.lstrip().startswith("#") else line for line in lines]
        if any("\t" in line.strip() for line in lines):
            return _table_words(lines, str(file), "\t")
    return _listed_words(lines, str(file), is_lexicon=bool(_LEXICON_NAME.fullmatch(file.path.name)))


def _as_hunspell(file: FileCorpus) -> FileCorpus:
    """A ``.dic`` file that begins with a number is Hunspell's, not CMU Sphinx's. Its ``.aff`` has its encoding."""
    affixes = file.path.with_suffix(".aff")
    if not file.path.is_file() or not re.match(r"\W*\d+(\s|$)", next(iter(_as_bytes(file)), "").lstrip("ï»¿")):
        return file
    settings = _as_bytes(file.at(affixes)) if affixes.is_file() else []
    declared = next(filter(None, map(re.compile(r"SET\s+(?:microsoft-)?(\S+)").match, settings)), None)
    encoding = declared[1].removesuffix("-2533") if declared else None  # Hunspell's name for TIS-620 is TIS620-2533.
    return replace(file, format="hunspell", encoding=encoding or file.encoding)


def _as_bytes(file: FileCorpus) -> Iterable[str]:
    """A file's lines with a character for each byte, to find ASCII in a file of unknown encoding."""
    return replace(file, format="text", encoding="latin-1")


def _json_words(file: FileCorpus) -> Iterable[str]:
    try:
        words = json.loads("\n".join(file_lines(file)))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{file} is not valid JSON: {error}") from error
    is_numbered = isinstance(words, dict) and all(isinstance(value, int | float) for value in words.values())
    if not is_numbered and not (isinstance(words, list) and all(isinstance(word, str) for word in words)):
        raise InputError(f"{file} is neither a list of words nor an object from words to numbers: pass the words in it")
    return _without_symbols(read_lines(list(words)))


def _listed_words(lines: list[str], name: str, *, is_lexicon: bool = False) -> Iterable[str]:
    """The words of lines whose layout no ending declares. One that could be read in two ways is refused."""
    lines = [line for line in lines if line.strip() and not _COMMENT.match(line)]
    rows = [line.split() for line in lines]
    after_tabs = [line.split("\t")[1].strip() for line in lines if "\t" in line.strip()]
    if len(lines) > 1 and (2 * len(after_tabs) > len(lines) or _is_numeric(after_tabs)):
        return _table_words(lines, name, "\t")
    if 2 * sum(map(bool, map(_WORD_AND_COUNT.fullmatch, lines))) > len(lines):
        return _table_words(lines, name, separator_of(lines))
    if 2 * sum(map(_is_word_with_numbers, rows)) > len(rows):
        return _without_symbols(_counted_words(rows, name))
    if 2 * sum(len(row) > 1 for row in rows) > len(rows) and (is_lexicon or _is_lexicon(rows, name)):
        return _without_symbols(map(headword, lines))
    words = [word for row in rows for word in row]
    if name != _TYPED and 3 * sum(map(bool, map(_MORE_THAN_A_WORD.search, words))) > len(words):
        raise InputError(
            f"{name} has more than words, as in {next(filter(_MORE_THAN_A_WORD.search, words))!r:.40}. Give "
            f"relang.read(path, format=...): 'hunspell', 'lexicon', 'csv' with column=, or 'text' to take it all"
        )
    return words


def _table_words(lines: list[str], name: str, separator: str) -> Iterable[str]:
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
    return _without_symbols(headword(word) for cell in cells for word in cell.split())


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


def _is_lexicon(rows: list[list[str]], name: str) -> bool:
    """Whether each row is a word and its phones or pieces. A list of words does not repeat short items as phones do."""
    spoken = [row for row in rows if len(row) > 1 and not row[0].startswith(("<", "!", "["))]
    if 2 * sum(row[0] == re.sub("[▁|]|@@|##", "", "".join(row[1:])) for row in spoken) > len(spoken):
        return True
    # Kaldi marks a phone's place in the word: AH_B.
    phones = [field.partition("_")[0] for row in spoken for field in row[1:] if not _NUMBER.fullmatch(field)]
    if len(spoken) < 2 or len(set(phones)) == len(phones) or fmean(map(len, phones)) > _MEAN_PHONE_LENGTH:
        return False
    if fmean(len(row[0]) for row in spoken) >= 2 * fmean(map(len, phones)):
        return True
    raise InputError(
        f"{name} may be a pronunciation lexicon, or short words with spaces between. Give relang.read(path, "
        f"format='lexicon') for the first word of each line, or format='text' for all; or pass a list of the words"
    )


def _without_symbols(entries: Iterable[str]) -> list[str]:
    return [word for entry in entries for word in entry.split() if not _SYMBOL.fullmatch(word)]
