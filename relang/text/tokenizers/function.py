"""The user's function as a tokenizer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from relang.errors import OptionError
from relang.text.tokenizers.base import Tokenizer
from relang.text.unicode import nfc

#: The name of a function that was given none.
CUSTOM = "custom"
#: What SentencePiece writes for the space before a word.
WORD_START = "▁"


@dataclass(frozen=True, repr=False)
class FunctionTokenizer(Tokenizer):
    """Calls a function on each whole line."""

    function: Callable[[str], Iterable[str]] = str.split
    markers: bool = True

    chunkwise = False

    def __call__(self, line: str) -> list[str]:
        if not line.strip():
            return []
        result = self.function(line)
        tokens = list(result) if isinstance(result, Iterable) and not isinstance(result, str) else None
        if tokens is None or not all(isinstance(token, str) for token in tokens):
            raise OptionError(f"tokenizer= must return a list of str, but gave {result!r:.60}")
        return [nfc(token) for token in tokens if token]

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        return list(map(self, chunks))

    def join(self, tokens: Iterable[str]) -> str:
        """The first usual way of joining tokens that the function undoes; failing that, with spaces between."""
        tokens = list(tokens)
        spaced = " ".join(tokens)
        unspaced = "".join(tokens).replace(WORD_START, " ").strip()
        # The marks of subword-nmt and of WordPiece.
        unmarked = spaced.replace("@@ ", "").replace(" ##", "")
        if any(token.startswith(WORD_START) for token in tokens):
            return spaced if self(spaced) == tokens != self(unspaced) else unspaced
        return next((text for text in (unmarked, spaced, unspaced) if self(text) == tokens), unmarked)

    def to_data(self) -> dict[str, Any]:
        return {"name": self.name, "function": True, "markers": self.markers}
