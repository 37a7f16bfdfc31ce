"""What a trainer is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relang.lm.ngrams import Counts, count_batches
from relang.lm.tokens import Encoded


@dataclass(frozen=True, eq=False)
class TrainingText:
    """A text that can be read more than once without being in memory, and the order of the model to train on it.

    Attributes
    ----------
    words
        The model's vocabulary. Not every word need occur in the text, and ``<unk>`` may.
    batches
        Gives the text anew at each call, encoded on ``words``.
    tokens
        About how many tokens it has.
    """

    words: Sequence[str]
    batches: Callable[[], Iterable[Encoded]]
    tokens: int
    order: int

    @classmethod
    def of(cls, text: Encoded, order: int) -> "TrainingText":
        """A text that is in memory."""
        tokens = len(text.ids) if text.weights is None else int(np.diff(text.sentence_starts()) @ text.weights)
        return cls(text.words, lambda: [text], tokens, order)

    @cached_property
    def counts(self) -> Counts:
        """Its n-grams, counted once for whatever needs them."""
        return count_batches(self.batches(), self.order)
