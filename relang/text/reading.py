"""The one reader: any corpus becomes lines of NFC text."""

import codecs
import glob
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeAlias
from unicodedata import normalize

from relang._util.compression import READ_ERRORS, through_codec
from relang.errors import InputError, LimitError, OptionError

#: A ``str`` is text, a ``Path`` is a file (or a folder, or a glob), and any other iterable holds sentences (or files).
Corpus: TypeAlias = str | Path | Iterable[str] | Iterable[Path]

#: Characters in a line. A long novel on one line fits; a file with no line ends at all is not read for ever.
MAX_LINE_LENGTH = 10_000_000

_BLOCK_BYTES = 1 << 17
_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n?|\n")
_NOT_A_TEXT = re.compile(r"\..*|~\$.*|.*~|(readme|licen[cs]e)(\..*)?|thumbs\.db|desktop\.ini", re.IGNORECASE)
_FILE_ENDING = re.compile(r"[^\s/\\]\.(txt|text|gz|bz2|xz|arpa|tsv|csv|tok)$", re.IGNORECASE)


def read_lines(corpus: Corpus, encoding: str | None = None) -> Iterator[str]:
    """Stream the lines of a corpus, in NFC, without line ends or byte order marks.

    Blank lines are kept, so that line numbers stay true. Only LF, CRLF and CR end a line, and an item of an iterable
    is one line whatever it holds.

    Examples
    --------
    >>> list(read_lines("uno\\r\\n\\r\\ndos"))
    ['uno', '', 'dos']
    """
    if isinstance(corpus, os.PathLike):
        return chain.from_iterable(_file_lines(path, encoding) for path in _expand(Path(corpus)))
    if isinstance(corpus, str):
        _refuse_file_name(corpus)
        return iter(_split(_LINE_END.sub("\n", corpus), "the text", 0))
    if isinstance(corpus, io.RawIOBase | io.BufferedIOBase):
        return _lines(_decode(corpus, describe(corpus), encoding), describe(corpus))
    if not isinstance(corpus, Iterable) or isinstance(corpus, bytes | Mapping) or getattr(corpus, "ndim", 1) != 1:
        raise InputError(
            f"a corpus is a str of text, a Path, or an iterable of sentences (such as one column of a table), "
            f"not {type(corpus).__name__}"
        )
    return _item_lines(corpus, encoding)


def read_blocks(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream a file as blocks of whole lines, decoded and with LF line ends, but not normalised."""
    try:
        with path.open("rb") as raw, through_codec(raw, path, "rb") as stream:
            yield from _decode(stream, str(path), encoding)
    except READ_ERRORS as error:
        raise _unreadable(path, error) from error


def rereadable(corpus: Corpus, encoding: str | None = None) -> Corpus:
    """The corpus itself if it can be read again; the lines of one that cannot, such as a generator or a pipe."""
    lines = read_lines(corpus, encoding)  # Refuses at once whatever is not a corpus.
    piped = any(path.is_fifo() or path.is_char_device() for path in files_of(corpus) or [])
    return list(lines) if piped or not isinstance(corpus, Sized | os.PathLike) else corpus


def files_of(corpus: object) -> list[Path] | None:
    """The files that a corpus names, with folders and globs expanded; ``None`` if it is not a path or paths."""
    items: Any = corpus if isinstance(corpus, list | tuple) else [corpus]
    if items and all(isinstance(item, os.PathLike) for item in items):
        return [path for item in items for path in _expand(Path(item))]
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


def _expand(path: Path) -> list[Path]:
    try:
        return _folder_files(path) if path.is_dir() else _matches(path)
    except OSError as error:
        raise _unreadable(path, error) from error


def _folder_files(folder: Path) -> list[Path]:
    if files := sorted(file for file in folder.iterdir() if not file.is_dir() and not _NOT_A_TEXT.fullmatch(file.name)):
        return files
    raise InputError(f"there is no text in {folder}")


def _matches(path: Path) -> list[Path]:
    if not re.search(r"[*?\[]", str(path)) or os.path.lexists(path):
        return [path]
    # Folders that exist are taken literally, so that "corpus [old]/*.txt" works.
    root = next(parent for parent in path.parents if parent.exists())
    names = glob.glob(str(path.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207 (skips dot files)
    if matches := sorted(root / name for name in names if (root / name).is_file()):
        return matches
    raise InputError(f"no file matches {path}")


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


def _item_lines(items: Iterable[object], encoding: str | None) -> Iterator[str]:
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            if len(item) > MAX_LINE_LENGTH:
                raise _too_long("the text", number)
            if "\n" in item or "\r" in item:
                item = _LINE_END.sub(" ", item.rstrip("\r\n"))
            yield normalize("NFC", item.replace(_BOM, ""))
        elif isinstance(item, os.PathLike):
            yield from read_lines(Path(item), encoding)
        else:
            raise InputError(
                f"sentence {number:,} is {item!r:.40} ({type(item).__name__}): every sentence must be a str"
            )


def _file_lines(path: Path, encoding: str | None) -> Iterator[str]:
    return _lines(read_blocks(path, encoding), str(path))


def _lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    seen = 0
    for block in blocks:
        lines = _split(block, name, seen)
        seen += len(lines)
        yield from lines


def _split(block: str, name: str, seen: int) -> list[str]:
    block = block.replace(_BOM, "")
    lines = block.removesuffix("\n").split("\n") if block else []
    if len(block) > MAX_LINE_LENGTH:
        for number, line in enumerate(lines, seen + 1):
            if len(line) > MAX_LINE_LENGTH:
                raise _too_long(name, number)
    return list(map(partial(normalize, "NFC"), lines))


def _decode(stream: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    encoding = encoding or "utf-8"
    try:
        "a".encode(encoding)  # Unlike a codec look-up, this also refuses codecs that are not for text.
    except (LookupError, TypeError) as error:
        raise OptionError(f"encoding={encoding!r} is not known: give a name such as 'cp1252' or 'utf-16'") from error
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    seen, rest, final = 0, "", False
    while not final:
        data = stream.read(_BLOCK_BYTES)
        final = not data
        try:
            text = rest + decoder.decode(data, final)
        except UnicodeError as error:
            raise _undecodable(error, name, encoding, seen) from error
        end = len(text) if final else text.rfind("\n") + 1
        block, rest = text[:end], text[end:]
        seen += block.count("\n")
        if len(rest) > MAX_LINE_LENGTH:
            raise _too_long(name, seen + 1)
        if block:
            yield block


def _undecodable(error: UnicodeError, name: str, encoding: str, seen: int) -> InputError:
    place, cause = seen + 1, str(error)
    if isinstance(error, UnicodeDecodeError):
        place += len(_LINE_END.findall(error.object[: error.start].decode(encoding, "replace")))
        cause = f"byte 0x{error.object[error.start]:02x}"
    return InputError(
        f"{name}, line {place:,}: not valid {encoding} ({cause}). "
        f"Name the file's encoding, as in encoding='cp1252' or encoding='utf-16'"
    )


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}")


def _too_long(name: str, number: int) -> LimitError:
    return LimitError(
        f"{name}, line {number:,}: longer than the limit of {MAX_LINE_LENGTH:,} characters. Put a sentence on each line"
    )
