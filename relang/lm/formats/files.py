"""Saving a back-off model with its metadata, and loading one from whichever format a file has."""

import codecs
import re
from pathlib import Path

from relang.errors import InputError
from relang.files import READ_ERRORS, PathLike, through_codec, write_bytes
from relang.lm.formats.arpa_reader import parse_arpa
from relang.lm.formats.arpa_writer import arpa_blocks
from relang.lm.formats.binary import MAGIC, binary_blocks, read_binary
from relang.lm.formats.metadata import Metadata
from relang.lm.ngrams import Backoff
from relang.text import TokenizerLike
from relang.text.reading import unreadable

_START_BYTES = 1024
#: How other programs' binary files start, what they are, and the way from each to a file that relang reads.
_BINARIES = {
    rb"Trie Language Model|....Darpa Trigram LM": "a CMU Sphinx binary model: `sphinx_lm_convert` writes it as ARPA",
    rb"SRILM_BINARY_NGRAM": "an SRILM binary model: `ngram -write-lm` writes it as ARPA",
    rb"Q?blmtI? ": "an IRSTLM binary model: `compile-lm --text=yes` writes it as ARPA",
    rb"mmap lm http": "a KenLM binary model that is compressed or unfinished",
    rb"\xd6\xfd\xb2\x7e": "an OpenFst file: use the ARPA file that it was made from",
    rb"\x1f\x8b": "compressed by gzip: give it the ending .gz",
    rb"BZh[1-9]1AY": "compressed by bzip2: give it the ending .bz2",
    rb"\xfd7zXZ": "compressed by xz: give it the ending .xz",
    rb"PK\x03\x04": "a zip archive, not a language model",
}


def write_model(path: PathLike, file_format: str, model: Backoff, metadata: Metadata) -> None:
    """Write a model as ``"arpa"`` or ``"relang"``. The caller has checked the path, with `check_output`."""
    blocks = {"arpa": arpa_blocks, "relang": binary_blocks}[file_format]
    with write_bytes(path) as file:
        for block in blocks(model, metadata.to_data(model.words)):
            file.write(block)


def read_model(
    path: Path, encoding: str | None = None, tokenizer: TokenizerLike | None = None
) -> tuple[Backoff, Metadata]:
    """Read an ARPA file or map a binary one, as its first bytes say. ``tokenizer`` replaces the saved one."""
    try:
        with path.open("rb") as raw, through_codec(raw, path, "rb") as stream:
            start = stream.peek(_START_BYTES)[:_START_BYTES]
            # Release 0.1.0 wrote ARPA under any name. Anything else with this ending is a damaged binary file.
            if start.startswith(MAGIC) or (path.suffix.lower() == ".relang" and b"\\data\\" not in start):
                if stream is not raw or not path.is_file():
                    raise InputError(f"{path} is a binary model, which must be an uncompressed file to be mapped")
                model, data = read_binary(path)
            else:
                _refuse_other_binaries(path, start, encoding)
                model, data = parse_arpa(stream, str(path), encoding)
    except READ_ERRORS as error:
        raise unreadable(path, error) from error
    return model, Metadata.from_data(data, model.words, tokenizer, path)


def _refuse_other_binaries(path: Path, start: bytes, encoding: str | None) -> None:
    for pattern, description in _BINARIES.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(f"{path} is {description}")
    may_be_utf_16 = encoding is not None or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\0" in start and b"\\data\\" not in start.replace(b"\0", b"") and not may_be_utf_16:
        raise InputError(f"{path} is a binary file of an unknown kind: relang reads ARPA, its own and KenLM's models")
