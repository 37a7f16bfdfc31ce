"""What a rule is, and which rules apply to a word."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import regex

from relang.errors import InputError

KINDS = ("dictionary", "final", "initial", "general")

# Zero-width joiners and non-joiners are part of the spelling of Persian and Indic words.
_LETTER = r"[\p{L}\p{M}\u200c\u200d]"
LETTERS = regex.compile(f"{_LETTER}++")
WORD = regex.compile(rf"{_LETTER}++(?:['’·-]{_LETTER}++)*['’]?")


class Rule(NamedTuple):
    """One dictionary entry or letter rule: its kind, what it matches and what it writes."""

    kind: str
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.source} -> {self.target or '∅'}"


def lookup_form(text: str) -> str:
    """Return the form in which words are compared: lower case, with one kind of apostrophe."""
    return text.lower().replace("’", "'")


def clean_rule(kind: str, source: object, target: object) -> Rule:
    """Return the rule in normal form, or raise an error if it could never work."""
    if not isinstance(source, str) or not isinstance(target, str):
        raise InputError(f"both sides of a rule must be text, not {source!r} and {target!r}")
    left = lookup_form(unicodedata.normalize("NFC", source).strip())
    right = " ".join(unicodedata.normalize("NFC", target).lower().split())
    if kind == "dictionary":
        if not WORD.fullmatch(left):
            raise InputError(f"the left side of a dictionary entry must be one word, not {source!r}")
        if not right or not all(map(WORD.fullmatch, right.split())):
            raise InputError(f"the right side of a dictionary entry must be one or more words, not {target!r}")
    elif not LETTERS.fullmatch(left):
        raise InputError(f"the left side of a letter rule must be letters only, not {source!r}")
    elif not all(LETTERS.fullmatch(character) or character in "'’-" for character in right):
        raise InputError(f"the right side of a letter rule must be letters, or ∅ for none, not {target!r}")
    return Rule(kind, left, right)


class LetterRules:
    """Final, initial and general rules. Every letter is rewritten at most once, by the longest match."""

    def __init__(self, final: Mapping[str, str], initial: Mapping[str, str], general: Mapping[str, str]) -> None:
        self._final, self._initial, self._general = final, initial, general
        self._beginning = _longest_of(initial)
        self._reversed_ending = _longest_of(ending[::-1] for ending in final)
        self._anywhere = _longest_of(general)

    def rewrite(self, word: str) -> str:
        """Return the lower-case ``word`` with the rules applied, unless they would leave nothing of it."""
        beginning, middle, ending = self._cut(word)
        middle = self._anywhere.sub(self._replace, middle)
        return self._initial.get(beginning, "") + middle + self._final.get(ending, "") or word

    def fired(self, word: str) -> list[Rule]:
        """Return the rules that `rewrite` uses, in order."""
        beginning, middle, ending = self._cut(word)
        rules = [Rule("final", ending, self._final[ending])] if ending else []
        rules += [Rule("initial", beginning, self._initial[beginning])] if beginning else []
        return rules + [Rule("general", read, self._general[read]) for read in self._anywhere.findall(middle)]

    def _cut(self, word: str) -> tuple[str, str, str]:
        """What an initial rule reads, what is left for general rules, and what a final rule reads."""
        end = len(word) - (match.end() if (match := self._reversed_ending.match(word[::-1])) else 0)
        start = match.end() if (match := self._beginning.match(word, 0, end)) else 0
        return word[:start], word[start:end], word[end:]

    def _replace(self, match: re.Match[str]) -> str:
        return self._general[match[0]]


def _longest_of(strings: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(strings, key=len, reverse=True))) or "(?!)")


def is_word(token: str) -> bool:
    """Whether a token is one that a transliterator may rewrite: letters, perhaps joined by hyphens or apostrophes."""
    return WORD.fullmatch(token) is not None
