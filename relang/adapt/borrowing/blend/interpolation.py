"""Interpolation of several texts' counts, with weights that depend on the n-gram and its context.

    p(w | h) = (p(w | h without its oldest token) + the sum over texts of factor(h w) * odds(h w)) / Z(h)

With one text and factors of 1 this is interpolated Kneser-Ney. With any factors it is exactly a back-off model, whose
back-off weight is 1 / Z(h).
"""

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang.adapt.borrowing.blend.features import NgramFeatures
from relang.adapt.borrowing.blend.network import Network
from relang.lm.ngrams import NEVER, Backoff
from relang.lm.tokens import BOS, EOS

#: N-grams whose features are computed at once. A block fits in the processor's cache.
_BLOCK_ROWS = 8192


def blend(features: NgramFeatures, network: Network, dropped_share: float = 0.0) -> Backoff:
    """The model whose factors the network gives.

    At each order, the least useful borrowed n-grams are left out, with the longer ones that hold them, until they
    account for ``dropped_share`` of the tokens of the model's own text.
    """
    index = features.counts.index
    log10_probs = []
    log10_bows = []
    kept = [np.ones(1, bool)]
    probs = np.array([features.uniform])
    context_probs = np.ones(1)
    for level, prefixes in enumerate(features.prefixes):
        suffixes = index.suffixes[level]
        contexts = features.context_count(level)
        listed = kept[-1][prefixes] & kept[-1][suffixes]
        added = np.zeros(len(listed))
        added[listed] = _weighted_odds(features, network, level, np.flatnonzero(listed))
        totals = 1 + np.bincount(prefixes, added, contexts)
        if level and dropped_share:
            uses = added * (context_probs / totals)[prefixes]
            borrowed = listed & (features.counts.raw[level][0] == 0)
            listed &= ~_least_used(uses, borrowed, dropped_share)
            added *= listed
            totals = 1 + np.bincount(prefixes, added, contexts)
        probs = (probs[suffixes] + added) / totals[prefixes]
        context_probs = context_probs[prefixes] * probs
        if not level:
            context_probs[BOS] = context_probs[EOS]
        log10_probs.append(np.log10(probs[listed]))
        log10_bows.append(-np.log10(totals[kept[-1]]))
        kept.append(listed)
    log10_probs[0][BOS] = NEVER
    if dropped_share:
        index = index.subset(kept[2:])
    return Backoff(features.counts.words, index, log10_probs, log10_bows[1:])


def _weighted_odds(features: NgramFeatures, network: Network, level: int, rows: Ints) -> Floats:
    blocks = np.array_split(rows, 1 + len(rows) // _BLOCK_ROWS)
    weighted = (network.weigh(features.columns(level, block), features.odds(level, block)) for block in blocks)
    return np.concatenate([block.sum(axis=0) for block in weighted])


def _least_used(uses: Floats, candidates: Bools, share: float) -> Bools:
    """The candidates with the lowest ``uses``, which together have less than ``share``."""
    ranked = np.append(np.sort(uses[candidates]), np.inf)
    return candidates & (uses < ranked[np.searchsorted(np.cumsum(ranked), share)])
