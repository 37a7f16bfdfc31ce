"""A saved system: one zip file of text files. docs/translation.md describes them."""

import json
import math
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from relang import models
from relang._util.compression import READ_ERRORS
from relang._util.writing import write_bytes, write_text
from relang.errors import InputError, OptionError, OutputError
from relang.lm import LanguageModel
from relang.smt.decode.decoder import Limits, feature_names
from relang.smt.phrases.moses import read_tables, write_tables
from relang.smt.phrases.table import RELATED_SCORES, SCORES, PhraseTable
from relang.smt.surface import Surface
from relang.text import Tokenizer, TokenizerLike, read_lines
from relang.text.tokenizers import CUSTOM, word_tokenizer

FORMAT = 1
_FILES = _MANIFEST, _PHRASES, _REORDERING, _MODEL = "system.json", "phrase-table", "reordering-table", "model.arpa"


@dataclass(frozen=True)
class Parts:
    """Everything that a system is made of."""

    table: PhraseTable
    lm: LanguageModel
    tokenizer: Tokenizer
    surface: Surface | None
    weights: dict[str, float]
    limits: Limits
    settings: dict[str, Any]


def write_parts(parts: Parts, path: Path) -> None:
    """Save a system, whole or not at all."""
    if path.suffix.lower() in (".gz", ".bz2", ".xz"):
        raise OutputError(f"cannot write {path}: a system is saved as a zip file, so give it a name such as system.zip")
    manifest = {
        "format": FORMAT,
        "tokenizer": parts.tokenizer.name,
        "lm_tokenizer": parts.lm.tokenizer.name,
        "weights": parts.weights,
        "limits": asdict(parts.limits),
        "settings": parts.settings,
        "surface": parts.surface and vars(parts.surface),
    }
    with write_bytes(path) as file, TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with write_text(folder / _MANIFEST) as text:
            json.dump(manifest, text, indent=1)
        with write_text(folder / _PHRASES) as phrases, write_text(folder / _REORDERING) as reordering:
            write_tables(parts.table, phrases, reordering)
        parts.lm.save(folder / _MODEL)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name in _FILES:
                archive.write(folder / name, name)


def read_parts(path: Path, tokenizer: TokenizerLike | None) -> Parts:
    """Load a system from its zip file, or from a folder that it was unpacked into."""
    if path.is_dir():
        return _read_folder(path, path, tokenizer)
    with TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(scratch, _FILES)
        except (*READ_ERRORS, zipfile.BadZipFile, KeyError, RuntimeError) as error:
            raise InputError(f"cannot read {path} as a saved translation system: {error}") from error
        return _read_folder(Path(scratch), path, tokenizer)


def _read_folder(folder: Path, path: Path, tokenizer: TokenizerLike | None) -> Parts:
    text = "\n".join(read_lines(folder / _MANIFEST))
    try:
        manifest = json.loads(text)
        version = int(manifest["format"])
        if version <= FORMAT:
            names = [str(manifest[key]) for key in ("tokenizer", "lm_tokenizer")]
            scores = SCORES + RELATED_SCORES * (RELATED_SCORES[0] in manifest["weights"])
            weights = {name: float(manifest["weights"][name]) for name in feature_names(scores)}
            if not all(map(math.isfinite, weights.values())):
                raise ValueError("a weight is not finite")
            surface = manifest["surface"] and Surface(**manifest["surface"])
            limits, settings = Limits(**manifest["limits"]), dict(manifest["settings"])
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path}: {_MANIFEST} is damaged ({error!r})") from error
    if version > FORMAT:
        raise InputError(f"{path} has format {version}, and this relang reads up to {FORMAT}: upgrade relang")
    if tokenizer is None and CUSTOM in names:
        raise OptionError(f"{path} was trained with a function as its tokenizer: pass the same one as tokenizer=")
    if tokenizer is not None and CUSTOM not in names:
        raise OptionError(f"{path} carries its tokenizer, {names[0]!r}: leave tokenizer= out")
    own, of_lm = (word_tokenizer(tokenizer if tokenizer and name == CUSTOM else name) for name in names)
    table = read_tables(folder / _PHRASES, folder / _REORDERING, len(scores))
    return Parts(table, models.load(folder / _MODEL, tokenizer=of_lm), own, surface, weights, limits, settings)
