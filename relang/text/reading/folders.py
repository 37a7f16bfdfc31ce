"""Which files a folder, a glob or a list of paths stands for. A file's name says whether it is text."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from pathlib import Path

from relang.errors import InputError
from relang.files import COMPRESSED_ENDINGS, FORMATS, MODELS
from relang.text.reading.decoding import unreadable


class _Kind(Enum):
    TEXT = auto()
    #: Holds no text of the corpus, and is left out of a folder.
    OTHER = auto()
    #: May hold text among other columns.
    TABLE = auto()
    #: May hold text among markup, so it can be neither read nor left out.
    DOCUMENT = auto()


# Model-written lists. An ending that is also the code of a widely written language, as in train.pl, is in none of them.
_OTHER_ENDINGS = """
    .jpg .jpeg .gif .tif .tiff .bmp .webp .eps .ico .wav .mp3 .mp4 .m4a .flac .ogg .py .pyc .ipynb .rmd .exe .lnk
    .yaml .yml .toml .ini .cfg .conf .lock .log .bib .cff .md5 .sha256 .pkl .pickle .npy .npz .h5 .onnx .safetensors
    .fst .dmp .model .vocab .phy .orig .old .backup .swp .tmp .part .crdownload
"""
_DOCUMENT_ENDINGS = """
    .xls .xlsx .ods .parquet .json .jsonl .xml .html .htm .xhtml .sgm .sgml .tei .tmx .xlf .xliff .po .eaf .flextext
    .textgrid .conll .conllx .conllup .cupt .vrt .vert .srt .vtt .pdf .doc .docx .odt .rtf .epub .zip .tar .tgz .7z
    .rar .zst
"""
_RESULT_ENDINGS = [ending for name in (*MODELS, "newick", "nexus", "png", "svg") for ending in FORMATS[name].endings]
_KINDS = {
    **dict.fromkeys(_RESULT_ENDINGS + _OTHER_ENDINGS.split(), _Kind.OTHER),
    **dict.fromkeys((".csv", ".tsv"), _Kind.TABLE),
    **dict.fromkeys(_DOCUMENT_ENDINGS.split(), _Kind.DOCUMENT),
}
_SYSTEM_NAME = re.compile(r"\..*|~\$.*|.*~|#.*#|thumbs\.db|desktop\.ini|makefile|__macosx|__pycache__")
_ABOUT_THE_DATA = re.compile(
    r"(.*[-_. ])?read[-_ ]?me([-_. ].*)?|(licen[cs]es?|copying|changelog|citation|contributing|md5sums|sha256sums)"
    r"([-_. ].*)?"
)
# A table or a document of one of these names describes the texts beside it, or is a result made from them.
_BESIDE_THE_DATA = re.compile(
    r"(meta(data)?|manifest|index|stats|languages|sources|config|trees?|distances?|matrix|results?|report)([-_. ].*)?"
)
#: A file that is named alone is taken for text, unless it has one of these endings.
_MODEL_NAME = re.compile(r".*\.(arpa(\.(gz|bz2|xz))?|relang|klm|lm\.bin)")
_WILDCARD = re.compile(r"[*?\[]")


def expand(path: Path) -> list[Path]:
    """The text files of a folder and its subfolders, or of a glob, in order of name; a file is itself."""
    return [file for _, files in _contents(path) for file in files]


def expand_all(paths: Sequence["os.PathLike[str]"]) -> list[Path]:
    """`expand` for each of a list of paths."""
    listed = list(map(Path, paths))
    check_texts(listed, tables=True)
    return [file for path in listed for file in expand(path)]


def entries_of(path: Path) -> list[Path]:
    """The text files, and the subfolders with text, that a folder holds or a glob matches."""
    return [entry for entry, _ in _contents(path)]


def check_texts(paths: Sequence[Path], *, tables: bool) -> None:
    """Refuse a list in which a file is not text, as a shell's ``*`` may give. One file alone is taken on trust."""
    allowed = (_Kind.TEXT, _Kind.TABLE) if tables else (_Kind.TEXT,)
    if len(paths) > 1 and (wrong := [path for path in paths if _kind(path) not in allowed and os.path.isfile(path)]):  # noqa: PTH113 (never raises)
        raise _not_text(wrong)


