"""The phrase table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relang._util.ragged import Ragged
from relang._util.types import Floats, Ints
from relang.lm.tokens import word_ids

#: The most words in a phrase.
MAX_PHRASE_LENGTH = 20
#: The four usual scores, in Moses' order.
SCORES = ("inverse_phrase", "inverse_lexical", "direct_phrase", "direct_lexical")
#: Further scores where there is related data: e if only that data has the pair; e to the number of target words that
#: the target language's own text lacks.
RELATED_SCORES = ("related_only", "foreign_words")
#: The probabilities of each orientation to the previous phrase and to the next, in Moses' order.
ORIENTATIONS = tuple(
    f"{orientation}_{side}" for side in ("previous", "next") for orientation in ("monotone", "swap", "discontinuous")
)
#: The significant digits of a score. Files hold as many, so saving changes no tie between translations.
DIGITS = 5


def rounded(scores: Floats) -> Floats:
    """Positive scores as the table keeps them."""
    unit = 10 ** (np.floor(np.log10(scores, dtype=np.float64)) + 1 - DIGITS)
    return (np.rint(scores / unit) * unit).astype(np.float32)


@dataclass(frozen=True, eq=False)
class PhraseTable:
    """Phrase pairs, one to a row, with their scores and their orientations' probabilities."""

    source_words: list[str]
    target_words: list[str]
    source: Ragged
    target: Ragged
    scores: Floats
    orientations: Floats

    def __len__(self) -> int:
        return len(self.source)

    @property
    def score_names(self) -> tuple[str, ...]:
        return (SCORES + RELATED_SCORES)[: self.scores.shape[1]]

    @cached_property
    def max_length(self) -> int:
        """The most words in a source phrase."""
        return int(self.source.lengths.max(initial=1))

    @cached_property
    def source_ids(self) -> dict[str, int]:
        return word_ids(self.source_words)

    @cached_property
    def _by_source(self) -> tuple[Ints, Ints]:
        hashes = self.source.hashes()
        order = np.argsort(hashes, kind="stable")
        return hashes[order], order

    def find(self, hashes: Ints) -> Ragged:
        """The rows for each source phrase, given by its hash."""
        return Ragged.matching(*self._by_source, hashes)
