"""Cross-entropy difference (Moore and Lewis 2010): a line's cost under the target's model less the pool's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from relang._util.types import Floats, Ints
from relang.lm import NgramModel
from relang.lm.tokens import Encoded, concatenate

#: The odds against a line of the pool being of the target's kind, before it is read.
_PRIOR_ODDS = 10


@dataclass(frozen=True)
class MooreLewis:
    """A model of the target, and one of each half of a sample of the pool, so that none scores a line that it has seen.

    A short line is weak evidence, so its score is shrunk as if it had ``prior_tokens`` more tokens. These cost 0 bits
    if the line is of the target's kind, and otherwise ``pool_mean``. The mean for all lines would favour long ones, and
    0 for all would put scraps such as "." first in a pool that is unlike the target.
    """

    target_model: NgramModel
    pool_models: Sequence[NgramModel]
    vocabulary: frozenset[str]
    prior_tokens: float
    pool_mean: float = 0.0

    @classmethod
    def trained(
        cls, target: Encoded, halves: Sequence[Encoded], train: Callable[[Encoded], NgramModel]
    ) -> "MooreLewis":
        """Train the three models. A half without tokens gets the target's, which leaves its scores at 0."""
        target_model = train(target)
        pool_models = [train(half.compact()) if len(half.ids) else target_model for half in halves]
        vocabulary = target_model.vocabulary.union(*(model.vocabulary for model in pool_models))
        mean_line_tokens = target.predicted.sum() / len(target.filled_lines)
        models = cls(target_model, pool_models, vocabulary, mean_line_tokens)
        sample = concatenate(halves)
        sample_bits = models._extra_bits(sample, np.arange(halves[0].lines)).sum()
        return replace(models, pool_mean=max(sample_bits / max(sample.predicted.sum(), 1), 0))

    def scores(self, text: Encoded, in_first_half: Ints) -> Floats:
        """Each line's score in bits per token: lower is more like the target, and a line without tokens has NaN."""
        bits = self._extra_bits(text, in_first_half)
        chance_of_other_kind = expit(bits * np.log(2) + np.log(_PRIOR_ODDS))
        prior_bits = self.prior_tokens * self.pool_mean * chance_of_other_kind
        tokens = text.line_sums(text.predicted)
        return np.where(tokens > 0, (bits + prior_bits) / (tokens + self.prior_tokens), np.nan)

    def _extra_bits(self, text: Encoded, in_first_half: Ints) -> Floats:
        """What each line costs under the target's model, less what it costs under the pool's."""
        under_pool = self._log10_probs(self.pool_models[0], text)
        under_pool[in_first_half] = self._log10_probs(self.pool_models[1], text.take(in_first_half))
        return (under_pool - self._log10_probs(self.target_model, text)) * np.log2(10)

    def _log10_probs(self, model: NgramModel, text: Encoded) -> Floats:
        return text.line_sums(model.log10_probs(text, self.vocabulary))


def moore_lewis_scores(target: Encoded, pool: Encoded, train: Callable[[Encoded], NgramModel]) -> Floats:
    """`MooreLewis.scores` for a pool in memory. Its lines must be in random order, since the first are the sample."""
    sample = pool.filled_lines[: 2 * len(target.filled_lines)]
    halves = np.array_split(sample, 2)
    return MooreLewis.trained(target, [pool.take(half) for half in halves], train).scores(pool, halves[0])
