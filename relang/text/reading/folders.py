"""Which files a folder or a glob stands for. A file is left out only if it is certainly no text of the corpus."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from relang.errors import InputError
from relang.files import FORMATS, MODELS
from relang.text.reading.decoding import opened, unreadable
from relang.text.reading.formats import FORMAT_OF_ENDING, REFUSAL_OF_ENDING, ending_of, uncompressed

_SYSTEM_NAME = re.compile(r"\..*|~\$.*|.*~|#.*#|thumbs\.db|desktop\.ini|makefile|__macosx|__pycache__")
_ABOUT_THE_DATA = re.compile(
    r"(.*[-_. ])?read[-_ ]?me([-_. ].*)?"
    r"|(licen[cs]e|copying)([-_.](mit|apache|bsd|l?gpl|cc)(?![a-uw-z])[-\w.]*)?(\.(txt|md|rst|html|pdf))?"
    r"|(changelog|citation|contributing|md5sums|sha256sums)(\.(txt|md|rst|cff|bib))?"
)
_OWN_FORMATS = (*MODELS, "newick", "nexus", "png", "svg")
# Model-written lists. An ending that is also the code of a widely written language, as in train.pl, is in none of them.
_NO_TEXT = {
    "a picture or a recording": ".jpg .jpeg .gif .tif .tiff .bmp .webp .eps .ico .wav .mp3 .mp4 .m4a .flac .ogg .opus",
    "code or settings": ".py .pyc .ipynb .rmd .exe .lnk .yaml .yml .toml .ini .cfg .conf .lock .bib .md5 .sha256 .pfsx",
    "a model": ".pkl .pickle .npy .npz .h5 .onnx .safetensors .fst .dmp .model .vocab",
    "a result": " ".join(ending for name in _OWN_FORMATS for ending in FORMATS[name].endings) + " .phy",
}
_REASON_OF_ENDING = {ending: reason for reason, endings in _NO_TEXT.items() for ending in endings.split()}
#: Languages' codes that are also the endings of binary files, from which a text is easily told.
_BINARY_OR_CODE = (".bin", ".tif", ".bmp", ".wav", ".pkl", ".npy")
#: A copy of a file beside it is left out. Any other file with one of these endings may be a text.
_COPY_ENDINGS = (".bak", ".orig", ".old", ".backup", ".swp", ".tmp", ".part", ".crdownload", ".log")
#: What eBible.org and Paratext put beside books in USFM: the copyright, signatures, styles and settings.
_BESIDE_A_BIBLE = (".htm", ".asc", ".css", ".xml", ".ldml", ".vrs", ".sty", ".ssf", ".lds")
#: How much of a file is looked at to see what it is.
_PEEK_BYTES = 1 << 16
_MAX_PLOT_BYTES = 1 << 23
_WILDCARD = re.compile(r"[*?\[]")


class Listing(NamedTuple):
    """The files to read, under each entry of a folder or match of a glob; and those left out, with the reason."""

    entries: dict[Path, list[Path]]
    left_out: dict[Path, str]

    @property
    def files(self) -> list[Path]:
        return [file for files in self.entries.values() for file in files]


def list_files(path: Path, *, format_is_declared: bool = False) -> Listing:
    """The files of a folder and its subfolders, or of a glob, in order of name. A file is itself."""
    try:
        if path.is_dir():
            entries = sorted(path.iterdir())
        elif _WILDCARD.search(str(path)) and not os.path.lexists(path):
            entries = _matches(path)
        else:
            return Listing({path: [path]}, {})
        visited = {folder.resolve() for folder in {entry.parent for entry in entries}}
        found = {entry: list(_files_under(entry, visited)) for entry in entries}
        left_out = _sort_out([file for files in found.values() for file in files], format_is_declared)
    except OSError as error:
        raise unreadable(Path(error.filename or path), error) from error
    kept = {entry: [file for file in files if file not in left_out] for entry, files in found.items()}
    if not any(kept.values()):
        raise InputError(f"there is no text in {path}" + (f", only {_some(list(left_out))}" if left_out else ""))
    return Listing({entry: files for entry, files in kept.items() if files}, left_out)


def check_listed(paths: Sequence[Path]) -> None:
    """Refuse a list with a file that a folder would leave out, as a shell's ``*`` may give. One alone is trusted."""
    files = [path for path in paths if os.path.isfile(path)] if len(paths) > 1 else []  # noqa: PTH113 (never raises)
    if left_out := _sort_out(files, format_is_declared=False):
        raise InputError(
            f"not text: {_some(list(left_out))}. Name only the texts, or their folder; to read such a file all the "
            f"same, give relang.read(path, format='text')"
        )


