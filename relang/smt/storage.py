"""A saved system: one zip file of text files. docs/reference/translation-systems.md describes them."""

import json
import math
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from relang import training
from relang._util.version import __version__
from relang.errors import InputError, OptionError, check_integer
from relang.files import READ_ERRORS, PathLike, write_bytes, write_text
from relang.lm import LanguageModel
from relang.smt.decode import SearchLimits, feature_names
from relang.smt.phrases import RELATED_SCORES, SCORES, PhraseTable, read_tables, write_tables
from relang.smt.surface import Surface
from relang.smt.tokens import Tokenizers, translation_tokenizer
from relang.text import BASIC_ORTHOGRAPHY, Tokenizer, TokenizerLike, tokenizer_from_data
from relang.text.reading import file_lines

FORMAT = 2
_MANIFEST = "system.json"
_PHRASES = "phrase-table"
_REORDERING = "reordering-table"
_MODEL = "model.arpa"
_FILES = (_MANIFEST, _PHRASES, _REORDERING, _MODEL)
_TOKENIZER_KEYS = ("source_tokenizer", "tokenizer", "lm_tokenizer")
#: What the saved settings have in place of a function or a model.
_GIVEN = "given"


@dataclass(frozen=True)
class SystemParts:
    """Everything that a system is made of."""

    table: PhraseTable
    lm: LanguageModel
    tokenizers: Tokenizers
    surface: Surface | None
    weights: dict[str, float]
    limits: SearchLimits
    settings: dict[str, Any]
    corpora: dict[str, dict[str, Any]]
    #: How many events share the model's ``<unk>``: itself, and the table's target words that the model lacks.
    unknown_shares: int
    dev_bleu: list[float] = field(default_factory=list)
    version: str = __version__


def write_parts(parts: SystemParts, path: PathLike) -> None:
    """Save a system, whole or not at all."""
    tokenizers = (*parts.tokenizers, parts.lm.tokenizer)
    manifest = {
        "format": FORMAT,
        "version": parts.version,
        **{key: tokenizer.to_data() for key, tokenizer in zip(_TOKENIZER_KEYS, tokenizers, strict=True)},
        "weights": parts.weights,
        "limits": asdict(parts.limits),
        "unknown_shares": parts.unknown_shares,
        "settings": parts.settings,
        "corpora": parts.corpora,
        "dev_bleu": parts.dev_bleu,
        "surface": parts.surface and parts.surface.to_data(),
    }
    with write_bytes(path) as file, TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with write_text(folder / _MANIFEST) as text:
            json.dump(manifest, text, indent=1, default=lambda value: _GIVEN)
        with write_text(folder / _PHRASES) as phrases, write_text(folder / _REORDERING) as reordering:
            write_tables(parts.table, phrases, reordering)
        parts.lm.save(folder / _MODEL)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name in _FILES:
                archive.write(folder / name, name)


def read_parts(path: Path, tokenizer: TokenizerLike | None) -> SystemParts:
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


def _read_folder(folder: Path, path: Path, given: TokenizerLike | None) -> SystemParts:
    """``path`` is what the user gave, for error messages."""
    text = "\n".join(file_lines(folder / _MANIFEST))
    try:
        manifest = json.loads(text)
        version = int(manifest["format"])
        if version <= FORMAT:
            saved_tokenizers, scores, fields = _checked(_from_format_1(manifest) if version == 1 else manifest)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: {_MANIFEST} is damaged ({error!r})") from error
    if version > FORMAT:
        raise InputError(f"{path} has format {version}, and this relang reads up to {FORMAT}: upgrade relang")

    source, target, of_lm = (_tokenizer(data, given, path) for data in saved_tokenizers)
    if given is not None and not (target.function or of_lm.function):
        raise OptionError(f"{path} carries its tokenizer, {target.name!r}: leave tokenizer= out")
    table = read_tables(folder / _PHRASES, folder / _REORDERING, len(scores))
    lm = training.load(folder / _MODEL, tokenizer=of_lm)
    settings = fields["settings"]
    if target.function or settings.get("tokenizer") == _GIVEN:
        settings["tokenizer"] = target
    if "lm" in settings:
        settings["lm"] = lm
    return SystemParts(table, lm, Tokenizers(source, target), **fields)


def _checked(manifest: dict[str, Any]) -> tuple[list[Any], tuple[str, ...], dict[str, Any]]:
    """A manifest's tokenizers, the names of its table's scores, and its fields of `SystemParts`."""
    has_related = RELATED_SCORES[0] in manifest["weights"]
    scores = (*SCORES, *RELATED_SCORES) if has_related else SCORES
    weights = {name: float(manifest["weights"][name]) for name in feature_names(scores)}
    if not all(map(math.isfinite, weights.values())):
        raise ValueError("a weight is not finite")
    fields = {
        "surface": Surface.from_data(manifest["surface"]) if manifest["surface"] else None,
        "weights": weights,
        "limits": SearchLimits(**manifest["limits"]),
        "settings": dict(manifest["settings"]),
        "corpora": {name: {**row, "used": int(row["used"])} for name, row in manifest["corpora"].items()},
        "unknown_shares": check_integer("unknown_shares", manifest["unknown_shares"], 1),
        "dev_bleu": list(map(float, manifest["dev_bleu"])),
        "version": str(manifest["version"]),
    }
    return [manifest[key] for key in _TOKENIZER_KEYS], scores, fields


def _tokenizer(data: Any, given: TokenizerLike | None, path: Path) -> Tokenizer:
    """A saved tokenizer. The given one stands in only for a function."""
    try:
        saved = tokenizer_from_data(data, source=path)
    except OptionError:
        saved = tokenizer_from_data(data, given, path)
    return translation_tokenizer(saved, f"the tokenizer of {path}")


def _from_format_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has one tokenizer for both languages, only spaces between tokens, and its figures among the settings."""
    settings = dict(manifest["settings"])
    surface = manifest["surface"]
    corpora = {name: {"used": used} for name, used in settings.pop("pairs", {}).items()}
    for name, weight in settings.pop("corpus_weights", {}).items():
        corpora[name]["weight"] = weight
    if surface:
        surface["gaps"] = {kinds: "" if joined else " " for kinds, joined in surface["joins"].items()}
        surface["orthography"] = BASIC_ORTHOGRAPHY.to_data()
    return manifest | {
        "version": "0.1.0",
        "source_tokenizer": manifest["tokenizer"],
        "corpora": corpora,
        "unknown_shares": 1,
        "dev_bleu": settings.pop("dev_bleu", []),
        "settings": {"tokenizer": manifest["tokenizer"], **settings},
    }
