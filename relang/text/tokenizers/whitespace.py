"""``"whitespace"``: text that is tokenized already."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from relang.text.tokenizers.base import Tokenizer

_ASCII_CHUNK = re.compile(r"\S+", re.ASCII)


@dataclass(frozen=True, repr=False)
class Whitespace(Tokenizer):
    """Whatever white space separates, unchanged."""

    markers: bool = True

    def __call__(self, line: str) -> list[str]:
        return line.split()

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        return [[chunk] for chunk in chunks]

    def same_tokens_as(self, other: Tokenizer) -> bool:
        return isinstance(other, Whitespace)

    def to_data(self) -> dict[str, Any]:
        return {"name": self.name, "markers": self.markers}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Tokenizer:
        return cls(data["name"], bool(data["markers"]))


class AsciiWhitespace(Whitespace):
    """Splits only at ASCII's white space, as KenLM does. So a no-break space can be inside a word."""

    chunkwise = False

    def __call__(self, line: str) -> list[str]:
        return _ASCII_CHUNK.findall(line)
