"""The target text, and its division into training and held-out parts."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from relang._util.ragged import Ragged
from relang._util.types import Bools, Ints
from relang.adapt.borrowing.texts.units import word_tokenizer_of
from relang.errors import InputError
from relang.lm import Encoded, Encoder, Speller, vocabulary_of
from relang.lm.evaluation import HeldOut
from relang.lm.tokens import no_tokens
from relang.text import Tokenizer

FOLDS = 5
#: The fewest different lines of which a tenth can be held out.
_MIN_LINES = 10
_MAX_DEV_LINES = 2000


@dataclass(frozen=True, eq=False)
class TargetText:
    """Lines of the target language, in an order that depends only on their content and a seed.

    Attributes
    ----------
    groups
        A rising number for each line. Lines with the same words share one, and always stay together.
    """

    lines: list[str]
    groups: Ints
    tokenizer: Tokenizer

    @classmethod
    def of(cls, lines: list[str], tokenizer: Tokenizer, seed: int, role: str) -> "TargetText":
        lines = sorted(lines)
        text = Encoder(word_tokenizer_of(tokenizer)).encode(lines).compact()
        filled = text.filled_lines
        if not len(filled):
            raise no_tokens(lines, role)
        hashes = Ragged.end_to_end(text.ids, np.diff(text.line_starts))[filled].hashes()
        distinct, groups = np.unique(hashes, return_inverse=True)
        groups = np.random.default_rng(seed).permutation(len(distinct))[groups]
        order = np.argsort(groups, kind="stable")
        return cls([lines[i] for i in filled[order].tolist()], groups[order], tokenizer)

    @cached_property
    def text(self) -> Encoded:
        """The lines in the tokenizer's unit."""
        return Encoder(self.tokenizer).encode(self.lines).compact()

    @cached_property
    def words(self) -> Encoded:
        """The lines as words."""
        tokenizer = word_tokenizer_of(self.tokenizer)
        return self.text if tokenizer is self.tokenizer else Encoder(tokenizer).encode(self.lines).compact()

    @cached_property
    def measured(self) -> HeldOut:
        """The lines as `relang.compare` scores them."""
        return HeldOut(self.lines, self.tokenizer, "dev")

    @cached_property
    def speller(self) -> Speller:
        """A letter model of its words."""
        return Speller(self.words.words)

    @property
    def distinct_lines(self) -> int:
        return int(self.groups[-1]) + 1

    def without_rare_words(self) -> Encoded:
        """The text with ``<unk>`` for each word that it has only once, copies of a line aside.

        It shows where unknown words stand and what follows them.
        """
        distinct = self.text.take(np.unique(self.groups, return_index=True)[1])
        return self.text.with_words(vocabulary_of(distinct.seen_words(2)))

    def take(self, wanted: Bools) -> "TargetText":
        lines = [self.lines[i] for i in np.flatnonzero(wanted).tolist()]
        return TargetText(lines, np.unique(self.groups[wanted], return_inverse=True)[1], self.tokenizer)

    def hold_out(self) -> tuple["TargetText", "TargetText"]:
        """A training text, and a tenth of the lines as a dev text."""
        if self.distinct_lines < _MIN_LINES:
            raise InputError(
                f"the target text has {self.distinct_lines} different line(s), too few to hold any out: put a sentence "
                f"on each line, and give at least {_MIN_LINES} or pass dev="
            )
        held_out = self.groups < min(self.distinct_lines // 10, _MAX_DEV_LINES)
        return self.take(~held_out), self.take(held_out)

    def fold(self, number: int) -> "Split":
        """One of `FOLDS` splits for cross-validation."""
        held_out = self.groups % FOLDS == number
        return Split(self.take(~held_out), self.take(held_out), self.fold_words[number])

    @cached_property
    def fold_words(self) -> list[frozenset[str]]:
        """For each fold, the words that no other fold has."""
        occurs = np.zeros((FOLDS, len(self.words.words)), bool)
        occurs[np.repeat(self.groups % FOLDS, np.diff(self.words.line_starts)), self.words.ids] = True
        return [frozenset(compress(self.words.words, own)) for own in occurs & (occurs.sum(axis=0) == 1)]


@dataclass(frozen=True, eq=False)
class Split:
    """A training text and a held-out one.

    Attributes
    ----------
    hidden
        The words that a transliterator can only have learned from the held-out text.
    """

    train: TargetText
    held_out: TargetText
    hidden: frozenset[str] = frozenset()
