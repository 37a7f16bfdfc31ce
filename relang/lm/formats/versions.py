"""Which version of its format a file needs. Each gets the earliest that holds its model, so older releases read it."""

from collections.abc import Mapping
from typing import Any

#: The latest version of the metadata in an ARPA file or a KenLM binary.
TEXT_FORMAT = 3

#: The key of the metadata that says how a file's two tables make one model.
COMBINATION = "combination"
#: Keys of the metadata that release 0.2 would pass over, and keys of an orthography that it would take for damage.
_LATER_KEYS = frozenset([COMBINATION, "speller", "space"])
_LATER_ORTHOGRAPHY_KEYS = frozenset(["extra_letters", "closing_marks"])


def needs_later_format(metadata: Mapping[str, Any]) -> bool:
    tokenizer = metadata.get("tokenizer", {})
    return (
        not _LATER_KEYS.isdisjoint(metadata)
        or not _LATER_ORTHOGRAPHY_KEYS.isdisjoint(tokenizer.get("orthography", ()))
        or "nfc" in tokenizer
        or tokenizer.get("name") == "whitespace:ascii"
    )


def text_format(metadata: Mapping[str, Any]) -> int:
    """The version for an ARPA file or a KenLM binary."""
    return TEXT_FORMAT if needs_later_format(metadata) else 2
