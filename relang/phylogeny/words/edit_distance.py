"""The weighted edit distance between every word of one list and every word of another."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from relang._util.jit import vector_kernel
from relang._util.types import Floats
from relang.phylogeny.words.sounds import Costs


def padded(words: Sequence[bytes], length: int) -> NDArray[np.uint8]:
    """Words by positions: the first ``length`` symbols of each, then zeros."""
    return np.array(words, f"S{length}").view(np.uint8).reshape(len(words), length)


def similarities(first: NDArray[np.uint8], second: NDArray[np.uint8], costs: Costs) -> Floats:
    """1 minus the edit distance over the cost of dropping the heavier word: 1 for equal words, and never below 0.

    Each row of ``first`` and ``second`` is a word's symbols, padded with zeros.
    """
    symbols = np.ascontiguousarray(second.T)
    drop = costs.drop[symbols]
    top_row = np.zeros((len(symbols) + 1, len(second)), np.float32)
    np.cumsum(drop, axis=0, out=top_row[1:])
    result = np.empty((len(first), len(second)), np.float32)
    above = np.empty_like(top_row)
    row = np.empty_like(top_row)
    _fill(result, first, costs.drop, costs.replace.take(symbols, axis=1), drop, top_row, above, row)
    return result


@vector_kernel
def _fill(
    result: Floats,
    words: NDArray[np.uint8],
    drop_symbol: Floats,
    replace: Floats,
    drop: Floats,
    top_row: Floats,
    above: Floats,
    row: Floats,
) -> None:
    """Wagner and Fischer's table, for one word against all of the second list at once: its words are the last axis."""
    length, others = drop.shape
    for i in range(len(words)):
        for k in range(length + 1):
            for j in range(others):
                above[k, j] = top_row[k, j]
        weight = np.float32(0)
        for symbol in words[i]:
            if symbol == 0:
                break
            gap = drop_symbol[symbol]
            weight += gap
            for j in range(others):
                row[0, j] = weight
            for k in range(length):
                cell = row[k + 1]
                left = row[k]
                up = above[k + 1]
                diagonal = above[k]
                replacing = replace[symbol, k]
                dropping = drop[k]
                for j in range(others):
                    cell[j] = min(diagonal[j] + replacing[j], min(up[j] + gap, left[j] + dropping[j]))
            above, row = row, above
        for j in range(others):
            result[i, j] = max(0, 1 - above[length, j] / max(weight, top_row[length, j], 1e-6))
