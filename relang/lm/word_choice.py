"""Which words a model gets."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from relang.lm.words import vocabulary_of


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

    def choose(self, word_counts: Mapping[str, int]) -> tuple[list[str], list[str]]:
        """The words that are counted as themselves, and the model's words. As a rule they are the same list."""
        counted = [word for word, count in word_counts.items() if count >= self.min_count]
        if self.max_words is not None:
            counted = sorted(counted, key=lambda word: (-word_counts[word], word))[: self.max_words]
        words = vocabulary_of(counted if self.given is None else self.given)
        return (words if self.given is None or self.min_count == 1 else vocabulary_of(counted)), words
