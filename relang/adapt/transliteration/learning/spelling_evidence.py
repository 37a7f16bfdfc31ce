"""What spelling says of which words are cognates, as in transliteration mining (Sajjad, Fraser and Schmid 2012)."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from relang._util.types import Floats, Ints
from relang.adapt.transliteration.learning.alphabet import MAX_LETTERS, Alphabet
from relang.adapt.transliteration.learning.edit_model import EditModel
from relang.adapt.transliteration.learning.rule_induction import Cognate

#: The share of the target's words that are taken to have no cognate in the related text.
_WITHOUT_COGNATE = 0.3
#: Less likely pairs are not trained on.
MIN_WEIGHT = 0.1


class SpellingEvidence:
    """An edit model between related words and target units, which are known by their places in the two lists.

    An empty string stands for a token that is not a word. ``known`` translations are trained on too, as far as they
    look like cognates.
    """

    def __init__(self, related: Sequence[str], target: Sequence[str], known: Mapping[str, str]) -> None:
        self.related = [*related, *known]
        self.target = [*target, *known.values()]
        self._known = len(related) + np.arange(len(known)), len(target) + np.arange(len(known))
        self.alphabet = Alphabet(self.related, self.target)
        self.target_letters = self.alphabet.encode(self.target)
        self.model = EditModel(self.alphabet, self.alphabet.encode(self.related))
        self.chance = self.alphabet.chance(self.target_letters)

    def log_probs(self, words: Ints, units: Ints) -> Floats:
        """log p(unit's spelling | word) for each pair."""
        return self.model.align(words, self.target_letters[units]).log_probs

    def shares(self, units: Ints, log_probs: Floats, presence: Floats, vocabulary: int) -> Floats:
        """For each pair, the probability that the unit comes from this word, and not from another or from none.

        ``presence`` is the probability that the target text has the word's cognate at all.
        """
        odds = np.exp(log_probs - self.chance[units]) * presence / (_WITHOUT_COGNATE * vocabulary)
        return odds / (1 + np.bincount(units, odds)[units])

    def train(self, words: Ints, units: Ints, weights: Floats) -> None:
        """Estimate the edit model again from these cognates and the known ones."""
        words, units, weights = self._with_known(words, units, weights)
        self.model.train(words, self.target_letters[units], weights)

    def respelled(self) -> list[str]:
        """Each related word with the likeliest replacement for each letter."""
        return self.alphabet.decode(self.model.likeliest_letters(), self.model.words.starts)

    def cognates(self, words: Ints, units: Ints, weights: Floats) -> Iterator[Cognate]:
        """These cognates and the known ones, aligned letter by letter."""
        words, units, weights = self._with_known(words, units, weights)
        _, places, inserted = self.model.align(words, self.target_letters[units])
        links = zip(places.tolist(), inserted.tolist(), strict=True)
        vowels = set(self.alphabet.vowels)
        for row, unit, weight in zip(words.tolist(), units.tolist(), weights.tolist(), strict=True):
            word = self.related[row][:MAX_LETTERS]
            cognate = self.target[unit][:MAX_LETTERS]
            pieces = [""] * len(word)
            at = 0
            for letter, (place, is_inserted) in zip(cognate, links, strict=False):
                # An inserted letter goes with the one before it, unless only the next is, like it, a vowel or not.
                sides = [(other in vowels) == (letter in vowels) for other in word[max(place - 1, 0) : place + 1]]
                at = max(at, place if is_inserted and place and sides == [False, True] else place - 1)
                pieces[at] += letter
            yield Cognate(word, pieces, weight)

    def _with_known(self, words: Ints, units: Ints, weights: Floats) -> tuple[Ints, Ints, Floats]:
        odds = np.exp(self.log_probs(*self._known) - self.chance[self._known[1]])
        weights = np.append(weights, odds / (1 + odds))
        kept = weights > MIN_WEIGHT
        return np.append(words, self._known[0])[kept], np.append(units, self._known[1])[kept], weights[kept]
