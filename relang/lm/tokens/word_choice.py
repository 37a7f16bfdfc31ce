"""Which words a model gets."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple

from relang.lm.tokens.words import vocabulary_of


class ChosenWords(NamedTuple):
    """The model's ``words``, and those that are ``counted`` as themselves, which as a rule is the same list."""

    words: list[str]
    counted: list[str]


@dataclass(frozen=True)
class WordChoice:
    """The limits on a model's vocabulary. Other words of the text are counted as ``<unk>``.

    Attributes
    ----------
    min_count
        How often a word must occur.
    max_words
        How many of the commonest words are kept. Words that are equally common go in the order of their code points.
    given
        The vocabulary itself, whether or not the text has these words.
    """

    min_count: int = 1
    max_words: int | None = None
    given: Set[str] | None = None

    def choose(self, word_counts: Mapping[str, int]) -> ChosenWords:
        """The choice for a text with these counts."""
        common = [word for word, count in word_counts.items() if count >= self.min_count]
        if self.max_words is not None:
            common = sorted(common, key=lambda word: (-word_counts[word], word))[: self.max_words]
        if self.given is not None:
            words = vocabulary_of(self.given)
            return ChosenWords(words, words if self.min_count == 1 else vocabulary_of(common))
        words = vocabulary_of(common)
        return ChosenWords(words, words)
