"""Marks that a text writes only now and then, so that a word is the same with and without them."""

import re
from collections import Counter
from collections.abc import Mapping

import regex

from relang.text.unicode import beyond_ascii

_NON_JOINER = "\u200c"
#: Short vowels, tanwin, shadda, sukun and the dagger alef.
_ARABIC_POINTS = "".join(map(chr, range(0x064B, 0x0653))) + "\u0670"
#: Niqqud and cantillation marks.
_HEBREW_POINTS = "".join(map(chr, range(0x0591, 0x05BE))) + "\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"

#: Points are optional if a smaller share of the words has a mark. In the bundled and FLORES texts, at most 7% do in
#: Arabic, Hebrew, Persian, Urdu and Sindhi. Over 35% do in Kashmiri and pointed Yiddish, where they tell words apart.
_POINTED_WORDS = 0.15
#: The non-joiner is optional if a smaller share of the words has it. It is 7% in the Persian of FLORES, which writes it
#: throughout, and at most 2% in the other texts.
_WORDS_WITH_NON_JOINER = 0.04
#: It is also optional if, for each word that has it, this many are the rarer of two spellings. It is 0.02 in that text.
_SECOND_SPELLINGS = 0.1

_ARABIC_OR_HEBREW = re.compile("[\u05d0-\u05ea\u0621-\u064a]")
_ARABIC_WORD = regex.compile(r"[\p{Arabic}&&\p{L}] (?: \u200c* [[\p{scx=Arabic}&&\p{L}]\p{M}] )*+", regex.V1 | regex.X)
_HEBREW_WORD = regex.compile(r"[\p{Hebrew}&&\p{L}] [[\p{Hebrew}&&\p{L}]\p{M}]*+", regex.V1 | regex.X)
_MARK = regex.compile(r"\p{M}")


def learn_optional_marks(chunk_counts: Mapping[str, int], text: str) -> str:
    """The vowel points and the zero-width non-joiner, as far as a text does not write them throughout."""
    if not _ARABIC_OR_HEBREW.search(beyond_ascii(text)):
        return ""
    arabic = _words(chunk_counts, _ARABIC_WORD)
    hebrew = _words(chunk_counts, _HEBREW_WORD)
    optional = {
        _ARABIC_POINTS: _is_unpointed(arabic),
        _HEBREW_POINTS: _is_unpointed(hebrew),
        _NON_JOINER: _omits_non_joiner(arabic),
    }
    return "".join(marks for marks, is_optional in optional.items() if is_optional)


def _words(chunk_counts: Mapping[str, int], pattern: "regex.Pattern[str]") -> Counter[str]:
    words: Counter[str] = Counter()
    for chunk, count in chunk_counts.items():
        for word in pattern.findall(chunk):
            words[word] += count
    return words


def _is_unpointed(words: Counter[str]) -> bool:
    return sum(count for word, count in words.items() if _MARK.search(word)) < _POINTED_WORDS * words.total()


def _omits_non_joiner(words: Counter[str]) -> bool:
    pairs = [(count, words[word.replace(_NON_JOINER, "")]) for word, count in words.items() if _NON_JOINER in word]
    written = sum(count for count, _ in pairs)
    return written < _WORDS_WITH_NON_JOINER * words.total() or sum(map(min, pairs)) > _SECOND_SPELLINGS * written
