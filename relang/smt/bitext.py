"""Parallel corpora: reading their pairs, and several of them as one text of integers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from relang._util.arrays import Numbering
from relang._util.progress import progress_bar
from relang._util.ragged import Ragged
from relang._util.types import Ints
from relang.alignment import MAX_LENGTH
from relang.errors import InputError, LimitError
from relang.smt.tokens import Tokenizers, number_key
from relang.text import Parallel, Tokenizer

Pairs: TypeAlias = Sequence[tuple[str, str]]

#: The share of a corpus's pairs that may be left out as too long. More suggests alignment by paragraph.
MAX_SHARE_TOO_LONG = 0.1


def read_pairs(pairs: Parallel, role: str, encoding: str | None = None) -> Pairs:
    """All the pairs, of which some must have text on both sides. ``encoding`` is for the sides that name none."""
    if not isinstance(pairs, Parallel):
        raise InputError(f"{role} must be a relang.Parallel(source, target), not {type(pairs).__name__}")
    read = list(pairs.with_default_encoding(encoding))
    if not any(source.strip() and target.strip() for source, target in read):
        raise InputError(f"{role} has no pair with text on both sides")
    return read


def as_parallel(pairs: Pairs) -> Parallel:
    """The opposite of `read_pairs`."""
    return Parallel([source for source, _ in pairs], [target for _, target in pairs])


class PairCounts(NamedTuple):
    """What became of the pairs of a corpus. Those that are blank on both sides are not counted."""

    used: int
    too_long: int
    one_sided: int


def usable_pairs(
    pairs: Pairs, tokenizers: Tokenizers, role: str, progress: bool = False
) -> tuple[list[tuple[list[str], list[str]]], PairCounts]:
    """The typed tokens of the pairs that can be aligned. It is an error if there are none, or if many are too long."""
    kept = []
    too_long = 0
    one_sided = 0
    known: dict[str, str] = {}  # Equal tokens share one string, to save memory.
    for pair in progress_bar(pairs, label="tokenizing", show=progress, unit="pairs"):
        source, target = (
            [known.setdefault(token, token) for token in tokenizer.typed_tokens(line)]
            for tokenizer, line in zip(tokenizers, pair, strict=True)
        )
        if not (source and target):
            one_sided += bool(source or target)
        elif max(len(source), len(target)) > MAX_LENGTH:
            too_long += 1
        else:
            kept.append((source, target))
    if too_long > MAX_SHARE_TOO_LONG * (len(kept) + too_long):
        raise LimitError(
            f"{too_long:,} of the {len(kept) + too_long:,} pairs in {role} have more than {MAX_LENGTH} tokens on a "
            f"side, which is too long to align: put one sentence on each line"
        )
    if not kept:
        raise InputError(f"{role} has no pair with tokens on both sides")
    return kept, PairCounts(len(kept), too_long, one_sided)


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
    corpora: Mapping[str, Pairs], held_out: Pairs, tokenizers: Tokenizers, progress: bool = False
) -> tuple[Bitext, list[PairCounts]]:
    """Encode the usable pairs of some corpora, named as in error messages. Also gives the counts for each of them."""
    typed = (Numbering(), Numbering())
    numbers = Numbering({"": 0})
    sentences: tuple[list[list[int]], ...] = [], []
    counts = []
    for role, pairs in [*corpora.items(), ("dev", held_out)]:
        kept, counted = usable_pairs(pairs, tokenizers, role, progress) if pairs else ([], PairCounts(0, 0, 0))
        counts.append(counted)
        for side, ids in enumerate(typed):
            sentences[side].extend(list(map(ids.__getitem__, pair[side])) for pair in kept)
    source, target = (_side(Ragged.of(sentences[i]), typed[i], numbers, tokenizers[i]) for i in range(2))
    return Bitext(source, target, [counted.used for counted in counts]), counts[:-1]


def _side(text: Ragged, typed: Iterable[str], numbers: Numbering, tokenizer: Tokenizer) -> Side:
    words = Numbering()
    word_of = words.numbers(map(tokenizer.as_token, typed))
    number_of = numbers.numbers(number_key(tokenizer, token) for token in typed)
    return Side(list(words), Ragged(word_of[text.values], text.starts, text.lengths), number_of[text.values])
