"""`Encoded`: sentences as arrays of word ids."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from relang._util.arrays import offsets, ranges
from relang._util.ragged import Ragged
from relang._util.types import Bools, Ints
from relang.lm.tokens.words import BOS, EOS, SPECIALS, UNK, WordTable, escape, unescape, vocabulary_of, word_ids

#: Lines that are retokenized at once, which bounds the temporary arrays.
_BLOCK_LINES = 50_000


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

    def ids_in(self, ids: Mapping[str, int] | WordTable) -> Ints:
        """The tokens under other ids, with ``UNK`` for the words that have none."""
        if isinstance(ids, WordTable):
            return ids.ids(self.words).take(self.ids)
        present = np.flatnonzero(self.word_frequencies())
        new_ids = np.zeros(len(self.words), np.int32)
        new_ids[present] = list(map(ids.get, map(self.words.__getitem__, present.tolist()), repeat(UNK)))
        return new_ids.take(self.ids)

    def with_words(self, words: Sequence[str]) -> "Encoded":
        """The same text in another vocabulary, with ``<unk>`` for the words that it lacks."""
        return self if words is self.words else replace(self, words=words, ids=self.ids_in(WordTable(words)))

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


def retokenized(text: Encoded, split: Callable[[str], Sequence[str]]) -> Encoded:
    """The text with each token replaced by the tokens that ``split`` gives for it."""
    pieces = [[word] for word in SPECIALS]
    pieces += [list(map(escape, split(unescape(word)))) for word in text.words[len(SPECIALS) :]]
    words = vocabulary_of(*pieces)
    ids = word_ids(words)
    piece_ids = Ragged.of([[ids[word] for word in piece] for piece in pieces])
    lines = Ragged.end_to_end(text.ids, np.diff(text.line_starts))
    blocks = (lines[first : first + _BLOCK_LINES].expand(piece_ids) for first in range(0, text.lines, _BLOCK_LINES))
    return concatenate([Encoded(words, block.values, block.bounds) for block in blocks])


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
    return replace(encode_sentences(words, ids + len(SPECIALS), lengths), weights=weights[lengths > 0])


def encode_sentences(words: Sequence[str], tokens: Ints, lengths: Ints) -> Encoded:
    """Sentences of these lengths, whose ids lie end to end without ``<s>`` and ``</s>``. Length 0 is a blank line."""
    filled = lengths > 0
    line_starts = offsets(lengths + 2 * filled)
    ids = np.zeros(line_starts[-1], np.int32)
    ids[line_starts[:-1][filled]] = BOS
    ids[line_starts[1:][filled] - 1] = EOS
    ids[ids == 0] = tokens
    return Encoded(words, ids, line_starts)
