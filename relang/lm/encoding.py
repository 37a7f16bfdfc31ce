"""Text as integers. Each distinct chunk of a line is tokenized once; after that there is no loop per token."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np

from relang._util.arrays import Numbering, offsets, ranges
from relang._util.progress import progress_bar
from relang._util.types import Bools, Ints
from relang.errors import InputError
from relang.lm.words import BOS, EOS, SPECIALS, UNK, escape, vocabulary_of, word_ids
from relang.lm.words import unescape as unescape
from relang.text import Corpus, Tokenizer, batches, describe, read_lines, without_gutenberg

#: How many distinct chunks are remembered while streaming.
_MAX_CHUNKS = 500_000


@dataclass(frozen=True, eq=False)
class Encoded:
    """Sentences as one flat array of word ids, each from ``<s>`` to ``</s>``.

    Attributes
    ----------
    words
        The word of each id, starting with ``SPECIALS``.
    ids
        The tokens.
    line_starts
        Where each line starts in ``ids``, then where the last ends. A blank line has no tokens; a line has several
        sentences under a letter tokenizer.
    weights
        How many times each sentence counts in training; ``None`` for once.
    """

    words: Sequence[str]
    ids: Ints
    line_starts: Ints
    weights: Ints | None = None

    @property
    def lines(self) -> int:
        return len(self.line_starts) - 1

    @cached_property
    def predicted(self) -> Bools:
        """Which positions a model predicts: all but ``<s>``."""
        return self.ids != BOS

    @cached_property
    def filled_lines(self) -> Ints:
        """The numbers of the lines that have tokens."""
        return np.flatnonzero(np.diff(self.line_starts))

    def sentence_starts(self) -> Ints:
        """Where each sentence starts, then where the last ends."""
        return np.append(np.flatnonzero(self.ids == BOS), len(self.ids))

    def sentence_weights(self) -> Ints:
        """How many times each sentence counts."""
        return np.ones(len(self.sentence_starts()) - 1, np.int64) if self.weights is None else self.weights

    def line_sums(self, values: Any) -> Any:
        """Add up one value per position into one per line."""
        sums = np.zeros(self.lines, np.result_type(values.dtype, np.int64))
        sums[self.filled_lines] = np.add.reduceat(values, self.line_starts[self.filled_lines], dtype=sums.dtype)
        return sums

    def take(self, lines: Ints) -> "Encoded":
        """The given lines of an unweighted text, in the given order."""
        lengths = np.diff(self.line_starts)[lines]
        return Encoded(self.words, self.ids[ranges(self.line_starts[lines], lengths)], offsets(lengths))

    def ids_in(self, ids: Mapping[str, int]) -> Ints:
        """The tokens under other ids, with ``UNK`` for the words that have none."""
        present = np.flatnonzero(self.word_frequencies())
        new_ids = np.zeros(len(self.words), np.int32)
        new_ids[present] = list(map(ids.get, map(self.words.__getitem__, present.tolist()), repeat(UNK)))
        return new_ids[self.ids]

    def with_words(self, words: Sequence[str]) -> "Encoded":
        """The same text in another vocabulary, with ``<unk>`` for the words that it lacks."""
        return self if words is self.words else replace(self, words=words, ids=self.ids_in(word_ids(words)))

    def word_frequencies(self) -> Ints:
        """How often each id occurs, weights aside."""
        return np.bincount(self.ids, minlength=len(self.words))

    def seen_words(self, min_count: int = 1) -> list[str]:
        """The ordinary words that occur at least ``min_count`` times."""
        ids = np.flatnonzero(self.word_frequencies() >= min_count)
        return [self.words[i] for i in ids[ids > EOS].tolist()]

    def compact(self) -> "Encoded":
        """The same text with just its own words, sorted, so that ids do not depend on the order of the lines."""
        return self.with_words(vocabulary_of(self.seen_words()))


def concatenate(texts: Sequence[Encoded]) -> Encoded:
    """Join unweighted texts, on the union of their vocabularies."""
    words = texts[0].words
    if any(text.words is not words for text in texts):
        words = vocabulary_of(*(text.words for text in texts))
    ids = np.concatenate([text.with_words(words).ids for text in texts])
    return Encoded(words, ids, offsets(np.concatenate([np.diff(text.line_starts) for text in texts])))


class Encoder:
    """Encodes batches of lines on one growing vocabulary, ``words``, which all its results share."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.words = list(SPECIALS)
        self._ids = Numbering(word_ids(SPECIALS))
        self.chunks = Numbering()
        self._chunk_ids = np.empty(0, np.int32)
        self._chunk_starts: Ints = np.zeros(1, np.int64)

    def encode(self, lines: Sequence[str]) -> Encoded:
        """Encode lines as `read_lines` gives them."""
        split = self.tokenizer if self.tokenizer.function else str.split
        numbers: list[int] = []
        ends = [0]
        number_of = self.chunks.__getitem__
        for line in lines:
            numbers += map(number_of, split(line))
            ends.append(len(numbers))
        self._tokenize_new_chunks()
        chunks = np.fromiter(numbers, np.int64, len(numbers))
        starts = self._chunk_starts[chunks]
        lengths = self._chunk_starts[chunks + 1] - starts
        ids, line_starts = self._chunk_ids[ranges(starts, lengths)], offsets(lengths)[ends]
        if self.tokenizer.alphabet:
            return Encoded(self.words, ids, line_starts)
        return Encoded(self.words, *_with_boundaries(ids, np.diff(line_starts)))

    def _tokenize_new_chunks(self) -> None:
        pieces = [self._tokenize(chunk) for chunk in self.chunks.since(len(self._chunk_starts) - 1)]
        self.words += self._ids.since(len(self.words))
        ends = self._chunk_starts[-1] + np.cumsum([len(piece) for piece in pieces], dtype=np.int64)
        self._chunk_starts = np.append(self._chunk_starts, ends)
        self._chunk_ids = np.append(self._chunk_ids, np.fromiter(chain.from_iterable(pieces), np.int32))

    def _tokenize(self, chunk: str) -> list[int]:
        id_of = self._ids.__getitem__
        if self.tokenizer.alphabet:
            return [i for word in self.tokenizer.sentences(chunk) for i in (BOS, *map(id_of, word), EOS)]
        tokens = self.tokenizer(chunk) if self.tokenizer.name == "words" else [chunk]
        return [id_of(escape(token)) for token in tokens]


