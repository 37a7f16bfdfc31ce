"""The user's function as a tokenizer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from relang.errors import OptionError
from relang.text.tokenizers.base import Tokenizer
from relang.text.unicode import nfc

#: What SentencePiece writes for the space before a word.
WORD_START = "▁"
#: A function that marks subwords does so in nearly every line, so this many lines show whether it does.
_SAMPLE_LINES = 200


@dataclass(frozen=True, repr=False)
class FunctionTokenizer(Tokenizer):
    """Calls a function on each whole line.

    Its tokens stay as they are unless ``normalises``, which puts them in NFC, as a model file's words may have been.
    """

    function: Callable[[str], Iterable[str]] = str.split
    markers: bool = True
    normalises: bool = False

    chunkwise = False

    def __call__(self, line: str) -> list[str]:
        if not line.strip():
            return []
        result = self.function(line)
        tokens = list(result) if isinstance(result, Iterable) and not isinstance(result, str) else None
        if tokens is None or not all(isinstance(token, str) for token in tokens):
            raise OptionError(f"tokenizer= must return a list of str, but gave {result!r:.60}")
        return [nfc(token) if self.normalises else token for token in tokens if token]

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

    def has_subword_marks(self, tokens: Sequence[str]) -> bool:
        """Whether joining a line's tokens removes marks such as ``@@``."""
        return self.join(tokens).replace(" ", "") != "".join(tokens).replace(" ", "")

    def to_data(self) -> dict[str, Any]:
        return {"name": self.name, "function": True, "markers": self.markers, "nfc": self.normalises}


class SubwordFunction(FunctionTokenizer):
    """A function that is known to split each chunk into subwords, whatever stands beside it."""

    unit = "subword"
    default_order = 5
    chunkwise = True


def in_nfc(tokenizer: Tokenizer) -> Tokenizer:
    """The tokenizer for a model whose words were put in NFC when they were read."""
    return replace(tokenizer, normalises=True) if isinstance(tokenizer, FunctionTokenizer) else tokenizer


def gives_subwords(tokenizer: Tokenizer, lines: Sequence[str]) -> bool:
    """Whether tokens are pieces of words. A function's are if, in these lines, they have marks that joining removes."""
    if isinstance(tokenizer, FunctionTokenizer):
        return any(tokenizer.has_subword_marks(tokenizer(line)) for line in _sample(lines))
    return not tokenizer.gives_words and not tokenizer.gives_characters


def with_true_unit(tokenizer: Tokenizer, lines: Sequence[str]) -> Tokenizer:
    """The tokenizer, with subwords as its unit if it is a function that splits each chunk of these lines into them.

    A function's tokens are otherwise taken for words.
    """
    if not isinstance(tokenizer, FunctionTokenizer):
        return tokenizer
    sample = _sample(lines)
    chunkwise = all(tokenizer(line) == list(chain(*tokenizer.split_chunks(line.split()))) for line in sample)
    if chunkwise and gives_subwords(tokenizer, sample):
        return SubwordFunction(tokenizer.name, tokenizer.function, tokenizer.markers, tokenizer.normalises)
    return tokenizer


def _sample(lines: Sequence[str]) -> list[str]:
    """Some of the lines, the same whatever their order."""
    distinct = sorted(set(lines))
    return distinct[:: 1 + len(distinct) // _SAMPLE_LINES]