def _contents(path: Path) -> list[tuple[Path, list[Path]]]:
    """Each entry of a folder or a glob that has text, with its files."""
    try:
        if path.is_dir():
            entries = sorted(path.iterdir())
        elif _WILDCARD.search(str(path)) and not os.path.lexists(path):
            entries = _matches(path)
        elif _MODEL_NAME.fullmatch(path.name.lower()):
            raise InputError(f"{path} is a language model by its ending, but text is needed here")
        else:
            return [(path, [path])]
        visited = {folder.resolve() for folder in {entry.parent for entry in entries}}
        found = [(entry, [(file, _kind(file)) for file in _files_under(entry, visited)]) for entry in entries]
    except OSError as error:
        raise unreadable(Path(error.filename or path), error) from error
    if wrong := [file for _, files in found for file, kind in files if kind in (_Kind.TABLE, _Kind.DOCUMENT)]:
        raise _not_text(wrong)
    texts = [(entry, [file for file, kind in files if kind is _Kind.TEXT]) for entry, files in found]
    if not any(files for _, files in texts):
        others = [file for _, files in found for file, _ in files]
        raise InputError(f"there is no text in {path}" + (f", only {_some(others)}" if others else ""))
    return [(entry, files) for entry, files in texts if files]


def _matches(pattern: Path) -> list[Path]:
    # Folders that exist are taken literally, so that "corpus [old]/*.txt" works.
    root = next(parent for parent in pattern.parents if parent.exists())
    names = glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207 (skips dot files)
    # With **, the pattern itself says which of a subfolder's files are meant.
    if matches := sorted(root / name for name in names if "**" not in pattern.parts or (root / name).is_file()):
        return matches
    raise InputError(f"no file matches {pattern}")


def _files_under(top: Path, visited: set[Path]) -> Iterator[Path]:
    waiting = [top]
    while waiting:
        path = waiting.pop()
        if not path.is_dir():
            yield path
        elif not _SYSTEM_NAME.fullmatch(path.name.lower()) and path.resolve() not in visited:  # A link may lead back.
            visited.add(path.resolve())
            waiting += sorted(path.iterdir(), reverse=True)


def _kind(path: Path) -> _Kind:
    name = path.name.lower()
    if _SYSTEM_NAME.fullmatch(name) or _ABOUT_THE_DATA.fullmatch(name):
        return _Kind.OTHER
    plain = path.with_suffix("") if path.suffix.lower() in COMPRESSED_ENDINGS else path
    ending = plain.suffix.lower()
    if ending == ".bak":  # Also the code of Bashkir, as in train.bak.
        original = plain.with_suffix("")
        copied = original.suffix.lower() == ".txt" or original.exists() or Path(f"{original}.txt").exists()
        return _Kind.OTHER if copied or _kind(original) is not _Kind.TEXT else _Kind.TEXT
    kind = _KINDS.get(ending, _Kind.TEXT)
    return _Kind.OTHER if kind is not _Kind.TEXT and _BESIDE_THE_DATA.fullmatch(plain.stem.lower()) else kind


def _not_text(files: Sequence[Path]) -> InputError:
    return InputError(
        f"not plain text: {_some(files)}. Name only the texts, as in '{files[0].parent / '*.txt'}'. Save the text of a "
        f"table or an annotated file as .txt, a sentence on each line; .conllu is read as it is"
    )


def _some(files: Sequence[Path]) -> str:
    return ", ".join(map(str, files[:5])) + (f" and {len(files) - 5:,} more" if len(files) > 5 else "")
