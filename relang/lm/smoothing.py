"""The built-in estimator: from counts to a back-off model.

The methods are described by Chen and Goodman (1998), *An Empirical Study of Smoothing Techniques for Language
Modeling*. The details follow SRILM and KenLM, so that every backend gives the same model.
"""

from collections.abc import Iterable

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.backoff import NEVER, Backoff, normalised
from relang.lm.counts import Counts
from relang.lm.words import BOS

SMOOTHINGS = ("kneser-ney", "witten-bell", "good-turing")

#: Kneser-Ney discounts for counts of 1, 2 and more, at an order whose counts of counts give none.
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)

#: Good-Turing leaves counts above this as they are.
_KATZ_MAX_COUNT = 7
#: A context with less than this left for unseen words has nothing left.
NO_MASS = 3e-6


def estimate(counts: Counts, smoothing: str) -> Backoff:
    """Smooth counts by one of ``SMOOTHINGS``."""
    if smoothing == "good-turing":
        return _katz(counts)
    if smoothing == "witten-bell":
        # A count of c keeps c and gives 1 to the order below.
        return _interpolated(counts, ((tally, np.minimum(tally, 1)) for tally in counts.counts))
    adjusted = continuation_counts(counts)
    taken = map(kneser_ney_taken, adjusted)
    return _interpolated(counts, ((tally - given, given) for tally, given in zip(adjusted, taken, strict=True)))


def continuation_counts(counts: Counts) -> list[Ints]:
    """Kneser-Ney's counts: below the top order, the distinct words before an n-gram, unless it starts with <s>."""
    adjusted = []
    for level, raw in enumerate(counts.counts[:-1]):
        preceded = np.bincount(counts.index.suffixes[level + 1], minlength=len(raw))
        adjusted.append(np.where(preceded > 0, preceded, raw))
    return [*adjusted, counts.counts[-1]]


def kneser_ney_discounts(tally: Ints) -> tuple[float, ...]:
    """The discounts for counts of 1, 2 and more at one order."""
    discounts = formula_discounts(tally)
    # A discount of zero could leave a context nothing for unseen words.
    return discounts if discounts and min(discounts) > NO_MASS else FALLBACK_DISCOUNTS


def kneser_ney_taken(tally: Ints) -> Floats:
    """What the discounts of one order take from each of its counts."""
    return np.array([0, *kneser_ney_discounts(tally)]).take(tally, mode="clip")


def formula_discounts(tally: Ints) -> tuple[float, ...] | None:
    """Chen and Goodman's estimates, which may be negative; ``None`` where they would divide by zero."""
    n = _counts_of_counts(tally, 4)
    if not (n[1] and n[2] and n[3]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    return tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))


def good_turing_discounts(tally: Ints) -> Floats:
    """The share of its count that an n-gram keeps, by count; the last entry is for all higher counts."""
    n = _counts_of_counts(tally, _KATZ_MAX_COUNT + 1)
    kept = np.ones(_KATZ_MAX_COUNT + 2)
    top = next((k for k in range(_KATZ_MAX_COUNT, 0, -1) if n[k + 1]), 0)
    if not n[1] or (common := (top + 1) * n[top + 1] / n[1]) == 1:
        return kept
    for c in range(1, top + 1):
        if n[c] and (ratio := (c + 1) * n[c + 1] / (c * n[c])) <= 1:
            share = (ratio - common) / (1 - common)
            kept[c] = share if share > NO_MASS else 1
    return kept


def katz_totals(totals: Ints | Floats, kept: Ints | Floats) -> Floats:
    """Each context's total count, raised where what its n-grams have ``kept`` would leave nothing for other words."""
    # Discounts can exceed 1 on very little text, so raising the total by 1 may have to be done more than once.
    return np.where(kept > totals * (1 - NO_MASS), np.floor(kept / (1 - NO_MASS)) + 1, totals)


def _counts_of_counts(tally: Ints, highest: int) -> list[int]:
    return np.bincount(np.minimum(tally, highest + 1), minlength=highest + 2).tolist()


def _interpolated(counts: Counts, shares: Iterable[tuple[Ints | Floats, Ints | Floats]]) -> Backoff:
    """The model in which each n-gram keeps one part of its count and gives another to the order below."""
    index = counts.index
    below: Floats = np.array([1 / (index.size - 1)])  # Uniform over all words but <s>.
    probs, bows = [], []
    for level, (kept, given) in enumerate(shares):
        contexts = index.prefixes(level)
        spare = np.bincount(contexts, given, len(below))
        totals = np.bincount(contexts, kept, len(below)) + spare
        below = (kept + spare[contexts] * below[index.suffixes[level]]) / totals[contexts]
        probs.append(np.log10(below))
        bows.append(np.log10(np.divide(spare, totals, out=np.ones(len(totals)), where=totals > 0)))
    probs[0][BOS] = NEVER
    return Backoff(counts.words, index, probs, bows[1:])


def _katz(counts: Counts) -> Backoff:
    index = counts.index
    probs, masks = [np.log10(_witten_bell_unigrams(counts.counts[0]))], []
    for level in range(1, index.order):
        tally, contexts = counts.counts[level], index.prefixes(level)
        totals = np.bincount(contexts, tally, len(index.keys[level - 1]))
        discounts = good_turing_discounts(tally)
        listed = tally >= (1 if level == 1 else 2)
        tally, contexts = tally[listed], contexts[listed]
        kept = tally * discounts[np.minimum(tally, len(discounts) - 1)]
        raised = katz_totals(totals, np.bincount(contexts, kept, len(totals)))
        probs.append(np.log10(kept / raised[contexts]))
        masks.append(listed)
    return normalised(counts.words, index.subset(masks), probs)


def _witten_bell_unigrams(tally: Ints) -> Floats:
    """Witten-Bell in back-off form: the unseen words, of which ``<unk>`` is always one, share what is left."""
    seen = np.count_nonzero(tally)
    return np.where(tally > 0, tally, seen / (len(tally) - seen - 1)) / (tally.sum() + seen)
