"""The one reader: any corpus becomes lines of NFC text."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TypeAlias

from relang.errors import InputError
from relang.text.reading.conllu import conllu_sentences, is_conllu
from relang.text.reading.decoding import LINE_END, MAX_LINE_LENGTH, decode, read_blocks, too_long
from relang.text.reading.folders import expand, expand_all
from relang.text.reading.gutenberg import without_gutenberg
from relang.text.unicode import nfc_lines

#: A ``str`` is text, a ``Path`` is a file (or a folder, or a glob), and any other iterable holds sentences (or files).
Corpus: TypeAlias = str | Path | Iterable[str] | Iterable[Path]

_BOM = "\ufeff"
_BLOCK_CHARACTERS = 1 << 17
_FILE_ENDING = re.compile(r"[^\s/\\]\.(txt|text|gz|bz2|xz|arpa|tsv|csv|tok|conllu)$", re.IGNORECASE)


class Lines(chain[str]):
    """What `read_lines` gives. It remembers its ``corpus``, so that a result is not saved over that."""

    corpus: Corpus


def read_lines(corpus: Corpus, encoding: str | None = None, *, strip_gutenberg: bool = False) -> Iterator[str]:
    """Stream the lines of a corpus, in NFC, without line ends or byte order marks.

    Blank lines are kept, so that line numbers stay true. Only LF, CRLF and CR end a line, and an item of an iterable
    is one line whatever it holds. A CoNLL-U file has a line for each sentence.

    Parameters
    ----------
    corpus
        A ``str`` of text; the ``Path`` of a file, a folder or a glob; or an iterable of sentences or of paths.
    encoding
        The encoding of the files. The default is UTF-8.
    strip_gutenberg
        Whether to blank Project Gutenberg's header and licence, as is done for training text.

    Returns
    -------
    iterator of str
        The lines.

    Raises
    ------
    InputError
        If a file cannot be read or decoded, or a line is too long.

    See Also
    --------
    relang.Parallel : Two corpora whose lines translate each other.

    Examples
    --------
    >>> list(read_lines("uno\\r\\n\\r\\ndos"))
    ['uno', '', 'dos']
    """
    # A sentence from a generator is passed on at once, since the next may depend on the answer to it.
    block_size = _BLOCK_CHARACTERS if strip_gutenberg or isinstance(corpus, Sized) else 0
    lines: Any = Lines.from_iterable(map(_split, _blocks(corpus, encoding, strip_gutenberg, block_size)))
    lines.corpus = corpus
    return lines


def read_text_blocks(corpus: Corpus, encoding: str | None = None, *, strip_gutenberg: bool = False) -> Iterator[str]:
    """The lines of `read_lines`, many to a block, with LF after each. No step of reading a file is taken per line.

    Examples
    --------
    >>> list(read_text_blocks(["uno", "", "dos"]))
    ['uno\\n\\ndos\\n']
    """
    return _blocks(corpus, encoding, strip_gutenberg, _BLOCK_CHARACTERS)


def rereadable(corpus: Corpus, encoding: str | None = None) -> Corpus:
    """The corpus itself if it can be read again; the lines of one that cannot, such as a generator or a pipe."""
    lines = read_lines(corpus, encoding)  # Refuses at once whatever is not a corpus.
    piped = any(path.is_fifo() or path.is_char_device() for path in files_of(corpus) or [])
    return list(lines) if piped or not isinstance(corpus, Sized | os.PathLike) else corpus


def files_of(corpus: object) -> list[Path] | None:
    """The files that a corpus names, with folders and globs expanded; ``None`` if it is not a path or paths."""
    items: Any = corpus if isinstance(corpus, list | tuple) else [corpus]
    if items and all(isinstance(item, os.PathLike) for item in items):
        return expand_all(items)
    return None


def describe(corpus: object, role: str = "the text") -> str:
    """What an error message calls a corpus: its path if it has one, else its ``role``."""
    if isinstance(corpus, io.IOBase):
        return str(getattr(corpus, "name", role))
    return str(corpus) if isinstance(corpus, os.PathLike) else role


def batches(lines: Iterable[str], size: int = 2_000_000) -> Iterator[list[str]]:
    """Group lines into lists of about ``size`` characters."""
    batch: list[str] = []
    filled = 0
    for line in lines:
        batch.append(line)
        filled += len(line) + 8
        if filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def _blocks(corpus: Corpus, encoding: str | None, strip_gutenberg: bool, block_size: int) -> Iterator[str]:
    texts = (map(_tidy, blocks) for blocks in _texts(corpus, encoding, block_size))
    return chain.from_iterable(map(without_gutenberg, texts) if strip_gutenberg else texts)


def _texts(corpus: Corpus, encoding: str | None, block_size: int) -> Iterable[Iterable[str]]:
    """The blocks of each file of a corpus, or of each run of sentences. What is no corpus is refused at once."""
    if isinstance(corpus, os.PathLike):
        return (_file_blocks(path, encoding) for path in expand(Path(corpus)))
    if isinstance(corpus, str):
        _refuse_file_name(corpus)
        return [_text_blocks(LINE_END.sub("\n", corpus) if "\r" in corpus else corpus)]
    if isinstance(corpus, io.RawIOBase | io.BufferedIOBase):
        return [_in_format(decode(corpus, describe(corpus), encoding), describe(corpus))]
    if isinstance(corpus, io.TextIOBase):
        return [_in_format(_sentence_blocks(enumerate(corpus, 1), block_size), describe(corpus))]
    if not isinstance(corpus, Iterable) or isinstance(corpus, bytes | Mapping) or getattr(corpus, "ndim", 1) != 1:
        raise InputError(
            f"a corpus is a str of text, a Path, or an iterable of sentences (such as one column of a table), "
            f"not {type(corpus).__name__}"
        )
    return _item_texts(corpus, encoding, block_size)


def _item_texts(items: Iterable[Any], encoding: str | None, block_size: int) -> Iterator[Iterable[str]]:
    if isinstance(items, list | tuple) and set(map(type, items)) == {str}:
        yield _listed_blocks(items, block_size)
        return
    for is_text, run in groupby(enumerate(items, 1), lambda item: isinstance(item[1], str)):
        if is_text:
            yield _sentence_blocks(run, block_size)
        else:
            yield from (_file_blocks(path, encoding) for path in expand_all([_as_path(*item) for item in run]))


def _as_path(number: int, item: object) -> Path:
    if isinstance(item, os.PathLike):
        return Path(item)
    raise InputError(f"sentence {number:,} is {item!r:.40} ({type(item).__name__}): every sentence must be a str")


def _listed_blocks(sentences: Sequence[str], block_size: int) -> Iterator[str]:
    """`_sentence_blocks` for a list, with no step per sentence in a block whose sentences are each one short line."""
    step = 1 + block_size * len(sentences) // (len(sentences) + sum(map(len, sentences)))
    for start in range(0, len(sentences), step):
        part = sentences[start : start + step]
        block = "\n".join([*part, ""])
        if len(block) <= MAX_LINE_LENGTH and "\r" not in block and block.count("\n") == len(part):
            yield block
        else:
            yield from _sentence_blocks(enumerate(part, start + 1), block_size)


def _sentence_blocks(sentences: Iterable[tuple[int, str]], block_size: int) -> Iterator[str]:
    block: list[str] = []
    filled = 0
    for number, sentence in sentences:
        if len(sentence) > MAX_LINE_LENGTH:
            raise too_long("the text", number)
        if "\n" in sentence or "\r" in sentence:
            sentence = LINE_END.sub(" ", sentence.rstrip("\r\n"))
        block.append(sentence)
        filled += len(sentence) + 1
        if filled > block_size:
            yield "\n".join(block) + "\n"
            block, filled = [], 0
    if block:
        yield "\n".join(block) + "\n"


def _text_blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        last_line = text.rfind("\n", 0, end - 1) + 1
        if end - last_line - text.endswith("\n", 0, end) > MAX_LINE_LENGTH:
            raise too_long("the text", text.count("\n", 0, last_line) + 1)
        yield text[start:end]
        start = end


def _file_blocks(path: Path, encoding: str | None) -> Iterable[str]:
    return _in_format(read_blocks(path, encoding), str(path))


def _in_format(blocks: Iterable[str], name: str) -> Iterable[str]:
    if not is_conllu(name):
        return blocks
    sentences = conllu_sentences(chain.from_iterable(_split(_tidy(block)) for block in blocks), name)
    return _sentence_blocks(enumerate(sentences, 1), _BLOCK_CHARACTERS)


def _tidy(block: str) -> str:
    """A block in NFC, without byte order marks, and with a line end after its last line."""
    block = block.replace(_BOM, "")
    return nfc_lines(block if block.endswith("\n") or not block else block + "\n")


def _split(block: str) -> list[str]:
    return block.split("\n")[:-1]


def _refuse_file_name(text: str) -> None:
    if len(text) > 1000 or "\n" in text:
        return
    spaced = " " in text
    has_folder = "/" in text or "\\" in text
    named_as_file = _FILE_ENDING.search(text) and (has_folder or not spaced) and "://" not in text
    # A bare word is text even if a file happens to have that name.
    on_disk = (has_folder or "." in text) and re.search(r"\w", text) and os.path.exists(text)  # noqa: PTH110
    if named_as_file or on_disk:
        raise InputError(
            f"{text!r} looks like a file name, but a str is taken as text: pass pathlib.Path({text!r}) to read it, "
            f"or [{text!r}] if it is a sentence"
        )
