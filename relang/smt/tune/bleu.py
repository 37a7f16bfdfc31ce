"""BLEU on integers, for tuning, which scores millions of candidates. Reported scores come from sacrebleu."""

import numpy as np

from relang._util.jit import kernel
from relang._util.ragged import Ragged
from relang._util.types import Bools, Floats, Ints

ORDER = 4


def statistics(candidates: Ragged, references: Ragged) -> Ints:
    """For each candidate and its reference: matches of each order, n-grams of each order, the reference's length."""
    matches = np.zeros((len(candidates), ORDER), np.int32)
    taken = np.empty((int(references.lengths.max()), ORDER), np.bool_)
    _count_matches(candidates.flat(), candidates.bounds, references.flat(), references.bounds, taken, matches)
    totals = np.maximum(candidates.lengths[:, None] - np.arange(ORDER), 0)
    return np.column_stack([matches, totals, references.lengths]).astype(np.int32)


@kernel
def _count_matches(words: Ints, bounds: Ints, wanted: Ints, wanted_bounds: Ints, taken: Bools, matches: Ints) -> None:
    for row in range(len(matches)):
        candidate = words[bounds[row] : bounds[row + 1]]
        reference = wanted[wanted_bounds[row] : wanted_bounds[row + 1]]
        for there in range(len(reference)):
            for order in range(ORDER):
                taken[there, order] = False
        for here in range(len(candidate)):
            matched = 0  # A bit for each order.
            for there in range(len(reference)):
                if candidate[here] != reference[there]:
                    continue
                for order in range(min(ORDER, len(candidate) - here, len(reference) - there)):
                    if candidate[here + order] != reference[there + order]:
                        break
                    if not taken[there, order] and not matched >> order & 1:
                        taken[there, order] = True
                        matched |= 1 << order
                        matches[row, order] += 1


def bleu(totals: Ints | Floats) -> Floats:
    """BLEU, from 0 to 100, for each row of summed statistics. A tiny count keeps an order without matches from 0."""
    precisions = (totals[..., :ORDER] + 1e-3) / (totals[..., ORDER:-1] + 1e-3)
    brevity = np.minimum(1 - totals[..., -1] / np.maximum(totals[..., ORDER], 1), 0)
    return 100 * np.exp(np.log(precisions).mean(axis=-1) + brevity)
