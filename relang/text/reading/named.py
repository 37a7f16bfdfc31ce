"""Several texts by name, from whatever a user passes for them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from relang.errors import InputError, LimitError, OptionError
from relang.text.reading.corpus import Corpus, as_file_corpus, names_files
from relang.text.reading.file_corpus import FileCorpus
from relang.text.reading.folders import check_listed
from relang.text.reading.formats import FORMAT_OF_ENDING, uncompressed
from relang.text.unicode import nfc

MAX_TEXTS = 5000

#: A mapping or Series from name to corpus, a list of corpora, or the ``Path`` of a folder or a glob.
Texts: TypeAlias = Mapping[Any, Corpus] | Iterable[Corpus] | Path | FileCorpus
#: One encoding for all files, or one for each name that is not UTF-8.
Encodings: TypeAlias = str | Mapping[Any, str] | None

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def named_corpora(texts: Texts) -> dict[str, Corpus]:
    """The texts by name, unread. A file or subfolder gives its name, and any other item of a list its position."""
    items = list(islice(_items(texts), MAX_TEXTS + 1))
    if not items:
        raise InputError("there is no text to compare")
    if len(items) > MAX_TEXTS:
        raise LimitError(
            f"there are more than {MAX_TEXTS:,} texts, which is the limit: give one text for each language"
        )
    corpora: dict[str, Corpus] = {}
    for key, corpus in items:
        name = name_of(key)
        if not name.strip() or _CONTROL.search(name):
            raise InputError(f"{name!r} cannot name a text: a name is one line, not blank, without control characters")
        if name in corpora:
            raise InputError(f"more than one text is named {name!r}: give a mapping with a name for each")
        corpora[name] = corpus
    return corpora


def name_of(key: object) -> str:
    """The name that a key of any type stands for."""
    return nfc(str(key))


def _items(texts: Any) -> Iterator[tuple[object, Any]]:
    if hasattr(texts, "items") and getattr(texts, "ndim", 1) == 1:  # A mapping or a Series.
        return iter(texts.items())
    if isinstance(texts, FileCorpus):
        return ((_stem(path), texts.at(path)) for path in texts.listing().entries)
    if isinstance(texts, os.PathLike):
        return ((_stem(path), path) for path in as_file_corpus(texts).listing().entries)
    if isinstance(texts, str):
        raise InputError("several texts are needed, not one str: give a mapping, a list, or a folder as a pathlib.Path")
    if not isinstance(texts, Iterable) or isinstance(texts, bytes | set | frozenset) or getattr(texts, "ndim", 1) != 1:
        raise InputError(
            f"texts are a mapping from name to text, a list, a Series (one column of a table) or a folder's Path, "
            f"not {type(texts).__name__}"
        )
    listed = list(islice(texts, MAX_TEXTS + 1))
    check_listed([Path(text) for text in listed if isinstance(text, os.PathLike)])
    return ((_stem(as_file_corpus(text).path) if names_files(text) else i, text) for i, text in enumerate(listed))


def _stem(path: Path) -> str:
    """A file's name without the endings of its format and its compression. Any other may be a language's code."""
    plain = uncompressed(path)
    name = plain.stem if plain.suffix.lower() in FORMAT_OF_ENDING else plain.name
    # Under an ASCII locale, the bytes of a UTF-8 name arrive as surrogates.
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")


def encodings_by_name(encoding: Encodings, names: Iterable[str]) -> Mapping[str, str | None]:
    """The encoding of each text that has one."""
    if not isinstance(encoding, Mapping):
        return dict.fromkeys(names, encoding)
    by_name = {name_of(key): value for key, value in encoding.items()}
    if unknown := sorted(by_name.keys() - set(names)):
        raise OptionError(f"encoding= names {unknown[0]!r}, which is no text: the names are like {list(names)[:3]}")
    return by_name
