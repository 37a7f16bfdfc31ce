"""Which target words are spelled like a related word, in any script."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from relang._util.arrays import best_of_groups
from relang._util.types import Floats, Ints

#: Letters of a word that are compared.
_LONGEST = 60
_NEIGHBOURS = 5
_MIN_SIMILARITY = 0.5
_BLOCK_CELLS = 1 << 24
#: What an edit counts for if it disappears in romanisation, as an accent does.
_ACCENT = 0.3


class Spellings:
    """Words as written and romanised."""

    def __init__(self, words: Sequence[str]) -> None:
        self.written = np.array([word[:_LONGEST] for word in words], object)
        self.roman = np.array([anyascii(word).lower() or word for word in self.written], object)

    def nearest(self, rows: Ints, other: "Spellings", columns: Ints) -> tuple[Ints, Ints]:
        """Pair each of ``rows`` with the few ``columns`` of ``other`` that are most like it, a block at a time."""
        found = [np.empty((2, 0), np.int64)]
        choices = other.roman[columns].tolist()
        rows = rows[np.argsort([len(word) for word in self.roman[rows]], kind="stable")]
        step = max(1, _BLOCK_CELLS // max(1, len(columns)))
        for start in range(0, len(rows) if choices else 0, step):
            block = rows[start : start + step]
            queries = self.roman[block].tolist()
            edits = process.cdist(queries, choices, scorer=Levenshtein.distance, dtype=np.int16)
            allowed = np.array([int((len(query) + 1) * (1 - _MIN_SIMILARITY)) for query in queries])
            allowed = np.minimum(allowed, edits.min(axis=1) + 2).astype(np.int16)
            row, column = np.divmod(np.flatnonzero(edits <= allowed[:, None]), len(choices))
            kept = best_of_groups(row, -edits[row, column], _NEIGHBOURS)
            found.append(np.array([block[row[kept]], columns[column[kept]]]))
        words, units = np.concatenate(found, axis=1)
        return words, units

    def unlikeness(self, rows: Ints, other: "Spellings", columns: Ints) -> Floats:
        """The table of edits per letter, from 0 to 1."""
        mine, theirs = self.roman[rows].tolist(), other.roman[columns].tolist()
        return process.cdist(mine, theirs, scorer=Levenshtein.normalized_distance)

    def distances(self, rows: Ints, other: "Spellings", columns: Ints) -> Floats:
        """The number of edits between the members of each pair."""
        written, roman = (
            process.cpdist(mine[rows].tolist(), theirs[columns].tolist(), scorer=Levenshtein.distance).astype(float)
            for mine, theirs in ((self.written, other.written), (self.roman, other.roman))
        )
        roman = np.minimum(roman, written)
        return roman + _ACCENT * np.minimum(written - roman, 2)
