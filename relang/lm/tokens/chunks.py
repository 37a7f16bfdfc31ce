"""The two steps from text to word ids: lines become numbered chunks, and each chunk becomes its tokens.

A chunk is what white space separates. Both steps are compiled, and the tokenizer sees each distinct chunk once.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from relang._util.arrays import Numbering, offsets
from relang._util.fields import FieldTable, space_table, split_fields
from relang._util.jit import kernel, kernel_input
from relang._util.types import Ints
from relang.lm.tokens.words import BOS, EOS, SPECIALS, escape_all, marker_ids
from relang.text import Tokenizer

# Where ``str.split`` splits.
_ASCII_SPACES = space_table(b"\t\v\f\r\x1c\x1d\x1e\x1f ")
_OTHER_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))

#: Chunks tokenized in one call. With over 700 new lists alive at once, Python's garbage collector would keep running.
_CHUNKS_AT_ONCE = 256


class Chunks(NamedTuple):
    """The number of each chunk of some lines; and where each line starts among them, then where the last ends."""

    numbers: Ints
    line_starts: Ints


class Chunker:
    """Numbers the chunks of lines. If a tokenizer must see whole lines, its tokens stand in for chunks."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self._chunks = FieldTable()
        self._tokens = Numbering()

    def __len__(self) -> int:
        return len(self._chunks) + len(self._tokens)

    def split(self, lines: Sequence[str]) -> Chunks:
        """The chunks of some lines. An item is one line whatever it holds."""
        chunks = self.split_blocks(["\n".join([*lines, ""])])
        if len(chunks.line_starts) - 1 > len(lines):
            return self.split_blocks([line.replace("\n", " ") + "\n" for line in lines])
        return chunks

    def split_blocks(self, blocks: Sequence[str]) -> Chunks:
        """The chunks of some blocks of lines, with LF after each line."""
        if not any(blocks):
            return Chunks(np.empty(0, np.int32), np.zeros(1, np.int64))
        if not self.tokenizer.chunkwise:
            tokens = list(map(self.tokenizer, "".join(blocks).split("\n")[:-1]))
            return Chunks(self._tokens.numbers(chain.from_iterable(tokens)), offsets(_lengths(tokens)))
        lines = memoryview(b"".join(map(_with_ascii_spaces, blocks)))[:-1]
        fields = split_fields(lines, _ASCII_SPACES)
        return Chunks(self._chunks.add(fields.data, fields.spans), fields.line_starts)

    def texts(self, first: int = 0) -> list[str]:
        """The chunks from a number on."""
        return self._chunks.texts(first) if self.tokenizer.chunkwise else self._tokens.since(first)


class ChunkTokens:
    """The tokens of each distinct chunk, as ids of a growing vocabulary.

    Attributes
    ----------
    words
        The vocabulary, in the order of first sight.
    ids, starts
        Chunk ``i`` has the tokens ``ids[starts[i]:starts[i + 1]]``. ``<s>`` or ``</s>`` among them ends a sentence.
    separator
        The id that goes between the tokens of two chunks, or -1.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.words: list[str] = list(SPECIALS)
        self.ids: Ints = np.empty(0, np.int32)
        self.starts: Ints = np.zeros(1, np.int64)
        self._id_of: dict[str, int] = defaultdict(count(len(SPECIALS)).__next__, marker_ids(tokenizer))
        self.separator = int(self._number([[tokenizer.separator]])[0]) if tokenizer.separator else -1

    def __len__(self) -> int:
        return len(self.starts) - 1

    def add(self, chunks: Sequence[str]) -> None:
        """Tokenize the next chunks of a `Chunker`."""
        lengths = [self.starts[-1:]]
        ids = [self.ids]
        for start in range(0, len(chunks), _CHUNKS_AT_ONCE):
            tokens = self._tokenize(chunks[start : start + _CHUNKS_AT_ONCE])
            lengths.append(_lengths(tokens))
            ids.append(self._number(tokens))
        if chunks:
            self.starts = np.append(self.starts[:-1], np.cumsum(np.concatenate(lengths)))
            self.ids = np.concatenate(ids)

    def _tokenize(self, chunks: Sequence[str]) -> list[list[str]]:
        tokens = self.tokenizer.split_chunks(chunks) if self.tokenizer.chunkwise else [[chunk] for chunk in chunks]
        if self.tokenizer.word_sentences:
            return [[token for word in words for token in (*word, SPECIALS[EOS])] for words in tokens]
        return tokens

    def _number(self, tokens: Sequence[Sequence[str]]) -> Ints:
        before = len(self._id_of)
        ids = np.fromiter(map(self._id_of.__getitem__, chain.from_iterable(tokens)), np.int32)
        new = list(islice(reversed(self._id_of), len(self._id_of) - before))
        self.words += escape_all(new[::-1])
        return ids

    def sentences(self, chunks: Chunks, *, empty_sentences: bool = False) -> tuple[Ints, Ints]:
        """The ``ids`` and ``line_starts`` of an `Encoded`, whose ``words`` are this object's."""
        numbers = kernel_input(chunks.numbers, np.int32)
        chunk_starts = kernel_input(chunks.line_starts, np.int64)
        # Each token may bring a separator or a boundary with it, and each line two boundaries.
        room = 2 * (_count_tokens(numbers, self.starts) + len(chunk_starts))
        ids = np.empty(room, np.int32)
        line_starts = np.empty(len(chunk_starts), np.int64)
        _write_sentences(
            numbers, chunk_starts, self.ids, self.starts, self.separator, empty_sentences, ids, line_starts
        )
        return ids[: line_starts[-1]].copy(), line_starts


def _with_ascii_spaces(text: str) -> bytes:
    if not text.isascii():
        for space in _OTHER_SPACES:
            text = text.replace(space, " ")
    return text.encode(errors="surrogatepass")


def _lengths(lists: Sequence[Sequence[str]]) -> Ints:
    return np.fromiter(map(len, lists), np.int64, len(lists))


@kernel
def _count_tokens(chunks: Ints, starts: Ints) -> int:
    total = 0
    for chunk in chunks:
        total += starts[chunk + 1] - starts[chunk]
    return total


@kernel
def _write_sentences(
    chunks: Ints,
    chunk_starts: Ints,
    tokens: Ints,
    token_starts: Ints,
    separator: int,
    empty_sentences: bool,
    ids: Ints,
    line_starts: Ints,
) -> None:
    """A sentence opens at its first token, and closes at a boundary marker or the end of the line."""
    size = 0
    line_starts[0] = 0
    for line in range(len(chunk_starts) - 1):
        is_open = False
        for chunk in chunks[chunk_starts[line] : chunk_starts[line + 1]]:
            for place in range(token_starts[chunk], token_starts[chunk + 1]):
                if tokens[place] == BOS or tokens[place] == EOS:
                    ids[size] = EOS
                    size += is_open
                    is_open = False
                    continue
                if not is_open or (separator >= 0 and place == token_starts[chunk]):
                    ids[size] = separator if is_open else BOS
                    size += 1
                    is_open = True
                ids[size] = tokens[place]
                size += 1
        if empty_sentences and size == line_starts[line]:
            ids[size] = BOS
            size += 1
            is_open = True
        ids[size] = EOS
        size += is_open
        line_starts[line + 1] = size
