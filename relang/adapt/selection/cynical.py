"""Cynical selection (Axelrod 2017): add the line that most lowers the target's cross-entropy under the lines so far."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from relang._util.types import Floats, Ints
from relang.lm.tokens import SPECIALS, Encoded

#: The count that every word starts with, so that the first cross-entropy is finite.
PRIOR_COUNT = 0.01

#: How many of the most promising lines have their gains kept up to date.
_CONTENDERS = 300


def cynical_order(targets: Sequence[Encoded], candidates: Sequence[Encoded]) -> Iterator[tuple[int, float]]:
    """Each candidate line in the order chosen, with the change in bits that it makes. There is a text for each side.

    The change is a penalty for the line's length less a gain for its words:
    log2(1 + length / total) - sum over words of p(word) * log2(1 + count in the line / count so far).
    A gain only falls as lines are added, so one that is out of date is an upper bound. Lines are therefore chosen among
    a few contenders, until one of the others might be better.
    """
    target_probs, line_counts, lengths = _unigrams(targets, candidates)
    counts = np.full(len(target_probs), PRIOR_COUNT)
    total = counts.sum()
    gains = _gains(line_counts, target_probs, counts)  # A line that has been chosen has -inf.
    distinct_lengths, length_class = np.unique(lengths, return_inverse=True)
    left = len(lengths)
    while left:
        bounds = np.log2(1 + distinct_lengths / total)[length_class] - gains
        how_many = min(_CONTENDERS, left)
        contenders = np.sort(np.argpartition(bounds, how_many - 1)[:how_many])
        contender_counts = line_counts[contenders]
        other_gains = gains.copy()
        other_gains[contenders] = -np.inf
        best_other_gains = np.full(len(distinct_lengths), -np.inf)
        np.maximum.at(best_other_gains, length_class, other_gains)
        while left:
            chosen = np.isinf(gains[contenders])
            gains[contenders] = np.where(chosen, -np.inf, _gains(contender_counts, target_probs, counts))
            penalties = np.log2(1 + distinct_lengths / total)
            changes = penalties[length_class[contenders]] - gains[contenders]
            if changes.min() > (penalties - best_other_gains).min():
                break
            line = int(contenders[changes.argmin()])
            cells = slice(line_counts.indptr[line], line_counts.indptr[line + 1])
            counts[line_counts.indices[cells]] += line_counts.data[cells]
            total += lengths[line]
            gains[line] = -np.inf
            left -= 1
            yield line, float(changes.min())


def _gains(line_counts: sparse.csr_array, target_probs: Floats, counts: Floats) -> Floats:
    words = line_counts.indices
    terms = target_probs[words] * np.log2(1 + line_counts.data / counts[words])
    lines = np.repeat(np.arange(line_counts.shape[0]), np.diff(line_counts.indptr))
    return np.bincount(lines, terms, line_counts.shape[0]).astype(float)


def _unigrams(targets: Sequence[Encoded], candidates: Sequence[Encoded]) -> tuple[Floats, sparse.csr_array, Ints]:
    """The target's word probabilities, each candidate's counts of those words, and its length."""
    frequencies = np.concatenate([target.word_frequencies()[len(SPECIALS) :] for target in targets])
    sides = [_line_counts(text.with_words(target.words)) for target, text in zip(targets, candidates, strict=True)]
    lengths = np.sum([text.line_sums(text.ids >= len(SPECIALS)) for text in candidates], axis=0)
    return frequencies / frequencies.sum(), sparse.hstack(sides, format="csr"), lengths


def _line_counts(text: Encoded) -> sparse.csr_array:
    """Lines by ordinary words."""
    lines = np.repeat(np.arange(text.lines), np.diff(text.line_starts))
    counts = sparse.csr_array((np.ones(len(lines)), (lines, text.ids)), (text.lines, len(text.words)))
    return counts[:, len(SPECIALS) :]
