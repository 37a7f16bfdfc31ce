"""A related text, held so that each distinct chunk is rewritten and tokenized only once."""

from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Protocol

import numpy as np

from relang._util.arrays import Numbering
from relang._util.ragged import Ragged
from relang._util.types import Bools, Ints
from relang.adapt.borrowing.texts.target import Split, TargetText
from relang.adapt.selection import moore_lewis_scores
from relang.lm.tokens import (
    EOS,
    Chunker,
    Chunks,
    ChunkTokens,
    Encoded,
    concatenate,
    no_tokens,
    read_chunks,
)
from relang.text import Corpus, Tokenizer
from relang.training import train_encoded

_BLOCK_LINES = 50_000


class RelatedText(Protocol):
    """A related text that is ready to be counted."""

    @property
    def original_words(self) -> Set[str]:
        """Its words before rewriting."""

    def encoded(self, tokenizer: Tokenizer, split: Split | None = None) -> Encoded:
        """Its tokens, without what it could only have from the held-out text of a ``split``."""


@dataclass(frozen=True, eq=False)
class EncodedText:
    """A `RelatedText` that was rewritten and tokenized elsewhere."""

    text: Encoded
    original_words: Set[str] = frozenset()

    def encoded(self, tokenizer: Tokenizer, split: Split | None = None) -> Encoded:
        return self.text


@dataclass(eq=False)
class Forms:
    """A numbered list of the forms in which chunks are written. A form is any number of ``chunks``."""

    chunks: Numbering = field(default_factory=Numbering)
    _forms: Ragged = field(default_factory=lambda: Ragged.of([]))
    _tokenized: dict[type[Tokenizer], ChunkTokens] = field(default_factory=dict)

    def add(self, forms: Sequence[Sequence[str]]) -> Ints:
        """List some more forms, and give their numbers."""
        values = np.append(self._forms.values, self.chunks.numbers(chain.from_iterable(forms)))
        lengths = np.append(self._forms.lengths, np.fromiter(map(len, forms), np.int32, len(forms)))
        self._forms = Ragged.end_to_end(values, lengths)
        return np.arange(len(lengths) - len(forms), len(lengths))

    def tokens(self, tokenizer: Tokenizer) -> ChunkTokens:
        """The tokens of the chunks. One call of `borrow` has only one tokenizer of each kind."""
        tokens = self._tokenized.setdefault(type(tokenizer), ChunkTokens(tokenizer))
        tokens.add(self.chunks.since(len(tokens)))
        return tokens

    def having(self, words: Set[str], tokenizer: Tokenizer) -> Bools:
        """Which forms have one of the words."""
        tokens = self.tokens(tokenizer)
        wanted = np.array([word in words for word in tokens.words])
        in_chunk = Ragged.end_to_end(tokens.ids, np.diff(tokens.starts)).sums(wanted[tokens.ids])
        return self._forms.sums(in_chunk[self._forms.values]) > 0

    def encode(self, lines: Ragged, chosen: Ints, tokenizer: Tokenizer) -> Encoded:
        """Encode lines of numbers, each of which stands for the form that is ``chosen`` for it."""
        tokens = self.tokens(tokenizer)
        forms = self._forms[chosen]
        parts = []
        for first in range(0, max(len(lines), 1), _BLOCK_LINES):
            block = lines[first : first + _BLOCK_LINES].expand(forms)
            parts.append(Encoded(tokens.words, *tokens.sentences(Chunks(block.values, block.bounds))))
        return concatenate(parts).compact()


@dataclass(frozen=True, eq=False)
class Donor:
    """A `RelatedText` as lines of numbered chunks, which are what white space separates.

    Attributes
    ----------
    lines
        The chunks' numbers, in an order that depends only on the lines' content.
    hidden_in
        For each line, the bit ``1 << split.number`` of every split with a held-out line that it copies or translates.
    forms
        Form ``i`` is what chunk ``i`` is written as.
    second_forms
        For each chunk, the number of the form that it takes where its first has a hidden word.
    """

    lines: Ragged
    hidden_in: Ints
    forms: Forms
    second_forms: Ints
    word_tokenizer: Tokenizer
    original_words: Set[str]

    @classmethod
    def read(
        cls, name: Hashable, corpus: Corpus, word_tokenizer: Tokenizer, encoding: str | None, progress: bool
    ) -> "Donor":
        role = f"the related text {name!r}"
        chunker = Chunker(word_tokenizer)
        parts = list(read_chunks(corpus, chunker, encoding, role, progress))
        forms = Forms()
        numbers = forms.add([(chunk,) for chunk in sorted(chunker.texts())])
        words = frozenset(forms.tokens(word_tokenizer).words[EOS + 1 :])
        if not words:
            raise no_tokens(corpus, role)
        renumbered = forms.chunks.numbers(chunker.texts())
        lengths = np.concatenate([np.diff(part.line_starts) for part in parts])
        lines = Ragged.end_to_end(renumbered[np.concatenate([part.numbers for part in parts])], lengths)[lengths > 0]
        shuffled = lines[np.argsort(lines.hashes(), kind="stable")]
        return cls(shuffled, np.zeros(len(lines), np.int8), forms, numbers, word_tokenizer, words)

    @property
    def size(self) -> int:
        """The number of chunks in its lines."""
        return int(self.lines.lengths.sum())

    def encoded(self, tokenizer: Tokenizer, split: Split | None = None) -> Encoded:
        chosen = np.arange(len(self.second_forms))
        if split is None:
            return self.forms.encode(self.lines, chosen, tokenizer)
        leaking = self.forms.having(split.hidden_words, self.word_tokenizer)[chosen]
        shown = self.hidden_in & (1 << split.number) == 0
        return self.forms.encode(self.lines[shown], np.where(leaking, self.second_forms, chosen), tokenizer)

    def words(self) -> Encoded:
        return self.encoded(self.word_tokenizer)

    def take(self, lines: Ints | Bools | slice) -> "Donor":
        return replace(self, lines=self.lines[lines], hidden_in=self.hidden_in[lines])

    def sample(self, chunks: int) -> "Donor":
        """Its first lines, up to about this many chunks."""
        return self.take(slice(int(np.searchsorted(self.lines.bounds, chunks))))

    def ranked(self, target: TargetText) -> "Donor":
        """The lines that are most like the target first, by Moore and Lewis's cross-entropy difference of bigrams."""
        train = partial(
            train_encoded, tokenizer=self.word_tokenizer, order=2, smoothing="witten-bell", backend="builtin"
        )
        scores = moore_lewis_scores(target.words, self.words(), train)
        return self.take(np.argsort(scores, kind="stable"))
