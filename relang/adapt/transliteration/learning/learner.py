"""Finding each related word's translation, in rounds: better translations give better evidence for the next round."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

import numpy as np
from scipy import sparse

from relang._util.arrays import Numbering, best_of_groups, unique_keys
from relang._util.types import Floats, Ints
from relang.adapt.transliteration.learning.neighbours import Neighbours
from relang.adapt.transliteration.learning.scoring import Features, Posterior, posterior
from relang.adapt.transliteration.learning.spelling import nearest_spellings
from relang.adapt.transliteration.learning.spelling_evidence import SpellingEvidence
from relang.adapt.transliteration.learning.units import Units
from relang.lm.tokens import EOS

# These were set on the development pairs of examples/benchmarks/transliterate.py.
ROUNDS = 4
#: So many of the commonest related words are looked up by spelling in the first round, and in the second.
_FIRST_SEARCHED = 10_000
_SEARCHED = 50_000
#: They are sought among so many of the commonest target units.
_SEARCHED_UNITS = 50_000
#: Before the first round, the edit model is trained so many times on spelling alone.
_SPELLING_STEPS = 3
#: So many of the commonest related words, each seen so often, get so many candidates by their neighbours alone.
_PROPOSED_FOR = 3000
_MIN_OCCURRENCES = 4
_PROPOSALS = 6
_PROPOSED_UNITS = 3000
_BLOCK = 500
#: So many of the commonest words of the two texts are all candidates for one another.
_FUNCTION_WORDS = 50
#: What a factor of e between two frequencies costs a proposal, in units of fit.
_FREQUENCY_COST = 0.15
#: Less likely candidates are forgotten between rounds, and do not count as neighbours.
_MIN_KEPT = 1e-4
_MIN_NEIGHBOUR = 0.05
#: As a neighbour, a word also counts by so many of its last letters.
_ENDING_LETTERS = 2
#: A translation through a third language that is this likely may replace even a name.
_SURE_PIVOT = 0.3
#: More occurrences than this are no further evidence that the target text has a word's translation.
_MAX_COUNT = 300
#: Limits on two features, in nats, which keep one extreme value from deciding alone.
_MAX_LETTER_COST = 5
_MAX_LOG_ODDS = 15
#: The size of target vocabulary at which its feature is 0.
_USUAL_VOCABULARY = 3000
#: A punctuation mark is replaced if it is this many times rarer in the target text.
_RARER_MARK = 10


class Learner:
    """Weighs candidates, which are pairs of a related word and a target unit, in `rounds`.

    ``known`` translations are fixed, and ``respell`` applies the letter rules that the user gave. ``pivot`` holds
    p(unit | word) by way of a third language.
    """

    def __init__(
        self,
        target: Units,
        related: Units,
        known: Mapping[str, str],
        respell: Callable[[str], str],
        pivot: sparse.csr_array,
    ) -> None:
        self.target = target
        self.related = related
        self._pivot = pivot
        self._known = known
        known_letters = {word: _joined(translation) for word, translation in known.items()}
        self.spelling = SpellingEvidence(_letters(related), _letters(target), known_letters)
        self._spelled = list(map(respell, self.spelling.related))
        self._endings = Numbering()
        endings = self._endings.numbers(map(_ending, target.spellings[: target.words], target.is_word))
        self._by_word = Neighbours(target, related, np.arange(target.words))
        self._by_ending = Neighbours(target, related, endings)
        self.words = self.units = np.empty(0, np.int64)

    def rounds(self) -> Iterator[None]:
        """Learn, with a pause after each round. A round trains, looks for more candidates, and weighs them all."""
        self._add(np.flatnonzero(self._same >= 0), self._same[self._same >= 0])
        self._add(*self._pivot.nonzero())
        self._search(_FIRST_SEARCHED)
        for _ in range(_SPELLING_STEPS - 1):
            self.spelling.train(self.words, self.units, self._by_spelling_alone())
        by_spelling = self._by_spelling_alone()
        self._train(by_spelling, by_spelling)
        self._weigh()
        yield
        for number in range(1, ROUNDS):
            self._train(self.posterior.right, self.cognate_weights)
            kept = self.posterior.right > _MIN_KEPT
            self.words = self.words[kept]
            self.units = self.units[kept]
            if number == 1:
                self._search(_SEARCHED)
            self._weigh()
            yield

    @cached_property
    def _vocabulary(self) -> int:
        """The number of distinct words in the target text."""
        return max(int(self.target.is_word[: self.target.words].sum()), 1)

    @cached_property
    def _expected(self) -> Floats:
        """How often each related word would occur in a text as long as the target's."""
        return self.related.counts * self.target.tokens / self.related.tokens

    @cached_property
    def _same(self) -> Ints:
        """The unit that is spelled as each related word is, or -1."""
        return self.target.ids_of(self.related.spellings)

    @cached_property
    def _fixed(self) -> Ints:
        """Each related word's unit where there is no choice, as for the user's entries and for punctuation; or -1."""
        entries = self.target.ids_of(self._known.get(word, "") for word in self.related.spellings)
        return np.where(self.related.is_word, entries, self._same)

    def _weigh(self) -> None:
        self._propose()
        self.evidence = self.features()
        demand = self._expected[self.words] / self.target.counts[self.units]
        # That two words are used alike says nothing of a name, or of half a phrase, unless a third language agrees.
        is_special = self.related.is_name[self.words] | (self.target.is_name | self.target.is_bound)[self.units]
        self.cognate_only = is_special & (self.evidence["pivot translation"] ** 2 < _SURE_PIVOT)
        self.posterior: Posterior = posterior(self.evidence, self.words, self.units, demand, self.cognate_only)

    @property
    def cognate_weights(self) -> Floats:
        """How far each candidate should teach spelling: little, if its unit is spelled more like another word."""
        weights = self.posterior.cognate * np.minimum(2 * self.evidence["share of spelling"], 1)
        return weights * (self.units < self.target.words)

    def features(self) -> Features:
        """The evidence on each candidate."""
        words = self.words
        units = self.units
        related = self.related
        target = self.target
        log_probs = self.spelling.log_probs(words, units)
        length = self.spelling.model.words.lengths[words]
        unit_length = self.spelling.target_letters.lengths[units]
        against_chance = log_probs - self.spelling.chance[units] - np.log(self._vocabulary)
        commoner = self._commoner(words, units)
        by_word = self._by_word.fit(words, units)
        by_ending = self._by_ending.fit(words, units)
        best_fit = np.full(len(target), -np.inf)
        np.maximum.at(best_fit, units, by_word + by_ending)
        pivot = np.asarray(self._pivot[words, units]) if len(words) else np.empty(0)
        return {
            "bias": np.ones(len(words)),
            "share of spelling": self._shares(log_probs),
            "edit cost per letter": np.minimum(-log_probs / length, _MAX_LETTER_COST),
            "spelling against chance": against_chance.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS),
            "same spelling": 1.0 * (self._same[words] == units),
            "unequal length": np.abs(np.log(length / unit_length)),
            "related count": np.log(np.minimum(related.counts[words], _MAX_COUNT)),
            "target count": np.log(np.minimum(target.counts[units], _MAX_COUNT)),
            "rarer in target": np.maximum(-commoner, 0),
            "commoner in target": np.maximum(commoner, 0),
            "target vocabulary": np.full(len(words), np.log(self._vocabulary / _USUAL_VOCABULARY)),
            "pair of words": 1.0 * (units >= target.words),
            "loose pair": np.log(target.counts[target.first[units]] / target.counts[units]),
            "one is a name": 1.0 * (related.is_name[words] != target.is_name[units]),
            "neighbouring words": by_word,
            "neighbouring endings": by_ending,
            "better fit elsewhere": best_fit[units] - by_word - by_ending,
            "pivot translation": np.sqrt(pivot),
            "other pivot translations": np.minimum(self._pivot.sum(axis=1)[words] - pivot, 1),
        }

    def marks(self) -> dict[str, str]:
        """For the common punctuation marks that the target text hardly has, those of its own that fit best."""
        related = self.related
        target = self.target
        words, units = (
            np.flatnonzero((side.counts >= _MIN_OCCURRENCES) & [_is_mark(token) for token in side.spellings])
            for side in (related, target)
        )
        in_target = np.where(self._same[words] >= 0, target.counts[self._same[words]], 0)
        words = words[_RARER_MARK * in_target < self._expected[words]]
        if not len(words) or not len(units):
            return {}
        best = units[next(self._merits([words], units)).argmax(axis=1)]
        return {related.spellings[word]: target.spellings[unit] for word, unit in zip(words, best, strict=True)}

    def best(self, merits: Floats) -> Ints:
        """The place of each word's best candidate, for the commonest words first."""
        best = best_of_groups(self.words, merits, 1)
        return best[np.argsort(-self.related.counts[self.words[best]], kind="stable")]

    def _add(self, words: Ints, units: Ints) -> None:
        size = len(self.target)
        are_words = self.related.is_word[words] & self.target.is_word[units]
        keys = np.append(self.words * size + self.units, (words.astype(np.int64) * size + units)[are_words])
        self.words, self.units = np.divmod(unique_keys(keys)[0], size)

    def _search(self, most: int) -> None:
        """Add the units that are spelled most like each of the ``most`` commonest words, as it is respelled now."""
        words = self.related.commonest(self.related.is_word, most)
        units = self.target.commonest(self.target.is_word, _SEARCHED_UNITS)
        rows, columns = nearest_spellings([self._spelled[w] for w in words], [self.spelling.target[u] for u in units])
        self._add(words[rows], units[columns])

    def _propose(self) -> None:
        """Add the units that best fit the neighbours and the frequency of each common word."""
        related = self.related
        target = self.target
        words = related.commonest(
            related.is_word & ~related.is_name & (related.counts >= _MIN_OCCURRENCES), _PROPOSED_FOR
        )
        units = target.commonest(target.is_word & ~target.is_name & (target.counts > 1), _PROPOSED_UNITS)
        found = [np.reshape(np.meshgrid(words[:_FUNCTION_WORDS], units[:_FUNCTION_WORDS]), (2, -1))]
        most = min(_PROPOSALS, len(units))
        blocks = [words[start : start + _BLOCK] for start in range(0, len(words) if most else 0, _BLOCK)]
        for block, merits in zip(blocks, self._merits(blocks, units), strict=True):
            best = np.argpartition(merits, -most, axis=1)[:, -most:]
            found.append(np.array([np.repeat(block, most), units[best.ravel()]]))
        self._add(*np.concatenate(found, axis=1))

    def _merits(self, blocks: list[Ints], units: Ints) -> Iterator[Floats]:
        """For each block of words, how well each unit (column) fits the neighbours and frequency of each word (row)."""
        for words, fits in zip(blocks, self._by_word.tables(blocks, units), strict=True):
            fits -= _FREQUENCY_COST * np.abs(self._commoner(words[:, None], units))
            yield fits

    def _commoner(self, words: Ints, units: Ints) -> Floats:
        """The log of how many times commoner the unit is in its text than the word in its own."""
        return np.log(self.target.counts[units] + 0.5) - np.log(self._expected[words] + 0.5)

    def _shares(self, log_probs: Floats) -> Floats:
        presence = np.sqrt(np.minimum(self._expected[self.words], 1))
        return self.spelling.shares(self.units, log_probs, presence, self._vocabulary)

    def _by_spelling_alone(self) -> Floats:
        shares = self._shares(self.spelling.log_probs(self.words, self.units)) * (self.units < self.target.words)
        return shares / np.maximum(np.bincount(self.words, shares)[self.words], 1)

    def _train(self, probs: Floats, cognate_weights: Floats) -> None:
        """Train the edit model, and tell the neighbours what each related word now stands for."""
        self.spelling.train(self.words, self.units, cognate_weights)
        self._spelled = self.spelling.respelled()
        kept = (probs > _MIN_NEIGHBOUR) & (self._fixed[self.words] < 0)
        fixed = np.flatnonzero(self._fixed >= 0)
        places = np.append(self.words[kept], fixed), np.append(self.units[kept], self._fixed[fixed])
        shape = len(self.related), len(self.target)
        translations = sparse.csr_array((np.append(probs[kept], np.ones(len(fixed))), places), shape=shape)
        # A word without a translation still has an ending, as the edit model spells it.
        endings = np.array([self._endings.get(_ending(word, True), -1) for word in self._spelled[: shape[0]]])
        words = np.flatnonzero(endings > EOS)
        rest = np.maximum(1 - translations.sum(axis=1), 0)
        guesses = sparse.csr_array((rest[words], (words, endings[words])), shape=(shape[0], len(self._endings)))
        self._by_word.translate(translations)
        self._by_ending.translate(translations, guesses)


def _letters(units: Units) -> list[str]:
    return [_joined(word) if is_word else "" for word, is_word in zip(units.spellings, units.is_word, strict=True)]


def _joined(words: str) -> str:
    return words.replace(" ", "")


def _ending(token: str, is_word: bool) -> str:
    """The class of a token as a neighbour: a word's last letters, or a short word or a mark itself."""
    return f"-{token[-_ENDING_LETTERS:]}" if is_word and len(token) > _ENDING_LETTERS else token


def _is_mark(token: str) -> bool:
    return not any(map(str.isalnum, token))
