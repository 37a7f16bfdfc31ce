"""Interpolation of several texts' counts, with weights that depend on the n-gram and its context.

    p(w | h) = (p(w | h without its oldest token) + the sum over texts of factor(h w) * odds(h w)) / Z(h)

With one text and factors of 1 this is interpolated Kneser-Ney. With any factors it is exactly a back-off model, whose
back-off weight is 1 / Z(h).
"""

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.adapt.borrowing.blend.evidence import Evidence
from relang.adapt.borrowing.blend.network import Network
from relang.lm import BOS, EOS, Backoff
from relang.lm.ngrams import NEVER

#: N-grams whose features are computed at once. A block fits in the processor's cache.
_BLOCK_ROWS = 8192


def blend(evidence: Evidence, network: Network, dropped_share: float = 0.0) -> Backoff:
    """The model whose factors the network gives.

    At each order, the least useful borrowed n-grams are left out, with the longer ones that hold them, until they
    account for ``dropped_share`` of the tokens of the model's own text.
    """
    index = evidence.index
    probs, bows, kept = [], [], [np.ones(1, bool)]
    below, context_probs = np.array([evidence.uniform]), np.ones(1)
    for level, prefixes in enumerate(evidence.prefixes):
        suffixes, size = index.suffixes[level], evidence.context_count(level)
        listed = kept[-1][prefixes] & kept[-1][suffixes]
        added = np.zeros(len(listed))
        added[listed] = _weighted_odds(evidence, network, level, np.flatnonzero(listed))
        totals = 1 + np.bincount(prefixes, added, size)
        if level and dropped_share:
            uses = added * (context_probs / totals)[prefixes]
            listed &= ~_least_used(uses, listed & (evidence.tables.raw[level][0] == 0), dropped_share)
            added *= listed
            totals = 1 + np.bincount(prefixes, added, size)
        below = (below[suffixes] + added) / totals[prefixes]
        context_probs = context_probs[prefixes] * below
        if not level:
            context_probs[BOS] = context_probs[EOS]
        probs.append(np.log10(below[listed]))
        bows.append(-np.log10(totals[kept[-1]]))
        kept.append(listed)
    probs[0][BOS] = NEVER
    return Backoff(evidence.words, index.subset(kept[2:]) if dropped_share else index, probs, bows[1:])


def _weighted_odds(evidence: Evidence, network: Network, level: int, rows: Ints) -> Floats:
    blocks = np.array_split(rows, 1 + len(rows) // _BLOCK_ROWS)
    weighted = (network.weigh(evidence.features(level, block), evidence.odds(level, block)) for block in blocks)
    return np.concatenate([block.sum(axis=0) for block in weighted])


def _least_used(uses: Floats, candidates: Bools, share: float) -> Bools:
    """The candidates with the lowest ``uses``, which together have less than ``share``."""
    ranked = np.append(np.sort(uses[candidates]), np.inf)
    return candidates & (uses < ranked[np.searchsorted(np.cumsum(ranked), share)])
