"""Tokens as they were typed, the words that they count as, and the numbers in them."""

from collections.abc import Iterable, Sequence

import numpy as np

from relang._types import Ints
from relang.errors import InputError, OptionError
from relang.text import Parallel, Tokenizer, TokenizerLike, get_tokenizer, split_words
from relang.text.tokenizers import NUMBER, NUMBER_PATTERN

Pairs = Sequence[tuple[str, str]]


class Numbering(dict[str, int]):
    """Gives each string the next number when it is first looked up. ``list()`` of it is the strings by number."""

    def __missing__(self, key: str) -> int:
        self[key] = number = len(self)
        return number

    def numbers(self, keys: Iterable[str]) -> Ints:
        """The number of each key."""
        return np.fromiter(map(self.__getitem__, keys), np.int32)


def read_pairs(pairs: Parallel, role: str, encoding: str | None = None) -> Pairs:
    """All the pairs, of which some must have text on both sides. ``encoding`` is for the sides that name none."""
    if not isinstance(pairs, Parallel):
        raise InputError(f"{role} must be a relang.Parallel(source, target), not {type(pairs).__name__}")
    source, target = (own or encoding for own in pairs.encodings)
    read = list(Parallel(pairs.source, pairs.target, encoding=(source, target)))
    if not any(source.strip() and target.strip() for source, target in read):
        raise InputError(f"{role} has no pair with text on both sides")
    return read


def as_parallel(pairs: Pairs) -> Parallel:
    """The opposite of `read_pairs`."""
    return Parallel([source for source, _ in pairs], [target for _, target in pairs])


def word_tokenizer(tokenizer: TokenizerLike, role: str = "tokenizer=") -> Tokenizer:
    """The tokenizer, unless it is one of letters."""
    chosen = get_tokenizer(tokenizer)
    if chosen.alphabet:
        raise OptionError(f"{role} is {chosen.name!r}, but translation works on words: use 'words' or 'whitespace'")
    return chosen


def typed_tokens(tokenizer: Tokenizer, line: str) -> list[str]:
    """The tokens of a line before ``tokenizer.as_token`` lower-cases them and collapses their numbers."""
    return split_words(line) if tokenizer.name == "words" else tokenizer(line)


def number_key(tokenizer: Tokenizer, token: str) -> str:
    """What a translation of a typed token must share with it to hold the same numbers; empty if it has none.

    Where numbers are collapsed, their separators may differ, since `restore_numbers` replaces them whole.
    """
    numbers = NUMBER_PATTERN.findall(token)
    if tokenizer.name == "words":
        numbers = ["".join(str(int(digit)) for digit in number if digit.isdecimal()) for number in numbers]
    return " ".join(numbers)


def restore_numbers(words: Sequence[str], source: Sequence[str]) -> list[str]:
    """A phrase's ``words``, with the numbers of its typed ``source`` tokens in place of ``<num>``."""
    numbers = iter(NUMBER_PATTERN.findall(" ".join(source)))
    restored = []
    for word in words:
        first, *rest = word.split(NUMBER)
        restored.append(first + "".join(next(numbers, NUMBER) + part for part in rest))
    return restored
