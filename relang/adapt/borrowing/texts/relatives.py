"""A related text: reading it, rewriting it as the target language, and ranking its lines."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Protocol

import numpy as np
import regex

from relang._util.arrays import Numbering, offsets
from relang._util.ragged import Ragged
from relang._util.types import Ints
from relang.adapt.borrowing.texts.splits import TargetText
from relang.adapt.borrowing.texts.units import word_tokenizer_of
from relang.adapt.transliteration import Transliterator
from relang.adapt.transliteration.learning import find_names, learn
from relang.lm import EOS, Encoded, concatenate, count_ngrams, estimate, vocabulary_of
from relang.lm.tokens import MARKERS, Chunker, Chunks, ChunkTokens, no_tokens, read_chunks
from relang.text import DEFAULT_ORTHOGRAPHY, NUMBER, Corpus, Tokenizer

_BLOCK_LINES = 50_000
#: Less likely dictionary entries are left to the letter rules. Chosen on the dev texts of the little benchmark.
_MIN_CONFIDENCE = 0.3


class Source(Protocol):
    """A related text that is ready to be counted."""

    @property
    def original_words(self) -> Set[str]:
        """Its words before rewriting."""

    def encoded(self, hidden: Set[str] = frozenset()) -> Encoded:
        """Its tokens, as they would be if the target text had lacked the ``hidden`` words."""


@dataclass(frozen=True, eq=False)
class Ready:
    """A `Source` that was rewritten elsewhere."""

    text: Encoded
    original_words: Set[str] = frozenset()

    def encoded(self, hidden: Set[str] = frozenset()) -> Encoded:
        return self.text


class _Forms:
    """What each distinct chunk of a text is rewritten as, in one tokenizer's unit. A form may be several chunks."""

    def __init__(self, forms: Sequence[Sequence[str]], tokenizer: Tokenizer) -> None:
        numbers = Numbering()
        lengths = np.fromiter(map(len, forms), np.int64, len(forms))
        self.pieces = Ragged.end_to_end(numbers.numbers(chain.from_iterable(forms)), lengths)
        self.tokens = ChunkTokens(tokenizer)
        self.tokens.add(list(numbers))

    def encode(self, lines: Ragged, chosen: Ints) -> Encoded:
        """The lines, with the form that is ``chosen`` for each chunk."""
        parts, pieces = [], self.pieces[chosen]
        for first in range(0, len(lines), _BLOCK_LINES):
            block = lines[first : first + _BLOCK_LINES].expand(pieces)
            parts.append(Encoded(self.tokens.words, *self.tokens.sentences(Chunks(block.values, block.bounds))))
        return concatenate(parts).compact()

    def having(self, words: Set[str]) -> np.ndarray:
        """Which forms have one of the words."""
        wanted = np.array([word in words for word in self.tokens.words])
        in_piece = Ragged.end_to_end(self.tokens.ids, np.diff(self.tokens.starts)).sums(wanted[self.tokens.ids])
        return self.pieces.sums(in_piece[self.pieces.values]) > 0


