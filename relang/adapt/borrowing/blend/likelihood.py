"""The likelihood of held-out text under the blend, in batches whose size does not grow with the training texts."""

from dataclasses import dataclass

import numpy as np

from relang._util.arrays import ranges
from relang._util.types import Floats, Ints
from relang.adapt.borrowing.blend.evidence import Evidence
from relang.lm import Encoded

_BATCH_TOKENS = 1500
#: A context's total is estimated from a sample of its n-grams: this many times the root of its number of held-out
#: tokens, or ``_UNIGRAM_SAMPLE`` words. Four times as many gained nothing on the dev texts of the little benchmark.
_CONTEXT_SAMPLE, _UNIGRAM_SAMPLE = 8, 3000


@dataclass(frozen=True, eq=False)
class Batch:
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
        below, sums = np.empty_like(own), np.empty_like(own)
        probs = np.full(self.tokens, self.uniform)
        for level, contexts in enumerate(self.token_contexts):
            below[level], sums[level] = probs, probs + own[level]
            probs = sums[level] / totals[contexts]
        # The share of each token's probability that comes from a level or those below it.
        shares = np.ones_like(own)
        shares[:-1] = np.cumprod((below / sums)[:0:-1], axis=0)[::-1]
        raising: np.ndarray = np.bincount(self.token_ngrams.ravel(), (shares / sums).ravel(), len(added) + 1)[1:]
        lowering = np.bincount(self.token_contexts.ravel(), shares.ravel(), size) / totals
        return raising - self.stands_for * lowering[self.contexts], raising


@dataclass(frozen=True, eq=False)
class _Sample:
    """One level's sampled ``rows``, and the context and row of each held-out token (-1 if not listed)."""

    rows: Ints
    contexts: Ints
    stands_for: Floats
    token_contexts: Ints
    token_rows: Ints

    @classmethod
    def draw(cls, evidence: Evidence, level: int, contexts: Ints, rows: Ints, random: np.random.Generator) -> "_Sample":
        """Importance sampling by the root of the odds. An n-gram of the held-out text is always taken."""
        prefixes, size = evidence.prefixes[level], evidence.context_count(level)
        uses = np.bincount(contexts[contexts >= 0], minlength=size)
        candidates = np.flatnonzero(uses[prefixes])
        owners, importance = prefixes[candidates], np.sqrt(evidence.odds(level, candidates).sum(axis=0))
        wanted = _CONTEXT_SAMPLE * np.sqrt(uses[owners]) if level else _UNIGRAM_SAMPLE
        chances = np.minimum(wanted * importance / np.bincount(owners, importance, size)[owners], 1)
        chances[np.searchsorted(candidates, rows[rows >= 0])] = 1
        taken = random.random(len(chances)) < chances
        return cls(candidates[taken], owners[taken], 1 / chances[taken], contexts, rows)


def batches_of(evidence: Evidence, text: Encoded, random: np.random.Generator) -> list[Batch]:
    """The batches of a held-out text."""
    tokens = np.flatnonzero(text.predicted)
    if not len(tokens):
        return []
    samples, contexts = [], np.zeros(len(tokens), np.int64)
    for level, rows in enumerate(evidence.index.walk(text.with_words(evidence.words).ids)):
        samples.append(_Sample.draw(evidence, level, contexts, rows[tokens], random))
        contexts = rows[tokens - 1]
    parts = np.array_split(np.arange(len(tokens)), -(-len(tokens) // _BATCH_TOKENS))
    return [_batch(evidence, samples, part) for part in parts]


def _batch(evidence: Evidence, samples: list[_Sample], tokens: Ints) -> Batch:
    levels, first_context, first_ngram = [], 1, 1
    for level, sample in enumerate(samples):
        contexts, hits = sample.token_contexts[tokens], sample.token_rows[tokens]
        distinct = np.unique(contexts[contexts >= 0])
        starts, ends = np.searchsorted(sample.contexts, [distinct, distinct + 1])
        places = ranges(starts, ends - starts)
        rows = sample.rows[places]
        levels.append(
            (
                evidence.features(level, rows),
                evidence.odds(level, rows),
                sample.stands_for[places],
                first_context + np.repeat(np.arange(len(distinct)), ends - starts),
                np.where(contexts >= 0, first_context + np.searchsorted(distinct, contexts), 0),
                np.where(hits >= 0, first_ngram + np.searchsorted(rows, hits), 0),
            )
        )
        first_context, first_ngram = first_context + len(distinct), first_ngram + len(rows)
    features, odds, stands_for, numbers, token_contexts, token_ngrams = zip(*levels, strict=True)
    by_ngram = np.hstack(features), np.hstack(odds), np.hstack(stands_for), np.hstack(numbers)
    return Batch(*by_ngram, np.array(token_contexts), np.array(token_ngrams), evidence.uniform)
