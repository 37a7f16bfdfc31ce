"""An acoustic model's labels, as Hugging Face, NeMo and torchaudio give them, turned into the text that each writes."""

import json
import re
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

from relang.errors import InputError, OptionError
from relang.text import WORD_START

LabelList: TypeAlias = Iterable[str] | Mapping[str, int] | Path

_BLANKS = {"", "<pad>", "[pad]", "<blank>", "<blk>", "<b>", "<eps>", "<ctc_blank>"}
#: The blanks of torchaudio and of DeepSpeech, which are always the first label. Anywhere else they are characters.
_FIRST_BLANKS = ("-", "_")
_SPACES = (" ", "|", "<space>")
#: A label such as ``<s>`` or ``[UNK]``, which writes nothing.
_SPECIAL = re.compile(r"<.+>|\[.+\]")
#: WordPiece's mark of a piece that continues a word.
_CONTINUATION = "##"


def label_list(labels: LabelList) -> list[str]:
    """The labels in the order of their columns, from a sequence, a mapping to the columns, or a file of either."""
    if isinstance(labels, Path):
        labels = _read_labels(labels)
    if isinstance(labels, Mapping):
        if not all(isinstance(column, Integral) for column in labels.values()):
            raise OptionError("labels must map each label to its column. If it holds several languages, give one")
        if sorted(labels.values()) != list(range(len(labels))):
            raise OptionError(f"labels must give each of the columns 0 to {len(labels) - 1} to one label")
        labels = sorted(labels, key=labels.__getitem__)
    if isinstance(labels, str):
        raise OptionError(f"labels must be a list, or a file as in Path('vocab.json'), not the str {labels!r:.40}")
    if not isinstance(labels, Iterable) or isinstance(labels, set | frozenset):
        raise OptionError(f"labels must be a list in the order of the columns, not a {type(labels).__name__}")
    listed = list(labels)
    if not all(isinstance(label, str) for label in listed) or not any(listed):
        raise OptionError("labels must be the acoustic model's labels, each a str")
    return list(map(str, listed))


def _read_labels(path: Path) -> Any:
    """The content of a JSON file, such as ``vocab.json``; or a label on each line, perhaps with its column after it."""
    if path.suffix.lower() == ".json":
        return read_json(path)
    lines = _read(path).rstrip("\n").split("\n")  # A blank in the last column need not be listed.
    lines = [line.strip(" \t") or line[:1] for line in lines]  # A space alone is a label.
    numbered = [re.fullmatch(rf"(.+?)[ \t]+{column}", line) for column, line in enumerate(lines)]
    return [match[1] for match in numbered if match] if all(numbered) else lines


def read_json(path: Path) -> Any:
    try:
        return json.loads(_read(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {path} as UTF-8 text: {getattr(error, 'strerror', None) or error}") from None


def label_texts(labels: list[str], blank: str | int | None, space: str | int | None) -> list[str]:
    """What each column of the logits writes: ``""`` for the blank and for special tokens, and ``" "`` for a space.

    If no label is the blank, it is one more column after them, as in NeMo.
    """
    blank_column = _default_blank(labels) if blank is None else _column("blank", blank, labels, len(labels))
    if space is None:
        space_column = next((labels.index(label) for label in _SPACES if label in labels), None)
        if space_column is not None and any(WORD_START in label for label in labels):
            space_column = None  # Among subwords, | is only a character.
    else:
        space_column = _column("space", space, labels, len(labels) - 1)
    if space_column == blank_column:
        raise OptionError("the blank and the space cannot be one label: name both, with blank= and space=")
    marks_continuations = any(label.startswith(_CONTINUATION) and label.strip("#") for label in labels)
    texts = [_text_of(label, marks_continuations) for label in labels]
    if space_column is not None:
        texts[space_column] = " "
    texts[blank_column : blank_column + 1] = [""]
    return texts


def _default_blank(labels: list[str]) -> int:
    blanks = (column for column, label in enumerate(labels) if label.lower() in _BLANKS)
    return next(blanks, 0 if labels[0] in _FIRST_BLANKS else len(labels))


def _column(name: str, label: str | int, labels: list[str], last: int) -> int:
    if isinstance(label, str) and label in labels:
        return labels.index(label)
    if not isinstance(label, str | bool) and label in range(last + 1):
        return int(label)
    raise OptionError(f"{name}={label!r} is neither one of the labels nor a column from 0 to {last}")


def _text_of(label: str, marks_continuations: bool) -> str:
    if _SPECIAL.fullmatch(label):
        return ""
    if marks_continuations:
        return label.removeprefix(_CONTINUATION) if label.startswith(_CONTINUATION) else f" {label}"
    return re.sub(rf"[\s{WORD_START}]", " ", label)