@dataclass(frozen=True, eq=False)
class Relative:
    """A related text as lines of chunks, which are what white space separates. Each distinct one is rewritten once.

    Attributes
    ----------
    lines
        The chunks' numbers, in an order that depends only on the lines' content.
    forms
        What each chunk becomes. After rewriting, a second run follows, in which the letter rules spell the
        chunks that became a word of just one fold of the target text.
    """

    chunks: list[str]
    lines: Ragged
    forms: Sequence[Sequence[str]]
    tokenizer: Tokenizer
    original_words: Set[str]

    @classmethod
    def read(
        cls, name: Hashable, corpus: Corpus, tokenizer: Tokenizer, encoding: str | None, progress: bool
    ) -> "Relative":
        role, chunker = f"the related text {name!r}", Chunker(tokenizer)
        parts = list(read_chunks(corpus, chunker, encoding, role, progress))
        chunks = chunker.texts()
        order = sorted(range(len(chunks)), key=chunks.__getitem__)
        chunks, ranks = [chunks[i] for i in order], np.argsort(order).astype(np.int32)
        forms = [(chunk,) for chunk in chunks]
        words = _Forms(forms, word_tokenizer_of(tokenizer)).tokens.words
        if len(words) <= EOS + 1:
            raise no_tokens(corpus, role)
        lengths = np.concatenate([np.diff(part.line_starts) for part in parts])
        lines = Ragged.end_to_end(ranks[np.concatenate([part.numbers for part in parts])], lengths)[lengths > 0]
        return cls(chunks, lines[np.argsort(lines.hashes(), kind="stable")], forms, tokenizer, frozenset(words))

    @cached_property
    def _in_units(self) -> _Forms:
        return _Forms(self.forms, self.tokenizer)

    @cached_property
    def _in_words(self) -> _Forms:
        tokenizer = word_tokenizer_of(self.tokenizer)
        return self._in_units if tokenizer is self.tokenizer else _Forms(self.forms, tokenizer)

    def encoded(self, hidden: Set[str] = frozenset()) -> Encoded:
        """The text in the tokenizer's unit. Where the dictionary gave a ``hidden`` word, the letter rules spell it."""
        chosen = np.arange(len(self.chunks))
        if hidden and len(self.forms) > len(chosen):
            chosen += len(chosen) * self._in_words.having(hidden)[: len(chosen)]
        return self._in_units.encode(self.lines, chosen)

    def words(self) -> Encoded:
        """The text as words."""
        return self._in_words.encode(self.lines, np.arange(len(self.chunks)))

    def tokens(self) -> int:
        """About how many tokens the text has."""
        in_form = self._in_units.pieces.sums(np.diff(self._in_units.tokens.starts)[self._in_units.pieces.values])
        counts = np.bincount(self.lines.values, minlength=len(in_form))
        return int(counts @ (in_form + bool(self.tokenizer.separator)))

    def first(self, chunks: int) -> "Relative":
        """A random sample of the lines, of about this many chunks."""
        return replace(self, lines=self.lines[: 1 + int(np.searchsorted(offsets(self.lines.lengths)[1:], chunks))])

    def learn_transliterator(
        self, target: TargetText, seed: int, progress: bool
    ) -> tuple[Transliterator, dict[str, str]]:
        """A transliterator into the target language, and what punctuation marks should become."""
        tokenizer = word_tokenizer_of(self.tokenizer)
        lines = (" ".join(map(self.chunks.__getitem__, line.tolist())) for line in self.lines)
        orthography = tokenizer.orthography or DEFAULT_ORTHOGRAPHY
        names, target_names = find_names(lines, orthography), find_names(target.lines, orthography)
        texts = target.words, self.words()
        learned, marks = learn(
            *texts, tokenizer, Transliterator(), names=names, target_names=target_names, seed=seed, progress=progress
        )
        return learned.confident(_MIN_CONFIDENCE), marks

    def rewritten(self, transliterator: Transliterator, marks: Mapping[str, str], target: TargetText) -> "Relative":
        """The text in the target language. The transliterator may have been learned from all folds of ``target``."""
        punctuate, by_letters = _punctuation_rewriter(marks), transliterator.rules_only()
        forms = [_form(chunk, lambda text: punctuate(transliterator(text))) for chunk in self.chunks]
        leaking = _Forms(forms, word_tokenizer_of(self.tokenizer)).having(frozenset().union(*target.fold_words))
        spelled = list(forms)
        for number in np.flatnonzero(leaking).tolist():
            spelled[number] = _form(self.chunks[number], lambda text: punctuate(by_letters(text)))
        return replace(self, forms=forms + spelled)

    def ranked(self, target: TargetText) -> "Relative":
        """The lines that are most like the target first, by Moore and Lewis's cross-entropy difference of bigrams."""
        words = vocabulary_of(target.words.seen_words(2))
        text = self.words().with_words(words)
        own, general = (
            estimate(count_ngrams(part, 2), "witten-bell")
            for part in (target.words.with_words(words), text.take(np.arange(min(text.lines, len(target.lines)))))
        )
        scores = text.line_sums(general.score(text.ids) - own.score(text.ids)) / np.diff(text.line_starts).clip(1)
        return replace(self, lines=self.lines[np.argsort(scores, kind="stable")])


def _form(chunk: str, rewrite: Callable[[str], str]) -> Sequence[str]:
    if chunk in MARKERS or NUMBER in chunk:
        return (chunk,)
    # The tokens of a user's function stand in for chunks, and may hold spaces of their own.
    return tuple(rewrite(chunk).split()) if chunk.split() == [chunk] else (rewrite(chunk),)


def _punctuation_rewriter(marks: Mapping[str, str]) -> Callable[[str], str]:
    """Replaces one punctuation mark by another, except inside a word or a number. An apostrophe may be a letter."""
    single = {old: new for old, new in marks.items() if old != new and regex.fullmatch(r"[^\w\s']{2}", old + new)}
    if not single:
        return str
    pattern = regex.compile(r"(?<!\w)\L<marks>|\L<marks>(?!\w)", marks=list(single))
    return lambda chunk: chunk if chunk.isalpha() else pattern.sub(lambda found: single[found[0]], chunk)
