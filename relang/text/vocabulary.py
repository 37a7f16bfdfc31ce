"""The words of a ``vocabulary=`` argument."""

import io
import os
import re
from collections.abc import Iterable, Iterator

from relang.errors import InputError
from relang.text.reading import Corpus, files_of, read_lines
from relang.text.tokenizers import Tokenizer

_MARKERS = frozenset({"<s>", "</s>", "<unk>", "<UNK>"})
# What OpenFst, Kaldi, SentencePiece and their kind list beside the words.
_SYMBOL = re.compile(r"<(eps|epsilon|blank|blk|pad|sil|SIL|sos/eos)>|#\d+|#nonterm\S*|!SIL|!sil|;;;")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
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
        If there is no word.

    Examples
    --------
    >>> from relang.text import get_tokenizer
    >>> read_vocabulary("<eps> 0\\nSol 1\\n#0 2", get_tokenizer("words"))
    frozenset({'sol'})
    """
    entries: set[str] = set()
    sources: Iterable[Corpus] = files_of(words) or ()
    for source in sources or [words]:
        lines = [line.strip() for line in read_lines(source, encoding) if line.strip()]
        if (column := _word_column(lines, source)) is not None:
            entries.update(word for word in column if not _SYMBOL.fullmatch(word))
        elif isinstance(source, str | os.PathLike | io.IOBase):
            entries.update(word for line in lines for word in line.split())
        else:
            entries.update(lines)
    tokens = {word if word.startswith("<esc:") else tokenizer.as_token(word) for word in entries - _MARKERS}
    if not (tokens := tokens - _MARKERS - {""}):
        raise InputError("vocabulary= has no words")
    return frozenset(tokens)


def _word_column(lines: list[str], source: object) -> Iterable[str] | None:
    """The words, if the lines are a table."""
    if isinstance(source, os.PathLike) and ".csv" in os.fspath(source).lower()[-8:]:
        rows = [list(_cells(line)) for line in lines if not line.startswith("sep=")]
        rows = [row for row in rows if row]
        if all(len(row) == 1 for row in rows):
            return [row[0] for row in rows]
    else:
        rows = [line.split() for line in lines if not line.startswith(";;;")]
    if not rows:
        return None
    for body in (rows, rows[1:]) if len(rows) > 2 else (rows,):  # The first row may be a header.
        if (column := _beside_numbers(body)) is not None:
            return [row[column] for row in body]
    if _is_lexicon(rows) or (isinstance(source, os.PathLike) and all("\t" in line for line in lines)):
        return [_PRONUNCIATION_NUMBER.sub("", row[0]) for row in rows]
    return None


def _cells(line: str) -> Iterator[str]:
    for cell in re.findall(rf"{_QUOTED.pattern}|([^,;\t]+)", line):
        if text := (cell[0].replace('""', '"') or cell[1]).strip():
            yield text


def _beside_numbers(rows: list[list[str]]) -> int | None:
    """Which column has the words, if all rows are a word and its numbers: ``sol 1``, ``7 sol`` or ``1 sol 7``."""
    width = len(rows[0])
    if not 2 <= width <= 4 or any(len(row) != width for row in rows):
        return None
    words = [column for column in range(width) if not all(_NUMBER.fullmatch(row[column]) for row in rows)]
    return words[0] if len(words) == 1 else None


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