class StreamEncoder:
    """Encodes any number of batches in bounded memory, by starting a new vocabulary now and then."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._encoder = Encoder(tokenizer)

    def encode(self, lines: Sequence[str]) -> Encoded:
        if len(self._encoder.chunks) > _MAX_CHUNKS:
            self._encoder = Encoder(self._encoder.tokenizer)
        return self._encoder.encode(lines)


def _with_boundaries(tokens: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    filled = lengths > 0
    line_starts = offsets(lengths + 2 * filled)
    ids = np.zeros(line_starts[-1], np.int32)
    ids[line_starts[:-1][filled]] = BOS
    ids[line_starts[1:][filled] - 1] = EOS
    ids[ids == 0] = tokens
    return ids, line_starts


def encode(
    corpus: Corpus, tokenizer: Tokenizer, encoding: str | None = None, *, role: str = "the text", progress: bool = False
) -> Encoded:
    """Read and encode a whole corpus, on its own sorted vocabulary. One without a token is an error naming ``role``."""
    encoder = Encoder(tokenizer)
    parts = [encoder.encode([])]
    with progress_bar(label=f"reading {role}", show=progress, unit="lines") as bar:
        for batch in batches(without_gutenberg(read_lines(corpus, encoding))):
            parts.append(encoder.encode(batch))
            bar.update(len(batch))
    text = concatenate(parts)
    if not len(text.ids):
        raise no_tokens(corpus, role)
    return text.with_words(vocabulary_of(text.words))


def no_tokens(corpus: object, role: str) -> InputError:
    """The error for a corpus that turned out to be empty."""
    return InputError(f"{describe(corpus, role)} has no tokens: it is empty, or a generator that was read before")


def encode_words(counts: dict[str, int]) -> Encoded:
    """Word types as sentences of letters, each weighted by its count.

    Examples
    --------
    >>> text = encode_words({"ba": 2, "a": 1})
    >>> text.words, text.ids.tolist(), text.weights.tolist()
    (['<unk>', '<s>', '</s>', 'a', 'b'], [1, 4, 3, 2, 1, 3, 2], [2, 1])
    """
    letters, ids = np.unique(np.frombuffer("".join(counts).encode("utf-32-le"), np.uint32), return_inverse=True)
    lengths = np.fromiter(map(len, counts), np.int64, len(counts))
    weights = np.fromiter(counts.values(), np.int64, len(counts))
    words = [*SPECIALS, *map(chr, letters.tolist())]
    return Encoded(words, *_with_boundaries(ids + len(SPECIALS), lengths), weights[lengths > 0])
