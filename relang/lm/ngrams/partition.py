"""Which part an n-gram is in. Parts are ranges of the sorted n-grams, cut by their first two words."""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from relang._util.arrays import offsets
from relang._util.jit import kernel, kernel_input
from relang._util.types import Ints
from relang.lm.tokens import EOS


class Partition(NamedTuple):
    """Part ``p`` has the n-grams whose key, ``first word << 32 | second word``, is in ``bounds[p]:bounds[p + 1]``.

    A part has either all the n-grams of some first words, or some of those of one very common word.
    """

    bounds: Ints

    @classmethod
    def whole(cls, words: int) -> "Partition":
        """One part, for a vocabulary of so many words."""
        return cls(np.array([0, words << 32]))

    @classmethod
    def of(cls, frequencies: Ints, size: int) -> "Partition":
        """Parts of about ``size`` tokens, for a text in which each word occurs so often."""
        tokens_before = offsets(frequencies)
        bounds = []
        first = 0
        while first < len(frequencies):
            # A word with more tokens is shared out as if the next word did not depend on it. Nothing follows </s>.
            shares = 1 if first == EOS else max(-(-frequencies[first] // size), 1)
            seconds = np.unique(tokens_before.searchsorted(np.arange(shares) * (tokens_before[-1] // shares)))
            bounds += (first << 32 | seconds).tolist()
            fitting = int(tokens_before.searchsorted(tokens_before[first] + size, "right")) - 1
            first = max(fitting, first + 1)
        return cls(np.array([*bounds, len(frequencies) << 32]))

    @property
    def parts(self) -> int:
        return len(self.bounds) - 1

    def first_words(self, part: int) -> Ints:
        """The words that a part's n-grams may start with."""
        return np.arange(self.bounds[part] >> 32, ((self.bounds[part + 1] - 1) >> 32) + 1, dtype=np.int32)

    def siblings(self, part: int) -> range:
        """The parts that have the same first word as one, with itself."""
        return range(*self.bounds.searchsorted(((self.bounds[part] >> 32) + np.arange(2)) << 32))

    def parts_of(self, first_words: Ints, second_words: Ints) -> Ints:
        """The part of each n-gram that starts with these words."""
        words_before = -(-self.bounds >> 32)  # Rounded up.
        first_parts = np.arange(self.parts, dtype=np.int32).repeat(np.diff(words_before))
        parts = np.empty(len(first_words), np.int32)
        words = kernel_input(first_words, np.int32), kernel_input(second_words, np.int32)
        _find_parts(*words, first_parts, kernel_input(self.bounds, np.int64), parts)
        return parts


@kernel
def _find_parts(first_words: Ints, second_words: Ints, first_parts: Ints, bounds: Ints, parts: Ints) -> None:
    for i in range(len(parts)):
        part = np.int64(first_parts[uint64(first_words[i])])  # Unsigned subscripts skip numba's test for negative ones.
        while first_words[i] << 32 | second_words[i] >= bounds[uint64(part + 1)]:
            part += 1
        parts[i] = part
