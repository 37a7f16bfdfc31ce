"""Expectation maximisation of what each related word becomes, in turns with learning letter rules."""

from typing import Any

import numpy as np
from scipy import sparse

from relang._util.types import Floats, Ints
from relang.adapt.transliteration import LETTERS, Transliterator
from relang.adapt.transliteration.learning.candidates import Candidates
from relang.adapt.transliteration.learning.letter_rules import learn_letter_rules
from relang.adapt.transliteration.learning.lexicon import Lexicon
from relang.adapt.transliteration.learning.spelling import Spellings
from relang.adapt.transliteration.learning.target import Target
from relang.lm import EOS, Encoded

ROUNDS = 3

#: For each round, how many of the commonest related words are looked up by spelling.
_SEARCHED = (10_000, 50_000, 0)
_STEPS = 2
_SAMPLE_TOKENS = 600_000
_CANDIDATES = 8
#: The evidence of spelling and frequency counts as much as this many occurrences in context.
_PRIOR_COUNT = 10.0
#: A candidate that accounts for no more than about this many occurrences may well fit them by chance.
_CHANCE_COUNT = 0.7
_COGNATE_WORDS = 15_000
_COGNATE_EDITS_PER_LETTER = 0.45


class Learner:
    """Learns over `ROUNDS` calls of `round`. ``given`` and ``hints`` are what the user knows already."""

    def __init__(
        self, target: Target, related: Encoded, given: Transliterator, hints: sparse.coo_array, seed: int
    ) -> None:
        self._target, self._related, self._given = target, related, given
        self._random = np.random.default_rng(seed)
        self._candidates = Candidates(target, related, given, hints)
        self._hinted = hints.max(axis=1).toarray().ravel()
        self._rules: dict[str, Any] = {}
        self._scarcity: Floats = np.ones(len(target.names))
        self._lexicon = self._candidates.prior()

    def round(self, number: int) -> None:
        """Learn rules from the cognates so far, look for more candidates, and weigh them all in context."""
        candidates, ids = self._candidates, self._sample()
        if number:
            self._rules = learn_letter_rules(self._cognates(), self._given)
            candidates.respell(Transliterator(self._given.dictionary, **self._rules))
        candidates.search(_SEARCHED[number])
        old = self._lexicon if number else candidates.prior()
        words, units = candidates.propose(ids, old.best[ids], self._scarcity)
        prior = candidates.prior((words, units), (old.words, old.units))
        self._lexicon = Lexicon.of(
            np.concatenate([old.words, words, prior.words]),
            np.concatenate([candidates.current(old.words, old.units), units, prior.units]),
            np.concatenate([old.probs, np.full(len(words), 0.075), 0.3 * prior.probs]),
            most=_CANDIDATES + 4,
            least=0.005,
        )
        for _ in range(_STEPS):
            self._reestimate(ids, prior)

    def result(self) -> tuple[Transliterator, dict[str, str]]:
        """The transliterator, commonest words first, and the replacements for tokens that are not words."""
        words: dict[str, str] = {}
        marks: dict[str, str] = {}
        best, candidates = self._lexicon.best, self._candidates
        for word in candidates.by_count[best[candidates.by_count] > EOS].tolist():
            if candidates.is_word[word] == self._target.is_word[best[word]]:
                table = words if candidates.is_word[word] else marks
                table[candidates.words[word]] = self._target.names[best[word]]
        words.update(self._given.dictionary)
        return Transliterator(words, **self._rules, source=self._given.source, target=self._given.target), marks

    def _sample(self) -> Ints:
        text = self._related
        if len(text.ids) <= _SAMPLE_TOKENS:
            return text.ids
        lines = self._random.permutation(text.lines)
        enough = np.searchsorted(np.cumsum(np.diff(text.line_starts)[lines]), _SAMPLE_TOKENS)
        return text.take(lines[: enough + 1]).ids[:_SAMPLE_TOKENS]

    def _reestimate(self, ids: Ints, prior: Lexicon) -> None:
        lexicon, target = self._lexicon, self._target
        uses = lexicon.expected_uses(ids, target)
        self._scarcity = target.scarcity(np.bincount(lexicon.units, uses, len(target.names)))
        prior_counts = _PRIOR_COUNT + self._hinted * np.bincount(lexicon.words, uses)
        units = np.concatenate([lexicon.units, prior.units])
        counts = np.concatenate([uses * uses / (uses + _CHANCE_COUNT), prior_counts[prior.words] * prior.probs])
        words = np.concatenate([lexicon.words, prior.words])
        self._lexicon = Lexicon.of(words, units, counts * self._scarcity[units], _CANDIDATES, least=0.01)

    def _cognates(self) -> list[tuple[str, str]]:
        """The likely pairs that look alike, the closest only for each target word, and those of the user's."""
        lexicon, target, candidates = self._lexicon, self._target, self._candidates
        best, words = lexicon.best, candidates.by_count[:_COGNATE_WORDS]
        words = words[target.is_word[best[words]] & (lexicon.probs[lexicon.starts[words]] > 0.5)]
        words = words[_closest(candidates.raw.roman[words], candidates.edits(words, best[words]), best[words])]
        pairs = {candidates.words[word]: target.names[best[word]] for word in words.tolist()}
        given = list(self._given.dictionary.items())
        left, right = (Spellings([pair[side] for pair in given]) for side in (0, 1))
        rows = np.arange(len(given))
        pairs.update(given[row] for row in _closest(left.roman, left.distances(rows, right, rows), rows))
        return [pair for pair in pairs.items() if all(map(LETTERS.fullmatch, pair))]


def _closest(spellings: np.ndarray, edits: np.ndarray, groups: Ints) -> Ints:
    """In each group, the place of the pair with fewest edits, if they are few enough for cognates."""
    lengths = np.array([len(spelling) for spelling in spellings], int)
    close = np.flatnonzero((lengths >= 3) & (edits <= _COGNATE_EDITS_PER_LETTER * lengths))
    close = close[np.argsort(edits[close], kind="stable")]
    return close[np.unique(groups[close], return_index=True)[1]]
