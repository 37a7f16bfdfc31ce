"""Sound classes, and what it costs to replace or drop a sound when two words are aligned.

The tables are model-written, from the places and manners of articulation on the IPA chart. The idea of comparing
classes of sounds that often turn into each other is Dolgopolsky's (1964).
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import regex
from anyascii import anyascii

from relang._util.types import Floats

#: Each class, and the sounds in it: IPA, and the usual letters of Americanist and Uralic transcription.
SOUND_CLASSES = {
    "p": "p",
    "b": "b ɓ ʙ",
    "f": "f ɸ φ pf",
    "v": "v β ʋ ⱱ",
    "w": "w ʍ ɥ ɰ",
    "m": "m ɱ",
    "t": "t ʈ",
    "d": "d ɖ ɗ ᶑ",
    "θ": "θ ð þ ϑ δ đ ŧ",
    "s": "s ß",
    "z": "z",
    "ʃ": "ʃ ʂ ɕ ɧ š ś",
    "ʒ": "ʒ ʐ ʑ ž ź",
    "ts": "ts dz ʦ ʣ",
    "tʃ": "tʃ tɕ ʈʂ tʂ ʧ ʨ c č ć",
    "dʒ": "dʒ dʑ ɖʐ dʐ ʤ ʥ ɟ ʄ ǰ ǯ",
    "n": "n ɳ ɲ ȵ",
    "ŋ": "ŋ ɴ",
    "l": "l ɭ ʎ ʟ ɫ ɬ ɮ ł ƛ λ",
    "r": "r ɾ ɽ ɹ ɻ ɺ ʀ",
    "j": "j ʝ",
    "k": "k q",
    "g": "g ɡ ɢ ɠ ʛ ǥ",
    "x": "x χ ç",
    "ɣ": "ɣ ʁ γ",
    "h": "h ɦ ħ ʜ",
    "ʔ": "ʔ ʕ ʡ ʢ ˀ ʾ ʿ ʻ",
    "ǃ": "ǃ ǀ ǁ ǂ ʘ",
    "i": "i ɪ ɩ",
    "y": "y ʏ ü ʉ",
    "ɨ": "ɨ ɯ ı ï ɿ ʅ",
    "u": "u ʊ ɷ",
    "e": "e ɛ ε",
    "ø": "ø œ ö ɵ ɶ",
    "ə": "ə ǝ ɘ ɜ ɞ ɤ ʌ ɚ ɝ",
    "o": "o ɔ å",
    "æ": "æ ä",
    "a": "a ɑ ɐ ɒ α",
}
_VOWELS = "i y ɨ u e ø ə o æ a"
#: Sounds that are often lost or added.
_WEAK_SOUNDS = "h ʔ j w"
#: Classes that often correspond in related words.
_SIMILAR_SOUNDS = (
    *("p b f", "b v", "f v w", "t d θ", "s z θ", "s z ʃ ʒ", "s z ts", "t ts tʃ", "ʃ ʒ tʃ dʒ", "d dʒ", "j ʒ dʒ"),
    *("k g x ɣ", "k tʃ", "g dʒ", "x ɣ h ʔ", "s h", "m n ŋ", "l r", "j i", "w u"),
)

#: The same for romanised text, where a letter such as c, j or x stands for several sounds.
_VOWEL_LETTERS = "a e i o u"
_WEAK_LETTERS = "h w y"
_SIMILAR_LETTERS = (
    *("p b f", "b v", "f v w", "t d", "s z", "c s", "x s", "c k q", "k g", "g h", "k h", "x h"),
    *("j y", "j z", "j g", "l r", "m n", "i y", "u w"),
)

# Costs, where 1 is that of an unlike consonant. Vowels change fastest, and many scripts leave them out. The values
# were chosen from a few round ones on FLORES. On twelve Lexibank word lists, no others did clearly better.
_OTHER_VOWEL = 0.2
_SIMILAR = 0.5
_VOWEL_GAP = 0.3
_WEAK_GAP = 0.6

_CLASS_OF = {sound: number for number, sounds in enumerate(SOUND_CLASSES.values(), 1) for sound in sounds.split()}
_AFFRICATES = "|".join(sound for sound in _CLASS_OF if len(sound) > 1)
_SEGMENT = regex.compile(rf"(?:{_AFFRICATES}|[ˀʾʿʻ]|[\p{{L}}--\p{{Lm}}])[[\p{{M}}\p{{Lm}}:]--[ˀʾʿʻˈˌ]]*", regex.V1)
_LETTER_NUMBERS = bytes.maketrans(ascii_lowercase.encode(), bytes(range(1, 27)))
_TIE_BARS = str.maketrans("", "", "\u0361\u035c")
#: Two ways to type one sign of the IPA.
_SAME_LETTERS = str.maketrans(
    {"ɡ": "g", ":": "ː", "ǝ": "ə", "ε": "ɛ", "ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ"}
)


class Costs(NamedTuple):
    """The cost of replacing one symbol by another, and of dropping one. Symbol 0 pads short words, and is free."""

    replace: Floats
    drop: Floats


def _costs(symbols: Sequence[str], vowels: str, weak: str, similar: Iterable[str]) -> Costs:
    def numbers(group: str) -> list[int]:
        return [symbols.index(symbol) + 1 for symbol in group.split()]

    drop = np.ones(len(symbols) + 1, np.float32)
    drop[0] = 0
    drop[numbers(vowels)] = _VOWEL_GAP
    drop[numbers(weak)] = _WEAK_GAP
    unlike = np.maximum.outer(drop, drop)
    replace = unlike.copy()
    for group in similar:
        block = np.ix_(numbers(group), numbers(group))
        replace[block] = _SIMILAR * unlike[block]
    replace[np.ix_(numbers(vowels), numbers(vowels))] = _OTHER_VOWEL
    np.fill_diagonal(replace, 0)
    return Costs(replace, drop)


SOUND_COSTS = _costs(list(SOUND_CLASSES), _VOWELS, _WEAK_SOUNDS, _SIMILAR_SOUNDS)
LETTER_COSTS = _costs(list(ascii_lowercase), _VOWEL_LETTERS, _WEAK_LETTERS, _SIMILAR_LETTERS)
#: Levenshtein's, for any byte.
UNIT_COSTS = Costs(1 - np.eye(256, dtype=np.float32), np.arange(256, dtype=np.float32).clip(max=1))


def letter_symbols(word: str) -> bytes:
    """The symbols of `LETTER_COSTS` for a word in the letters a to z."""
    return word.encode().translate(_LETTER_NUMBERS)


def segments_of(form: str) -> list[str]:
    """Split a transcription into sounds: a letter or an affricate, with its diacritics.

    Examples
    --------
    >>> segments_of("ˈt͡ʃʰaːʔɯ")
    ['tʃʰ', 'aː', 'ʔ', 'ɯ']
    """
    return _SEGMENT.findall(normalize("NFC", form.lower().translate(_TIE_BARS)))


@lru_cache(maxsize=10_000)
def classes_of(segment: str) -> bytes:
    """The symbols of `SOUND_COSTS` for a segment: none for a tone or a boundary, and two for a diphthong.

    A letter of another script is romanised first. CLDF's ``written/meant`` stands for the part after the slash.
    """
    return bytes(map(_class_of, _known_sounds(segment)))


@lru_cache(maxsize=10_000)
def letters_of(segment: str) -> str:
    """The letters and diacritics of the same sounds, each on its own.

    Examples
    --------
    >>> letters_of("t͡ʃʰ"), letters_of("ɡ:"), letters_of("д"), letters_of("⁵⁵")
    ('tʃʰ', 'gː', 'd', '')
    """
    return normalize("NFD", "".join(_known_sounds(segment))).translate(_SAME_LETTERS)


def _known_sounds(segment: str) -> Iterator[str]:
    for sound in segments_of(segment.rpartition("/")[2]):
        yield from [sound] if _class_of(sound) else filter(_class_of, anyascii(sound).lower())


def _class_of(sound: str) -> int:
    """0 if it has none."""
    return _CLASS_OF.get(sound[:2]) or _CLASS_OF.get(sound[0]) or _CLASS_OF.get(normalize("NFD", sound)[0], 0)
