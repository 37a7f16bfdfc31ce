"""The arguments of `train` that shape the model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from relang.errors import OptionError, check_integer
from relang.lm import word_list
from relang.lm.tokens import SPECIALS, WordChoice, unescape
from relang.text import Corpus, Tokenizer, files_of


@dataclass(frozen=True)
class TrainingOptions:
    """See `train`. ``min_counts`` has an entry for each order."""

    smoothing: str
    min_counts: list[int]
    max_words: int | None
    vocabulary: Corpus | None
    encoding: str | None

    @classmethod
    def checked(
        cls,
        order: int,
        smoothing: str,
        min_count: int | Sequence[int],
        max_words: int | None,
        vocabulary: Corpus | None,
        encoding: str | None,
    ) -> "TrainingOptions":
        """The options for a user's arguments."""
        if max_words is not None:
            if vocabulary is not None:
                raise OptionError("give either vocabulary= or max_words=, which chooses the vocabulary")
            max_words = check_integer("max_words", max_words, 1)
        return cls(smoothing, _min_counts(min_count, order), max_words, vocabulary, encoding)

    @property
    def order(self) -> int:
        return len(self.min_counts)

    def check_vocabulary(self, tokenizer: Tokenizer) -> None:
        """Make a bad file fail before the corpus is read. A pipe is left alone, since it can be read only once."""
        files = files_of(self.vocabulary)
        if files and not any(path.is_fifo() or path.is_char_device() for path in files):
            self.word_choice(tokenizer)

    def word_choice(self, tokenizer: Tokenizer) -> WordChoice:
        given = None if self.vocabulary is None else word_list(self.vocabulary, tokenizer, self.encoding)
        return WordChoice(self.min_counts[0], self.max_words, given)

    def settings(self, words: Sequence[str]) -> dict[str, Any]:
        """The keywords that give a model with these words again, but for its tokenizer."""
        settings: dict[str, Any] = {"order": self.order, "smoothing": self.smoothing}
        if self.vocabulary is not None:
            settings["vocabulary"] = sorted(map(unescape, words[len(SPECIALS) :]))
        if self.max_words is not None:
            settings["max_words"] = self.max_words
        if max(self.min_counts) > 1:
            settings["min_count"] = self.min_counts
        return settings


def _min_counts(min_count: int | Sequence[int], order: int) -> list[int]:
    if not isinstance(min_count, Iterable):
        return [check_integer("min_count", min_count, 1)] + [1] * (order - 1)
    counts = [check_integer("min_count", count, 1) for count in min_count]
    if not 1 <= len(counts) <= order or counts[1:] != sorted(counts[1:]):
        raise OptionError(
            f"min_count={min_count!r} needs 1 to {order} entries, which from the second must not decrease"
        )
    return counts + counts[-1:] * (order - len(counts))
