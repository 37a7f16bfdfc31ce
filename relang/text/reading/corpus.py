"""The one reader of corpora: whatever a user passes becomes lines of NFC text."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import chain, groupby
from pathlib import Path
from typing import Any, TypeAlias

from relang.errors import InputError
from relang.text.reading.blocks import (
    BLOCK_SIZE,
    blocks_of_list,
    blocks_of_sentences,
    blocks_of_text,
    lines_of,
    split_block,
    tidy,
)
from relang.text.reading.boilerplate import without_boilerplate
from relang.text.reading.file_corpus import FileCorpus, read
from relang.text.reading.folders import check_listed
from relang.text.reading.formats import FORMAT_OF_ENDING, passages

#: A ``str`` is text, a ``Path`` is a file (or a folder, or a glob), and any other iterable holds sentences (or files).
Corpus: TypeAlias = str | Path | FileCorpus | Iterable[str] | Iterable[Path | FileCorpus]

_FILE_ENDINGS = (*FORMAT_OF_ENDING, ".gz", ".bz2", ".xz", ".zst", ".arpa", ".tok")
#: Sentences that come one by one are gathered into blocks of this size.
_BLOCK_CHARACTERS = BLOCK_SIZE
#: No path is longer.
_MAX_NAME_LENGTH = 1000


class Lines(chain[str]):
    """What `read_lines` gives. It remembers its ``corpus``, so that a result is not saved over that."""

    corpus: Corpus


def read_lines(
    corpus: Corpus, encoding: str | None = None, *, strip_gutenberg: bool = False, aligned: bool = False
) -> Iterator[str]:
    """Stream the lines of a corpus, in NFC, without line ends or byte order marks.

    Blank lines are kept, so that line numbers stay true. Only LF, CRLF and CR end a line, and an item of an iterable
    is one line whatever it holds. A file is read in the format that its ending declares.

    Parameters
    ----------
    corpus
        A ``str`` of text; the ``Path`` of a file, a folder or a glob, or what `read` gives for one; or an iterable of
        sentences or of those.
    encoding
        The encoding of the files. The default is UTF-8.
    strip_gutenberg
        Whether to blank Project Gutenberg's header and licence, and eBible's ``<range>``, as is done for training text.
    aligned
        Whether the lines are matched with another corpus's by their numbers. A stray CR among lines that end in LF is
        then a space, and not a line end.

    Returns
    -------
    iterator of str
        The lines.

    Raises
    ------
    InputError
        If a file cannot be read or decoded, is not in its format, or has a line that is too long.

    See Also
    --------
    relang.read : Declares a file's format, column and encoding.
    relang.Parallel : Two corpora whose lines translate each other.

    Examples
    --------
    >>> list(read_lines("uno\\r\\n\\r\\ndos"))
    ['uno', '', 'dos']
    """
    # A sentence from a generator is passed on at once, since the next may depend on the answer to it.
    block_size = _BLOCK_CHARACTERS if strip_gutenberg or isinstance(corpus, Sized) else 0
    blocks = _joined(_texts(corpus, encoding, block_size, aligned), strip_gutenberg)
    lines: Any = Lines.from_iterable(map(split_block, blocks))
    lines.corpus = corpus
    return lines


def read_text_blocks(corpus: Corpus, encoding: str | None = None, *, strip_gutenberg: bool = False) -> Iterator[str]:
    """The lines of `read_lines`, many to a block, with LF after each. No step of reading a file is taken per line.

    Examples
    --------
    >>> list(read_text_blocks(["uno", "", "dos"]))
    ['uno\\n\\ndos\\n']
    """
    return _joined(_texts(corpus, encoding, _BLOCK_CHARACTERS, aligned=False), strip_gutenberg)


def file_lines(source: "str | os.PathLike[str] | FileCorpus", encoding: str | None = None) -> Iterator[str]:
    """The lines of a text or of one file that is no corpus, such as a table or a tree, whatever its ending."""
    if isinstance(source, str):
        yield from read_lines(source)
        return
    with as_file_corpus(source, encoding).open() as file:
        yield from lines_of(map(tidy, file.blocks))


def read_verses(corpus: Corpus, encoding: str | None = None) -> dict[str, str] | None:
    """The verses of USFM books by their references, such as ``LUK 1:5``; ``None`` unless every file is USFM."""
    books = file_corpora(corpus, encoding)
    if not books or any(book.file_format() != "usfm" for book in books):
        return None
    verses: dict[str, str] = {}
    for book in books:
        with book.open() as file:
            for passage in passages(file):
                if passage.reference and (text := tidy(passage.text)):  # 5a and 5b have one reference.
                    verses[passage.reference] = f"{verses.get(passage.reference, '')} {text}".lstrip()
    return verses


def rereadable(corpus: Corpus, encoding: str | None = None) -> Corpus:
    """The corpus itself if it can be read again; the lines of one that cannot, such as a generator or a pipe."""
    lines = read_lines(corpus, encoding)  # Refuses at once whatever is not a corpus.
    if files := files_of(corpus):
        return list(lines) if any(path.is_fifo() or path.is_char_device() for path in files) else corpus
    return corpus if isinstance(corpus, Sized) else list(lines)


def file_corpora(corpus: object, encoding: str | None = None) -> list[FileCorpus]:
    """A corpus for each file that a corpus names, with folders and globs expanded; none if it is not only paths."""
    items: Any = corpus if isinstance(corpus, list | tuple) else [corpus]
    return _each_file(items, encoding) if all(map(names_files, items)) else []


def files_of(corpus: object) -> list[Path] | None:
    """The paths of `file_corpora`, or ``None``. They do not tell how the files are read."""
    return [file.path for file in file_corpora(corpus)] or None


def names_files(value: object) -> bool:
    """Whether a value is a path, bare or from `read`."""
    return isinstance(value, os.PathLike) or (isinstance(value, FileCorpus) and value.stream is None)


def as_file_corpus(source: Any, encoding: str | None = None) -> FileCorpus:
    """A path, an open file or what `read` gave, as the last."""
    return (source if isinstance(source, FileCorpus) else read(source)).with_default_encoding(encoding)


def describe(corpus: object, role: str = "the text") -> str:
    """What an error message calls a corpus: its path if it has one, else its ``role``."""
    if isinstance(corpus, io.IOBase):
        return str(getattr(corpus, "name", role))
    return str(corpus) if isinstance(corpus, os.PathLike | FileCorpus) else role


def _joined(texts: Iterable[Iterable[str]], strip_gutenberg: bool) -> Iterator[str]:
    return chain.from_iterable(map(without_boilerplate, texts) if strip_gutenberg else texts)


def _texts(corpus: Corpus, encoding: str | None, block_size: int, aligned: bool) -> Iterable[Iterable[str]]:
    """The blocks of each file of a corpus, or of each run of sentences. What is no corpus is refused at once."""
    if isinstance(corpus, os.PathLike | FileCorpus) or _is_open_file(corpus):
        return (file.blocks(aligned=aligned) for file in _each_file([corpus], encoding))
    if isinstance(corpus, str):
        _refuse_file_name(corpus)
        return [map(tidy, blocks_of_text(corpus))]
    if not isinstance(corpus, Iterable) or isinstance(corpus, bytes | Mapping) or getattr(corpus, "ndim", 1) != 1:
        raise InputError(
            f"a corpus is a str of text, a Path, or an iterable of sentences (such as one column of a table), "
            f"not {type(corpus).__name__}"
        )
    return _item_texts(corpus, encoding, block_size, aligned)


def _is_open_file(corpus: object) -> bool:
    """Whether a corpus is read as a file. A stream of text without a file behind it is only sentences."""
    if isinstance(corpus, io.TextIOBase):
        return os.path.isfile(describe(corpus, ""))  # noqa: PTH113 (never raises)
    return isinstance(corpus, io.IOBase)


def _item_texts(items: Iterable[Any], encoding: str | None, block_size: int, aligned: bool) -> Iterator[Iterable[str]]:
    if isinstance(items, list | tuple) and set(map(type, items)) == {str}:
        yield map(tidy, blocks_of_list(items, block_size))
        return
    for is_text, run in groupby(enumerate(items, 1), lambda item: isinstance(item[1], str)):
        if is_text:
            yield map(tidy, blocks_of_sentences((sentence for _, sentence in run), block_size))
        else:
            files = _each_file([_checked_path(*item) for item in run], encoding)
            yield from (file.blocks(aligned=aligned) for file in files)


def _each_file(sources: list[Any], encoding: str | None) -> list[FileCorpus]:
    corpora = [as_file_corpus(source, encoding) for source in sources]
    check_listed([corpus.path for corpus in corpora if corpus.format is None])
    return [file for corpus in corpora for file in corpus.each_file()]


def _checked_path(number: int, item: object) -> object:
    if isinstance(item, os.PathLike | FileCorpus):
        return item
    raise InputError(f"sentence {number:,} is {item!r:.40} ({type(item).__name__}): every sentence must be a str")


def _refuse_file_name(text: str) -> None:
    if len(text) > _MAX_NAME_LENGTH or "\n" in text:
        return
    has_folder = "/" in text or "\\" in text
    has_ending = text.lower().endswith(_FILE_ENDINGS) and re.search(r"[^\s/\\]\.\w+$", text)
    named_as_file = has_ending and (has_folder or " " not in text) and "://" not in text
    # A bare word is text even if a file happens to have that name.
    on_disk = (has_folder or "." in text) and re.search(r"\w", text) and os.path.exists(text)  # noqa: PTH110
    if named_as_file or on_disk:
        raise InputError(
            f"{text!r} looks like a file name, but a str is taken as text: pass pathlib.Path({text!r}) to read it, "
            f"or [{text!r}] if it is a sentence"
        )
