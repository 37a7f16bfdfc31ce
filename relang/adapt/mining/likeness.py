"""Whether a group of lines, taken together, is in the seed's language.

A change of topic or style makes most words and spellings a few times more or less common. A change of language makes
some common ones vanish. So only the part of each ratio that is beyond a factor of 2 counts.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np
import regex

from relang.adapt.mining.features import MAX_CHARACTERS

# The `divergence` at which another domain of one language and a very close relative are about as likely, measured on
# pairs of texts from FLORES, Tatoeba and the Bible. Some relatives differ more in words, and others in trigrams.
_WORDS_SCALE = 0.55
_TRIGRAMS_SCALE = 0.19
#: Lines of the seed's domain are well within this distance of it, and about half of those of other domains. It is low
#: because a mixture of close relatives can come within 0.85, and to take those for the language costs far more.
_SAME_LANGUAGE = 0.8
#: The limit between two clusters, which may well be of one domain.
_SAME_AS_CLUSTER = 0.7
#: This limit decides in scripts without spaces, in which words and trigrams seldom repeat.
_MAX_LETTER_DIVERGENCE = 0.08

_FREE_RATIO = 2
#: The counts of a smaller cluster are too small to differ.
_MIN_LINES = 50
_MIN_LINES_TOGETHER = 150
_MIN_LETTERS = 1500
_MAX_LINES = 400
#: Names depend on the topic, so capitalised words are left out.
_UNCAPITALISED_WORD = regex.compile(r"(?<![\p{L}\p{M}])[\p{Ll}\p{Lo}][\p{L}\p{M}]*")


@dataclass(frozen=True)
class Profile:
    """The words of some lines, their letters, and the trigrams of the distinct words."""

    words: Counter[str]

    @classmethod
    def of(cls, lines: Sequence[str], max_words: int | None = None) -> "Profile":
        text = "\n".join(line[:MAX_CHARACTERS] for line in lines[:_MAX_LINES])
        return cls(Counter(_UNCAPITALISED_WORD.findall(text)[:max_words]))

    @cached_property
    def letters(self) -> Counter[str]:
        return Counter("".join(self.words.elements()))

    @cached_property
    def trigrams(self) -> Counter[str]:
        padded = [f" {word} " for word in self.words]
        return Counter(word[start : start + 3] for word in padded for start in range(len(word) - 2))

    def distance(self, other: "Profile") -> float:
        """Near 1 where the languages may or may not differ. Fewer words give a smaller distance."""
        of_words = divergence(self.words, other.words) / _WORDS_SCALE
        of_trigrams = divergence(self.trigrams, other.trigrams) / _TRIGRAMS_SCALE
        return (of_words + of_trigrams) / 2

    def is_within(self, limit: float, other: "Profile") -> bool:
        return (
            min(self.letters.total(), other.letters.total()) >= _MIN_LETTERS
            and divergence(self.letters, other.letters) < _MAX_LETTER_DIVERGENCE
            and self.distance(other) < limit
        )


def own_clusters(seed: Profile, clusters: Mapping[int, Sequence[str]]) -> list[int]:
    """The clusters that are in the seed's language.

    A language may be split over several clusters, and a small one may be close to the seed by chance. So a cluster that
    is close is judged again, along with those that are very close to it.
    """
    profiles = {number: Profile.of(lines) for number, lines in clusters.items() if len(lines) >= _MIN_LINES}
    own: set[int] = set()
    for number, profile in profiles.items():
        if number not in own and profile.is_within(_SAME_LANGUAGE, seed):
            alike = [other for other in profiles if profiles[other].is_within(_SAME_AS_CLUSTER, profile)]
            mixed = list(filter(None, chain.from_iterable(zip_longest(*(clusters[other] for other in alike)))))
            if len(mixed) >= _MIN_LINES_TOGETHER and Profile.of(mixed).is_within(_SAME_LANGUAGE, seed):
                own.update(alike)
    return sorted(own)


def divergence(first: Counter[str], second: Counter[str]) -> float:
    """The sum over items of high * max(0, log((high + 1) / (low + 1) / 2)), over the total.

    High and low are an item's two counts, after the larger text has been scaled to the total of the smaller.

    Examples
    --------
    >>> divergence(Counter(a=60, b=40), Counter(a=40, b=60))
    0.0
    >>> round(divergence(Counter(a=81, b=19), Counter(a=200)), 2)  # 19 * log(20 / 1 / 2) / 100
    0.44
    """
    total = min(first.total(), second.total())
    if not total:
        return 0.0
    items = list(dict.fromkeys(chain(first, second)))
    scaled = np.array([[counts[item] for item in items] for counts in (first, second)], float)
    scaled *= total / scaled.sum(axis=1, keepdims=True)
    high = scaled.max(axis=0)
    excess = np.log((high + 1) / (scaled.min(axis=0) + 1) / _FREE_RATIO).clip(0)
    return float(high @ excess / total)
