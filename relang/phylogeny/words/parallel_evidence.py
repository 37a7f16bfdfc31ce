"""The evidence of translations: the word list in them, helped by letter models as far as it is thin."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from relang._util.types import Bools, Floats
from relang.phylogeny.evidence import Evidence, LetterEvidence
from relang.phylogeny.explanation import Explanation, WordExplanation, explain_by_words
from relang.phylogeny.families import JoinMeans
from relang.phylogeny.letters.letter_models import Separation
from relang.phylogeny.words.comparison import Comparison, Concept, best_matches, padded
from relang.phylogeny.words.extraction import Extracted
from relang.phylogeny.words.sounds import LETTER_COSTS, letter_symbols
from relang.phylogeny.words.wordlist import Wordlist
from relang.phylogeny.words.wordlist_evidence import MIN_LIKENESS, MIN_STANDARD_ERRORS
from relang.trees import Dendrogram, join

# All of these were chosen on FLORES, whole and in runs of 100 and 300 lines, and on GNOME's messages.
#: The letters of a word that are compared. The rest is mostly endings.
_MAX_LETTERS = 5
#: Concepts are ranked by the mean length of their words, from 0 to 1. Short words are basic vocabulary, and seldom
#: borrowed: up to the first rank a concept has full weight, and from the second it counts as cultural vocabulary.
_BASIC_RANK, _CULTURAL_RANK = 0.15, 0.5
#: This share of the concepts is dropped as international: those most often nearly the same in distant languages.
_INTERNATIONAL_SHARE = 0.15
_DISTANT_SHARE, _NEARLY_SAME = 0.7, 0.75
#: So is any concept that is nearly the same in more than this share of the distant pairs.
_MAX_DISTANT_MATCHES = 0.01
#: Languages in contact share cultural words, and some basic ones too. So this much of the likeness in the first, up to
#: a level that only close relatives pass, is taken off the likeness in the second.
_CONTACT_WEIGHT, _MAX_CONTACT = 0.4, 0.25
#: A pair's evidence is the total weight of its words: about 80 for 300 sentences. Between these two amounts, the letter
#: models' share of its distance falls from 1 to the least share.
_NO_EVIDENCE, _FULL_EVIDENCE = 5, 80
_LEAST_LETTER_SHARE = 0.2


class ParallelEvidence(Evidence):
    """Translations compared by their words for the same concepts. ``is_aligned`` says which texts are such."""

    kind, unit = "parallel", "1 - likeness"

    def __init__(self, extracted: Extracted, is_aligned: Bools, letters: LetterEvidence) -> None:
        super().__init__(letters.names, letters.settings, letters.progress)
        self._letters, self._is_aligned, size = letters, is_aligned, len(letters.names)
        basic, cultural = _by_kind(extracted)
        self._basic = Comparison(basic, size, LETTER_COSTS)
        # Squaring favours near-identical words, as loans are.
        self._cultural = Comparison(cultural, size, LETTER_COSTS, power=2)
        #: For each pair, the share of its distance that comes from the letter models.
        self.letter_share = np.interp(self._basic.weights, (_NO_EVIDENCE, _FULL_EVIDENCE), (1, _LEAST_LETTER_SHARE))

    @property
    def has_words(self) -> bool:
        """Whether enough words were found for any pair to be compared by them."""
        return bool(np.triu(self.letter_share < 1, 1).any())

    @cached_property
    def _likeness(self) -> Floats:
        return _less_contact(self._basic.likeness, self._cultural.likeness)

    @cached_property
    def separation(self) -> Separation:
        distances = self._distances(self._likeness, self._letters.separation)
        return Separation(distances, distances)

    def _distances(self, likeness: Floats, letters: Separation) -> Floats:
        distances, known = 1 - likeness, np.triu(self.letter_share < 1, 1)
        rescaled = _on_scale_of(letters.distances, letters.distances[known], distances[known])
        distances += self.letter_share * (rescaled - distances)
        return distances.clip(0).round(6) * (1 - np.eye(len(distances)))

    def resampled_trees(self, rounds: int, random: np.random.Generator) -> Iterator[Dendrogram]:
        samples = (comparison.resampled(rounds, random) for comparison in (self._basic, self._cultural))
        # Retraining the letter models is slow, so it is done only if they are most of some text's distances.
        retrain = (np.median(self.letter_share, axis=1) > 0.5).any()
        for basic, cultural in zip(*samples, strict=True):
            letters = (self._letters.resampled(random) if retrain else self._letters).separation
            yield join(self._distances(_less_contact(basic, cultural), letters), self.settings.method)

    def kinship(self, tree: Dendrogram) -> Floats:
        # Letters cannot see distant kinship, so they have a say only where words are lacking.
        by_words = (1 - self.letter_share) / (1 - _LEAST_LETTER_SHARE)
        word_means, means = JoinMeans(tree, by_words), JoinMeans(tree)
        needed = np.maximum(MIN_STANDARD_ERRORS * self._basic.standard_errors(word_means), MIN_LIKENESS)
        kinship = means(by_words) * word_means(self._likeness) / needed
        return kinship + means((1 - by_words) * self._letters.pair_kinship())

    def explain(self, first: int, second: int, n: int) -> Explanation | WordExplanation:
        if (share := float(self.letter_share[first, second])) == 1:
            return self._letters.explain(first, second, n)
        explanation = explain_by_words((self.names[first], self.names[second]), self._basic.rows(first, second), n)
        return replace(explanation, letter_share=share)

    def cross_entropies(self) -> Floats:
        return self._letters.cross_entropies()

    def wordlist(self) -> Wordlist:
        rows = [
            (self.names[language], one.label, form, float(one.reliability[language]) ** 2, one.weight)
            for one in sorted(self._basic.concepts, key=lambda one: -one.weight * one.reliability.sum())
            for language, form in zip(one.languages.tolist(), one.forms, strict=True)
        ]
        return Wordlist.extracted(pd.DataFrame(rows, columns=["language", "concept", "form", "score", "weight"]))

    def aligned(self) -> list[str]:
        return [name for name, is_aligned in zip(self.names, self._is_aligned, strict=True) if is_aligned]


def _less_contact(basic: Floats, cultural: Floats) -> Floats:
    return (basic - _CONTACT_WEIGHT * cultural.clip(max=_MAX_CONTACT)) / (1 - _CONTACT_WEIGHT * _MAX_CONTACT)


def _on_scale_of(values: Floats, known: Floats, wanted: Floats) -> Floats:
    """Map ``values`` so that ``known`` would be distributed as ``wanted``. 0 stays 0, and the order is kept."""
    known, wanted = np.append(0, np.sort(known)), np.append(0, np.sort(wanted).clip(0))
    beyond = (values - known[-1]).clip(0) / max(values.max(), 1e-12)
    return np.interp(values, known, wanted) + beyond * max(1 - wanted[-1], 0.01)


def _by_kind(extracted: Extracted) -> tuple[list[Concept], list[Concept]]:
    """The basic concepts, with their weights, and the cultural ones. Neither has the international ones."""
    size, concepts = len(extracted.scores), list(_concepts(extracted))
    lengths = np.array(
        [np.mean([min(len(word), 10) for word in words if word]) for words in zip(*extracted.romanised, strict=True)]
    )
    kept = ~_are_international(concepts, Comparison(_by_length(concepts, lengths)[0], size, LETTER_COSTS, power=2))
    return _by_length(list(compress(concepts, kept)), lengths[kept])


def _by_length(concepts: Sequence[Concept], lengths: Floats) -> tuple[list[Concept], list[Concept]]:
    ranks = pd.Series(lengths).rank(pct=True).to_numpy()
    weights = ((_CULTURAL_RANK - ranks) / (_CULTURAL_RANK - _BASIC_RANK)).clip(0, 1).tolist()
    basic = [replace(one, weight=weight) for one, weight in zip(concepts, weights, strict=True) if weight]
    return basic, [one for one, weight in zip(concepts, weights, strict=True) if not weight]


def _concepts(extracted: Extracted) -> Iterator[Concept]:
    """Each concept is labelled by its word in the text whose words were found best."""
    guides, uses = np.argsort(-extracted.scores.sum(axis=1), kind="stable"), Counter[str]()
    for number, scores in enumerate(extracted.scores.T):
        languages = np.flatnonzero(scores)
        label = extracted.words[guides[scores[guides] > 0][0]][number]
        uses[label] += 1
        yield Concept(
            label if uses[label] == 1 else f"{label} {uses[label]}",
            [extracted.words[language][number] for language in languages],
            padded([letter_symbols(extracted.romanised[language][number]) for language in languages], _MAX_LETTERS),
            languages,
            np.sqrt(scores, dtype=np.float32),
        )


def _are_international(concepts: Sequence[Concept], first_estimate: Comparison) -> Bools:
    pairs = np.triu(first_estimate.weights > 0, 1)
    if not pairs.any():
        return np.zeros(len(concepts), bool)
    distant = pairs & (first_estimate.likeness <= np.quantile(first_estimate.likeness[pairs], _DISTANT_SHARE))
    shares = np.zeros(len(concepts))
    for number, one in enumerate(concepts):
        weights = one.pair_weights(one)[distant].astype(float) ** 2
        shares[number] = weights[best_matches(one, one, LETTER_COSTS)[distant] > _NEARLY_SAME].sum()
        shares[number] /= weights.sum() + 1e-9
    shares = shares.round(6)
    # Technical texts have many more. The terms allow for a set of close relatives, and for one of a few texts.
    unusual = _MAX_DISTANT_MATCHES + 3 * np.median(shares) + 2 / distant.sum()
    return shares > min(np.quantile(shares, 1 - _INTERNATIONAL_SHARE, method="higher"), unusual)
