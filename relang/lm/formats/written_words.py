"""The words of an ARPA file or a KenLM binary, which other programs see, and the model's words that they stand for."""

from collections.abc import Mapping, Sequence
from typing import Any

from relang.errors import OptionError
from relang.lm.tokens import Respelled, as_written, escape, own_names, vocabulary_of
from relang.text import get_tokenizer, nfc

_SPACE = str(get_tokenizer("characters").separator)


def words_to_write(
    words: Sequence[str], data: Mapping[str, Any], space: str | None
) -> tuple[Sequence[str], dict[str, Any]]:
    """What a file calls each of a model's words, and its metadata: ``data`` and what `read_words` needs.

    ``space`` is the name for a character model's space. A character that has that name gets another.
    """
    metadata = dict(data)
    if data["tokenizer"].get("nfc") is False or not _survives_nfc(words):
        metadata["nfc"] = False
    if space is None or space == _SPACE:
        return as_written(words), metadata
    if not isinstance(space, str) or not space or escape(space) != space:
        raise OptionError(f"space= must be a token that a model file can hold, such as '|', not {space!r}")
    renamed = _renamed(space)
    return [renamed.get(word, word) for word in as_written(words)], metadata | {"space": space}


def read_words(written: Sequence[str], metadata: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """The model's name for each word of a file, and the vocabulary of those names."""
    if isinstance(space := metadata.get("space"), str):
        original = {new: old for old, new in _renamed(space).items()}
        written = [original.get(word, word) for word in written]
    # Words are put in NFC to match text. But format 1's tokenizer gives words that are not, and goes on giving them.
    as_they_are = metadata.get("format") == 1 or metadata.get("nfc") is False
    names = own_names(written, normalise=not as_they_are)
    spellings = {name: word for name, word in zip(names, written, strict=True) if name != word}
    return names, Respelled(vocabulary_of(names), spellings)


def _renamed(space: str) -> dict[str, str]:
    return {_SPACE: space, space: f"<esc:{space.encode(errors='replace').hex()}>"}


def _survives_nfc(words: Sequence[str]) -> bool:
    """Whether the reader may put the words in NFC."""
    text = "\n".join(words)
    normal = nfc(text)
    return normal == text or set(words).issuperset(normal.split("\n"))
