"""The words found in translations, sorted by how readily they are borrowed: basic, cultural and international."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd

from relang._util.types import Bools, Floats
from relang.phylogeny.words.comparison import Comparison
from relang.phylogeny.words.concepts import Concept, best_matches
from relang.phylogeny.words.edit_distance import padded
from relang.phylogeny.words.extraction import Extracted
from relang.phylogeny.words.sounds import LETTER_COSTS, letter_symbols

# These were chosen on FLORES, whole and in runs of 100 and 300 lines, and on GNOME's messages.
#: The letters of a word that are compared. The rest is mostly endings.
_MAX_LETTERS = 5
#: Concepts are ranked by the mean length of their words, from 0 to 1. Short words are basic vocabulary, and seldom
#: borrowed: up to the first rank a concept has full weight, and from the second it counts as cultural vocabulary.
_BASIC_RANK = 0.15
_CULTURAL_RANK = 0.5
#: In that mean, no word counts as longer than this.
_MAX_LENGTH = 10
#: This share of the pairs of languages counts as distant.
_DISTANT_SHARE = 0.7
#: This share of the concepts is dropped as international: those most often nearly the same in distant languages.
_INTERNATIONAL_SHARE = 0.15
_NEARLY_SAME = 0.75
#: So is any concept that is nearly the same in more than this share of the distant pairs.
_MAX_DISTANT_MATCHES = 0.01
#: Languages in contact share cultural words, and some basic ones too. So this much of the likeness in the first, up to
#: a level that only close relatives pass, is taken off the likeness in the second.
_CONTACT_WEIGHT = 0.4
_MAX_CONTACT = 0.25

#: Even the distant pairs are relatives if they are this many times as alike in basic as in cultural vocabulary, and
#: above the noise. In FLORES and in Bibles, strangers are 0.8 to 1.7 times as alike, and most families 2 to 5 times.
_INHERITED_RATIO = 2
_NOISE_LIKENESS = 0.01
#: That test needs cultural vocabulary that shows little borrowing: in software messages, short words are international
#: too. The likeness there is 0.08, and in the Bibles of one family 0.01 to 0.03.
_LITTLE_BORROWING = 0.04


@dataclass(frozen=True, eq=False)
class Strata:
    """The comparisons of some languages' basic vocabulary, and of their cultural vocabulary."""

    basic: Comparison
    cultural: Comparison

    @property
    def likeness(self) -> Floats:
        """The likeness in basic vocabulary, less what contact would give."""
        return _less_contact(self.basic.likeness, self.cultural.likeness)

    def resampled(self, rounds: int, random: np.random.Generator) -> Iterator[Floats]:
        """The likeness in each of ``rounds`` bootstrap samples of the concepts."""
        return map(_less_contact, self.basic.resampled(rounds, random), self.cultural.resampled(rounds, random))


def _less_contact(basic: Floats, cultural: Floats) -> Floats:
    return (basic - _CONTACT_WEIGHT * cultural.clip(max=_MAX_CONTACT)) / (1 - _CONTACT_WEIGHT * _MAX_CONTACT)


def stratified(extracted: Extracted) -> Strata:
    """Sort the concepts by the length of their words, without the international ones."""
    size = len(extracted.scores)
    concepts = list(_concepts(extracted))
    words_by_concept = zip(*extracted.romanised, strict=True)
    lengths = np.array([np.mean([min(len(word), _MAX_LENGTH) for word in words if word]) for words in words_by_concept])
    unfiltered = _by_length(concepts, lengths, size)
    distant = _distant_pairs(unfiltered.basic)
    # In one family, the words that distant languages share are its oldest, and no loans.
    if not distant.any() or _are_relatives(distant, unfiltered):
        return unfiltered
    kept = ~_are_international(concepts, distant)
    return _by_length(list(compress(concepts, kept)), lengths[kept], size)


def _concepts(extracted: Extracted) -> Iterator[Concept]:
    """Each concept is labelled by its word in the text whose words were found best."""
    best_texts = np.argsort(-extracted.scores.sum(axis=1), kind="stable")
    uses: Counter[str] = Counter()
    for number, scores in enumerate(extracted.scores.T):
        languages = np.flatnonzero(scores)
        label = extracted.words[best_texts[scores[best_texts] > 0][0]][number]
        uses[label] += 1
        yield Concept(
            label if uses[label] == 1 else f"{label} {uses[label]}",
            [extracted.words[language][number] for language in languages],
            padded([letter_symbols(extracted.romanised[language][number]) for language in languages], _MAX_LETTERS),
            languages,
            np.sqrt(scores, dtype=np.float32),
        )


def _by_length(concepts: Sequence[Concept], lengths: Floats, size: int) -> Strata:
    ranks = pd.Series(lengths).rank(pct=True).to_numpy()
    weights = np.interp(ranks, (_BASIC_RANK, _CULTURAL_RANK), (1, 0)).tolist()
    basic = [replace(concept, weight=weight) for concept, weight in zip(concepts, weights, strict=True) if weight]
    cultural = [concept for concept, weight in zip(concepts, weights, strict=True) if not weight]
    # Squaring favours near-identical words, as loans are.
    return Strata(Comparison(basic, size, LETTER_COSTS), Comparison(cultural, size, LETTER_COSTS, power=2))


def _distant_pairs(basic: Comparison) -> Bools:
    pairs = np.triu(basic.weights > 0, 1)
    return pairs & (basic.likeness <= np.quantile(basic.likeness[pairs], _DISTANT_SHARE)) if pairs.any() else pairs


def _are_relatives(pairs: Bools, strata: Strata) -> bool:
    basic = strata.basic.likeness[pairs].mean()
    cultural = strata.cultural.likeness[pairs].mean()
    return bool(cultural < _LITTLE_BORROWING and basic > max(_INHERITED_RATIO * cultural, _NOISE_LIKENESS))


def _are_international(concepts: Sequence[Concept], distant: Bools) -> Bools:
    shares = np.array([_share_of_matches(concept, distant) for concept in concepts]).round(6)
    # Technical texts have many more. The median allows for close relatives, and the last term for a few texts.
    unusual = _MAX_DISTANT_MATCHES + 3 * np.median(shares) + 2 / distant.sum()
    return shares > min(np.quantile(shares, 1 - _INTERNATIONAL_SHARE, method="higher"), unusual)


def _share_of_matches(concept: Concept, pairs: Bools) -> float:
    """The share of some pairs of languages whose words are nearly the same, weighted by how surely they were found."""
    weights = concept.pair_weights()[pairs].astype(float) ** 2
    matches = best_matches(concept, concept, LETTER_COSTS)[pairs] > _NEARLY_SAME
    return float(weights[matches].sum() / (weights.sum() + 1e-9))
