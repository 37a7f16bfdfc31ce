"""`read`: a file, a folder or a glob as a corpus, with its format, column and encoding."""

import io
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from relang.errors import InputError, OptionError, check_choice, check_integer
from relang.text.reading.blocks import blocks_of_sentences, lines_of, tidy, without_byte_order_marks
from relang.text.reading.decoding import decode, opened
from relang.text.reading.folders import Listing, list_files
from relang.text.reading.formats import (
    FORMAT_OF_ENDING,
    INPUT_FORMATS,
    REFUSAL_OF_ENDING,
    Column,
    OpenFile,
    ending_of,
    read_checked_text,
)


def read(
    path: "str | os.PathLike[str] | IO[bytes]",
    format: str | None = None,
    column: str | int | None = None,
    encoding: str | None = None,
) -> "FileCorpus":
    """A file as a corpus, in a format or with a column that its name does not tell. It is taken wherever a ``Path`` is.

    Nothing is read until the corpus is used. A bare ``Path`` is read in the same way, with the defaults.

    Parameters
    ----------
    path
        A file, which may be compressed; a folder; a glob; or a file that is open in binary mode.
    format
        ``"text"``, ``"csv"``, ``"tsv"``, ``"jsonl"``, ``"parquet"``, ``"srt"``, ``"vtt"``, ``"elan"``, ``"usfm"``,
        ``"conllu"``, ``"kaldi"``, ``"wikiextractor"``, ``"lexicon"`` or ``"hunspell"``. By default each file's ending
        tells it. ``"text"`` reads the lines as they are, whatever they look like.
    column
        A table's column, a JSON key or an ELAN tier. The default is ``sentence`` or ``text``, and for ELAN the tiers
        without a parent. A number is a position from 0, in a CSV or TSV file without a header.
    encoding
        The files' encoding, which wins over the ``encoding=`` of the function that reads them. The default is UTF-8.

    Returns
    -------
    FileCorpus
        Iterating gives its lines: one for each row, record, cue, annotation or verse.

    Raises
    ------
    OptionError
        If the format is not known.

    See Also
    --------
    relang.Parallel : Two corpora whose lines translate each other, such as two columns of one table.

    Examples
    --------
    >>> _ = Path("phrases.csv").write_text('en,gl\\nYes,Si\\n"No, thanks","Non, grazas"\\n')
    >>> list(read("phrases.csv", column="gl"))
    ['Si', 'Non, grazas']
    """
    if format is not None:
        check_choice("format", format, INPUT_FORMATS)
    if isinstance(column, str) and re.fullmatch("0|[1-9][0-9]{0,5}", column):  # As the command gives a position.
        column = int(column)
    if not isinstance(column, str | None):
        column = check_integer("column", column, 0)
    if isinstance(path, str | os.PathLike):
        return FileCorpus(Path(path), format, column, encoding)
    if not isinstance(path, io.IOBase):
        raise InputError(f"read takes the path of a file, a folder or a glob, not {type(path).__name__}")
    return FileCorpus(Path(str(getattr(path, "name", "the text"))), format, column, encoding, path)


@dataclass(frozen=True, repr=False)
class FileCorpus:
    """What `read` gives: files, and how to read them. It is small, so a worker can be sent it and read them itself."""

    path: Path
    format: str | None = None
    column: Column = None
    encoding: str | None = None
    #: A file that the caller has opened. ``path`` is then only its name.
    stream: IO[Any] | None = None
    #: The bytes to read, from the start of one line to that of another, where workers share a file.
    span: tuple[int, int] | None = None

    def __iter__(self) -> Iterator[str]:
        return lines_of(block for file in self.each_file() for block in file.blocks())

    def __str__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        options = {"format": self.format, "column": self.column, "encoding": self.encoding}
        given = "".join(f", {name}={value!r}" for name, value in options.items() if value is not None)
        return f"relang.read({str(self.path)!r}{given})"

    @property
    def files(self) -> dict[str, str]:
        """How each file is read, or why it is left out."""
        return self.describe_files(self.listing())

    def describe_files(self, listing: Listing) -> dict[str, str]:
        """`files`, from a listing at hand."""
        formats = {str(file): self.at(file).file_format() for file in listing.files}
        notes = {file: "read" if name == "text" else f"read as {name}" for file, name in formats.items()}
        return notes | {str(file): f"left out: {reason}" for file, reason in listing.left_out.items()}

    def listing(self) -> Listing:
        """The files that ``path`` stands for."""
        if self.stream is not None:
            return Listing({self.path: [self.path]}, {})
        return list_files(self.path, format_is_declared=self.format is not None)

    def each_file(self) -> list["FileCorpus"]:
        """A corpus for each file."""
        return [self.at(file) for file in self.listing().files]

    def at(self, path: Path) -> "FileCorpus":
        """Another path, read in the same way."""
        return replace(self, path=path)

    def absolute(self) -> "FileCorpus":
        """The same corpus for a worker, which has a working folder of its own."""
        return self.at(self.path.absolute())

    def with_default_encoding(self, encoding: str | None) -> "FileCorpus":
        """The same corpus with ``encoding``, unless it has its own."""
        return replace(self, encoding=self.encoding or encoding)

    @property
    def ending(self) -> str:
        """The ending of one file, in lower case and without that of its compression."""
        return ending_of(self.path)

    def file_format(self) -> str:
        """The format of one file: as declared, or by its ending."""
        return self.format or FORMAT_OF_ENDING.get(self.ending, "text")

    def check_ending(self) -> None:
        """Refuse one file whose ending is that of a format that relang does not read."""
        if self.format is None and self.ending in REFUSAL_OF_ENDING:
            raise InputError(
                f"{self.path} is {REFUSAL_OF_ENDING[self.ending]}. If it is plain text, give format='text'"
            )

    def blocks(self, *, aligned: bool = False) -> Iterator[str]:
        """The text of one file, in NFC. See `read_lines` for ``aligned``."""
        self.check_ending()
        name = self.file_format()
        if self.column is not None and not INPUT_FORMATS[name].has_columns:
            raise OptionError(
                f"column={self.column!r} is for tables, JSON Lines and ELAN, but {self.path} is read as {name}: give "
                f"its format too, as in format='tsv'"
            )
        reader = read_checked_text if self.format is None and name == "text" else INPUT_FORMATS[name].read
        try:
            with self.open(aligned=aligned) as file:
                yield from map(tidy, filter(None, reader(file)))
        except InputError:
            if self.span is not None:  # Read from the start, so that the error has the line's true number.
                deque(replace(self, span=None).blocks(), maxlen=0)
            raise

    @contextmanager
    def open(self, *, aligned: bool = False) -> Iterator[OpenFile]:
        """One file, ready for the reader of its format."""
        name = str(self.path)
        with opened(self.path, self.span) if self.stream is None else nullcontext(self.stream) as stream:
            blocks: Iterable[str]
            if isinstance(stream, io.TextIOBase):
                blocks = blocks_of_sentences(stream)
            else:
                blocks = decode(stream, name, self.encoding, checked=self.format != "text", aligned=aligned)
            yield OpenFile(name, map(without_byte_order_marks, blocks), stream, self.column)
