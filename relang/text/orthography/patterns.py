"""The regular expressions that find tokens and words under an `Orthography`. Rule numbers (WB7a) are from UAX #29."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import regex

from relang.text.markers import MARKERS

NUMBER = "<num>"
NUMBER_PATTERN = re.compile(r"\d+(?:[.,:/٫٬]\d+)*")

_JOINERS = r"\u200c\u200d"  # Invisible, but part of the spelling in Persian and in Indic scripts.
_INVISIBLE = r"\p{Default_Ignorable_Code_Point}"
_HEBREW = r"[\p{Hebrew}&&\p{L}]"
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}]"
_NOTHING = r"[^\s\S]"
#: So many signs and apostrophes may stand between an extra letter and an ordinary one, as in the tone *ma214*.
_MAX_RUN = 3


def one_of(characters: str) -> str:
    """A pattern for any one of some characters, which is safe whatever they are."""
    return "[" + "".join(f"\\U{ord(character):08x}" for character in characters) + "]" if characters else _NOTHING


def _compile(pattern: str) -> "regex.Pattern[str]":
    return regex.compile(pattern, regex.V1 | regex.VERBOSE)


@dataclass(frozen=True)
class Patterns:
    """The patterns for the fields of an `Orthography` that have these names. Each is compiled when it is first used."""

    apostrophes: str
    initial_apostrophes: str
    final_apostrophes: str
    initial_clitics: str
    final_clitics: str
    other_letters: str
    extra_letters: str
    closing_marks: str
    word_links: str
    letter_links: str
    word_spaces: str
    ignored: str
    optional_marks: str
    splits_ideographs: bool
    basic: bool

    @property
    def _apostrophe(self) -> str:
        return one_of(self.apostrophes)

    @property
    def _other_letter(self) -> str:
        return one_of(self.other_letters)

    @property
    def _ignored(self) -> str:
        return rf"[[{_INVISIBLE}{one_of(self.ignored)}]--{one_of(self.word_spaces)}]"

    @cached_property
    def _extra_letter(self) -> str:
        """A digit or sign where it is a letter: near an ordinary letter, and not in a number with other digits."""
        extra = one_of(self.extra_letters)
        run = rf"[{extra}{self._apostrophe}]{{0,{_MAX_RUN}}}"
        other_digit = rf"[\d--{extra}]"
        in_no_number = rf"(?<!{other_digit}{run}.) (?!{run}{other_digit})"
        after_letter = rf"(?<=[\p{{L}}\p{{M}}]{run}[^{one_of(self.closing_marks)}])"
        return rf"{extra} (?:{after_letter}|(?={run}\p{{L}})) {in_no_number}"

    def _or_extra(self, letter: str) -> str:
        return f"(?:{letter}|{self._extra_letter})" if self.extra_letters else letter

    @cached_property
    def number(self) -> Any:
        """A number. The digits that are letters of a word are none."""
        has_digits = any(map(str.isdecimal, self.extra_letters))
        return _compile(rf"(?=\d) (?!{self._extra_letter}) {NUMBER_PATTERN.pattern}") if has_digits else NUMBER_PATTERN

    @cached_property
    def dropped(self) -> "regex.Pattern[str]":
        """A character that is never part of a spelling."""
        return _compile(rf"[{self._ignored}--[{_JOINERS}]]")

    @cached_property
    def optional_mark_run(self) -> "regex.Pattern[str]":
        """A run of optional marks on a letter of the Arabic or the Hebrew script."""
        marks = one_of(self.optional_marks)
        return _compile(rf"{marks} (?<=[\p{{scx=Arabic}}\p{{Hebrew}}].) {marks}*+")

    @cached_property
    def token(self) -> "regex.Pattern[str]":
        """A token of the ``"words"`` tokenizer in cleaned text, or a line end."""
        alone = _IDEOGRAPH if self.splits_ideographs else _NOTHING  # WB999
        first = self._or_extra(rf"[[\p{{L}}\p{{N}}]--{self._apostrophe}--{alone}]")
        later = self._or_extra(rf"[[\w\p{{N}}{self._other_letter}]--{self._apostrophe}--{alone}]")
        number = _NOTHING if self.basic else NUMBER
        marker = _NOTHING if self.basic else "|".join(MARKERS)
        part = rf"(?:{first}|{number}) {later}*+ (?:{number} {later}*+)*+"
        address_end = r"[\w/]" if self.basic else rf"[[\w/]--{self._apostrophe}--{alone}--[{_JOINERS}]]"
        link = rf"{one_of(self.word_links)} | (?<=\d) [,:/٫٬] (?=\d)"
        return _compile(
            rf"""
              \n
            | (?:https?://|www\.) (?:[^\s\p{{Cc}}<>"«»“”{alone}]|{number})* (?:{address_end}|{number})
            | {self._word(part, link)}
            | {marker}
            | \.{{2,}} | -{{2,}}
            | [^\s\p{{Cc}}{_JOINERS}] [\p{{M}}\p{{Emoji_Modifier}}]*
            """
        )

    @cached_property
    def typed_word(self) -> "regex.Pattern[str]":
        """A word or a number in text that has not been cleaned."""
        first = self._or_extra(rf"[[\p{{L}}\p{{N}}]--{self._apostrophe}--{self._ignored}]")
        later = self._or_extra(rf"[[\p{{L}}\p{{M}}\p{{N}}{self._other_letter}]--{self._apostrophe}]")
        part = rf"{first} {later}*+ (?:{self._ignored}++ {later}++)*+ [{_JOINERS}]?"
        return _compile(self._word(part, one_of(self.word_links)))

    @cached_property
    def letter_word(self) -> "regex.Pattern[str]":
        """A word of the ``"letters"`` tokenizer in cleaned text, or a line end."""
        first = self._or_extra(rf"[\p{{L}}--{self._apostrophe}]")
        later = self._or_extra(rf"[[\p{{L}}\p{{M}}{self._other_letter}]--{self._apostrophe}]")
        part = f"{first} {later}*+"
        return _compile(rf"\n | {self._word(part, _NOTHING)}")

    @cached_property
    def apostrophe_run(self) -> "re.Pattern[str]":
        """A run of apostrophes."""
        return re.compile(f"{self._apostrophe}{self._apostrophe}*")

    @cached_property
    def initial_apostrophe(self) -> "regex.Pattern[str]":
        """An apostrophe that is part of the word after it."""
        clitic = rf"(?i:{one_of(self.initial_clitics)}) (?![\w<] | {self._apostrophe})"
        return _compile(rf"(?: {one_of(self.initial_apostrophes)} | {self._apostrophe} (?={clitic}) )")

    @cached_property
    def final_apostrophe(self) -> "regex.Pattern[str]":
        """An apostrophe that is part of the word before it. In Hebrew, every one is (WB7a)."""
        clitic = rf"(?<![\w>] | {self._apostrophe}) (?i:{one_of(self.final_clitics)})"
        after = rf"(?<= {clitic} . | {_HEBREW} \p{{M}}* . )"
        return _compile(rf"(?: {one_of(self.final_apostrophes)} | {self._apostrophe} {after} )")

    def _word(self, part: str, link: str) -> str:
        """A word: runs of ``part``, with a ``link`` or a mark of the spelling between, and apostrophes at its edges."""
        apostrophe = self._apostrophe
        if self.basic:
            return rf"{part} (?: (?:{link}) {part} )*+"
        initial = self.initial_apostrophe.pattern
        final = self.final_apostrophe.pattern
        between = rf"""
              {apostrophe}{{1,2}}
            | {final}? (?:{link}) {initial}?
            | {one_of(self.letter_links)} (?=\p{{L}})      # WB6, WB7
            | (?<={_HEBREW}\p{{M}}*) ["”״] (?={_HEBREW})    # WB7b, WB7c
            """
        body = rf"{part} (?: (?:{between}) {part} )*+"
        # An apostrophe that closes a quotation of this one word is no letter.
        return rf"(?<={apostrophe}) {body} (?=['’]) | {initial}? {body} {final}?"
