"""The built-in estimator: from counts to a back-off model.

The methods are described by Chen and Goodman (1998), *An Empirical Study of Smoothing Techniques for Language
Modeling*. The details follow SRILM and KenLM, so that every backend gives the same model.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from relang._util.jit import kernel, kernel_input
from relang._util.types import Floats, Ints
from relang.lm.ngrams.backoff import NEVER, Backoff, normalised
from relang.lm.ngrams.counts import Counts
from relang.lm.tokens import BOS

SMOOTHINGS = ("kneser-ney", "witten-bell", "good-turing")

#: Kneser-Ney discounts for counts of 1, 2 and more, at an order whose counts of counts give none.
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)

#: Good-Turing leaves counts above this as they are.
_KATZ_MAX_COUNT = 7
#: A context with less than this left for unseen words has nothing left.
NO_MASS = 3e-6
#: Counts that are taken at once, to stay in the processor's cache.
_AT_ONCE = 1 << 16


def estimate(counts: Counts, smoothing: str) -> Backoff:
    """Smooth counts by one of ``SMOOTHINGS``."""
    if smoothing == "good-turing":
        return _katz(counts)
    if smoothing == "witten-bell":
        # A count of c keeps c and gives 1 to the order below.
        return _interpolated(counts, [(level, (0, 0, 0), (1, 1, 1)) for level in counts.counts])
    adjusted = continuation_counts(counts)
    discounts = list(map(kneser_ney_discounts, adjusted))
    return _interpolated(counts, zip(adjusted, discounts, discounts, strict=True))


def continuation_counts(counts: Counts) -> list[Ints]:
    """Kneser-Ney's counts: below the top order, the distinct words before an n-gram, unless it starts with <s>."""
    adjusted = []
    for level, raw in enumerate(counts.counts[:-1]):
        preceded = np.bincount(counts.index.suffixes[level + 1], minlength=len(raw))
        adjusted.append(np.where(preceded > 0, preceded, raw))
    return [*adjusted, counts.counts[-1]]


def kneser_ney_discounts(counts: Ints) -> tuple[float, ...]:
    """The discounts for counts of 1, 2 and more at one order."""
    discounts = formula_discounts(counts)
    # A discount of zero could leave a context nothing for unseen words.
    return discounts if discounts and min(discounts) > NO_MASS else FALLBACK_DISCOUNTS


def kneser_ney_taken(counts: Ints) -> Floats:
    """What the discounts of one order take from each of its counts."""
    return np.array([0, *kneser_ney_discounts(counts)]).take(counts, mode="clip")


def formula_discounts(counts: Ints) -> tuple[float, ...] | None:
    """Chen and Goodman's estimates, which may be negative; ``None`` where they would divide by zero."""
    n = _counts_of_counts(counts, 4)
    if not (n[1] and n[2] and n[3]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    return tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))


def good_turing_discounts(counts: Ints) -> Floats:
    """The share of its count that an n-gram keeps, by count; the last entry is for all higher counts."""
    n = _counts_of_counts(counts, _KATZ_MAX_COUNT + 1)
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


def _counts_of_counts(counts: Ints, highest: int) -> list[int]:
    """How many n-grams have each count from 0 to ``highest``, and how many have a higher one."""
    found = np.zeros(highest + 2, np.int64)
    for start in range(0, len(counts), _AT_ONCE):
        found += np.bincount(np.minimum(counts[start : start + _AT_ONCE], highest + 1), minlength=highest + 2)
    return found.tolist()


def _interpolated(counts: Counts, levels: Iterable[tuple[Ints, Sequence[float], Sequence[float]]]) -> Backoff:
    """The model in which each n-gram loses part of its count, and gives something to the order below.

    Each level has its counts, what a count of 1, 2 and more loses, and what it gives.
    """
    index = counts.index
    probs: list[Floats] = []
    bows: list[Floats] = []
    below: Floats = np.array([1 / (index.size - 1)])  # Uniform over all words but <s>.
    for level, (level_counts, lost, given) in enumerate(levels):
        arrays = (kernel_input(level_counts, np.int64), np.array([[0, *lost], [0, *given]], float))
        probs.append(np.empty(index.sizes[level]))
        bows.append(np.empty(len(below)))
        suffixes = kernel_input(index.suffixes[level], np.int64)
        _interpolate_level(index.starts[level], *arrays, suffixes, below, probs[-1], bows[-1])
        below = probs[-1]
    for values in probs + bows:
        np.log10(values, out=values)
    probs[0][BOS] = NEVER
    return Backoff(counts.words, index, probs, bows[1:])


@kernel
def _interpolate_level(
    starts: Ints, counts: Ints, discounts: Floats, suffixes: Ints, below: Floats, probs: Floats, bows: Floats
) -> None:
    for row in range(len(probs)):  # In a loop of its own, where the cache misses overlap.
        probs[row] = below[suffixes[row]]
    for context in range(len(bows)):
        total = spare = 0.0
        for row in range(starts[context], starts[context + 1]):
            kind = counts[row] if counts[row] < 3 else 3
            total += counts[row] - discounts[0, kind] + discounts[1, kind]
            spare += discounts[1, kind]
        for row in range(starts[context], starts[context + 1]):
            kind = counts[row] if counts[row] < 3 else 3
            probs[row] = (counts[row] - discounts[0, kind] + spare * probs[row]) / total
        bows[context] = spare / total if total > 0 else 1.0


def least_count(smoothing: str, level: int) -> int:
    """The count from which `estimate` lists an n-gram. Good-Turing, as in SRILM, drops singletons from trigrams up."""
    return 2 if smoothing == "good-turing" and level > 1 else 0


def _katz(counts: Counts) -> Backoff:
    index = counts.index
    probs, masks = [np.log10(_witten_bell_unigrams(counts.counts[0]))], []
    for level in range(1, index.order):
        raw, contexts = counts.counts[level], index.prefixes(level)
        totals = np.bincount(contexts, raw, index.sizes[level - 1])
        discounts = good_turing_discounts(raw)
        listed = raw >= least_count("good-turing", level)
        rows = np.flatnonzero(listed)  # Taking rows is several times as fast as indexing by the mask.
        raw, contexts = raw.take(rows), contexts.take(rows)
        kept = raw * discounts.take(raw, mode="clip")
        raised = katz_totals(totals.take(contexts), np.bincount(contexts, kept).take(contexts))
        probs.append(np.log10(kept / raised))
        masks.append(listed)
    return normalised(counts.words, index.subset(masks), probs)


def _witten_bell_unigrams(counts: Ints) -> Floats:
    """Witten-Bell in back-off form: the unseen words, of which ``<unk>`` is always one, share what is left."""
    seen = np.count_nonzero(counts)
    return np.where(counts > 0, counts, seen / (len(counts) - seen - 1)) / (counts.sum() + seen)
