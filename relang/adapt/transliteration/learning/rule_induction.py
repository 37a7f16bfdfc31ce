"""Letter rules from aligned cognates. Each longer or more exact rule is an exception to those before it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from anyascii import anyascii

from relang.adapt.transliteration.learning.context_rules import (
    MIN_GAIN,
    MIN_SHARE,
    Occurrence,
    gain,
    learn_context_rules,
)
from relang.adapt.transliteration.letter_rules import LetterRules
from relang.adapt.transliteration.rule_set import Tables
from relang.adapt.transliteration.rules import Rule
from relang.adapt.transliteration.word_forms import END, START

#: Less sure rules are dropped, but for those on a single letter, which something must decide.
_MIN_CONFIDENCE = 0.25


class Cognate(NamedTuple):
    """A related word, what each of its letters is in its cognate, and how sure the pair is."""

    word: str
    pieces: list[str]
    weight: float


def induce_rules(cognates: Sequence[Cognate], given: Tables, vowels: str) -> dict[Rule, float | None]:
    """The general rules that the cognates bear out beyond the ``given`` ones, each with its confidence if it has one.

    A rule's confidence is the share of the cognates that it applies to for which it is right.
    """

    def with_given(learned: dict[str, str]) -> LetterRules:
        return LetterRules({**given, "general": {**learned, **given["general"]}}, vowels)

    singles = _plain_rules(cognates, with_given({}), 1)
    pairs = _plain_rules(cognates, with_given(singles), 2)
    # Single letters are learned again beside the pairs, so that a rule for "ão" does not decide what "ã" becomes.
    plain = _plain_rules(cognates, with_given(pairs), 1) | pairs
    learned = dict(learn_context_rules(list(_occurrences(cognates, with_given(plain))), vowels)) | plain
    confidences = _confidences(cognates, with_given(learned))
    rules = [Rule("general", source, target) for source, target in learned.items() if source not in given["general"]]
    # Its exceptions may have left a rule nothing to do, or only words for which it is wrong.
    useful = [rule for rule in rules if len(rule.source) == 1 or confidences.get(rule, 0) >= _MIN_CONFIDENCE]
    return {rule: confidences.get(rule) for rule in useful}


def _plain_rules(cognates: Sequence[Cognate], so_far: LetterRules, length: int) -> dict[str, str]:
    """The rules without a context that read ``length`` letters, and do better than the rules ``so_far``."""
    seen: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    correct: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    fixed: dict[tuple[str, str], float] = defaultdict(float)
    for word, pieces, weight in cognates:
        now = so_far.pieces(word)
        for start in range(len(word) - length + 1):
            end = start + length
            if now[start] is None or (end < len(word) and now[end] is None):  # Another rule reads across the boundary.
                continue
            read = word[start:end]
            target = "".join(pieces[start:end])
            seen[read][target] += weight
            if target == "".join(filter(None, now[start:end])):
                correct[read][target] += weight
            # A rule must change all that it reads. Otherwise a rule with a context says it better.
            elif all(map(_is_changed, read, pieces[start:end], now[start:end])):
                fixed[read, target] += weight
    rules = {}
    for read in dict.fromkeys(read for read, _ in fixed):
        target = max(seen[read], key=seen[read].__getitem__)
        spoiled = sum(weight for other, weight in correct[read].items() if other != target)
        is_usual = length == 1 or seen[read][target] >= MIN_SHARE * sum(seen[read].values())
        if is_usual and gain(fixed.get((read, target), 0), spoiled) > MIN_GAIN:
            rules[read] = target
    return rules


def _is_changed(letter: str, right: str, written: str | None) -> bool:
    return right != written or anyascii(right) != anyascii(letter)


def _occurrences(cognates: Sequence[Cognate], rules: LetterRules) -> Iterator[Occurrence]:
    """The words cut into what general rules read, and single letters."""
    for word, pieces, weight in cognates:
        matches = {start: (end, rule) for start, end, rule in rules.matches(word)}
        padded = f"{START}{word}{END}{END}"
        start = 0
        while start < len(word):
            end, rule = matches.get(start, (start + 1, None))
            if rule is None or rule.kind == "general":
                read = word[start:end]
                right = "".join(pieces[start:end])
                written = rule.target if rule else read
                yield Occurrence(read, right, written, padded[start], padded[end + 1], padded[end + 2], weight)
            start = end


def _confidences(cognates: Sequence[Cognate], rules: LetterRules) -> dict[Rule, float]:
    right: dict[Rule, float] = defaultdict(float)
    uses: dict[Rule, float] = defaultdict(float)
    for word, pieces, weight in cognates:
        for start, end, rule in rules.matches(word):
            uses[rule] += weight
            if rule.target == "".join(pieces[start:end]):
                right[rule] += weight
    return {rule: right[rule] / (total + 1) for rule, total in uses.items()}  # One more use keeps a rare rule modest.
