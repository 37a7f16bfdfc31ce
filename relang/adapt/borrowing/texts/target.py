"""The target text, and its division into training and held-out parts."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np

from relang._util.ragged import Ragged
from relang._util.types import Bools, Ints
from relang.adapt.transliteration.learning import WordText
from relang.errors import InputError
from relang.lm import Speller
from relang.lm.tokens import Encoded, Encoder, no_tokens, vocabulary_of
from relang.text import Tokenizer

FOLDS = 5
#: The fewest different lines of which a tenth can be held out.
_MIN_LINES = 10
_MAX_DEV_LINES = 2000
#: Folds are held out until they and dev have this many tokens, or until counting for them would pass this many n-grams.
_ENOUGH_TOKENS = 50_000
_MAX_COUNTED = 45_000_000


@dataclass(frozen=True, eq=False)
class TargetText:
    """Lines of the target language, in an order that depends only on their content and a seed.

    Attributes
    ----------
    words
        The lines as the ``word_tokenizer`` splits them.
    groups
        A rising number for each line. Lines with the same words share one, and always stay together.
    """

    lines: list[str]
    word_tokenizer: Tokenizer
    words: Encoded
    groups: Ints
    _in_pieces: dict[type[Tokenizer], Encoded] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, lines: list[str], word_tokenizer: Tokenizer, seed: int, role: str) -> "TargetText":
        lines = sorted(lines)
        words = Encoder(word_tokenizer).encode(lines).compact()
        if not len(words.filled_lines):
            raise no_tokens(lines, role)
        distinct, groups = np.unique(line_hashes(words)[words.filled_lines], return_inverse=True)
        groups = np.random.default_rng(seed).permutation(len(distinct))[groups]
        order = words.filled_lines[np.argsort(groups, kind="stable")]
        return cls([lines[i] for i in order.tolist()], word_tokenizer, words.take(order), np.sort(groups))

    def encoded(self, tokenizer: Tokenizer) -> Encoded:
        """The lines in a unit. One call of `borrow` has only one tokenizer of each kind."""
        if tokenizer.gives_words:
            return self.words
        if type(tokenizer) not in self._in_pieces:
            self._in_pieces[type(tokenizer)] = Encoder(tokenizer).encode(self.lines).compact()
        return self._in_pieces[type(tokenizer)]

    @property
    def distinct_lines(self) -> int:
        return int(self.groups[-1]) + 1

    @cached_property
    def speller(self) -> Speller:
        """A letter model of its words."""
        return Speller(self.words.words)

    @cached_property
    def word_text(self) -> WordText:
        """The text as transliterators learn from it."""
        return WordText.of(self.words, self.word_tokenizer, self.lines)

    @cached_property
    def without_rare_words(self) -> Encoded:
        """The text with ``<unk>`` for each word that it has only once, copies of a line aside.

        It shows where unknown words stand and what follows them.
        """
        _, first_copies = np.unique(self.groups, return_index=True)
        return self.words.with_words(vocabulary_of(self.words.take(first_copies).seen_words(2)))

    @cached_property
    def fold_words(self) -> list[frozenset[str]]:
        """For each fold, the words that no other fold has."""
        occurs = np.zeros((FOLDS, len(self.words.words)), bool)
        occurs[np.repeat(self.groups % FOLDS, np.diff(self.words.line_starts)), self.words.ids] = True
        return [frozenset(compress(self.words.words, own)) for own in occurs & (occurs.sum(axis=0) == 1)]

    def take(self, wanted: Bools) -> "TargetText":
        _, groups = np.unique(self.groups[wanted], return_inverse=True)
        words = self.words.take(np.flatnonzero(wanted)).compact()
        return TargetText(list(compress(self.lines, wanted)), self.word_tokenizer, words, groups)

    def hold_out(self) -> tuple["TargetText", "TargetText"]:
        """A training text, and a tenth of the lines as a dev text."""
        if self.distinct_lines < _MIN_LINES:
            raise InputError(
                f"the target text has {self.distinct_lines} different line(s), too few to hold any out: put a sentence "
                f"on each line, and give at least {_MIN_LINES} or pass dev="
            )
        held_out = self.groups < min(self.distinct_lines // 10, _MAX_DEV_LINES)
        return self.take(~held_out), self.take(held_out)

    def folds(self, count: int) -> list["Split"]:
        """The first of the `FOLDS` splits for cross-validation, as far as there are lines for them."""
        splits = []
        for number in range(min(count, FOLDS, self.distinct_lines) if self.distinct_lines > 1 else 0):
            in_fold = self.groups % FOLDS == number
            held_out = self.take(in_fold)
            splits.append(Split(number, self.take(~in_fold), held_out, {number % 2: held_out}, self.fold_words[number]))
        return splits


@dataclass(frozen=True, eq=False)
class Split:
    """A training text and a held-out one.

    Attributes
    ----------
    number
        That of the fold, or `FOLDS` for dev.
    parts
        All held-out text is divided into the halves 0 and 1. These are the split's lines in each: a fold lies in one
        half, and dev in both.
    hidden_words
        The words that a transliterator can only have learned from the held-out text.
    """

    number: int
    train: TargetText
    held_out: TargetText
    parts: dict[int, TargetText]
    hidden_words: frozenset[str] = frozenset()


def splits_of(train: TargetText, dev: TargetText, tokenizer: Tokenizer, order: int, donor_words: int) -> list[Split]:
    """As many folds of the training text as are needed and affordable, and then the split of dev."""
    tokens = len(train.encoded(tokenizer).ids)
    needed = np.ceil((_ENOUGH_TOKENS - len(dev.encoded(tokenizer).ids)) / (tokens / FOLDS))
    donor_tokens = donor_words * tokens // len(train.words.ids)
    affordable = _MAX_COUNTED // (order * (tokens + donor_tokens))
    halves = {half: dev.take(dev.groups % 2 == half) for half in range(min(2, dev.distinct_lines))}
    return [*train.folds(min(int(needed), affordable)), Split(FOLDS, train, dev, halves)]


def line_hashes(text: Encoded) -> Ints:
    """A number that stands for each line's ids."""
    return Ragged.end_to_end(text.ids, np.diff(text.line_starts)).hashes()
