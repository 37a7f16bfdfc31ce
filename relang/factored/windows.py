"""Text as windows of factor values: what each token is, and what stands before it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from relang._util.types import Ints
from relang.errors import OptionError
from relang.factored.spec import TOKEN, Factor, Parent
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, Encoded, unescape, word_ids

#: What stands before ``<s>``. No context holds ``</s>``, so its id is free.
OUTSIDE = EOS


@dataclass(frozen=True, eq=False)
class Windows:
    """The predicted positions of a text.

    Attributes
    ----------
    ids
        For each lag from 0, the word that far before each position.
    weights
        How many times each position counts.
    codes
        For each factor, its value for each word.
    sizes
        For each factor, how many values there are.
    """

    ids: list[Ints]
    weights: Ints
    codes: Mapping[str, Ints]
    sizes: Mapping[str, int]

    def column(self, parent: Parent, rows: Ints | slice = slice(None)) -> Ints:
        """A parent's value at some positions."""
        return self.codes[parent.factor][self.ids[parent.lag][rows]]


class Codebook:
    """Numbers the values that factors take on a vocabulary. Any other value is ``UNK``; a token's code is its id."""

    def __init__(self, words: Sequence[str], factors: Mapping[str, Factor]) -> None:
        self.words = words
        self._factors = {name: factor for name, factor in factors.items() if name != TOKEN}
        self._numbers: dict[str, Mapping[Any, int]] = {TOKEN: word_ids(words)}
        for name in self._factors:
            values = dict.fromkeys(self._values(name, words))
            self._numbers[name] = {value: code for code, value in enumerate(values, len(SPECIALS))}
        self._sizes = {name: len(SPECIALS) + len(numbers) for name, numbers in self._numbers.items()}
        self._own_codes = self._codes(words)

    def windows(self, text: Encoded, order: int) -> Windows:
        """The windows of ``order`` tokens, without the sentences of weight 0."""
        weights = np.repeat(text.sentence_weights(), np.diff(text.sentence_starts()))
        positions = np.flatnonzero(text.predicted & (weights > 0))
        ids = [text.ids[positions]]
        for lag in range(1, order):
            ended = (ids[-1] == BOS) | (ids[-1] == OUTSIDE) if lag > 1 else False
            ids.append(np.where(ended, OUTSIDE, text.ids.take(positions - lag, mode="clip")))
        codes = self._own_codes if text.words is self.words else self._codes(text.words)
        return Windows(ids, weights[positions], codes, self._sizes)

    def _codes(self, words: Sequence[str]) -> dict[str, Ints]:
        return {
            name: np.array([UNK, BOS, EOS, *(numbers.get(value, UNK) for value in self._values(name, words))], np.int32)
            for name, numbers in self._numbers.items()
        }

    def _values(self, name: str, words: Sequence[str]) -> Sequence[Hashable]:
        words = words[len(SPECIALS) :]
        if name == TOKEN:
            return words
        factor = self._factors[name]
        values = list(map(factor.get if isinstance(factor, Mapping) else factor, map(unescape, words)))
        for word, value in zip(words, values, strict=True):
            if not isinstance(value, Hashable):
                raise OptionError(
                    f"the factor {name!r} must give a str, a number or a tuple, not {value!r} for {word!r}"
                )
        return values
