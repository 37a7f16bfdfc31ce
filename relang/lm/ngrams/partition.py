"""Which part an n-gram is in. Parts are ranges of the sorted n-grams, cut by their first two words."""

import math
from typing import NamedTuple

import numpy as np
from numpy import uint64

from relang._util.arrays import offsets
from relang._util.jit import kernel, kernel_input
from relang._util.types import Ints
from relang.lm.tokens import EOS

#: With so many sampled n-grams for each part, a part's size is right to about a tenth.
_SAMPLE_PER_PART = 100


def sample_keys(size: int, run: Ints) -> Ints:
    """The keys of some n-grams of a run of text, for `Partition.of` with parts of this ``size``."""
    places = np.random.default_rng(0).integers(1, len(run) - 1, len(run) * _SAMPLE_PER_PART // size + 1)
    return run[places].astype(np.int64) << 32 | run[places + 1]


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
    def of(cls, frequencies: Ints, size: int, sample: Ints) -> "Partition":
        """Parts of about ``size`` tokens, for a text in which each word occurs so often.

        A word with more tokens is shared out at the quantiles of its keys in a ``sample``.
        """
        tokens = np.where(np.arange(len(frequencies)) == EOS, 0, frequencies)  # No n-gram starts with </s>.
        tokens_before = offsets(tokens)
        bounds = []
        first = 0
        while first < len(tokens):
            bounds.append(first << 32)
            if tokens[first] > size:
                keys = np.sort(sample[sample >> 32 == first])
                shares = np.array_split(keys, math.ceil(tokens[first] / size))
                bounds += [share[0] for share in shares[1:] if len(share)]
            fitting = int(tokens_before.searchsorted(tokens_before[first] + size, "right")) - 1
            first = max(fitting, first + 1)
        return cls(np.unique([*bounds, len(tokens) << 32]))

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
