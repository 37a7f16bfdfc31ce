"""Tokens as they were typed, the words that they count as, and the numbers in them."""

from collections.abc import Sequence

from relang.errors import InputError
from relang.text import Parallel, Tokenizer, split_words
from relang.text.tokenizers import NUMBER, NUMBER_PATTERN

Pairs = Sequence[tuple[str, str]]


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
