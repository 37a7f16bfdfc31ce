"""The words of a ``vocabulary=`` argument."""

import io
import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from relang.errors import InputError
from relang.text.markers import MARKERS
from relang.text.reading import Corpus, FileCorpus, as_file_corpus, file_corpora, file_lines, headword, read_lines
from relang.text.reading.rows import separator_of
from relang.text.tables.word_column import listed_words, only_words, table_words, without_comments, without_symbols
from relang.text.tokenizers import Tokenizer

_LEXICON_ENDINGS = (".dict", ".lex")
# A number alone on the first line, after UTF-8's byte order mark if there is one, as Latin-1 shows it.
_HUNSPELL_COUNT = re.compile(r"(ï»¿)?\s*\d+(\s|$)")
_HUNSPELL_ENCODING = re.compile(r"SET\s+(?:microsoft-)?(\S+?)(-2533)?\s*$")  # Its name for TIS-620 is TIS620-2533.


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
        return listed_words(list(read_lines(words)), "vocabulary=")
    if isinstance(words, Mapping):
        return without_symbols(read_lines(list(words)))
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
        return without_symbols(file)
    lines = list(file_lines(file))
    if file.file_format() == "csv":
        return table_words(without_comments(lines), str(file), separator_of(lines))
    if file.file_format() == "tsv":
        return table_words(without_comments(lines, is_keyman=True), str(file), "\t")
    if file.ending in _LEXICON_ENDINGS:
        return only_words(map(headword, without_comments(lines)), str(file))
    is_called_lexicon = file.ending == ".dic" or "lexicon" in file.path.name.lower()
    return listed_words(lines, str(file), is_called_lexicon=is_called_lexicon)


def _as_hunspell(file: FileCorpus) -> FileCorpus:
    """A ``.dic`` file that begins with a number is Hunspell's, not CMU Sphinx's. Its ``.aff`` has its encoding."""
    if not file.path.is_file() or not _HUNSPELL_COUNT.match(next(iter(_as_bytes(file)), "")):
        return file
    affixes = file.path.with_suffix(".aff")
    settings = _as_bytes(file.at(affixes)) if affixes.is_file() else []
    declared = next(filter(None, map(_HUNSPELL_ENCODING.match, settings)), None)
    return replace(file, format="hunspell", encoding=declared[1] if declared else file.encoding)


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
    return without_symbols(read_lines(list(words)))
