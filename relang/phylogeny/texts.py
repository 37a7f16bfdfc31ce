"""From what a user passes as texts to the word counts of each, by name."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

import pandas as pd

from relang.errors import InputError, LimitError, OptionError
from relang.text import Corpus, files_of, progress_bar, word_counts

MAX_TEXTS = 5000

#: A mapping or Series from name to corpus, a list of corpora, or the ``Path`` of a folder or a glob.
Texts: TypeAlias = Mapping[Any, Corpus] | pd.Series | Iterable[Corpus] | Path
#: One encoding for all files, or one for each name that is not UTF-8.
Encodings: TypeAlias = str | Mapping[Any, str] | None

_ENDINGS = re.compile(r"(?<=.)(\.(txt|text))?(\.(gz|bz2|xz))?$", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def read_texts(texts: Texts, alphabet: str, encoding: Encodings, progress: bool) -> dict[str, Counter[str]]:
    """The words of each text, spelled in an alphabet."""
    corpora = named_corpora(texts)
    encodings = _encodings(encoding, corpora)
    return {
        name: read_text(corpus, alphabet, encodings.get(name), f"text {name!r}")
        for name, corpus in progress_bar(corpora.items(), label="reading", show=progress, unit="texts")
    }


def read_text(corpus: Corpus, alphabet: str, encoding: str | None, role: str) -> Counter[str]:
    """The words of one text. Every error names its ``role``."""
    try:
        words = word_counts(corpus, alphabet, encoding)
    except InputError as error:
        raise type(error)(f"{role}: {error}") from error
    if not words:
        raise InputError(f"{role} has no letters" + " that can be romanised" * (alphabet != "orthography"))
    return words


def named_corpora(texts: Texts) -> dict[str, Corpus]:
    """The texts by name, unread. A file is named after itself, and any other item of a list after its position."""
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
    return normalize("NFC", str(key))


def _items(texts: Texts) -> Iterator[tuple[object, Any]]:
    if isinstance(texts, Mapping | pd.Series):
        return iter(texts.items())
    if isinstance(texts, os.PathLike):
        return ((_stem(path), path) for path in files_of(texts) or ())
    if isinstance(texts, str):
        raise InputError("several texts are needed, not one str: give a mapping, a list, or a folder as a pathlib.Path")
    if not isinstance(texts, Iterable) or isinstance(texts, bytes | set | frozenset) or getattr(texts, "ndim", 1) != 1:
        raise InputError(
            f"texts are a mapping from name to text, a list, a Series (one column of a table) or a folder's Path, "
            f"not {type(texts).__name__}"
        )
    return ((_stem(Path(text)) if isinstance(text, os.PathLike) else i, text) for i, text in enumerate(texts))


def _stem(path: Path) -> str:
    # Under an ASCII locale, the bytes of a UTF-8 name arrive as surrogates.
    name = path.name.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    return _ENDINGS.sub("", name, count=1)


def _encodings(encoding: Encodings, names: Iterable[str]) -> Mapping[str, str | None]:
    if not isinstance(encoding, Mapping):
        return dict.fromkeys(names, encoding)
    by_name = {name_of(key): value for key, value in encoding.items()}
    if unknown := sorted(by_name.keys() - set(names)):
        raise OptionError(f"encoding= names {unknown[0]!r}, which is no text: the names are like {list(names)[:3]}")
    return by_name
