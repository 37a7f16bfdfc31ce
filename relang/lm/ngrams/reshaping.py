"""The steps around smoothing that are the same for every backend: ``<unk>`` in the text, unigrams, and cut-offs."""

from collections.abc import Sequence

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.ngrams.backoff import Backoff, normalised, one_level_down
from relang.lm.ngrams.counts import Counts
from relang.lm.ngrams.index import NgramIndex
from relang.lm.ngrams.smoothing import estimate
from relang.lm.tokens import UNK

#: Log10 probabilities that differ by less than this differ only by the rounding of an ARPA file.
_ROUNDING = 1e-5


def estimate_with_unknown(counts: Counts, smoothing: str) -> Backoff:
    """`estimate`, for counts that may hold ``<unk>``.

    Toolkits disagree about ``<unk>`` in training text. So it is smoothed as an ordinary word, beside an extra word that
    was never seen, and then gets that word's probability too.
    """
    if not counts.counts[0][UNK]:
        return estimate(counts, smoothing)
    size = len(counts.words)
    padded = Counts([*counts.words, ""], resized(counts.index, size + 1), [np.append(counts.counts[0], 0)])
    padded.counts.extend(counts.counts[1:])
    model = estimate(padded, smoothing)
    del padded
    probs, bows = [model.probs[0][:size], *model.probs[1:]], [*(row[:size] for row in model.bows[:1]), *model.bows[1:]]
    index = counts.index if model.index.sizes[1:] == counts.index.sizes[1:] else resized(model.index, size)
    return add_to_unknown(Backoff(counts.words, index, probs, bows), model.probs[0][size])


def resized(index: NgramIndex, size: int) -> NgramIndex:
    """The same n-grams in a vocabulary that is longer or shorter at its end."""
    change = size - index.size
    return NgramIndex(size, [index.keys[level] + change * index.prefixes(level) for level in range(1, index.order)])


def add_to_unknown(model: Backoff, log10_prob: float) -> Backoff:
    """Give ``<unk>``, in every context, what an unseen word with this unigram probability would get. In place."""
    index = model.index
    for level, probs in enumerate(model.probs):
        rows = np.flatnonzero(index.words[level] == UNK)
        ngrams, added = index.ngrams(level, rows), np.full(len(rows), log10_prob)
        for length in range(1, level + 1):
            contexts = index.find_ngrams(ngrams[:, -1 - length : -1])
            added[contexts >= 0] += model.bows[length - 1][contexts[contexts >= 0]]
        probs[rows] = np.log10(10 ** probs[rows] + 10**added)
    return model


def estimate_unigrams(words: Sequence[str], word_counts: Ints, smoothing: str) -> Floats:
    """The log10 unigram probabilities of a model of any order. For Kneser-Ney, give the continuation counts."""
    return estimate_with_unknown(Counts(words, NgramIndex(len(words)), [word_counts]), smoothing).probs[0]


def with_lower_orders(model: Backoff, probs: Sequence[Floats], bows: Sequence[Floats] = ()) -> Backoff:
    """An interpolated model, rebuilt on other values for its lowest levels: ``probs``, and the ``bows`` between them.

    In such a model p(w | h) = discounted(h w) + bow(h) p(w | h'), where h' is h without its oldest token. Only the last
    factor depends on the lower orders, so it can be taken out and replaced, order by order.
    """
    pairs = [*zip(probs, model.probs, strict=False), *zip(bows, model.bows, strict=False)]
    if all(np.allclose(new, old, rtol=0, atol=_ROUNDING) for new, old in pairs):
        return model
    rebuilt = Backoff(model.words, model.index, list(probs), [*bows, *model.bows[len(bows) :]])
    for level in range(len(probs), model.order):
        weights = model.index.per_row(level, model.bows[level - 1])
        discounted = (10 ** model.probs[level] - 10 ** (weights + one_level_down(model, level))).clip(0)
        rebuilt.probs.append(np.log10(discounted + 10 ** (weights + one_level_down(rebuilt, level))).clip(max=0))
    return rebuilt


def cuts_ngrams(min_counts: Sequence[int]) -> bool:
    """Whether `without_rare_ngrams` has anything to do."""
    return max(min_counts[1:], default=1) > 1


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
