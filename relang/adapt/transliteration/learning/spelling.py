"""Finding the target words that are spelled most like a related word, in any script."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from relang._util.arrays import best_of_groups
from relang._util.parallel import thread_map
from relang._util.types import Ints
from relang.adapt.transliteration.learning.alphabet import MAX_LETTERS

#: Candidates by spelling for each word.
_NEAREST = 6
#: A candidate is at most so many letters longer or shorter than the word, and so many edits further than the nearest.
_MAX_LENGTH_DIFFERENCE = 3
_MAX_EXTRA_EDITS = 2
_BLOCK_CELLS = 1 << 22


def nearest_spellings(queries: Sequence[str], choices: Sequence[str]) -> tuple[Ints, Ints]:
    """Pair each query with the few choices that are fewest edits from it after romanisation; earlier ones win ties.

    At most half of a query's letters may be edited.
    """
    (asked, lengths) = _romanised(queries)
    (offered, offered_lengths) = _romanised(choices)
    blocks = []
    for length in np.unique(lengths).tolist():
        rows = np.flatnonzero(lengths == length)
        most_edits = (length + 1) // 2
        columns = np.flatnonzero(np.abs(offered_lengths - length) <= min(most_edits, _MAX_LENGTH_DIFFERENCE))
        if len(columns):
            parts = np.array_split(rows, 1 + len(rows) * len(columns) // _BLOCK_CELLS)
            blocks += [(part, columns, most_edits) for part in parts]

    def nearest(block: tuple[Ints, Ints, int]) -> Ints:
        rows, columns, most_edits = block
        edits = process.cdist(asked[rows], offered[columns], scorer=Levenshtein.distance, dtype=np.uint8)
        allowed = np.minimum(edits.min(axis=1) + _MAX_EXTRA_EDITS, most_edits)
        row, column = np.divmod(np.flatnonzero(edits <= allowed[:, None]), len(columns))
        kept = best_of_groups(row, -edits[row, column].astype(np.int16), _NEAREST)
        return np.array([rows[row[kept]], columns[column[kept]]])

    found = [np.empty((2, 0), np.int64), *thread_map(nearest, blocks)]
    rows, columns = np.concatenate(found, axis=1)
    return rows, columns


def _romanised(words: Sequence[str]) -> tuple[np.ndarray, Ints]:
    table = {ord(letter): anyascii(letter).lower() for letter in set("".join(words))}
    roman = [(word[:MAX_LETTERS].translate(table) or word)[:MAX_LETTERS] for word in words]
    return np.array(roman, object), np.fromiter(map(len, roman), np.int64, len(roman))
