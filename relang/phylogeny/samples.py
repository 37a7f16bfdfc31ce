"""What the letter models need to know of a text."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from relang.errors import InputError
from relang.text import Corpus, word_counts


@dataclass(frozen=True)
class Sample:
    """A text as a bag of words. ``words`` counts them, spelled in an alphabet."""

    words: Mapping[str, int]

    def resampled(self, random: np.random.Generator) -> "Sample":
        """A bootstrap sample: as many words as the text has, drawn from it with replacement."""
        words = sorted(self.words)
        counts = np.array([self.words[word] for word in words])
        drawn = random.multinomial(counts.sum(), counts / counts.sum())
        return Sample({word: count for word, count in zip(words, drawn.tolist(), strict=True) if count})


def read_sample(corpus: Corpus, alphabet: str, encoding: str | None = None, role: str = "the text") -> Sample:
    """Read one text. Every error names its ``role``."""
    try:
        words = word_counts(corpus, alphabet, encoding)
    except InputError as error:
        raise type(error)(f"{role}: {error}") from error
    if not words:
        raise InputError(f"{role} has no letters" + " that can be romanised" * (alphabet != "orthography"))
    return Sample(words)
