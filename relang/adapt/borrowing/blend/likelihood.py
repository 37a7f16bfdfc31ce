"""The likelihood of held-out text under the blend, in batches whose size does not grow with the training texts."""

from dataclasses import dataclass

import numpy as np

from relang._util.arrays import ranges
from relang._util.types import Floats, Ints
from relang.adapt.borrowing.blend.features import NgramFeatures
from relang.lm.tokens import Encoded

_BATCH_TOKENS = 1500
#: More of one text is not fitted on. Each batch holds all the text's words, so memory would grow faster than the text.
_MAX_TOKENS = 45_000
#: A context's total is estimated from a sample of its n-grams: this many times the root of its number of held-out
#: tokens, or ``_UNIGRAM_SAMPLE`` words. Four times as many gained nothing on the dev texts of the little benchmark.
_CONTEXT_SAMPLE = 8
_UNIGRAM_SAMPLE = 3000


@dataclass(frozen=True, eq=False)
class HeldOutBatch:
    """Some held-out tokens, and a sample of the n-grams in their contexts, of all levels together.

    Attributes
    ----------
    features, odds
        A column for each n-gram.
    stands_for
        How many n-grams each stands for in the sample.
    contexts
        The number of each n-gram's context, from 1.
    token_contexts, token_ngrams
        By level and token, the number of its context and of its n-gram, from 1; 0 where that is not listed.
    uniform
        The probability that the unigrams back off to.
    """

    features: Floats
    odds: Floats
    stands_for: Floats
    contexts: Ints
    token_contexts: Ints
    token_ngrams: Ints
    uniform: float

    @property
    def tokens(self) -> int:
        return self.token_ngrams.shape[1]

    def gradient(self, added: Floats) -> tuple[Floats, Floats]:
        """Given each n-gram's weighted odds: the log-likelihood's gradient in them, and the part that raises them.

        That part, times the odds, is the expected number of tokens that the n-gram accounts for.
        """
        size = max(self.contexts.max(), self.token_contexts.max()) + 1
        totals = 1 + np.bincount(self.contexts, self.stands_for * added, size)
        own = np.append(0, added)[self.token_ngrams]
        one_down = np.empty_like(own)
        numerators = np.empty_like(own)
        probs = np.full(self.tokens, self.uniform)
        for level, contexts in enumerate(self.token_contexts):
            one_down[level] = probs
            numerators[level] = probs + own[level]
            probs = numerators[level] / totals[contexts]
        # The share of each token's probability that comes from a level or those below it.
        shares = np.ones_like(own)
        for level in reversed(range(1, len(own))):
            shares[level - 1] = shares[level] * one_down[level] / numerators[level]
        raising: np.ndarray = np.bincount(self.token_ngrams.ravel(), (shares / numerators).ravel(), len(added) + 1)[1:]
        lowering = np.bincount(self.token_contexts.ravel(), shares.ravel(), size) / totals
        return raising - self.stands_for * lowering[self.contexts], raising


@dataclass(frozen=True, eq=False)
class _LevelSample:
    """One level's sampled ``rows``, and the context and row of each held-out token (-1 if not listed)."""

    rows: Ints
    contexts: Ints
    stands_for: Floats
    token_contexts: Ints
    token_rows: Ints


def batches_of(features: NgramFeatures, text: Encoded, random: np.random.Generator) -> list[HeldOutBatch]:
    """The batches of a held-out text, whose lines are in random order."""
    tokens = np.flatnonzero(text.predicted)[:_MAX_TOKENS]
    if not len(tokens):
        return []
    samples = []
    contexts = np.zeros(len(tokens), np.int64)
    for level, rows in enumerate(features.counts.index.walk(text.with_words(features.counts.words).ids)):
        samples.append(_sample(features, level, contexts, rows[tokens], random))
        contexts = rows[tokens - 1]
    parts = np.array_split(np.arange(len(tokens)), -(-len(tokens) // _BATCH_TOKENS))
    return [_batch(features, samples, part) for part in parts]


def _sample(
    features: NgramFeatures, level: int, token_contexts: Ints, token_rows: Ints, random: np.random.Generator
) -> _LevelSample:
    """Importance sampling by the root of the odds. An n-gram of the held-out text is always taken."""
    prefixes = features.prefixes[level]
    uses = np.bincount(token_contexts[token_contexts >= 0], minlength=features.context_count(level))
    rows = np.flatnonzero(uses[prefixes])
    contexts = prefixes[rows]
    importance = np.sqrt(features.odds(level, rows).sum(axis=0))
    wanted = _CONTEXT_SAMPLE * np.sqrt(uses[contexts]) if level else _UNIGRAM_SAMPLE
    chances = np.minimum(wanted * importance / np.bincount(contexts, importance)[contexts], 1)
    chances[np.searchsorted(rows, token_rows[token_rows >= 0])] = 1
    taken = random.random(len(chances)) < chances
    return _LevelSample(rows[taken], contexts[taken], 1 / chances[taken], token_contexts, token_rows)


def _batch(features: NgramFeatures, samples: list[_LevelSample], tokens: Ints) -> HeldOutBatch:
    """The batch of some of the tokens. Its contexts and n-grams are numbered through all the levels."""
    by_ngram = []
    token_contexts = []
    token_ngrams = []
    first_context = first_ngram = 1
    for level, sample in enumerate(samples):
        contexts = sample.token_contexts[tokens]
        distinct = np.unique(contexts[contexts >= 0])
        starts, ends = np.searchsorted(sample.contexts, [distinct, distinct + 1])
        places = ranges(starts, ends - starts)
        rows = sample.rows[places]
        numbers = first_context + np.repeat(np.arange(len(distinct)), ends - starts)
        by_ngram.append((features.columns(level, rows), features.odds(level, rows), sample.stands_for[places], numbers))
        token_contexts.append(_numbered(contexts, distinct, first_context))
        token_ngrams.append(_numbered(sample.token_rows[tokens], rows, first_ngram))
        first_context += len(distinct)
        first_ngram += len(rows)
    columns, odds, stands_for, numbers = map(np.hstack, zip(*by_ngram, strict=True))
    return HeldOutBatch(
        columns, odds, stands_for, numbers, np.array(token_contexts), np.array(token_ngrams), features.uniform
    )


def _numbered(rows: Ints, listed: Ints, first: int) -> Ints:
    """The number of each row, when the sorted ``listed`` are numbered from ``first``; 0 for the row -1."""
    return np.where(rows >= 0, first + np.searchsorted(listed, rows), 0)
