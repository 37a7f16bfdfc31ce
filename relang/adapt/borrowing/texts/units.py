"""The two units of `borrow`: the words that are rewritten, and the tokens that are modelled."""

from collections.abc import Sequence
from dataclasses import dataclass

from relang.text import Tokenizer

#: How many lines show whether a function splits words into pieces.
_SAMPLE_LINES = 200


@dataclass(frozen=True, repr=False)
class _PiecesOfWords(Tokenizer):
    """A user's subword function, applied to each chunk after the chunk has been rewritten as a whole."""

    pieces: Tokenizer | None = None

    unit = "subword"
    default_order = 5

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        assert self.pieces is not None
        return self.pieces.split_chunks(chunks)

    @property
    def markers(self) -> bool:
        return self.pieces is not None and self.pieces.markers


def working_tokenizer(tokenizer: Tokenizer, lines: Sequence[str]) -> Tokenizer:
    """The tokenizer itself, unless it is a function that gives subwords, such as an acoustic model's.

    A function's tokens are otherwise taken for words. Subwords are known by their marks, which joining them removes.
    """
    if tokenizer.function is None:
        return tokenizer
    pieces, sample = _PiecesOfWords(tokenizer.name, tokenizer), sorted(set(lines))
    sample = sample[:: 1 + len(sample) // _SAMPLE_LINES]
    tokens = list(map(tokenizer, sample))
    marked = any(map(tokenizer.has_subword_marks, tokens))
    return pieces if marked and list(map(pieces, sample)) == tokens else tokenizer


def word_tokenizer_of(tokenizer: Tokenizer) -> Tokenizer:
    """What finds the words of a text that is modelled in some unit."""
    return tokenizer if tokenizer.unit == "word" else tokenizer.of_words()
