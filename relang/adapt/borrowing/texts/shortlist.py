"""A quick guess at which donors are worth a trial."""

import re
from collections import defaultdict
from collections.abc import Iterable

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
#: In a near match, at most this share of the letters is edited, or of the consonants. Chosen on eight targets of the
#: wide benchmark, by the gains of eleven donors each.
_EDITED_LETTERS = 0.25
_EDITED_CONSONANTS = 0.2
_MAX_LETTERS = 30
_VOWELS_AND_REPEATS = re.compile(r"[aeiouy'`]|(.)(?=[aeiouy'`]*\1)")


def similarity(target: TargetText, donor: Donor) -> float:
    """The share of the target's once-seen words, by their length, that have a near match in the donor.

    Words that were seen once are most like those that the model will lack. Both sides are romanised. Since some scripts
    omit vowels, it is the mean of the shares with them and without.
    """
    counts = target.words.word_frequencies()
    once_seen = [target.words.words[i] for i in np.flatnonzero(counts == 1).tolist() if i > EOS]
    wanted = _romanised(once_seen[:: 1 + len(once_seen) // _TARGET_WORDS])
    offered = _romanised(donor.sample(_DONOR_CHUNKS).words().words)
    by_letters = _matched_share(wanted, offered, _EDITED_LETTERS)
    by_consonants = _matched_share(_consonants(wanted), _consonants(offered), _EDITED_CONSONANTS)
    return (by_letters + by_consonants) / 2


def _romanised(words: Iterable[str]) -> set[str]:
    return {anyascii(word[:_MAX_LETTERS]).lower() for word in words if not word.startswith("<")}


def _consonants(words: Iterable[str]) -> set[str]:
    return {_VOWELS_AND_REPEATS.sub("", word) for word in words}


def _matched_share(wanted: set[str], offered: set[str], edited_share: float) -> float:
    choices_by_length = _by_length(offered)
    matched_letters = 0
    for length, words in _by_length(wanted).items():
        edits = int(edited_share * length)
        choices = [word for other in range(length - edits, length + edits + 1) for word in choices_by_length[other]]
        distances = process.cdist(words, choices, scorer=Levenshtein.distance, dtype=np.uint8)
        matched_letters += length * int((distances <= edits).any(axis=1).sum())
    return matched_letters / max(sum(map(len, wanted)), 1)


def _by_length(words: Iterable[str]) -> defaultdict[int, list[str]]:
    by_length = defaultdict(list)
    for word in words:
        by_length[len(word)].append(word)
    return by_length
