"""The one check on an output: it is not an input, it can be written, and its ending says what it holds."""

import os
import re
import stat
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from relang.errors import OptionError, OutputError
from relang.files.compression import COMPRESSED_ENDINGS

PathLike: TypeAlias = str | os.PathLike[str]

#: Stands for standard output on every system, also on Windows, which has no such file.
STANDARD_OUTPUT = Path("/dev/stdout")


class Format(NamedTuple):
    """A kind of file. A text format may be compressed, and may have any ending that names no other format."""

    description: str
    endings: tuple[str, ...]
    is_text: bool


FORMATS = {
    "text": Format("plain text", (".txt", ".text"), True),
    "arpa": Format("an ARPA model", (".arpa", ".lm"), True),
    "relang": Format("relang's binary model", (".relang",), False),
    "kenlm": Format("KenLM's binary model", (".klm", ".bin", ".binary"), False),
    "newick": Format("a Newick tree", (".nwk", ".newick", ".tre", ".tree"), True),
    "nexus": Format("a NEXUS file", (".nex", ".nexus"), True),
    "csv": Format("a CSV table", (".csv",), True),
    "tsv": Format("a TSV table", (".tsv",), True),
    "json": Format("JSON", (".json",), True),
    "html": Format("a web page", (".html", ".htm"), True),
    "png": Format("a PNG picture", (".png",), False),
    "svg": Format("an SVG picture", (".svg",), False),
    "pdf": Format("a PDF file", (".pdf",), False),
    "zip": Format("a zip archive", (".zip",), False),
}
MODELS = ("arpa", "relang", "kenlm")
PICTURES = ("png", "svg", "pdf")
TREE_FORMATS = ("newick", "nexus", "csv", "tsv", *PICTURES)

#: Formats that relang never writes. None of these endings is the code of a widely written language, as in ``train.ps``.
_FOREIGN_ENDING = re.compile(
    r"\.(7z|rar|tar|tgz|lz4|lzma|jpe?g|gif|tiff?|webp|eps|docx?|odt|rtf|xlsx?|ods|xml|tmx|jsonl|ya?ml|ipynb|py"
    r"|pkl|pickle|np[yz]|parquet|h5|onnx|safetensors|fst|dmp|mmap|trie"
    # With those above, every ending under which relang would not read plain lines back.
    r"|srt|vtt|eaf|u?sfm|conll(u|x|up)?|cupt|ndjson|pot?|xlf|xliff|properties|strings|textgrid|lift|flextext|usf?x|osis"
    r"|xhtml|sgml?|tei|ve?rt|ttml|dfxp|warc|pages|pptx|epub|xlsm|txz|tbz2|arrow|feather|sqlite)"
)
_WORD_LIST_ENDINGS = (".dic", ".dict", ".combined", ".lex", ".lexicon", ".tsv")
_DESCRIPTOR = re.compile(r"/(?:dev|proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d+)")
_ANY_WRITE_BIT = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class Source(NamedTuple):
    """A file that was read. It is known by its path and by its identity on disk, since either may change."""

    path: Path | None
    identity: tuple[int, int, int]

    @classmethod
    def of(cls, file: Path | int) -> "Source | None":
        """The source for a path or a file descriptor; ``None`` unless it is a regular file."""
        try:
            found = os.stat(file)  # noqa: PTH116 (also takes a descriptor)
        except (OSError, ValueError):
            return None
        if not stat.S_ISREG(found.st_mode):
            return None
        # With the time of the last change, a new file that reuses a deleted one's inode is not mistaken for it.
        return cls(file.resolve() if isinstance(file, Path) else None, (found.st_dev, found.st_ino, found.st_mtime_ns))

    def __reduce__(self) -> tuple[type, tuple[None, tuple[int, int, int]]]:
        # A pickled result may be shared, so it holds no path. The identity still guards the file, until that changes.
        return Source, (None, self.identity)

    def is_same(self, other: "Source") -> bool:
        now = self.path and Source.of(self.path)
        return other.identity in (self.identity, now and now.identity)


