"""Learn which digits and signs a text writes as letters: Algonquin *8*, Wixarika *+*, a colon for length, tone numbers.

A letter stands inside many different words. A number, a code, an address or a missing space does so in few.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from string import digits
from typing import Any

import regex

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
#: The signs that also end a sentence or a clause. The bar is typed for a danda.
_PUNCTUATION = ":?!|"
_SIGNS = _PUNCTUATION + "+=@&%$*^~°§£÷√∆꞉꞊˗·"

# These were set on the bundled texts, FLORES, Tatoeba, 106 gospels, Europarl, novels and software help.
#: A character is a letter if it is between two small letters in this share of the distinct chunks,
_INSIDE_SHARE = 0.005
#: and in at least this many different words.
_MIN_WORDS = 5
#: Digits at the ends of words are tones, and not footnotes, if this share of the distinct chunks has one.
_TONE_SHARE = 0.15
#: A letter is in this many times more words than the character that shows how many would have it by accident.
_TIMES_ACCIDENT = 4
#: A sign is a letter at a word's end too if a comma or full stop follows it there at least this often, compared with
#: other letters. One hardly ever follows punctuation.
_FOLLOWED = 0.25

_CANDIDATE = rf"[\d{_SUPERSCRIPTS}{re.escape(_SIGNS)}]"
#: A quick and lenient test for a candidate after a small letter, unless it is punctuation at the chunk's end.
_AFTER_LETTER = re.compile(rf"{_CANDIDATE}(?<=[a-z\x80-\U0010ffff].)(?!(?<=[{_PUNCTUATION}])$)", re.MULTILINE)
# These scripts put numbers between letters, for want of spaces.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_SMALL = rf"[[\p{{Ll}}\p{{Lo}}\p{{Lm}}\p{{M}}]--[{_UNSPACED}]]"
#: A chunk that is one word, perhaps in brackets or before punctuation. So no address, formula or ``&quot;`` is.
_WORD = regex.compile(
    rf"(?!.*&\w+;)[\p{{Ps}}\p{{Pi}}\"¿¡]*((?:[\p{{L}}\p{{M}}'’-]|{_CANDIDATE}){{1,40}}?)[\p{{P}}--{_CANDIDATE}]*",
    regex.V1,
)
_INSIDE = regex.compile(rf"(?<={_SMALL}){_CANDIDATE}{{1,3}}(?={_SMALL})", regex.V1)
_TONE = regex.compile(rf"(?<=\p{{L}}{_SMALL})[\d{_SUPERSCRIPTS}]{{1,3}}$", regex.V1)
_COMMA_INSIDE = regex.compile(rf",(?<={_SMALL}.){_SMALL}", regex.V1)
_NUMBER = re.compile(rf"[\d{_SUPERSCRIPTS}]+")


def learn_extra_letters(chunk_counts: Mapping[str, int], text: str) -> dict[str, Any]:
    """The fields of an `Orthography` that say which digits and signs are letters. ``text`` has a chunk on each line."""
    if text.isupper() and text != text.lower():  # As speech transcripts often are.
        return learn_extra_letters({chunk.lower(): count for chunk, count in chunk_counts.items()}, text.lower())
    enough = max(_MIN_WORDS, _INSIDE_SHARE * len(chunk_counts))
    if len(_AFTER_LETTER.findall(text)) < enough:  # As in nearly every text.
        return {}
    words = [word[1] for word in map(_WORD.fullmatch, filter(_AFTER_LETTER.search, chunk_counts)) if word]
    counts = _word_counts(words, _INSIDE)
    if sum(1 for word in words if _TONE.search(word)) >= _TONE_SHARE * len(chunk_counts):
        for digit, count in _word_counts(words, _TONE).items():
            counts[digit] = counts.get(digit, 0) + count
    letters = [
        character
        for character, count in sorted(counts.items())
        if count >= enough and count >= _TIMES_ACCIDENT * _accidents(character, counts, text)
    ]
    if "·" in letters and not _ends_words("·", chunk_counts):  # Between letters it is part of any word, as in Catalan.
        letters.remove("·")
    closing = [sign for sign in letters if sign in _PUNCTUATION and not _ends_words(sign, chunk_counts)]
    return {"extra_letters": "".join(letters), "closing_marks": "".join(closing)}


def _word_counts(words: Iterable[str], place: "regex.Pattern[str]") -> dict[str, int]:
    """How many different words have each character in some place. Words that differ only in digits count once."""
    having: dict[str, set[str]] = defaultdict(set)
    for word in words:
        for character in "".join(place.findall(word)):
            having[character].add(_NUMBER.sub("0", word.lower()))
    return {character: len(different) for character, different in having.items()}


def _accidents(character: str, counts: Mapping[str, int], text: str) -> int:
    """About how many words would have a character inside if it were no letter."""
    if character in _PUNCTUATION:  # A text that leaves out spaces leaves them out after commas too.
        return len(_COMMA_INSIDE.findall(text))
    for all_ten in (digits, _SUPERSCRIPTS):
        if character in all_ten:  # Codes and footnotes use all ten digits, and no orthography uses more than eight.
            return sorted(counts.get(digit, 0) for digit in all_ten)[1]
    return 0


def _ends_words(sign: str, chunk_counts: Mapping[str, int]) -> bool:
    """Whether a sign is a letter at the end of a word too."""
    ending = {chunk: count for chunk, count in chunk_counts.items() if chunk.rstrip(",.").endswith(sign)}
    return bool(ending) and _followed_share(ending) >= _FOLLOWED * _followed_share(chunk_counts)


def _followed_share(chunk_counts: Mapping[str, int]) -> float:
    followed = sum(count for chunk, count in chunk_counts.items() if chunk.endswith((",", ".")))
    return followed / sum(chunk_counts.values())
