"""What a rule is, and which rules apply to a word."""

import unicodedata
from collections.abc import Iterator, Mapping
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
        self._longest_final = max(map(len, final), default=0)
        self._longest_initial = max(map(len, initial), default=0)
        self._general_sizes = sorted(set(map(len, general)), reverse=True)

    def rewrite(self, word: str) -> str:
        """Return the lower-case ``word`` with the rules applied."""
        return "".join([written for _, _, written in self.pieces(word)]) or word

    def pieces(self, word: str) -> list[tuple[str, str, str]]:
        """Cut ``word`` into (kind, letters read, letters written), left to right. Copied letters have no kind."""
        head, tail = [], []
        for size in range(min(self._longest_final, len(word)), 0, -1):
            if (ending := word[-size:]) in self._final:
                tail, word = [("final", ending, self._final[ending])], word[:-size]
                break
        for size in range(min(self._longest_initial, len(word)), 0, -1):
            if (beginning := word[:size]) in self._initial:
                head, word = [("initial", beginning, self._initial[beginning])], word[size:]
                break
        return [*head, *self._general_pieces(word), *tail]

    def _general_pieces(self, letters: str) -> Iterator[tuple[str, str, str]]:
        position = 0
        while position < len(letters):
            for size in self._general_sizes:
                if (read := letters[position : position + size]) in self._general:
                    yield "general", read, self._general[read]
                    break
            else:
                read = letters[position]
                yield "", read, read
            position += len(read)


def is_word(token: str) -> bool:
    """Whether a token is one that a transliterator may rewrite: letters, perhaps joined by hyphens or apostrophes."""
    return WORD.fullmatch(token) is not None
