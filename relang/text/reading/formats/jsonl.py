"""JSON Lines (jsonlines.org): one key of the object on each line."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from relang.errors import InputError
from relang.text.reading.blocks import blocks_of_batch, split_block
from relang.text.reading.formats.base import OpenFile, find_column, no_column

#: How many objects may lie between a record and its text.
_MAX_DEPTH = 8


def read_jsonl(file: OpenFile) -> Iterator[str]:
    """A line for each record. A key within a key is written with a full stop: ``translation.gl``."""
    import msgspec

    key = None
    decoder: Any = None
    lines_before = 0
    for block in file.blocks:
        if key is None and block.strip():
            key = _key(file, split_block(block), lines_before)
            decoder = msgspec.json.Decoder(msgspec.defstruct("Record", [("text", str)], rename={"text": key}, gc=False))
        count = block.count("\n")
        texts: list[str] = []
        if decoder is not None:
            with suppress(msgspec.MsgspecError, RecursionError):
                texts = [record.text for record in decoder.decode_lines(block)]
        if len(texts) != count:  # A blank line, a null, a nested key or a fault: take the lines one by one.
            lines = enumerate(split_block(block), lines_before + 1)
            texts = [_text(file, line, number, str(key)) if line.strip() else "" for number, line in lines]
        yield from blocks_of_batch(texts, lines_before + 1)
        lines_before += count


def _key(file: OpenFile, lines: list[str], lines_before: int) -> str:
    """The key with the text, as the first record spells it."""
    number, line = next((number, line) for number, line in enumerate(lines, lines_before + 1) if line.strip())
    keys = list(_fields(file, line, number))
    place = find_column(keys, file.column)
    if place is None:
        raise no_column(file, keys, "key")
    return keys[place]


def _fields(file: OpenFile, line: str, number: int) -> dict[str, Any]:
    """A record's values by their keys, with those of the objects in it."""
    try:
        record = json.loads(line, strict=False)  # A tab in a string may be unescaped.
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{file.name}, line {number:,}: not valid JSON ({getattr(error, 'msg', error)}). In JSON Lines, each line "
            f"is a whole object"
        ) from error
    if not isinstance(record, dict):
        raise InputError(f'{file.name}, line {number:,}: not a JSON object, such as {{"text": "..."}}')
    return _flattened(record)


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in record.items():
        is_entered = isinstance(value, dict) and prefix.count(".") < _MAX_DEPTH
        fields |= _flattened(value, f"{prefix}{key}.") if is_entered else {prefix + key: value}
    return fields


def _text(file: OpenFile, line: str, number: int, key: str) -> str:
    fields = _fields(file, line, number)
    if key not in fields and key.rpartition(".")[0] not in fields:  # The object around a key may be null.
        raise InputError(f"{file.name}, line {number:,}: the record has no key {key!r}. Mend or remove it")
    text = fields.get(key)
    if text is None or (isinstance(text, float) and math.isnan(text)):
        return ""
    if not isinstance(text, str):
        raise InputError(f"{file.name}, line {number:,}: {key!r} is {text!r:.40}, not text. Name another with column=")
    # JSON can hold half of a surrogate pair, as when a crawler cut an emoji in two.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
