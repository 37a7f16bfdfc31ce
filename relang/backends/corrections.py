"""What makes a toolkit's model the built-in one: ``<unk>`` in the text, the lower orders, and cut-offs."""

from collections.abc import Sequence

import numpy as np

from relang._util.types import Floats
from relang.lm.ngrams import Backoff, Counts, normalised, one_level_down
from relang.lm.tokens import UNK

#: Log10 probabilities that differ by less than this differ only by the rounding of an ARPA file.
_ROUNDING = 1e-5


def add_to_unknown(model: Backoff, log10_prob: float) -> Backoff:
    """Give ``<unk>``, in every context, what an unseen word with this unigram probability would get. In place."""
    index = model.index
    for level, probs in enumerate(model.probs):
        rows = np.flatnonzero(index.words[level] == UNK)
        ngrams = index.ngrams(level, rows)
        added = np.full(len(rows), log10_prob)
        for length in range(1, level + 1):
            model.back_off(added, length, index.find_ngrams(ngrams[:, -1 - length : -1]), np.full(len(rows), -1))
        probs[rows] = np.log10(10 ** probs[rows] + 10**added)
    return model


def with_lower_orders(
    model: Backoff, probs: Sequence[Floats], bows: Sequence[Floats] = (), tolerance: float = _ROUNDING
) -> Backoff:
    """An interpolated model, rebuilt on other values for its lowest levels: ``probs``, and the ``bows`` between them.

    In such a model p(w | h) = discounted(h w) + bow(h) p(w | h'), where h' is h without its oldest token. Only the last
    factor depends on the lower orders, so it can be taken out and replaced, order by order. If no value is off by more
    than ``tolerance``, the model is left as it is.
    """
    pairs = [*zip(probs, model.probs, strict=False), *zip(bows, model.bows, strict=False)]
    if all(np.allclose(new, old, rtol=0, atol=tolerance) for new, old in pairs):
        return model
    rebuilt = Backoff(model.words, model.index, list(probs), [*bows, *model.bows[len(bows) :]])
    for level in range(len(probs), model.order):
        weights = model.index.per_row(level, model.bows[level - 1])
        discounted = (10 ** model.probs[level] - 10 ** (weights + one_level_down(model, level))).clip(0)
        rebuilt.probs.append(np.log10(discounted + 10 ** (weights + one_level_down(rebuilt, level))).clip(max=0))
    return rebuilt


def without_rare_ngrams(model: Backoff, counts: Counts, min_counts: Sequence[int]) -> Backoff:
    """Drop the n-grams above the unigrams that were seen fewer times than their order's entry in ``min_counts``.

    The others keep their probabilities, and the back-off weights are found again. The entries must not decrease.
    """
    seen = counts.counts
    if model.index.sizes != counts.index.sizes:  # Good-Turing has dropped some already.
        rows = counts.index.rows_of(model.index, np.arange(len(model.words)))
        seen = [level[level_rows] for level, level_rows in zip(seen, rows, strict=True)]
    kept = [level >= least for level, least in zip(seen[1:], min_counts[1:], strict=True)]
    probs = [level[mask] for level, mask in zip(model.probs[1:], kept, strict=True)]
    return normalised(model.words, model.index.subset(kept), [model.probs[0], *probs])
