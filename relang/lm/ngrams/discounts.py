"""What Kneser-Ney and Good-Turing smoothing take from the counts of one order, by its counts of counts."""

from typing import NamedTuple

import numpy as np

from relang._util.types import Floats, Ints

#: Kneser-Ney discounts for counts of 1, 2 and more, at an order whose counts of counts give none.
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
#: A context with less than this left for unseen words has nothing left.
NO_MASS = 3e-6

#: Good-Turing leaves counts above this as they are.
_KATZ_MAX_COUNT = 7
#: Counts that are taken at once, to stay in the processor's cache.
_AT_ONCE = 1 << 16


def counts_of_counts(counts: Ints) -> Ints:
    """n[c], the number of n-grams with each count c that the discounts depend on. The last is for all higher counts."""
    n = np.zeros(_KATZ_MAX_COUNT + 3, np.int64)
    for start in range(0, len(counts), _AT_ONCE):
        n += np.bincount(np.minimum(counts[start : start + _AT_ONCE], len(n) - 1), minlength=len(n))
    return n


class Discounts(NamedTuple):
    """The discounts of an order whose `counts_of_counts` are ``n``."""

    n: Ints

    @classmethod
    def of(cls, counts: Ints) -> "Discounts":
        return cls(counts_of_counts(counts))

    def by_formula(self) -> tuple[float, ...] | None:
        """Chen and Goodman's D1, D2 and D3+, which may be negative; ``None`` where they would divide by zero."""
        n = self.n.tolist()
        if not (n[1] and n[2] and n[3]):
            return None
        y = n[1] / (n[1] + 2 * n[2])
        return tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))

    def kneser_ney(self) -> tuple[float, ...]:
        """What is taken from a count of 1, of 2 and of more."""
        discounts = self.by_formula()
        # A discount of zero could leave a context nothing for unseen words.
        return discounts if discounts and min(discounts) > NO_MASS else FALLBACK_DISCOUNTS

    def good_turing(self) -> Floats:
        """The share of its count that an n-gram keeps, by count; the last entry is for all higher counts.

        Katz's d(c) = (q - A) / (1 - A), with q = (c + 1) n[c + 1] / (c n[c]) and A = (k + 1) n[k + 1] / n[1], where k
        is the highest count that is discounted.
        """
        n = self.n.tolist()
        kept = np.ones(_KATZ_MAX_COUNT + 2)
        k = next((k for k in range(_KATZ_MAX_COUNT, 0, -1) if n[k + 1]), 0)
        if not n[1] or (a := (k + 1) * n[k + 1] / n[1]) == 1:
            return kept
        for c in range(1, k + 1):
            if n[c] and (q := (c + 1) * n[c + 1] / (c * n[c])) <= 1:
                share = (q - a) / (1 - a)
                kept[c] = share if share > NO_MASS else 1
        return kept


def katz_totals(totals: Ints | Floats, kept: Ints | Floats) -> Floats:
    """Each context's total count, raised where what its n-grams have ``kept`` would leave nothing for other words."""
    # Discounts can exceed 1 on very little text, so raising the total by 1 may have to be done more than once.
    return np.where(kept > totals * (1 - NO_MASS), np.floor(kept / (1 - NO_MASS)) + 1, totals)
