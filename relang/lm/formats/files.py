"""Saving a back-off model with its metadata, and loading one from whichever format a file has."""

import codecs
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from relang.errors import InputError
from relang.files import READ_ERRORS, PathLike, Source, through_codec, write_bytes
from relang.lm.formats.arpa_reader import parse_arpa
from relang.lm.formats.arpa_writer import arpa_pieces
from relang.lm.formats.binary_layout import MAGIC
from relang.lm.formats.binary_reader import read_binary
from relang.lm.formats.binary_writer import write_table
from relang.lm.formats.blocks import blocks_of
from relang.lm.formats.kenlm_writer import write_kenlm
from relang.lm.formats.lazy import LazyBackoff
from relang.lm.formats.metadata import Metadata
from relang.lm.formats.written_words import words_to_write
from relang.lm.ngrams import Backoff
from relang.text import TokenizerLike
from relang.text.reading import unreadable

_START_BYTES = 1024
#: How other programs' binary files start, what they are, and the way from each to a file that relang reads.
_BINARIES = {
    rb"Trie Language Model|....Darpa Trigram LM": "a CMU Sphinx binary model: `sphinx_lm_convert` writes it as ARPA",
    rb"SRILM_BINARY_NGRAM": "an SRILM binary model: `ngram -write-lm` writes it as ARPA",
    rb"Q?blmtI? ": "an IRSTLM binary model: `compile-lm --text=yes` writes it as ARPA",
    rb"mmap lm http": "a KenLM binary model: it cannot be converted, and loads only if it is whole and not compressed",
    rb"\xd6\xfd\xb2\x7e": "an OpenFst file: use the ARPA file that it was made from",
    rb"\x1f\x8b": "compressed by gzip: give it the ending .gz",
    rb"BZh[1-9]1AY": "compressed by bzip2: give it the ending .bz2",
    rb"\xfd7zXZ": "compressed by xz: give it the ending .xz",
    rb"\x28\xb5\x2f\xfd": "compressed by Zstandard: give it the ending .zst",
    rb"PK\x03\x04": "a zip archive, not a language model",
}


def write_model(path: PathLike, file_format: str, model: Backoff, metadata: Metadata, space: str | None = None) -> None:
    """Write a model as ``"arpa"``, ``"relang"`` or ``"kenlm"``. The caller has checked the path, with `check_output`.

    ``space`` is what other programs are to call the space of a character model.
    """
    if file_format == "relang":
        write_tables(path, [(model, metadata)])
    elif file_format == "arpa":
        write_ngrams(path, "arpa", model.words, model.sizes, metadata, blocks_of(model), space)
    else:
        write_kenlm(path, model, *words_to_write(model.words, metadata.to_data(model.words), space))


def write_tables(path: PathLike, tables: Iterable[tuple[Backoff, Metadata]]) -> None:
    """Write one table as a binary file, or two, of which the first has the ``combination``."""
    with write_bytes(path) as file:
        for model, metadata in tables:
            blocks = blocks_of(model, last_word_only=True)
            write_table(file, model.words, model.sizes, metadata.to_data(model.words), blocks)


def write_ngrams(
    path: PathLike,
    file_format: str,
    words: Sequence[str],
    sizes: Sequence[int],
    metadata: Metadata,
    blocks: Iterable[Any],
    space: str | None = None,
) -> None:
    """Write a model as ``"arpa"`` or ``"relang"``, with only a few of its `NgramBlock` objects in memory at once.

    The blocks come order by order, ``sizes`` n-grams of each, and the unigrams by id. The binary format needs the
    n-grams of each order sorted by their ids. ARPA takes them in any order, and in place of a block also a pair of its
    order and the bytes that `ArpaLines` gave.
    """
    data = metadata.to_data(words)
    with write_bytes(path) as file:
        if file_format == "relang":
            write_table(file, words, sizes, data, blocks)
        else:
            written, data = words_to_write(words, data, space)
            file.writelines(arpa_pieces(written, sizes, data, blocks))


def read_model(
    path: Path, encoding: str | None = None, tokenizer: TokenizerLike | None = None
) -> tuple[Backoff, Metadata]:
    """The first of `read_tables`, for a file that is known to have one."""
    return read_tables(path, encoding, tokenizer)[0]


def unread_model(path: PathLike, words: Sequence[str], sizes: Sequence[int]) -> Backoff:
    """The model of an ARPA file that has just been written, which is parsed only when its n-grams are first used."""
    resolved = Path(path).resolve()
    written = Source.of(resolved)

    @cache
    def table() -> Backoff:
        if written is None or Source.of(resolved) != written:
            raise InputError(f"the model is only in {path}, which has changed or is not a file: load it again")
        return read_model(resolved)[0]

    return LazyBackoff(words, sizes, table)


def read_tables(
    path: Path, encoding: str | None, tokenizer: TokenizerLike | None, dtype: Any = float
) -> list[tuple[Backoff, Metadata]]:
    """Read an ARPA file or map a binary one, as its first bytes say.

    ``tokenizer`` replaces the first table's, and ``dtype`` is the type that holds an ARPA file's values.
    """
    try:
        with path.open("rb") as raw, through_codec(raw, path, "rb") as stream:
            start = stream.peek(_START_BYTES)[:_START_BYTES]
            # Release 0.1.0 wrote ARPA under any name. Anything else with this ending is a damaged binary file.
            if start.startswith(MAGIC) or (path.suffix.lower() == ".relang" and b"\\data\\" not in start):
                if stream is not raw or not path.is_file():
                    raise InputError(f"{path} is a binary model, which must be an uncompressed file to be mapped")
                tables = read_binary(path)
            else:
                _refuse_other_binaries(path, start, encoding)
                tables = [parse_arpa(stream, str(path), encoding, dtype)]
    except READ_ERRORS as error:
        raise unreadable(path, error) from error
    tokenizers = [tokenizer, None]  # Of words and characters, only the words can have been split by a function.
    pairs = zip(tables, tokenizers, strict=False)
    return [(model, Metadata.from_data(data, model.words, given, path)) for (model, data), given in pairs]


def _refuse_other_binaries(path: Path, start: bytes, encoding: str | None) -> None:
    for pattern, description in _BINARIES.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(f"{path} is {description}")
    may_be_utf_16 = encoding is not None or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\0" in start and b"\\data\\" not in start.replace(b"\0", b"") and not may_be_utf_16:
        raise InputError(f"{path} is a binary file of an unknown kind: relang reads ARPA, its own and KenLM's models")
