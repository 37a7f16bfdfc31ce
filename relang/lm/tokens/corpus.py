"""Encoding a whole corpus. It is read once, although a tokenizer and a vocabulary may first be learned from it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from tempfile import SpooledTemporaryFile

import numpy as np

from relang._util.parallel import thread_map
from relang._util.progress import progress_bar
from relang._util.store import temporary_files
from relang._util.types import Ints
from relang.errors import InputError
from relang.lm.tokens.chunks import Chunker, Chunks, ChunkTokens
from relang.lm.tokens.encoded import Encoded, concatenate
from relang.lm.tokens.words import EOS, WordTable, vocabulary_of
from relang.text import Corpus, Tokenizer, batches, describe, read_text_blocks

#: A text whose chunk numbers take less than this stays in memory.
_MEMORY_BYTES = 1 << 23
_BATCH_CHARACTERS = 2_000_000
_HEAD_CHARACTERS = 1_000_000


class SpooledText:
    """A corpus, read into a temporary file without a name, at four bytes for each chunk. Use it in ``with``.

    Memory follows the number of distinct chunks. The methods that take a ``tokenizer`` want what the one given here
    has learned, from this text or from a larger one.

    Attributes
    ----------
    head
        The first million or so characters as they were read, in blocks of whole lines.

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
        blocks = read_text_blocks(corpus, encoding, strip_gutenberg=True)
        self.head = next(batches(blocks, _HEAD_CHARACTERS), [])
        self._tokenizer = tokenizer
        self._file = SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115 (closed by __exit__)
        self._sizes: list[tuple[int, int]] = []
        self._counts: Ints = np.zeros(0, np.int64)
        self._tokens: ChunkTokens | None = None
        chunker = Chunker(tokenizer)
        try:
            for chunks in _split(chain(self.head, blocks), chunker, role, progress):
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
        with suppress(OSError):  # On a full disk, closing tries again to write what nobody will read.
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

    def whole(self, tokenizer: Tokenizer) -> Encoded:
        """All the text, on its own sorted vocabulary."""
        return concatenate(list(self.batches(tokenizer, vocabulary_of(self.word_counts(tokenizer)))))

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
        with temporary_files():
            self._file.writelines(array.data for array in chunks)
            self._file.flush()

    def _read(self) -> Iterator[Chunks]:
        position = 0
        for chunk_count, start_count in self._sizes or [(0, 1)]:
            chunks = Chunks(np.empty(chunk_count, np.int32), np.zeros(start_count, np.int64))
            self._file.seek(position)  # Another pass may be under way.
            position += sum(self._file.readinto(array.data) for array in chunks)
            yield chunks


def encode(
    corpus: Corpus, tokenizer: Tokenizer, encoding: str | None = None, *, role: str = "the text", progress: bool = False
) -> Encoded:
    """Read and encode a whole corpus, on its own sorted vocabulary. One without a token is an error naming ``role``.

    The tokenizer is used as it is; `encode_training` lets it learn first.
    """
    with SpooledText(corpus, tokenizer, encoding, role=role, progress=progress) as text:
        return _not_empty(text.whole(tokenizer), corpus, role)


def encode_training(
    corpus: Corpus, tokenizer: Tokenizer, encoding: str | None = None, *, role: str = "the text", progress: bool = False
) -> tuple[Tokenizer, Encoded]:
    """Like `encode`, but the tokenizer first learns from the corpus. Also returns the learned tokenizer."""
    with SpooledText(corpus, tokenizer, encoding, role=role, progress=progress) as text:
        learned = text.learn()
        return learned, _not_empty(text.whole(learned), corpus, role)


def read_chunks(corpus: Corpus, chunker: Chunker, encoding: str | None, role: str, progress: bool) -> Iterator[Chunks]:
    """The chunks of a corpus in batches, with Project Gutenberg's boilerplate blanked, under a progress bar.

    A second thread works on ``chunker`` while this one reads, so leave it alone until the last batch has come.
    """
    return _split(read_text_blocks(corpus, encoding, strip_gutenberg=True), chunker, role, progress)


def _split(blocks: Iterable[str], chunker: Chunker, role: str, progress: bool) -> Iterator[Chunks]:
    run = partial(thread_map, in_turn=True) if chunker.tokenizer.chunkwise else map  # A user's function stays here.
    with progress_bar(label=f"reading {role}", show=progress, unit="lines") as bar:
        for chunks in run(chunker.split_blocks, batches(blocks, _BATCH_CHARACTERS)):
            yield chunks
            bar.update(len(chunks.line_starts) - 1)


def no_tokens(corpus: object, role: str) -> InputError:
    """The error for a corpus that turned out to be empty."""
    return InputError(f"{describe(corpus, role)} has no tokens: it is empty, or a generator that was read before")


def _not_empty(text: Encoded, corpus: Corpus, role: str) -> Encoded:
    if not len(text.ids):
        raise no_tokens(corpus, role)
    return text
