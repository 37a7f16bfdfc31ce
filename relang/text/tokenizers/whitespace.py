"""``"whitespace"``: text that is tokenized already."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from relang.text.tokenizers.base import Tokenizer


@dataclass(frozen=True, repr=False)
class Whitespace(Tokenizer):
    """Whatever white space separates, unchanged."""

    markers: bool = True

    def __call__(self, line: str) -> list[str]:
        return line.split()

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        return [[chunk] for chunk in chunks]

    def to_data(self) -> dict[str, Any]:
        return {"name": self.name, "markers": self.markers}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Tokenizer:
        return cls(data["name"], bool(data["markers"]))
