"""Where a related word's candidates come from: its spelling, and the company it keeps."""

import numpy as np
from scipy import sparse

from relang._util.types import Floats, Ints
from relang.adapt.transliteration import Transliterator, is_word
from relang.adapt.transliteration.learning.lexicon import Lexicon
from relang.adapt.transliteration.learning.spelling import Spellings
from relang.adapt.transliteration.learning.target import NEW, Target
from relang.lm import EOS, Encoded

# Costs are natural logarithms. They were chosen on the dev sets of three target languages, and serve all.
_EDIT_COST = 2.6
#: Past this many edits, words are simply not cognates.
_MAX_EDITS = 4
#: A word that the target text lacks costs as much as this many edits.
_NEW_WORD_EDITS = 1.3
#: Going by the word as it was, and not as the rules spell it, costs this many edits.
_IGNORED_RULES_EDITS = 0.5
_PAIR_COST = 1.0
#: What a sure translation through a third language weighs, beside 1 for the same spelling.
_HINT_WEIGHT = 3.0

_SEARCHED_UNITS = 50_000
_PROPOSALS = 4
_PROPOSED_FOR = 4000
_PROPOSED_FROM = 6000
_MIN_CONTEXTS = 4
_BLOCK = 500


class Candidates:
    """Finds and weighs the target units that the words of a related text may become."""

    def __init__(self, target: Target, related: Encoded, given: Transliterator, hints: sparse.coo_array) -> None:
        self.target, self.words = target, related.words
        counts = related.word_frequencies()
        self.by_count: Ints = np.argsort(-counts, kind="stable")
        self.is_word = np.array([is_word(word) for word in self.words])
        self.raw = Spellings(self.words)
        self._expected = np.maximum(counts * target.tokens / len(related.ids), 1)
        self._fixed = np.array([word in given.dictionary for word in self.words])
        self._same = np.array([target.ids.get(word, NEW) for word in self.words])
        self._hints = hints.tocsr()
        self._found = np.array([hints.row, hints.col], np.int64)
        self.respell(given)

    def respell(self, rules: Transliterator) -> None:
        """From now on, compare words as ``rules`` spell them."""
        spelled = [rules(word) if plain else word for word, plain in zip(self.words, self.is_word, strict=True)]
        self._spelled = Spellings(spelled)
        self._own = np.array([self.target.ids.get(word, NEW) for word in spelled])

    def search(self, most: int) -> None:
        """Add the units that are spelled most like each of the ``most`` commonest words."""
        words = self.by_count[self.is_word[self.by_count]][:most]
        units = self.target.by_count[self.target.is_word[self.target.by_count]][:_SEARCHED_UNITS]
        self._found = np.concatenate([self._found, self._spelled.nearest(words, self.target.spellings, units)], axis=1)

    def edits(self, words: Ints, units: Ints) -> Floats:
        """How far apart in spelling the members of each pair are."""
        spelled, raw = (mine.distances(words, self.target.spellings, units) for mine in (self._spelled, self.raw))
        return np.minimum(spelled, raw + _IGNORED_RULES_EDITS)

    def current(self, words: Ints, units: Ints) -> Ints:
        """``units``, but a word's own spelling if the user fixed it, or if it was new and no longer is."""
        return np.where((units == NEW) | self._fixed[words], self._own[words], units)

    def prior(self, *more: tuple[Ints, Ints]) -> Lexicon:
        """The candidates found so far and ``more`` (words, units), weighed without regard to context."""
        target, everyone = self.target, np.arange(len(self.words))
        words, units = np.concatenate([self._found, (everyone, self._own), (everyone, self._same), *more], axis=1)
        words, units = np.divmod(np.unique(words * len(target.names) + self.current(words, units)), len(target.names))
        edits = np.where(units == NEW, _NEW_WORD_EDITS, np.minimum(self.edits(words, units), _MAX_EDITS))
        commoner = np.log(target.counts[units] / self._expected[words])
        scores = np.where(commoner < 0, 0.5, 0.2) * commoner - _EDIT_COST * edits - _PAIR_COST * target.is_pair[units]
        # A word that stands for a pair splits its translations between the two members.
        hints = np.sqrt(self._hints[words, target.first[units]] * self._hints[words, target.last[units]])
        hints *= 1 + target.is_pair[units] * (target.first[units] != target.last[units])
        return Lexicon.of(words, units, np.exp(scores) + _HINT_WEIGHT * hints**3, most=100)

    def propose(self, ids: Ints, chosen: Ints, scarcity: Floats) -> tuple[Ints, Ints]:
        """For the common words of a text, the units that best fit between their neighbours' ``chosen`` units."""
        target, seen = self.target, np.bincount(ids, minlength=len(self.words))
        words = self.by_count[(seen[self.by_count] >= _MIN_CONTEXTS) & (self.by_count > EOS)][:_PROPOSED_FOR]
        units = target.by_count[(target.counts[target.by_count] > 1) & (target.by_count > EOS)][:_PROPOSED_FROM]
        before, after = (
            sparse.csr_array((1 / seen[ids], (ids, neighbours)), shape=(len(seen), len(target.words)))
            for neighbours in (np.roll(target.last[chosen], 1), np.roll(target.first[chosen], -1))
        )
        found, most = [np.empty((2, 0), np.int64)], min(_PROPOSALS, len(units))
        for start in range(0, len(words) if most else 0, _BLOCK):
            block = words[start : start + _BLOCK]
            commoner = np.log(target.counts[units] / target.tokens) - np.log(seen[block] / len(ids))[:, None]
            scores = target.fit(before[block], after[block], units) + 0.5 * np.log(scarcity[units])
            scores += np.where(commoner < 0, 0.7, -0.15) * commoner
            scores -= 1.5 * self._spelled.unlikeness(block, target.spellings, units)
            scores[self.is_word[block][:, None] != target.is_word[units]] = -np.inf
            best = np.argpartition(-scores, most - 1, axis=1)[:, :most]
            row, rank = np.nonzero(np.isfinite(np.take_along_axis(scores, best, 1)))
            found.append(np.array([block[row], units[best[row, rank]]]))
        words, units = np.concatenate(found, axis=1)
        return words, self.current(words, units)