def check_output(path: PathLike, formats: Sequence[str], inputs: Iterable[Source] = ()) -> str:
    """Check an output before any work is done, and return the one of ``formats`` that its ending names.

    Parameters
    ----------
    path
        Where the output is to go.
    formats
        Keys of ``FORMATS``. An ending that names no format gets the first of them, unless that is a picture.
    inputs
        The files that the output was made from.

    Raises
    ------
    OptionError
        If the ending names another format.
    OutputError
        If the path is one of the inputs, under any name, or cannot be written.
    """
    check_writable(path)
    check_not_input(Path(path), inputs)
    return format_of(Path(path), formats)


def check_not_input(output: Path | int, inputs: Iterable[Source]) -> None:
    """Refuse an output, a path or a file descriptor, that is one of the inputs."""
    if (existing := Source.of(output)) and any(source.is_same(existing) for source in inputs):
        name = output if isinstance(output, Path) else "standard output"
        raise OutputError(f"cannot write {name}: it is also an input, which would be lost. Choose another name")


def format_of(path: Path, formats: Sequence[str]) -> str:
    """Which of ``formats`` a path's ending names."""
    compressed = path.suffix.lower() in COMPRESSED_ENDINGS
    ending = (path.with_suffix("") if compressed else path).suffix.lower()
    if formats == MODELS and ending in _WORD_LIST_ENDINGS:
        raise OptionError(
            f"cannot write {path}: that is the ending of a word list. For a keyboard or a decoder, use the model's "
            "export method or `relang export`. For the model itself, use .arpa or .relang"
        )
    named = next((name for name, known in FORMATS.items() if ending in known.endings), None)
    says_nothing = named is None and not _FOREIGN_ENDING.fullmatch(ending) and formats[0] not in PICTURES
    if says_nothing or (named == "text" and "text" not in formats and FORMATS[formats[0]].is_text):
        named = formats[0]
    if named is None or named not in formats:
        choices = ", ".join(f"{FORMATS[name].endings[0]} for {FORMATS[name].description}" for name in formats)
        problem = f"its ending stands for {FORMATS[named].description}" if named else "its ending does not fit"
        raise OptionError(f"cannot write {path}: {problem}. Use {choices}")
    if compressed and not FORMATS[named].is_text:
        raise OptionError(f"cannot write {path}: {FORMATS[named].description} is not compressed. Drop {path.suffix}")
    return named


def check_writable(path: PathLike) -> None:
    """Refuse a path that cannot be written, or that is marked read-only (which the system lets root ignore)."""
    if not isinstance(path, str | os.PathLike):
        raise OptionError(f"an output is a path, not {type(path).__name__}")
    try:
        problem = _why_not_writable(os.fspath(path))
    except (OSError, ValueError) as error:
        problem = getattr(error, "strerror", None) or str(error)
    if problem:
        raise OutputError(f"cannot write {path}: {problem}")


def _why_not_writable(name: str) -> str | None:
    path = Path(name)
    if (descriptor := descriptor_of(path)) is not None:
        os.write(descriptor, b"")  # Fails if it is closed, or open only for reading.
        return None
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if name.endswith(("/", os.sep)) or (mode is not None and stat.S_ISDIR(mode)):
        return "it is a folder. Give the name of a file"
    if mode is not None and not (mode & _ANY_WRITE_BIT and os.access(path, os.W_OK)):
        return "it is read-only. Choose another name, or change its permissions"
    if mode is None or stat.S_ISREG(mode):
        folder = path.resolve().parent
        if not folder.is_dir():
            return f"there is no folder {folder}"
        # Windows does not honour the read-only attribute of a folder, so there the trial write decides.
        if sys.platform != "win32" and not folder.stat().st_mode & _ANY_WRITE_BIT:
            return f"the folder {folder} is read-only"
        tempfile.TemporaryFile(dir=folder).close()
    return None


def descriptor_of(path: Path) -> int | None:
    """The file descriptor of this process that a path such as ``/dev/stdout`` stands for, if any."""
    if path == STANDARD_OUTPUT:
        return 1  # The same number on every system.
    seen = set()
    while (path := Path(os.path.realpath(path.parent), path.name)) not in seen:
        seen.add(path)
        if (match := _DESCRIPTOR.fullmatch(str(path))) and match["process"] in (None, str(os.getpid())):
            return int(match["number"])
        if path.is_symlink():
            path = path.parent / path.readlink()
    return None
