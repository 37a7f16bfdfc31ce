"""Where a KenLM binary keeps relang's metadata.

The format has no place for a comment, and KenLM refuses anything after the list of words whenever a decoder asks for
that list. So the metadata goes in as one last word, which has probability zero.

But ctcdecode takes a model for one of words if any word is longer than a character. A model of single characters
therefore keeps its metadata in the empty slots of the last hash table, whose values KenLM never reads.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from relang._util.types import Ints
from relang.errors import InputError
from relang.lm.formats.versions import TEXT_FORMAT

#: The start of the word that holds the metadata, as JSON in base 64.
_WORD_START = b"<relang-metadata:"
#: An entry of the highest order's table, which ends where the words start: ``ProbEntry`` in KenLM's
#: lm/search_hashed.hh. An empty one has the key 0.
_SLOT = np.dtype([("key", "<u8"), ("value", "<u4")])
#: The first two values in the empty slots, counted from the table's end.
_SLOTS_START = np.frombuffer(b"\x89relang\n", "<u4")


def metadata_word(data: Mapping[str, Any]) -> str:
    return f"{_WORD_START.decode()}{base64.b64encode(json.dumps(data).encode()).decode()}>"


def slot_values(data: Mapping[str, Any]) -> Ints:
    """The metadata as compressed JSON, in a value for each empty slot that it needs."""
    packed = zlib.compress(json.dumps(data).encode())
    return np.concatenate([_SLOTS_START, np.frombuffer(packed + bytes(-len(packed) % 4), "<u4")])


def fill_slots(content: bytearray, words: list[bytes], values: Ints) -> None:
    """Put `slot_values` into a file that has these words, and enough empty slots in its last table."""
    slots = _slots_from_the_end(content, words)
    slots["value"][np.flatnonzero(slots["key"] == 0)[: len(values)]] = values


def split_metadata(words: list[bytes], path: Path, content: bytes) -> tuple[list[bytes], dict[str, Any]]:
    """The model's own words among those of a file, and the data of its `Metadata`, which another tool's file lacks."""
    try:
        if words[-1].startswith(_WORD_START):
            text = base64.b64decode(words[-1][len(_WORD_START) : -1], validate=True)
            words = words[:-1]
        else:
            text = _read_slots(content, words)
            if not text:
                return words, {}
        data = {**json.loads(text)}
    except (ValueError, TypeError, RecursionError, zlib.error):
        raise InputError(f"{path}: the saved tokenizer is damaged") from None
    if data.get("format") not in range(2, TEXT_FORMAT + 1):
        raise InputError(f"{path}: the model's format is not known to this version: upgrade relang")
    return words, data


def _read_slots(content: bytes, words: list[bytes]) -> bytes:
    slots = _slots_from_the_end(content, words)
    values = slots["value"][slots["key"] == 0]
    if not np.array_equal(values[: len(_SLOTS_START)], _SLOTS_START):
        return b""
    return zlib.decompressobj().decompress(values[len(_SLOTS_START) :].tobytes())


def _slots_from_the_end(content: bytes | bytearray, words: list[bytes]) -> Any:
    """All that comes before the words as slots, the last first. Only so many are real as the last table has."""
    end = max(0, len(content) - sum(len(word) + 1 for word in words))
    return np.frombuffer(content, _SLOT, end // _SLOT.itemsize, end % _SLOT.itemsize)[::-1]
