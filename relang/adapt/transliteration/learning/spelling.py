"""Finding the target words that are spelled most like a related word, in any script."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from relang._util.arrays import best_of_groups
from relang._util.types import Ints
from relang.adapt.transliteration.learning.alphabet import MAX_LETTERS

#: Candidates by spelling for each word.
_NEAREST = 6
_BLOCK_CELLS = 1 << 22


def nearest_spellings(queries: Sequence[str], choices: Sequence[str]) -> tuple[Ints, Ints]:
    """Pair each query with the few choices that are fewest edits from it after romanisation; earlier ones win ties.

    At most half of a query's letters may be edited.
    """
    (asked, lengths) = _romanised(queries)
    (offered, offered_lengths) = _romanised(choices)
    found = [np.empty((2, 0), np.int64)]
    for length in np.unique(lengths).tolist():
        rows = np.flatnonzero(lengths == length)
        most_edits = (length + 1) // 2
        columns = np.flatnonzero(np.abs(offered_lengths - length) <= min(most_edits, 3))
        if not len(columns):
            continue
        for block in np.array_split(rows, 1 + len(rows) * len(columns) // _BLOCK_CELLS):
            edits = process.cdist(asked[block], offered[columns], scorer=Levenshtein.distance, dtype=np.uint8)
            allowed = np.minimum(edits.min(axis=1) + 2, most_edits)
            row, column = np.divmod(np.flatnonzero(edits <= allowed[:, None]), len(columns))
            kept = best_of_groups(row, -edits[row, column].astype(np.int16), _NEAREST)
            found.append(np.array([block[row[kept]], columns[column[kept]]]))
    rows, columns = np.concatenate(found, axis=1)
    return rows, columns


def _romanised(words: Sequence[str]) -> tuple[np.ndarray, Ints]:
    table = {ord(letter): anyascii(letter).lower() for letter in set("".join(words))}
    roman = [(word[:MAX_LETTERS].translate(table) or word)[:MAX_LETTERS] for word in words]
    return np.array(roman, object), np.fromiter(map(len, roman), np.int64, len(roman))
