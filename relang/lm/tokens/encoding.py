"""Encoding lines as they come, with a tokenizer that has nothing more to learn."""

from collections.abc import Sequence
from functools import partial

from relang.lm.tokens.chunks import Chunker, Chunks, ChunkTokens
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
        return self._encoded(self._chunker.split(lines))

    def encode_blocks(self, blocks: Sequence[str]) -> Encoded:
        """Encode blocks of lines as `read_text_blocks` gives them."""
        return self._encoded(self._chunker.split_blocks(blocks))

    def _encoded(self, chunks: Chunks) -> Encoded:
        self._tokens.add(self._chunker.texts(self.distinct_chunks))
        return Encoded(self.words, *self._tokens.sentences(chunks, empty_sentences=self._empty_sentences))


class StreamEncoder:
    """Encodes any number of batches in bounded memory, by starting a new vocabulary now and then."""

    def __init__(self, tokenizer: Tokenizer, *, empty_sentences: bool = False) -> None:
        self._start = partial(Encoder, tokenizer, empty_sentences=empty_sentences)
        self._encoder = self._start()

    def encode(self, lines: Sequence[str]) -> Encoded:
        return self._with_room().encode(lines)

    def encode_blocks(self, blocks: Sequence[str]) -> Encoded:
        return self._with_room().encode_blocks(blocks)

    def _with_room(self) -> Encoder:
        if self._encoder.distinct_chunks > MAX_CHUNKS:
            self._encoder = self._start()
        return self._encoder
