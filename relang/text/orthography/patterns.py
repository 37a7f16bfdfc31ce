"""The regular expressions that find tokens and words under an `Orthography`. Rule numbers (WB7a) are from UAX #29."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

import regex

from relang.text.markers import MARKERS

if TYPE_CHECKING:
    from relang.text.orthography.rules import Orthography

NUMBER = "<num>"
NUMBER_PATTERN = re.compile(r"\d+(?:[.,:/٫٬]\d+)*")

_JOINERS = r"\u200c\u200d"  # Invisible, but part of the spelling in Persian and in Indic scripts.
_INVISIBLE = r"\p{Default_Ignorable_Code_Point}"
_HEBREW = r"[\p{Hebrew}&&\p{L}]"
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}]"
_NOTHING = r"[^\s\S]"
_WORD_TOKEN = regex.compile(r"(?!www\.)['▁]?\p{L}[^\p{N}<>/@\s]*")


def is_word(token: str) -> bool:
    """Whether a token is a word: not punctuation, a number, a code with digits, an address or a marker.

    Returns
    -------
    bool
        True for letters, with any apostrophes, hyphens and marks among them.

    See Also
    --------
    Orthography.word_spans : Where the words of a line are.

    Examples
    --------
    >>> [token for token in ["casa", "'ohana", "eu:ssa", ",", "<num>", "mp3", "<unk>", "[noise]"] if is_word(token)]
    ['casa', "'ohana", 'eu:ssa']
    """
    return token.isalpha() or _WORD_TOKEN.fullmatch(token) is not None


def one_of(characters: str) -> str:
    """A pattern for any one of some characters, which is safe whatever they are."""
    return "[" + "".join(f"\\U{ord(character):08x}" for character in characters) + "]" if characters else _NOTHING


def _compile(pattern: str) -> "regex.Pattern[str]":
    return regex.compile(pattern, regex.V1 | regex.VERBOSE)


class Patterns:
    """The patterns of one orthography, each compiled when it is first used."""

    def __init__(self, rules: "Orthography") -> None:
        self._rules = rules
        self._apostrophe = one_of(rules.apostrophes)
        self._other_letter = one_of(rules.other_letters)
        self._ignored = rf"[[{_INVISIBLE}{one_of(rules.ignored)}]--{one_of(rules.word_spaces)}]"

    @cached_property
    def dropped(self) -> "regex.Pattern[str]":
        """A character that is never part of a spelling."""
        return _compile(rf"[{self._ignored}--[{_JOINERS}]]")

    @cached_property
    def optional_marks(self) -> "regex.Pattern[str]":
        """A run of optional marks on a letter of the Arabic or the Hebrew script."""
        marks = one_of(self._rules.optional_marks)
        return _compile(rf"{marks} (?<=[\p{{scx=Arabic}}\p{{Hebrew}}].) {marks}*+")

    @cached_property
    def token(self) -> "regex.Pattern[str]":
        """A token of the ``"words"`` tokenizer in cleaned text, or a line end."""
        rules = self._rules
        alone = _IDEOGRAPH if rules.splits_ideographs else _NOTHING  # WB999
        first = rf"[[\p{{L}}\p{{N}}]--{self._apostrophe}--{alone}]"
        later = rf"[[\w\p{{N}}{self._other_letter}]--{self._apostrophe}--{alone}]"
        number, marker = (_NOTHING, _NOTHING) if rules.basic else (NUMBER, "|".join(MARKERS))
        part = rf"(?:{first}|{number}) {later}*+ (?:{number} {later}*+)*+"
        address_end = r"[\w/]" if rules.basic else rf"[[\w/]--{self._apostrophe}--{alone}--[{_JOINERS}]]"
        link = rf"{one_of(rules.word_links)} | (?<=\d) [,:/٫٬] (?=\d)"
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
        first = rf"[[\p{{L}}\p{{N}}]--{self._apostrophe}--{self._ignored}]"
        later = rf"[[\p{{L}}\p{{M}}\p{{N}}{self._other_letter}]--{self._apostrophe}]"
        part = rf"{first} {later}*+ (?:{self._ignored}++ {later}++)*+ [{_JOINERS}]?"
        return _compile(self._word(part, one_of(self._rules.word_links)))

    @cached_property
    def letter_word(self) -> "regex.Pattern[str]":
        """A word of the ``"letters"`` tokenizer in cleaned text, or a line end."""
        part = rf"[\p{{L}}--{self._apostrophe}] [[\p{{L}}\p{{M}}{self._other_letter}]--{self._apostrophe}]*+"
        return _compile(rf"\n | {self._word(part, _NOTHING)}")

    @cached_property
    def apostrophes(self) -> "re.Pattern[str]":
        """A run of apostrophes."""
        return re.compile(f"{self._apostrophe}{self._apostrophe}*")

    @cached_property
    def initial_apostrophe(self) -> "regex.Pattern[str]":
        """An apostrophe that is part of the word after it."""
        rules = self._rules
        clitic = rf"(?i:{one_of(rules.initial_clitics)}) (?![\w<] | {self._apostrophe})"
        return _compile(rf"(?: {one_of(rules.initial_apostrophes)} | {self._apostrophe} (?={clitic}) )")

    @cached_property
    def final_apostrophe(self) -> "regex.Pattern[str]":
        """An apostrophe that is part of the word before it. In Hebrew, every one is (WB7a)."""
        rules = self._rules
        clitic = rf"(?<![\w>] | {self._apostrophe}) (?i:{one_of(rules.final_clitics)})"
        after = rf"(?<= {clitic} . | {_HEBREW} \p{{M}}* . )"
        return _compile(rf"(?: {one_of(rules.final_apostrophes)} | {self._apostrophe} {after} )")

    def _word(self, part: str, link: str) -> str:
        """A word: runs of ``part``, with a ``link`` or a mark of the spelling between, and apostrophes at its edges."""
        rules, apostrophe = self._rules, self._apostrophe
        if rules.basic:
            return rf"{part} (?: (?:{link}) {part} )*+"
        initial, final = self.initial_apostrophe.pattern, self.final_apostrophe.pattern
        between = rf"""
              {apostrophe}{{1,2}}
            | {final}? (?:{link}) {initial}?
            | {one_of(rules.letter_links)} (?=\p{{L}})      # WB6, WB7
            | (?<={_HEBREW}\p{{M}}*) ["”״] (?={_HEBREW})    # WB7b, WB7c
            """
        body = rf"{part} (?: (?:{between}) {part} )*+"
        # An apostrophe that closes a quotation of this one word is no letter.
        return rf"(?<={apostrophe}) {body} (?=['’]) | {initial}? {body} {final}?"
