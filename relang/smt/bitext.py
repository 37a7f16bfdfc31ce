"""Several parallel corpora as one text of integers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from relang._util.arrays import Numbering
from relang._util.progress import progress_bar
from relang._util.ragged import Ragged
from relang._util.types import Ints
from relang.errors import InputError
from relang.smt.align.hmm import MAX_LENGTH
from relang.smt.tokens import Pairs, number_key, typed_tokens
from relang.text import Tokenizer


@dataclass(frozen=True)
class Side:
    """The sentences of one language, end to end."""

    words: list[str]
    text: Ragged
    numbers: Ints  # By token: 0, or an id that is the same on both sides for the same numbers.


@dataclass(frozen=True)
class Bitext:
    """Corpora one after another: the target language's own, the related ones, and last the held-out one."""

    source: Side
    target: Side
    sizes: list[int]  # Sentences in each corpus.

    @property
    def corpora(self) -> int:
        """How many corpora there are to learn from."""
        return len(self.sizes) - 1

    def origins(self, side: Side) -> Ints:
        """The corpus of each token."""
        return np.repeat(np.repeat(np.arange(len(self.sizes), dtype=np.int16), self.sizes), side.text.lengths)


def encode_bitext(
    corpora: Mapping[str, Pairs], held_out: Pairs, tokenizer: Tokenizer, progress: bool = False
) -> Bitext:
    """Encode named corpora, leaving out the pairs that have an empty side or are too long to align."""
    typed, numbers = (Numbering(), Numbering()), Numbering({"": 0})
    sentences: tuple[list[list[int]], ...] = [], []
    sizes = []
    for name, pairs in [*corpora.items(), (None, held_out)]:
        before = len(sentences[0])
        for pair in progress_bar(pairs, label="tokenizing", show=progress, unit="pairs"):
            tokens = [typed_tokens(tokenizer, line) for line in pair]
            if all(0 < len(side) <= MAX_LENGTH for side in tokens):
                for side, ids, kept in zip(tokens, typed, sentences, strict=True):
                    kept.append(list(map(ids.__getitem__, side)))
        sizes.append(len(sentences[0]) - before)
        if name is not None and not sizes[-1]:
            raise InputError(
                f"{name} has no pair with from 1 to {MAX_LENGTH} tokens on both sides: put one sentence on each line"
            )
    source, target = (_side(Ragged.of(s), t, numbers, tokenizer) for s, t in zip(sentences, typed, strict=True))
    return Bitext(source, target, sizes)


def _side(text: Ragged, typed: Iterable[str], numbers: Numbering, tokenizer: Tokenizer) -> Side:
    words = Numbering()
    word_of = words.numbers(map(tokenizer.as_token, typed))
    number_of = numbers.numbers(number_key(tokenizer, token) for token in typed)
    return Side(list(words), Ragged(word_of[text.values], text.starts, text.lengths), number_of[text.values])
