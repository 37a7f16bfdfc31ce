"""The evidence that a line is in the seed's language, as one *margin*: above 0 for the language, and below for another.

The constants were tuned on the dev languages of the mining benchmark.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relang._util.types import Floats, Ints
from relang.adapt.mining.features import hashed_ngrams
from relang.adapt.mining.svm import Svm
from relang.text import Tokenizer

#: The group, in naive Bayes, of the lines that are taken to be in the seed's language.
OWN_GROUP = 0
#: The log odds of being in the language, by logistic regression on the margin in pools of 20,000 lines.
_LOG_ODDS_PER_MARGIN = 3.3
_LOG_ODDS_AT_ZERO = 0.3

_BAYES_WEIGHT = 0.2
#: Naive Bayes is misled by a line's translations in a close relative, so its say is limited.
_BAYES_RANGE = (-3, 5)
#: A line loses this much margin for each unit by which its familiarity falls short of the usual.
_UNFAMILIAR_WEIGHT = 2.5
_USUAL_FAMILIARITY = 0.9
#: That of an unrelated language in the same script. A line must lead this too, in case the pool has no other group.
_STRANGER_FAMILIARITY = 0.6


def familiarity(bayes_scores: Floats, sizes: Ints, seed_score: float) -> Floats:
    """How well the language knows a line's features: about 1 for a line like the seed's, and 0 in another script.

    ``sizes`` are the lines' numbers of features, and ``seed_score`` is the seed's naive Bayes score per feature.
    """
    return bayes_scores[:, OWN_GROUP] / (sizes + 1) / seed_score


def margins(svm_scores: Floats, bayes_scores: Floats, sizes: Ints, seed_score: float) -> Floats:
    """Add up the SVM's score, the lead over the best other group in naive Bayes, and a cost for being unfamiliar.

    The last rejects a language so rare in the pool that neither model has learned to.
    """
    best_other = np.maximum(bayes_scores[:, OWN_GROUP + 1 :].max(axis=1), _STRANGER_FAMILIARITY * seed_score * sizes)
    lead = (bayes_scores[:, OWN_GROUP] - best_other) / np.sqrt(sizes + 1)
    shortfall = (_USUAL_FAMILIARITY - familiarity(bayes_scores, sizes, seed_score)).clip(0)
    return svm_scores + _BAYES_WEIGHT * lead.clip(*_BAYES_RANGE) - _UNFAMILIAR_WEIGHT * shortfall


@dataclass(frozen=True)
class Classifier:
    """Judges any line.

    Attributes
    ----------
    features
        The hash of each feature that the models know.
    offset
        What is taken from every margin, where the sample gave reason for caution.
    held_out
        The margins of the sample's lines, from models that had not seen them.
    """

    tokenizer: Tokenizer | None
    features: Ints
    svm: Svm
    bayes_weights: Floats
    seed_score: float
    offset: float
    held_out: dict[str, float]

    def log_odds(self, lines: Sequence[str], least: float) -> Floats:
        """The log odds that each line is in the language. Those below ``least`` may be rough, which saves time."""
        least_margin = (least - _LOG_ODDS_AT_ZERO) / _LOG_ODDS_PER_MARGIN + self.offset
        found = np.array([self.held_out.get(line, np.nan) for line in lines])
        new = np.flatnonzero(np.isnan(found))
        found[new] = self._margins([lines[place] for place in new.tolist()], least_margin)
        return _LOG_ODDS_PER_MARGIN * (found - self.offset) + _LOG_ODDS_AT_ZERO

    def _margins(self, lines: Sequence[str], least: float) -> Floats:
        """A line that naive Bayes could not lift to ``least`` has the SVM's score alone."""
        hashed = hashed_ngrams(lines, self.tokenizer)
        known = hashed[:, self.features]
        found = self.svm.scores(known)
        close = np.flatnonzero(found + _BAYES_WEIGHT * max(_BAYES_RANGE) >= least)
        sizes = np.diff(hashed.indptr)[close]
        found[close] = margins(found[close], known[close] @ self.bayes_weights, sizes, self.seed_score)
        return found
