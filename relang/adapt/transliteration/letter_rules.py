"""Applying final, initial and general rules to a word."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from relang.adapt.transliteration.rules import CONSONANT, END, START, VOWEL, Context, Rule, split_source


class _Matcher(NamedTuple):
    """A rule, the number of letters that it reads, and the pattern for those letters in their context."""

    rule: Rule
    length: int
    pattern: re.Pattern[str]


class LetterRules:
    """Rewrites each letter at most once, by the rule that reads most letters and then has the most exact context.

    Contexts are matched against the word as it was, so one rule never feeds another.
    """

    def __init__(self, tables: Mapping[str, Mapping[str, str]], vowels: str) -> None:
        symbols = {START: "^", END: "$", VOWEL: _any_of(vowels), CONSONANT: f"(?:(?!{_any_of(vowels)}).)"}
        self._final, self._initial, self._general = (
            _by_letter(kind, tables[kind], symbols) for kind in ("final", "initial", "general")
        )
        self._general_start = re.compile(_any_of(self._general))

    def rewrite(self, word: str) -> str:
        """Return the lower-case ``word`` with the rules applied, unless they would leave nothing of it."""
        return "".join(filter(None, self.pieces(word))) or word

    def pieces(self, word: str) -> list[str | None]:
        """What each letter becomes. What a rule writes goes to the first letter that it reads, and None to the rest."""
        pieces: list[str | None] = list(word)
        for start, (rule, length, _) in self.matches(word):
            pieces[start : start + length] = [rule.target, *[None] * (length - 1)]
        return pieces

    def matches(self, word: str) -> Iterator[tuple[int, _Matcher]]:
        """The rules that apply, each with its place in the word: the final one, the initial one, then the others."""
        start, end = 0, len(word)
        for matcher in self._final.get(word[-1:], ()):
            if matcher.length <= end and matcher.pattern.match(word, end - matcher.length):
                end -= matcher.length
                yield end, matcher
                break
        if first := _first_match(self._initial.get(word[:1], ()), word, 0, end):
            start = first.length
            yield 0, first
        for letter in self._general_start.finditer(word, start, end):
            if (at := letter.start()) >= start and (found := _first_match(self._general[letter[0]], word, at, end)):
                start = at + found.length
                yield at, found


def _first_match(matchers: Iterable[_Matcher], word: str, start: int, end: int) -> _Matcher | None:
    for matcher in matchers:
        if matcher.pattern.match(word, start) and start + matcher.length <= end:
            return matcher
    return None


def _by_letter(kind: str, table: Mapping[str, str], symbols: Mapping[str, str]) -> dict[str, list[_Matcher]]:
    """The rules under the first letter that they read, or for final rules the last, in the order of trying them."""

    def priority(source: str) -> tuple[object, ...]:
        letters, context = split_source(source)
        return len(letters), context.exactness, context

    matchers: dict[str, list[_Matcher]] = {}
    for source in sorted(table, key=priority, reverse=True):
        letters, context = split_source(source)
        matcher = _Matcher(Rule(kind, source, table[source]), len(letters), _pattern(letters, context, symbols))
        matchers.setdefault(letters[-1 if kind == "final" else 0], []).append(matcher)
    return matchers


def _pattern(letters: str, context: Context, symbols: Mapping[str, str]) -> re.Pattern[str]:
    before, after = ("".join(symbols.get(symbol) or re.escape(symbol) for symbol in side) for side in context)
    return re.compile(f"(?<={before}){re.escape(letters)}(?={after})")


def _any_of(letters: Iterable[str]) -> str:
    return f"[{escaped}]" if (escaped := re.escape("".join(letters))) else "(?:(?!).)"
