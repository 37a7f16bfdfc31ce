"""Where the words of a text are, the form in which they are looked up, and how their capitals are carried over."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import regex
from rapidfuzz.distance import Levenshtein

from relang.text import DEFAULT_ORTHOGRAPHY, Orthography
from relang.text.orthography import one_of

# Zero-width joiners and non-joiners are part of the spelling of Persian and Indic words.
LETTER = r"[\p{L}\p{M}\u200c\u200d]"
#: The edges of a word in a rule's context. So no rule can read them as letters.
START = "^"
END = "$"
_DIGIT = regex.compile(r"\p{N}")


@dataclass(frozen=True)
class WordForms:
    """How one language writes its words, by its `Orthography`."""

    orthography: Orthography

    @classmethod
    def for_words(cls, words: Iterable[str]) -> "WordForms":
        """The forms for rules that were not learned from text: *I* is the capital of *ı* if they have that letter."""
        return cls(replace(DEFAULT_ORTHOGRAPHY, dotless_i=any("ı" in word for word in words)))

    @cached_property
    def pattern(self) -> "regex.Pattern[str]":
        """A word as it is typed, with any apostrophe or single quotation mark that touches it."""
        word = self.orthography.patterns.typed_word
        apostrophe = one_of(self.orthography.apostrophes)
        ideograph = r"[\p{Han}\p{Hiragana}]|" if self.orthography.splits_ideographs else ""
        return regex.compile(f"{ideograph}{apostrophe}?(?:{word.pattern}\n){apostrophe}?", word.flags)

    @cached_property
    def letter(self) -> str:
        """The pattern of a letter that rules may read and write."""
        extra = self.orthography.extra_letters.replace(START, "").replace(END, "")
        return f"[{LETTER}{one_of(extra)}]" if extra else LETTER

    @cached_property
    def readable(self) -> "regex.Pattern[str]":
        """What a letter rule may read."""
        return regex.compile(f"(?:{self.letter}|')++", regex.V1)

    @cached_property
    def writable(self) -> "regex.Pattern[str]":
        """What a letter rule may write."""
        return regex.compile(f"(?:{self.letter}|['’-])*+", regex.V1)

    def has_number(self, word: str) -> bool:
        """Whether a word has a digit that is no letter, as the codes *A5* and *mp3* do."""
        if word.isalpha():
            return False
        if self.orthography.patterns.number.search(word):
            return True
        return any(digit not in self.orthography.extra_letters for digit in _DIGIT.findall(word))

    def can_be_entry(self, word: str) -> bool:
        """Whether running text could be found to have this word, so that a dictionary can hold it."""
        return self.pattern.fullmatch(word) is not None and not self.has_number(word)

    @cached_property
    def _apostrophes(self) -> frozenset[str]:
        return frozenset(self.orthography.apostrophes)

    @cached_property
    def _plain_apostrophes(self) -> dict[int, str]:
        return dict.fromkeys(map(ord, self._apostrophes), "'")

    def respell(self, typed: str) -> str:
        """The one spelling of all the ways to type a word. Capitals and apostrophes stay."""
        if self.orthography.is_plain(typed):
            return typed
        return self.orthography.respell_letters(self.orthography.clean(typed))

    def key(self, respelled: str) -> str:
        """What is looked up: lower case, with one kind of apostrophe."""
        if respelled.islower() and self._apostrophes.isdisjoint(respelled):
            return respelled
        lowered = self.orthography.lower(respelled)
        if self.orthography.is_plain(lowered) and self._apostrophes.isdisjoint(lowered):
            return lowered
        if lowered != respelled:  # Some letters of two scripts look alike only when they are small.
            lowered = self.orthography.respell_letters(lowered)
        return lowered.translate(self._plain_apostrophes)

    def lower(self, text: str) -> str:
        return self.orthography.lower(text)

    def upper(self, text: str) -> str:
        return self.orthography.upper(text)

    def title(self, text: str) -> str:
        return self.orthography.title(text)


class Format1WordForms(WordForms):
    """The fixed rules of files in format 1, which go on rewriting text as they always did."""

    pattern = regex.compile(
        rf"[\p{{L}}\p{{M}}]*+\p{{N}}[\p{{L}}\p{{M}}\p{{N}}]*|{LETTER}++(?:['’·-]{LETTER}++)*['’]?(?!\p{{N}})"
    )

    def respell(self, typed: str) -> str:
        return typed

    def key(self, respelled: str) -> str:
        return respelled.lower().replace("’", "'")

    def lower(self, text: str) -> str:
        return text.lower()

    def title(self, text: str) -> str:
        return text[:1].title() + text[1:]


FORMAT_1_FORMS = Format1WordForms(Orthography())


def copy_case(original: str, replacement: str, source: WordForms, target: WordForms) -> str:
    """Give the lower-case ``replacement`` the capitals of ``original``."""
    lowered = source.lower(original)
    if source.key(original) == replacement and target.lower(original) == lowered:
        return original
    if lowered == original:
        return replacement
    capitals = [letter != letter.lower() for letter in original]
    if original.isupper() and sum(capitals) > 1:
        return target.upper(replacement)
    first = 1 if source.key(original[0]) == "'" else 0
    letters = list(replacement)
    if any(capitals[first + 1 :]) and len(lowered) == len(original):
        for tag, start, end, new_start, _ in Levenshtein.opcodes(lowered, replacement).as_list():
            for offset in range(end - start if tag in ("equal", "replace") else 0):
                if start + offset > first and original[start + offset].isupper():
                    letters[new_start + offset] = target.upper(letters[new_start + offset])
    return target.title("".join(letters)) if capitals[first] else "".join(letters)
