"""Encoding lines as they come, with a tokenizer that has nothing more to learn."""

from collections.abc import Sequence
from functools import partial

from relang.lm.tokens.chunks import Chunker, ChunkTokens
from relang.lm.tokens.encoded import Encoded
from relang.text import Tokenizer

#: How many distinct chunks are remembered while streaming. When there are more, all are forgotten.
MAX_CHUNKS = 500_000


class Encoder:
    """Encodes batches of lines on one growing vocabulary, ``words``, which all its results share.

    With ``empty_sentences``, a line without tokens is the sentence ``<s> </s>``.
    """

    def __init__(self, tokenizer: Tokenizer, *, empty_sentences: bool = False) -> None:
        self.tokenizer = tokenizer
        self._empty_sentences = empty_sentences
        self._chunker = Chunker(tokenizer)
        self._tokens = ChunkTokens(tokenizer)
        self.words = self._tokens.words

    @property
    def distinct_chunks(self) -> int:
        return len(self._tokens)

    def encode(self, lines: Sequence[str]) -> Encoded:
        """Encode lines as `read_lines` gives them."""
        chunks = self._chunker.split(lines)
        self._tokens.add(self._chunker.texts(self.distinct_chunks))
        return Encoded(self.words, *self._tokens.sentences(chunks, empty_sentences=self._empty_sentences))


class StreamEncoder:
    """Encodes any number of batches in bounded memory, by starting a new vocabulary now and then."""

    def __init__(self, tokenizer: Tokenizer, *, empty_sentences: bool = False) -> None:
        self._start = partial(Encoder, tokenizer, empty_sentences=empty_sentences)
        self._encoder = self._start()

    def encode(self, lines: Sequence[str]) -> Encoded:
        if self._encoder.distinct_chunks > MAX_CHUNKS:
            self._encoder = self._start()
        return self._encoder.encode(lines)
