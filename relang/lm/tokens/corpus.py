"""Reading a training corpus once, although the tokenizer and the vocabulary must be learned before it is counted."""

from collections.abc import Iterator, Sequence
from tempfile import SpooledTemporaryFile

import numpy as np

from relang._util.types import Ints
from relang.errors import OutputError
from relang.lm.tokens.chunks import Chunker, Chunks, ChunkTokens
from relang.lm.tokens.encoding import Encoded, concatenate, no_tokens, read_chunks
from relang.lm.tokens.words import EOS, WordTable, vocabulary_of
from relang.text import Corpus, Tokenizer

#: A text whose chunk numbers take less than this stays in memory.
_MEMORY_BYTES = 1 << 23


class SpooledText:
    """A corpus, read into a temporary file without a name, at four bytes for each chunk. Use it in ``with``.

    Memory follows the number of distinct chunks. The methods that take a ``tokenizer`` want what the one given here
    has learned, from this text or from a larger one.

    Examples
    --------
    >>> from relang.text import get_tokenizer
    >>> with SpooledText(iter(["Sol, mar.", "sol"]), get_tokenizer("words")) as text:
    ...     text.word_counts(text.learn())
    {'sol': 2, ',': 1, 'mar': 1, '.': 1}
    """

    def __init__(
        self,
        corpus: Corpus,
        tokenizer: Tokenizer,
        encoding: str | None = None,
        *,
        role: str = "the text",
        progress: bool = False,
    ) -> None:
        self._tokenizer = tokenizer
        self._file = SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115 (closed by __exit__)
        self._sizes: list[tuple[int, int]] = []
        self._counts: Ints = np.zeros(0, np.int64)
        self._tokens: ChunkTokens | None = None
        chunker = Chunker(tokenizer)
        try:
            for chunks in read_chunks(corpus, chunker, encoding, role, progress):
                self._write(chunks)
        except BaseException:
            self.close()
            raise
        self._chunks = chunker.texts()

    def __enter__(self) -> "SpooledText":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def chunk_counts(self) -> dict[str, int]:
        """How often each chunk occurs. Those of several texts add up to what a tokenizer learns from."""
        return dict(zip(self._chunks, self._counts.tolist(), strict=False))

    def learn(self) -> Tokenizer:
        """The tokenizer, having learned from this text."""
        return self._tokenizer if self._tokenizer.learned else self._tokenizer.learn(self.chunk_counts())

    def word_counts(self, tokenizer: Tokenizer) -> dict[str, int]:
        """How often each ordinary word occurs."""
        tokens = self._tokenized(tokenizer)
        weights = np.repeat(self._counts[: len(tokens)], np.diff(tokens.starts))
        counts = np.bincount(tokens.ids, weights, len(tokens.words)).astype(np.int64)
        if tokens.separator >= 0:  # How often it occurs depends on the lines.
            separators = (tokens.sentences(chunks)[0] == tokens.separator for chunks in self._read())
            counts[tokens.separator] = sum(map(np.count_nonzero, separators))
        counts[: EOS + 1] = 0
        return {word: count for word, count in zip(tokens.words, counts.tolist(), strict=True) if count}

    def batches(self, tokenizer: Tokenizer, words: Sequence[str]) -> Iterator[Encoded]:
        """The text in one or more batches, with ``<unk>`` for what is not among ``words``."""
        tokens = self._tokenized(tokenizer)
        new_ids = WordTable(words).ids(tokens.words)
        for chunks in self._read():
            ids, line_starts = tokens.sentences(chunks)
            yield Encoded(words, new_ids.take(ids), line_starts)

    def _tokenized(self, tokenizer: Tokenizer) -> ChunkTokens:
        if self._tokens is None or self._tokens.tokenizer is not tokenizer:
            self._tokens = ChunkTokens(tokenizer)
            self._tokens.add(self._chunks)
        return self._tokens

    def _write(self, chunks: Chunks) -> None:
        if len(self._counts) < (distinct := int(chunks.numbers.max(initial=-1)) + 1):
            self._counts = np.append(self._counts, np.zeros(distinct, np.int64))
        np.add.at(self._counts, chunks.numbers, 1)
        self._sizes.append((len(chunks.numbers), len(chunks.line_starts)))
        try:
            self._file.writelines(array.data for array in chunks)
            self._file.flush()
        except OSError as error:
            raise OutputError(
                f"cannot write a temporary file: {error.strerror or error}. Set TMPDIR to a folder with more room"
            ) from error

    def _read(self) -> Iterator[Chunks]:
        position = 0
        for chunk_count, start_count in self._sizes or [(0, 1)]:
            chunks = Chunks(np.empty(chunk_count, np.int32), np.zeros(start_count, np.int64))
            self._file.seek(position)  # Another pass may be under way.
            position += sum(self._file.readinto(array.data) for array in chunks)
            yield chunks


def encode_training(
    corpus: Corpus, tokenizer: Tokenizer, encoding: str | None = None, *, role: str = "the text", progress: bool = False
) -> tuple[Tokenizer, Encoded]:
    """Like `encode`, but the tokenizer first learns from the corpus. Also returns the learned tokenizer."""
    with SpooledText(corpus, tokenizer, encoding, role=role, progress=progress) as text:
        learned = text.learn()
        encoded = concatenate(list(text.batches(learned, vocabulary_of(text.word_counts(learned)))))
    if not len(encoded.ids):
        raise no_tokens(corpus, role)
    return learned, encoded