def _matches(pattern: Path) -> list[Path]:
    # Folders that exist are taken literally, so that "corpus [old]/*.txt" works.
    root = next(parent for parent in pattern.parents if parent.exists())
    names = glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207 (skips dot files)
    # With **, the pattern itself says which of a subfolder's files are meant.
    if matches := sorted(root / name for name in names if "**" not in pattern.parts or (root / name).is_file()):
        return matches
    raise InputError(f"no file matches {pattern}")


def _files_under(top: Path, visited: set[Path]) -> Iterator[Path]:
    """The files under a path. A hidden folder is not entered, and stands for its files."""
    waiting = [top]
    while waiting:
        path = waiting.pop()
        if not path.is_dir() or _SYSTEM_NAME.fullmatch(path.name.lower()):
            yield path
        elif path.resolve() not in visited:  # A link may lead back.
            visited.add(path.resolve())
            waiting += sorted(path.iterdir(), reverse=True)


def _sort_out(files: Sequence[Path], format_is_declared: bool) -> dict[Path, str]:
    """The files to leave out, with the reason. One that may hold text but cannot be read as it stands is an error."""
    coded = [uncompressed(file) for file in files if _ends_in_a_code(ending_of(file))]
    coded_stems = {file.with_suffix("") for file in coded if len(file.suffix) == len(".ibo")}
    coded_folders = {file.parent for file in coded}
    bibles = {file.parent for file in files if FORMAT_OF_ENDING.get(ending_of(file)) == "usfm"}
    left_out = {}
    for file in files:
        ending = ending_of(file)
        is_about_a_bible = file.parent in bibles and ending in _BESIDE_A_BIBLE
        reason = "about the data" if is_about_a_bible else _reason_to_leave_out(file)
        # Beside train.ibo, the ending of train.bin or train.tre may be a language's code as well.
        shares_a_stem = len(ending) == len(".ibo") and uncompressed(file).with_suffix("") in coded_stems
        may_be_coded = shares_a_stem or (ending in _BINARY_OR_CODE and file.parent in coded_folders)
        if reason is not None and reason == _REASON_OF_ENDING.get(ending) and may_be_coded and _is_prose(file):
            continue
        if reason is not None:
            left_out[file] = reason
        elif not format_is_declared and (refusal := _refusal(ending)):
            raise InputError(f"{file} is {refusal}. To leave it out, name the others, as in '{file.parent / '*.txt'}'")
    return left_out


def _reason_to_leave_out(file: Path) -> str | None:
    name = file.name.lower()
    ending = ending_of(file)
    if _SYSTEM_NAME.fullmatch(name):
        return "a hidden or temporary file"
    if _ABOUT_THE_DATA.fullmatch(name):
        return "about the data"
    if ending in _COPY_ENDINGS and ending != ".log":
        original = uncompressed(file).with_suffix("")
        return "a backup" if os.path.lexists(original) or os.path.lexists(f"{original}.txt") else None
    if _is_own_table_or_plot(file, ending):
        return "a result"
    return _REASON_OF_ENDING.get(ending)


def _refusal(ending: str) -> str | None:
    if ending in _COPY_ENDINGS and ending != ".bak":  # Bashkir is too widely written to refuse.
        return "a log or an old copy by its ending: if it is a text, give relang.read(path, format='text')"
    return REFUSAL_OF_ENDING.get(ending)


@cache
def _ends_in_a_code(ending: str) -> bool:
    known = FORMAT_OF_ENDING.keys() | REFUSAL_OF_ENDING.keys() | _REASON_OF_ENDING.keys() | {*_COPY_ENDINGS, ".md"}
    return re.fullmatch(r"\.[a-z]{2,3}", ending) is not None and ending not in known


def _is_prose(file: Path) -> bool:
    """Whether a file is neither binary nor a tree or a picture in text."""
    start = _first_bytes(file)
    return b"\0" not in start and not start.startswith((b"(", b"#NEXUS", b"<?xml", b"\x89PNG"))


def _is_own_table_or_plot(file: Path, ending: str) -> bool:
    """Whether a file is a PDF from matplotlib, or a table whose rows are named as its columns are."""
    if ending == ".pdf":
        return file.is_file() and file.stat().st_size < _MAX_PLOT_BYTES and b"(Matplotlib " in file.read_bytes()
    if ending not in (".csv", ".tsv"):
        return False
    header, _, rows = _first_bytes(file).partition(b"\n")
    names = re.split(rb"[,\t]", header.strip(b"\r"))
    first_row = re.split(rb"[,\t]", rows, maxsplit=2)
    return len(names) > 1 and len(first_row) > 2 and first_row[0] == names[1] and first_row[1][:1].isdigit()


def _first_bytes(file: Path) -> bytes:
    if not file.is_file():  # A pipe can be read only once.
        return b""
    with opened(file) as stream:
        return stream.read(_PEEK_BYTES)


def _some(files: Sequence[Path]) -> str:
    return ", ".join(map(str, files[:5])) + (f" and {len(files) - 5:,} more" if len(files) > 5 else "")
