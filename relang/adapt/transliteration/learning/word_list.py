"""Reading a user's bilingual word list."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import regex

from relang.adapt.transliteration import clean_rule
from relang.errors import InputError
from relang.text import read_lines

WordList: TypeAlias = Mapping[str, str] | Iterable[tuple[str, str]] | Path

_SEPARATOR = regex.compile(r"\t+|->|→|[,;]")


def read_word_list(word_list: WordList, encoding: str | None) -> dict[str, list[str]]:
    """Each related word's translations, in the form that a dictionary holds."""
    translations: dict[str, list[str]] = {}
    for place, entry in _entries(word_list, encoding):
        try:
            if not isinstance(entry, tuple | list) or len(entry) != 2:
                raise InputError(f"expected a related word and its translation, not {entry!r:.80}")
            _, word, translation = clean_rule("dictionary", *entry)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        translations.setdefault(word, []).append(translation)
    return translations


def _entries(word_list: Any, encoding: str | None) -> Iterator[tuple[str, Any]]:
    if isinstance(word_list, os.PathLike):
        for number, line in enumerate(read_lines(Path(word_list), encoding), 1):
            if text := line.partition("#")[0].strip().strip(",;"):
                fields = _SEPARATOR.split(text) if _SEPARATOR.search(text) else text.split(maxsplit=1)
                yield f"{word_list}, line {number}", [field.strip().strip('"') for field in fields]
    elif isinstance(word_list, str) or not isinstance(word_list, Iterable):
        raise InputError(f"word_list= is a mapping, a list of pairs or a Path, not {type(word_list).__name__}")
    else:
        for number, entry in enumerate(word_list.items() if hasattr(word_list, "items") else word_list, 1):
            yield f"word_list, entry {number}", entry
