"""The tokenizers of a system's two languages, and the numbers in their tokens."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from relang.errors import OptionError
from relang.text import NUMBER, NUMBER_PATTERN, Tokenizer, TokenizerLike, get_tokenizer


class Tokenizers(NamedTuple):
    """Each language has its own tokenizer, since an orthography and a set of subwords are learned from its text."""

    source: Tokenizer
    target: Tokenizer


def translation_tokenizer(tokenizer: TokenizerLike, role: str = "tokenizer=") -> Tokenizer:
    """`get_tokenizer`, refusing the units that are too small to make phrases of."""
    chosen = get_tokenizer(tokenizer)
    if chosen.gives_characters:
        raise OptionError(f"{role} is {chosen.name!r}, but words or subwords are needed for translation")
    return chosen


def number_pattern(tokenizer: Tokenizer) -> Any:
    """What finds the numbers in a tokenizer's text, where a digit may be a letter."""
    return tokenizer.orthography.patterns.number if tokenizer.orthography else NUMBER_PATTERN


def number_key(tokenizer: Tokenizer, token: str) -> str:
    """What a translation of a typed token must share with it to hold the same numbers; empty if it has none.

    Where numbers are collapsed, their separators may differ, since `restore_numbers` replaces them whole.
    """
    numbers = number_pattern(tokenizer).findall(token)
    if tokenizer.collapses_numbers:
        numbers = ["".join(str(int(digit)) for digit in number if digit.isdecimal()) for number in numbers]
    return " ".join(numbers)


def restore_numbers(words: Sequence[str], source: Sequence[str], tokenizer: Tokenizer) -> list[str]:
    """A phrase's ``words``, with the numbers of its typed ``source`` tokens in place of ``<num>``.

    ``tokenizer`` is that of the source language.
    """
    numbers = iter(number_pattern(tokenizer).findall(" ".join(source)))
    restored = []
    for word in words:
        first, *rest = word.split(NUMBER)
        restored.append(first + "".join(next(numbers, NUMBER) + part for part in rest))
    return restored
