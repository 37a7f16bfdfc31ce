"""The words of the texts whose languages are sought, and how much each counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Any

import numpy as np
from scipy import sparse

from relang._util.arrays import Numbering, offsets
from relang._util.types import Floats, Ints
from relang.phylogeny.letters import Sample
from relang.phylogeny.nearest.spellings import PLAIN, spelled

# These two were tuned on the first half of FLORES and on Tatoeba, against the bundled texts.
#: A word weighs its count to this power, so that a few very common words do not decide alone.
_COUNT_POWER = 0.75
#: What is left of the weight of a name. It is not 0, since the first word of a sentence looks like one.
_NAME_WEIGHT = 0.2

#: More distinct words than this change no ranking. The commonest are kept.
_MAX_WORDS = 20_000
_MAX_WORD_LETTERS = 200


@dataclass(frozen=True, eq=False)
class WeightedWords:
    """The distinct words of some texts.

    Attributes
    ----------
    weights
        Texts by words. Each row sums to 1.
    totals
        One column: what each row summed to before.
    letters
        One column: the length of each text's distinct words, romanised, with names at their weight.
    scripts
        The script of each text.
    """

    words: list[str]
    weights: sparse.csr_array
    totals: Floats
    letters: Floats
    scripts: Any

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "WeightedWords":
        numbering = Numbering()
        columns: list[Ints] = []
        counts: list[int] = []
        is_name: list[bool] = []
        for sample in samples:
            own = sample.words
            kept = own if len(own) <= _MAX_WORDS else nlargest(_MAX_WORDS, sorted(own), key=own.__getitem__)
            columns.append(numbering.numbers(kept))
            counts += map(own.__getitem__, kept)
            is_name += map(sample.names.__contains__, kept)
        words = [word[:_MAX_WORD_LETTERS] for word in numbering]
        places = np.concatenate(columns), offsets(np.array([*map(len, columns)]))
        discounts = np.where(is_name, _NAME_WEIGHT, 1)
        letters = sparse.csr_array((discounts, *places)) @ predicted_letters(spelled(words, PLAIN))
        weights = sparse.csr_array((discounts * np.array(counts) ** _COUNT_POWER, *places))
        totals = weights.sum(axis=1)[:, None]
        scripts = np.array([sample.script for sample in samples])
        return cls(words, sparse.csr_array(weights / totals, dtype=np.float32), totals, letters[:, None], scripts)

    def in_spelling(self, spelling: str) -> tuple[list[str], sparse.csc_array]:
        """The distinct words in a spelling, and texts by those."""
        numbering = Numbering()
        columns = numbering.numbers(spelled(self.words, spelling))[self.weights.indices]
        return list(numbering), sparse.csr_array((self.weights.data, columns, self.weights.indptr)).tocsc()


def predicted_letters(words: Sequence[str]) -> Ints:
    """The letters of each word and its end; 0 for a word that a spelling leaves empty."""
    return np.array([len(word) + 1 if word else 0 for word in words])
