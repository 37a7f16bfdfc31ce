"""Cynical selection (Axelrod 2017): add the line that most lowers the target's cross-entropy under the lines so far."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from relang._util.types import Floats, Ints
from relang.lm import EOS, Encoded

#: The count that every word starts with, so that the first cross-entropy is finite.
PRIOR_COUNT = 0.01

_NEAR = 300


def cynical_order(targets: Sequence[Encoded], candidates: Sequence[Encoded]) -> Iterator[tuple[int, float]]:
    """Each candidate line in the order chosen, with the change in bits that it makes. There is a text for each side."""
    wanted, matrix, lengths = _unigrams(targets, candidates)
    counts, total = np.full(len(wanted), PRIOR_COUNT), PRIOR_COUNT * len(wanted)
    # A line's gain only falls as lines are added. So a gain that is out of date is a bound, and only the most
    # promising lines are brought up to date, until one of the others might be better.
    gains = _gains(matrix, wanted, counts)
    distinct, length_of = np.unique(lengths, return_inverse=True)
    left = len(lengths)
    while left:
        bounds = np.log2(1 + distinct / total)[length_of] - gains
        near = np.sort(np.argpartition(bounds, min(_NEAR, left) - 1)[: min(_NEAR, left)])
        block, others = matrix[near], gains.copy()
        others[near] = -np.inf
        best_others = np.full(len(distinct), -np.inf)
        np.maximum.at(best_others, length_of, others)
        while left:
            gains[near] = np.where(np.isinf(gains[near]), -np.inf, _gains(block, wanted, counts))
            penalties = np.log2(1 + distinct / total)
            changes = penalties[length_of[near]] - gains[near]
            if changes.min() > (penalties - best_others).min():
                break
            line = int(near[changes.argmin()])
            cells = slice(matrix.indptr[line], matrix.indptr[line + 1])
            counts[matrix.indices[cells]] += matrix.data[cells]
            total, gains[line], left = total + lengths[line], -np.inf, left - 1
            yield line, float(changes.min())


def _gains(matrix: sparse.csr_array, wanted: Floats, counts: Floats) -> Floats:
    terms = wanted[matrix.indices] * np.log2(1 + matrix.data / counts[matrix.indices])
    lines = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    return np.bincount(lines, terms, matrix.shape[0]).astype(float)


def _unigrams(targets: Sequence[Encoded], candidates: Sequence[Encoded]) -> tuple[Floats, sparse.csr_array, Ints]:
    """The target's word probabilities, each candidate's counts of those words, and its length."""
    frequencies, blocks, lengths = [], [], []
    for target, candidate in zip(targets, candidates, strict=True):
        ids = candidate.with_words(target.words).ids
        lines, known = np.repeat(np.arange(candidate.lines), np.diff(candidate.line_starts)), ids > EOS
        shape = (candidate.lines, len(target.words) - EOS - 1)
        blocks.append(sparse.csr_array((np.ones(known.sum()), (lines[known], ids[known] - EOS - 1)), shape))
        frequencies.append(target.word_frequencies()[EOS + 1 :])
        lengths.append(candidate.line_sums(candidate.ids > EOS))
    wanted = np.concatenate(frequencies)
    return wanted / wanted.sum(), sparse.hstack(blocks, format="csr"), np.sum(lengths, axis=0)
