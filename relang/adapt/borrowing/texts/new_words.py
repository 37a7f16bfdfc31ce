"""Which words of the related texts join a word model's vocabulary.

A rewritten word that the target text lacks may be a word of the target language, or a foreign or misspelled one. A
logistic regression tells them apart. It learns from the folds of the target text: a candidate is a positive example if
the held-out fold has it.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import compress
from typing import Literal, TypeAlias

import numpy as np
from scipy import optimize, special

from relang._util.types import Bools, Floats, Ints
from relang.adapt.borrowing.texts.target import TargetText
from relang.lm.tokens import SPECIALS, Encoded, WordTable, vocabulary_of

NewWords: TypeAlias = Literal["auto", "all"] | int

#: ``new_words="auto"`` takes the best words until they hold this share of the gain that is expected of all. Chosen on
#: the dev texts of the little benchmark.
_KEPT_GAIN = 0.75
#: Beginnings and endings are compared up to this length.
_AFFIX_LETTERS = 16
#: The log odds of a candidate before any evidence.
_PRIOR_LOG_ODDS = -5.0
#: A word that would save nothing is still ranked by its rate, as if it saved this many nats.
_LEAST_SAVING = 1e-3
#: These bring the features that the blend's network gets to a size near 1.
_LOG_ODDS_SCALE = 2
_SPELLING_SCALE = 15


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The vocabulary of a word model, and the words from which it may learn to spell.

    Attributes
    ----------
    features
        A column for each of ``words``: the log odds if it is new, and its spelling.
    own, borrowed
        The words that the target text has; and the others, the most useful first.
    unlisted
        The candidates that were not worth listing, the most useful first; none if the user limited the new words.
    """

    words: list[str]
    features: Floats
    own: list[str]
    borrowed: list[str]
    unlisted: list[str]


@dataclass(frozen=True, eq=False)
class WordCandidates:
    """The words of a target text and its rewritten relatives, and what speaks for each being a target word.

    Attributes
    ----------
    is_new
        Which of ``words`` the target text lacks.
    spelling
        Each word's log probability by a letter model of the target's words.
    features
        A column for each new word.
    unknown_rate
        The Good-Turing estimate of the share of new text that the target's words do not cover.
    """

    words: Sequence[str]
    is_new: Bools
    spelling: Floats
    features: Floats
    unknown_rate: float

    @classmethod
    def of(
        cls, words: Sequence[str], target: TargetText, related: Sequence[Encoded], as_typed: Set[str]
    ) -> "WordCandidates":
        """``as_typed`` has the related words before rewriting: one that was left alone is often a name or a loan."""
        table = WordTable(words)
        own_counts = np.bincount(target.words.ids_in(table), minlength=len(words))
        counts = np.zeros((len(related), len(words)))
        for row, text in zip(counts, related, strict=True):
            row += np.bincount(text.ids_in(table), minlength=len(words))
        is_known = own_counts > 0
        is_new = ~is_known & (np.arange(len(words)) >= len(SPECIALS))
        new = list(compress(words, is_new))
        new_counts = counts[:, is_new]
        lengths = np.fromiter(map(len, new), float, len(new))
        spelling = np.log(10) * target.speller.log10_probs(words)
        spelling[: len(SPECIALS)] = 0
        in_related = counts.sum(axis=0) > 0
        by_affix = []
        for letters in (_letters(words), _letters([word[::-1] for word in words])):
            shared = _shared_beginnings(letters[is_new], letters[is_known])
            by_affix += [np.log1p(shared), np.log1p(lengths - shared)]
            by_affix += [_known_rates(letters, length, is_known, in_related)[is_new] for length in (2, 3, 4)]
        features = [
            np.ones(len(new)),
            np.log1p(new_counts),
            new_counts > 0,
            (new_counts > 0).sum(axis=0) > 1,
            spelling[is_new] / 10,
            spelling[is_new] / (lengths + 1),
            np.log1p(lengths),
            *by_affix,
            [word in as_typed for word in new],
            [word[:1].isalpha() for word in new],
        ]
        unknown_rate = (np.count_nonzero(own_counts == 1) + 1) / (len(target.words.ids) + 1)
        return cls(words, is_new, spelling, np.vstack(features), unknown_rate)


