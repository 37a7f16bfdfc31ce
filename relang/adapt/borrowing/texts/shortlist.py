"""A quick guess at which donors are worth a trial."""

import numpy as np
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from relang.adapt.borrowing.texts.donor import Donor
from relang.adapt.borrowing.texts.target import TargetText
from relang.lm.tokens import EOS

#: How many of the target's words are looked up, among the words of how many chunks of the donor.
_TARGET_WORDS = 600
_DONOR_CHUNKS = 100_000
#: In a near match, at most this share of the letters is edited.
_MAX_EDITED = 0.3
_MAX_LETTERS = 30


def similarity(target: TargetText, donor: Donor) -> float:
    """The share of the target's once-seen words, by their length, that have a near match in the donor.

    Words that were seen once are most like those that the model will lack. Both sides are romanised.
    """
    counts = target.words.word_frequencies()
    once_seen = [target.words.words[i] for i in np.flatnonzero(counts == 1).tolist() if i > EOS]
    wanted = _romanised(once_seen[:: 1 + len(once_seen) // _TARGET_WORDS])
    offered = _romanised(donor.sample(_DONOR_CHUNKS).words().seen_words())
    matched = 0
    for length, words in wanted.items():
        edits = int(_MAX_EDITED * length)
        choices = [word for other in range(length - edits, length + edits + 1) for word in offered.get(other, ())]
        distances = process.cdist(words, choices, scorer=Levenshtein.distance, dtype=np.uint8)
        matched += length * int((distances <= edits).any(axis=1).sum())
    return float(matched / max(sum(length * len(words) for length, words in wanted.items()), 1))


def _romanised(words: list[str]) -> dict[int, list[str]]:
    """The distinct romanised words, by length."""
    by_length: dict[int, list[str]] = {}
    for word in {anyascii(word).lower()[:_MAX_LETTERS] for word in words if not word.startswith("<")}:
        by_length.setdefault(len(word), []).append(word)
    return by_length
