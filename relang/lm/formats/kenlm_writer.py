"""Writing KenLM's binary format, through its program ``build_binary``.

The format has no place for a comment, and KenLM refuses anything after the list of words whenever a decoder asks for
that list. So the tokenizer and the settings go in as one last word, which has probability zero.
"""

import base64
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from relang.errors import BackendError, InputError
from relang.files import PathLike, find_program, run, workspace, write_bytes
from relang.lm.formats.arpa_writer import FORMAT, arpa_blocks
from relang.lm.formats.metadata import Metadata
from relang.lm.ngrams import NEVER, Backoff, NgramIndex, resized
from relang.lm.tokens import as_written
from relang.text import nfc

#: The highest order that KenLM takes, as it is usually built.
MAX_KENLM_ORDER = 6
#: The start of the word that holds the metadata, as JSON in base 64.
_METADATA_WORD = b"<relang-metadata:"


def check_kenlm_output(path: PathLike, order: int | None) -> Path:
    """Refuse a KenLM binary that cannot be built, or else give the program that builds it."""
    if (program := find_program("build_binary")) is None:
        raise BackendError(
            f"cannot write {path} without KenLM's build_binary: run `make kenlm` in a clone of relang, put your own "
            f"build on PATH, or save as .relang or .arpa"
        )
    if order is not None and order > MAX_KENLM_ORDER:
        raise BackendError(
            f"cannot write {path}: KenLM takes orders up to {MAX_KENLM_ORDER}, and this model's is {order}. "
            f"Train it with order={MAX_KENLM_ORDER}, or save it as .relang or .arpa"
        )
    return program


def write_kenlm(path: PathLike, model: Backoff, metadata: Metadata) -> None:
    """Write a model in KenLM's probing format. The caller has checked the path, with `check_output`."""
    program = check_kenlm_output(path, model.order)
    names = "\n".join(model.words)
    data = {"format": FORMAT, "nfc": nfc(names) == names, **metadata.to_data(model.words)}
    word = _METADATA_WORD + base64.b64encode(json.dumps(data).encode()) + b">"
    with workspace() as folder:
        with (folder / "model.arpa").open("wb") as file:
            file.writelines(arpa_blocks(_with_word(model, word.decode())))
        run(program, ["-p", _table_space(model), "probing", "model.arpa", "model.klm"], folder)
        with (folder / "model.klm").open("rb") as built, write_bytes(path) as output:
            shutil.copyfileobj(built, output)


def split_metadata(words: list[bytes], path: Path) -> tuple[list[bytes], dict[str, Any]]:
    """The model's own words among those of a file, and the data of its `Metadata`, which another tool's file lacks."""
    if not words[-1].startswith(_METADATA_WORD):
        return words, {}
    try:
        data = {**json.loads(base64.b64decode(words[-1][len(_METADATA_WORD) : -1], validate=True))}
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path}: the saved tokenizer is damaged") from None
    if data.get("format") not in range(2, FORMAT + 1):
        raise InputError(f"{path}: the model's format is not known to this version: upgrade relang")
    return words[:-1], data


def _with_word(model: Backoff, word: str) -> Backoff:
    """The model with a word that never occurs, and with bigrams, if only none, since KenLM takes no order below 2."""
    index = model.index if model.order > 1 else NgramIndex(model.index.size, [np.empty(0, np.int64)])
    probs = [np.append(model.probs[0], NEVER), *(model.probs[1:] or [np.empty(0)])]
    bows = [np.append(model.bows[0] if model.bows else np.zeros(index.size), 0), *model.bows[1:]]
    return Backoff([*as_written(model.words), word], resized(index, index.size + 1), probs, bows)


def _table_space(model: Backoff) -> float:
    """Slots of a hash table for each n-gram. KenLM adds the suffixes that a model lacks, and they need slots too."""
    lacking = np.cumsum([np.count_nonzero(rows < 0) for rows in model.index.suffixes[:1:-1]])[::-1]
    shares = [count / max(size, 1) for count, size in zip(lacking.tolist(), model.index.sizes[1:], strict=False)]
    return round(1.5 * (1 + max(shares, default=0)), 3)
