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
from relang.adapt.transliteration.rules import END, LETTER_KINDS, START, Rule

#: How many letters final and initial rules read. A single letter at an edge is left to the rules with a context.
_EDGE_LENGTHS = {"final": range(2, 7), "initial": range(2, 4)}
#: Less sure rules are dropped, but for those on a single letter, which something must decide.
_MIN_CONFIDENCE = 0.25


class Cognate(NamedTuple):
    """A related word, what each of its letters is in its cognate, and how sure the pair is."""

    word: str
    pieces: list[str]
    weight: float


def induce_rules(cognates: Sequence[Cognate], given: Tables, vowels: str) -> tuple[Tables, dict[Rule, float]]:
    """The ``given`` letter rules and those that the cognates bear out, and the confidence of each new one.

    They are learned in this order: single letters, pairs of letters that change together, contexts for both, endings,
    and beginnings. A rule's confidence is the share of the cognates that it applies to for which it is right.
    """
    tables = {kind: dict(given[kind]) for kind in LETTER_KINDS}

    def general_rules(length: int, others: dict[str, str]) -> dict[str, str]:
        rules = LetterRules({**tables, "general": others | tables["general"]}, vowels)
        return _plain_rules(cognates, _written(cognates, rules), "general", length)

    # Single letters are learned again without the pairs, so that a rule for "ão" does not decide what "ã" becomes.
    pairs = general_rules(2, general_rules(1, {}))
    tables["general"] = general_rules(1, pairs) | pairs | tables["general"]
    occurrences = list(_occurrences(cognates, LetterRules(tables, vowels)))
    tables["general"] = dict(learn_context_rules(occurrences, vowels)) | tables["general"]
    written = _written(cognates, LetterRules(tables, vowels))
    for kind, lengths in _EDGE_LENGTHS.items():
        for length in lengths:
            new = _plain_rules(cognates, written, kind, length)
            tables[kind] = new | tables[kind]
            for (word, _, _), pieces in zip(cognates, written, strict=True):
                for start in _places(kind, len(word), length):
                    if (read := word[start : start + length]) in new:
                        pieces[start : start + length] = [new[read], *[None] * (length - 1)]
    confidences = _confidences(cognates, LetterRules(tables, vowels))
    for kind, table in tables.items():
        # Its exceptions may have left a rule nothing to do, or only words for which it is wrong.
        good = [s for s, t in table.items() if len(s) == 1 or confidences.get(Rule(kind, s, t), 0) >= _MIN_CONFIDENCE]
        tables[kind] = {source: table[source] for source in sorted({*good, *given[kind]})}
    learned = (rule for rule in confidences if rule.source in tables[rule.kind] and rule.source not in given[rule.kind])
    return tables, {rule: confidences[rule] for rule in learned}


def _written(cognates: Sequence[Cognate], rules: LetterRules) -> list[list[str | None]]:
    return [rules.pieces(cognate.word) for cognate in cognates]


def _plain_rules(
    cognates: Sequence[Cognate], written: list[list[str | None]], kind: str, length: int
) -> dict[str, str]:
    """The rules of one kind and length, without a context, that do better than what is ``written`` now."""
    seen: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    correct: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    fixed: dict[tuple[str, str], float] = defaultdict(float)
    for (word, pieces, weight), now in zip(cognates, written, strict=True):
        for start in _places(kind, len(word), length):
            end = start + length
            if now[start] is None or (end < len(word) and now[end] is None):  # Another rule reads across the boundary.
                continue
            read, target = word[start:end], "".join(pieces[start:end])
            seen[read][target] += weight
            if target == "".join(filter(None, now[start:end])):
                correct[read][target] += weight
            # A general rule must change all that it reads. Otherwise a rule with a context says it better.
            elif kind != "general" or all(map(_is_changed, read, pieces[start:end], now[start:end])):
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


def _places(kind: str, letters: int, length: int) -> Sequence[int]:
    if kind == "general":
        return range(letters - length + 1)
    return [] if length >= letters else [letters - length if kind == "final" else 0]


def _occurrences(cognates: Sequence[Cognate], rules: LetterRules) -> Iterator[Occurrence]:
    """The words cut into what general rules read, and single letters."""
    for word, pieces, weight in cognates:
        matches, padded, start = dict(rules.matches(word)), f"{START}{word}{END}{END}", 0
        while start < len(word):
            match = matches.get(start)
            end = start + (match.length if match else 1)
            if match is None or match.rule.kind == "general":
                read, right = word[start:end], "".join(pieces[start:end])
                written = match.rule.target if match else read
                yield Occurrence(read, right, written, padded[start], padded[end + 1], padded[end + 2], weight)
            start = end


def _confidences(cognates: Sequence[Cognate], rules: LetterRules) -> dict[Rule, float]:
    right: dict[Rule, float] = defaultdict(float)
    uses: dict[Rule, float] = defaultdict(float)
    for word, pieces, weight in cognates:
        for start, (rule, length, _) in rules.matches(word):
            uses[rule] += weight
            right[rule] += weight * (rule.target == "".join(pieces[start : start + length]))
    return {rule: right[rule] / (total + 1) for rule, total in uses.items()}  # One more use keeps a rare rule modest.
