"""The letters of the two languages: their numbers, which are vowels, and which are likely to correspond."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from anyascii import anyascii

from relang._util.ragged import Ragged
from relang._util.types import Bools, Floats, Ints

#: The number of a word's edge.
EDGE = 0
#: Letters of a word that are compared.
MAX_LETTERS = 40

#: So many letters get a number of their own. Rarer ones share the next few, which bounds the tables for Chinese.
_OWN_NUMBERS = 160
_SHARED_NUMBERS = 40
#: How many observations the letter frequencies are worth in the bigram model.
_UNIGRAM_PRIOR = 5
#: Added to each letter's count.
_LETTER_PRIOR = 0.1
_ROMAN_VOWEL = re.compile(r"[yj]?[aeiou]+")
#: Romanised letters that often replace one another in related languages, after Dolgopolsky's sound classes.
_SOUND_CLASSES = ("aeiouy", "bpfvw", "dt", "gkqhcx", "szcx", "mn", "lr", "ijy", "uvw", "gjz")
#: Before any training, the relative weight of writing a letter as: itself, a letter with the same romanisation, one
#: whose romanisation shares a letter, one of its sound class, and any other.
_SAME = 1.0
_SAME_ROMAN = 0.3
_SHARED_ROMAN = 0.08
_SAME_CLASS = 0.02
_OTHER = 0.002


class Alphabet:
    """One numbering for the letters of the related and the target words."""

    def __init__(self, related: Sequence[str], target: Sequence[str]) -> None:
        counts = Counter("".join(chain(related, target)))
        ranked = sorted(counts, key=lambda letter: (-counts[letter], letter))
        self.letters = ["", *ranked[: _OWN_NUMBERS + _SHARED_NUMBERS]]
        self._numbers = {ord(letter): self._number(rank) for rank, letter in enumerate(ranked)}
        self.vowels = _find_vowels(ranked, "  ".join(chain(related, target)))
        self._target = self.encode([word for word in target if word]).values
        self.in_target: Bools = np.bincount(self._target, minlength=len(self)) > 0
        self.in_target[EDGE] = True

    def __len__(self) -> int:
        return len(self.letters)

    @staticmethod
    def _number(rank: int) -> int:
        return 1 + (rank if rank < _OWN_NUMBERS else _OWN_NUMBERS + (rank - _OWN_NUMBERS) % _SHARED_NUMBERS)

    def encode(self, words: Sequence[str]) -> Ragged:
        """Words as runs of letter numbers, each after an ``EDGE``."""
        cut = [word[:MAX_LETTERS].translate(self._numbers) for word in words]
        numbers = np.frombuffer("\0".join(["", *cut]).encode("latin-1"), np.uint8).astype(np.int32)
        return Ragged.end_to_end(numbers, 1 + np.fromiter(map(len, cut), np.int64, len(cut)))

    def decode(self, numbers: Ints, starts: Ints) -> list[str]:
        """The words that begin at ``starts``. An ``EDGE`` elsewhere is no letter."""
        codes = numbers.astype(np.uint8)
        codes[starts] = len(self)
        return codes.tobytes().decode("latin-1").translate([*self.letters, "\n"]).split("\n")[1:]

    def chance(self, words: Ragged) -> Floats:
        """The log probability of spelling each of some encoded words by chance, under a bigram model of the target's.

        A higher order would remember the very words that it is asked about.
        """
        size = len(self)
        bigrams = np.bincount(self._target * size + np.roll(self._target, -1), minlength=size**2).reshape(size, size)
        unigrams = (bigrams.sum(axis=0) + _LETTER_PRIOR) / (bigrams.sum() + _LETTER_PRIOR * size)
        probs = (bigrams + _UNIGRAM_PRIOR * unigrams) / (bigrams.sum(axis=1, keepdims=True) + _UNIGRAM_PRIOR)
        return words.sums(np.log(probs)[words.values, np.roll(words.values, -1)])

    def likeness(self) -> Floats:
        """A first guess at how readily each letter (row) is written as each target letter (column)."""
        roman = [anyascii(letter).lower() for letter in self.letters]
        table = np.array([[_likeness(one, other) for other in roman] for one in roman])
        np.fill_diagonal(table, _SAME)
        return table * self.in_target * (np.arange(len(self)) != EDGE)


def transcribe(letter: str, target_letters: Sequence[str]) -> str:
    """The target letters that are romanised most like a letter. Earlier ones win ties."""
    roman = {other: anyascii(other).lower() for other in target_letters}
    whole = "".join(filter(str.isalpha, anyascii(letter).lower()))
    sounds = [whole] if whole and whole in roman.values() else whole

    def nearest(sound: str) -> str:
        best = max(roman, key=lambda other: _likeness(sound, roman[other]), default="")
        return best if best and _likeness(sound, roman[best]) > _OTHER else ""

    return "".join(map(nearest, sounds))


def _likeness(one: str, other: str) -> float:
    if one == other:
        return _SAME_ROMAN
    if set(one) & set(other):
        return _SHARED_ROMAN
    return _SAME_CLASS if any({*one} & {*sounds} and {*other} & {*sounds} for sounds in _SOUND_CLASSES) else _OTHER


def _find_vowels(letters: Sequence[str], text: str) -> str:
    """The letters that are romanised as vowels. One romanised as *y* is a vowel if it mostly follows consonants."""
    roman = {letter: anyascii(letter).lower() for letter in letters}
    vowels = {letter for letter in letters if _ROMAN_VOWEL.fullmatch(roman[letter])}
    for letter in [letter for letter in letters if roman[letter] == "y"]:
        before = re.findall(f"(.){re.escape(letter)}", text)
        if 2 * sum(other == " " or other in vowels for other in before) < len(before):
            vowels.add(letter)
    return "".join(sorted(vowels))
