"""What the tokenizers that learn an orthography share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from relang.text.orthography import DEFAULT_ORTHOGRAPHY, Orthography, learn_orthography
from relang.text.tokenizers.base import Tokenizer


@dataclass(frozen=True, repr=False)
class OrthographicTokenizer(Tokenizer):
    """A tokenizer that learns the `Orthography` of its training text. Until then it uses the default one."""

    rules: Orthography | None = None

    @property
    def orthography(self) -> Orthography:
        return self.rules or DEFAULT_ORTHOGRAPHY

    @property
    def learned(self) -> bool:
        return self.rules is not None

    def learn(self, chunk_counts: Mapping[str, int]) -> Tokenizer:
        return self if self.learned else replace(self, rules=learn_orthography(chunk_counts))

    def with_optional_marks(self, marks: str) -> Tokenizer:
        """This tokenizer with other ``optional_marks`` in its orthography."""
        rules = self.orthography
        return self if marks == rules.optional_marks else replace(self, rules=replace(rules, optional_marks=marks))

    def to_data(self) -> dict[str, Any]:
        return {"name": self.name, "orthography": self.orthography.to_data()}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Tokenizer:
        return cls(data["name"], Orthography.from_data(data["orthography"]))
