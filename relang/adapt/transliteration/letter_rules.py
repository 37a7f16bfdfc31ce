"""Applying final, initial and general rules to a word."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from relang.adapt.transliteration.rules import CONSONANT, LETTER_KINDS, VOWEL, Rule, split_source
from relang.adapt.transliteration.word_forms import END, START
from relang.text.orthography import one_of


class LetterRules:
    """Rewrites each letter at most once, by the rule that reads most letters and then has the most exact context.

    Contexts are matched against the word as it was, so one rule never feeds another.
    """

    def __init__(self, tables: Mapping[str, Mapping[str, str]], vowels: str) -> None:
        self._final, self._initial, self._general = (_Choice(kind, tables[kind], vowels) for kind in LETTER_KINDS)

    def rewrite(self, word: str) -> str:
        """Return the lower-case ``word`` with the rules applied, unless they would leave nothing of it."""
        if self._final.rules or self._initial.rules:
            return "".join(filter(None, self.pieces(word))) or word
        return self._general[0].sub(self._general.target, word) or word

    def pieces(self, word: str) -> list[str | None]:
        """What each letter becomes. What a rule writes goes to the first letter that it reads, and None to the rest."""
        pieces: list[str | None] = list(word)
        for start, end, rule in self.matches(word):
            pieces[start:end] = [rule.target, *[None] * (end - start - 1)]
        return pieces

    def matches(self, word: str) -> Iterator[tuple[int, int, Rule]]:
        """The start, end and rule of each match in a word: the final rule, the initial one, then the others."""
        start = reserved = 0
        if self._final.rules and (final := self._final[0].search(word)):
            reserved = len(final[0])
            yield *final.span(), self._final.rule(final)
        if self._initial.rules and (initial := self._initial[reserved].match(word)):
            start = initial.end()
            yield 0, start, self._initial.rule(initial)
        for general in self._general[reserved].finditer(word, start):
            yield *general.span(), self._general.rule(general)


class _Choice(dict[int, re.Pattern[str]]):
    """The rules of one kind as one pattern. That under the key n leaves the last n letters of a word alone."""

    def __init__(self, kind: str, table: Mapping[str, str], vowels: str) -> None:
        self._kind = kind
        self._vowels = vowels
        self.rules = [Rule(kind, source, table[source]) for source in sorted(table, key=_priority, reverse=True)]

    def rule(self, match: re.Match[str]) -> Rule:
        """The rule that matched. Each ends in an empty group, which has its number."""
        return self.rules[(match.lastindex or 0) - 1]

    def target(self, match: re.Match[str]) -> str:
        return self.rule(match).target

    def __missing__(self, reserved: int) -> re.Pattern[str]:
        branches = [
            f"{re.escape(first)}(?:{'|'.join(map(self._after_first_letter, rules))})"
            for first, rules in groupby(self.rules, lambda rule: rule.source[0])
        ]
        rest = r"\Z" if self._kind == "final" else f"(?=.{{{reserved}}})"
        self[reserved] = re.compile(f"(?:{'|'.join(branches) or one_of('')}){rest}")
        return self[reserved]

    def _after_first_letter(self, rule: Rule) -> str:
        letters, context = split_source(rule.source)
        vowel = one_of(self._vowels)
        symbols = {START: "^", END: "$", VOWEL: vowel, CONSONANT: f"(?!{vowel})."}
        before, after = ("".join(symbols.get(symbol) or re.escape(symbol) for symbol in side) for side in context)
        behind = f"(?<={before}{re.escape(letters)})" if before else ""
        ahead = f"(?={after})" if after else ""
        return f"{re.escape(letters[1:])}{behind}{ahead}()"


def _priority(source: str) -> tuple[object, ...]:
    """Of the rules with the same first letter, the one with the higher priority is tried first."""
    letters, context = split_source(source)
    return letters[0], len(letters), context.exactness, context
