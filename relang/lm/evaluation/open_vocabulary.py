"""The cost of a text with an open vocabulary: an unknown word costs ``<unk>``, and then its spelling.

Toolkits set the probability of ``<unk>`` arbitrarily, so it is first multiplied by the one factor that suits a
held-out text best, and each context is made to sum to 1 again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from relang._util.types import Bools, Floats
from relang.lm.distribution import Distribution
from relang.lm.spelling import Speller
from relang.lm.tokens import UNK, Encoded

#: The natural logarithm of the factor is sought within this distance of 0, and to this precision.
_LOG_FACTOR_RANGE = 300.0
_LOG_FACTOR_TOLERANCE = 1e-9
#: Keeps a probability of <unk> off 0 and 1, where its odds are not finite.
_LEAST = 1e-120
_MOST = 1 - 1e-12


@dataclass(frozen=True, eq=False)
class OpenScores:
    """A model's scores of a text, from which the cost follows for any factor on ``<unk>``. One entry per position.

    Attributes
    ----------
    unscaled
        The log10 probability of the token, with its spelling if it is unknown; 0 at ``<s>``.
    unknown
        Whether the model lacks the token.
    unknown_probs
        The probability of ``<unk>`` in the token's place; 0 where nothing is predicted.
    spelling
        The part of ``unscaled`` that spells an unknown token; 0 for a known one.
    """

    unscaled: Floats
    unknown: Bools
    unknown_probs: Floats
    spelling: Floats

    @classmethod
    def pooled(cls, parts: Sequence["OpenScores"]) -> "OpenScores":
        """Several texts' scores end to end, such as those of the folds of a cross-validation."""
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def best_factor(self) -> float:
        """The factor of highest likelihood: the one with which the model expects as many unknown words as there are."""
        probs = self.unknown_probs[self.unknown_probs > 0].clip(_LEAST, _MOST)
        if not len(probs):
            return 1.0
        # Half a word, where the text has none, keeps an unknown word possible in another text.
        found = np.clip(np.count_nonzero(self.unknown), 0.5, len(probs) - 0.5)
        odds = probs / (1 - probs)
        low = -_LOG_FACTOR_RANGE
        high = _LOG_FACTOR_RANGE
        log_factor = float(np.log(found / (len(probs) - found) / odds.mean()))
        while high - low > _LOG_FACTOR_TOLERANCE:  # Newton's method, with bisection where it would overshoot.
            known = 1 / (1 + np.exp(log_factor) * odds)
            excess = (1 - known).sum() - found
            step = excess / max((known * (1 - known)).sum(), _LEAST)
            if abs(step) < _LOG_FACTOR_TOLERANCE:
                break
            if excess > 0:
                high = log_factor
            else:
                low = log_factor
            log_factor = log_factor - step if low < log_factor - step < high else (low + high) / 2
        return float(np.exp(log_factor))

    def log10_probs(self, factor: float | None = None) -> Floats:
        """The log10 probability of each position with ``<unk>`` times ``factor``, by default the best for this text."""
        factor = self.best_factor() if factor is None else factor
        totals = 1 + (factor - 1) * self.unknown_probs.clip(max=_MOST)
        return self.unscaled + self.unknown * np.log10(factor) - np.log10(totals)


def open_scores(model: Distribution, text: Encoded, speller: Speller | None = None) -> OpenScores:
    """Score a text that is encoded on its own words. ``speller`` replaces the letter model of the model's words."""
    scores, unknown = model.scores_and_unknown(text)
    to_spell = unknown & (text.ids != UNK)  # A text that says <unk> has no spelling to pay for.
    spelling = np.zeros(len(scores))
    if to_spell.any():
        ids, places = np.unique(text.ids[to_spell], return_inverse=True)
        spelling[to_spell] = (speller or model.speller).log10_probs([text.words[i] for i in ids.tolist()])[places]
    return OpenScores(scores + spelling, unknown, model.unknown_probs(text), spelling)


def open_log10_probs(model: Distribution, text: Encoded, dev: Encoded | None = None) -> Floats:
    """The log10 probability of each position of a text, with the factor that is best on ``dev``, or else on the text.

    Examples
    --------
    >>> import relang
    >>> model = relang.train(["la casa", "la cosa"])
    >>> costs = -open_log10_probs(model, relang.lm.tokens.encode("la casa casona", model.tokenizer))
    >>> int(costs.argmax())
    3
    """
    return open_scores(model, text).log10_probs(None if dev is None else open_scores(model, dev).best_factor())