@dataclass(frozen=True, eq=False)
class WordChooser:
    """Predicts whether a candidate occurs in ``tokens`` tokens of new target text."""

    weights: Floats
    tokens: float

    @classmethod
    def fit(cls, folds: Sequence[tuple[WordCandidates, Encoded]]) -> "WordChooser":
        """Learn from the candidates of each fold's training text, and its held-out text."""
        features = np.hstack([candidates.features for candidates, _ in folds])
        found = np.concatenate(
            [(text.with_words(each.words).word_frequencies() > 0)[each.is_new] for each, text in folds]
        )
        prior = np.append(_PRIOR_LOG_ODDS, np.zeros(len(features) - 1))

        def loss(weights: Floats) -> tuple[float, Floats]:
            log_odds = weights @ features
            pull = weights - prior
            value = np.logaddexp(0, log_odds).sum() - log_odds @ found + pull @ pull / 2
            return value, features @ (special.expit(log_odds) - found) + pull

        def hessian(weights: Floats) -> Floats:
            probs = special.expit(weights @ features)
            return (features * (probs * (1 - probs))) @ features.T + np.eye(len(weights))

        weights = optimize.minimize(loss, prior, jac=True, hess=hessian, method="trust-exact", tol=0.01).x
        return cls(weights, float(np.mean([text.predicted.sum() for _, text in folds])))

    def choose(self, candidates: WordCandidates, new_words: NewWords) -> Lexicon:
        """The target's words, and the new ones with the greatest expected gain."""
        new = np.flatnonzero(candidates.is_new)
        log_odds = np.full(len(candidates.words), _PRIOR_LOG_ODDS)
        log_odds[new] = self.weights @ candidates.features
        log_probs = special.log_expit(log_odds[new]) - np.log(self.tokens)
        # Gain per use, in nats: log p(w) - log p(<unk>) - log p(spelling) - 1. The 1 is the cost of renormalising the
        # other words.
        saved = log_probs - np.log(candidates.unknown_rate) - candidates.spelling[new] - 1
        gains = np.exp(log_probs) * np.maximum(saved, _LEAST_SAVING)
        best_first = np.argsort(-gains, kind="stable")
        if new_words == "auto":
            count = 1 + int(np.searchsorted(np.cumsum(gains[best_first]), _KEPT_GAIN * gains.sum()))
        else:
            count = len(new) if new_words == "all" else new_words
        listed = ~candidates.is_new
        listed[new[best_first[:count]]] = True
        features = np.array([(log_odds - _PRIOR_LOG_ODDS) / _LOG_ODDS_SCALE, candidates.spelling / _SPELLING_SCALE])
        ranked = [candidates.words[i] for i in new[best_first].tolist()]
        return Lexicon(
            words=vocabulary_of(compress(candidates.words, listed)),
            features=features[:, listed],
            own=list(compress(candidates.words, ~candidates.is_new)),
            borrowed=ranked[:count],
            unlisted=ranked[count:] if new_words == "auto" else [],
        )


def _letters(words: Sequence[str]) -> np.ndarray:
    """The words' first letters, as an array of strings of one width."""
    return np.array(words, f"U{_AFFIX_LETTERS}")


def _shared_beginnings(words: np.ndarray, known: np.ndarray) -> Ints:
    """For each word, the most letters with which it and a known word both begin."""
    listed = np.sort(np.append(known, ""))
    after = np.searchsorted(listed, words)
    codes = words.view(np.uint32).reshape(-1, _AFFIX_LETTERS)
    # The best match is next to the word in sorted order.
    neighbours = listed.take([after - 1, after], mode="clip").view(np.uint32).reshape(2, *codes.shape)
    return np.logical_and.accumulate((neighbours == codes) & (codes > 0), axis=2).sum(axis=2).max(axis=0)


def _known_rates(words: np.ndarray, length: int, known: Bools, in_related: Bools) -> Floats:
    """For each word, the log share of the related words with its first letters that the target has too.

    It is low for a beginning, or on reversed words an ending, that the target language does not use.
    """
    _, groups = np.unique(words.astype(f"U{length}"), return_inverse=True)
    overall_rate = (np.count_nonzero(known & in_related) + 1) / (np.count_nonzero(in_related) + 1)
    found = np.bincount(groups, known & in_related)
    expected = overall_rate * np.bincount(groups, in_related)
    return np.log((found + 1) / (expected + 1))[groups]
