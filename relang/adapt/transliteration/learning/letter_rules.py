"""Letter rules from pairs of cognates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from anyascii import anyascii
from rapidfuzz.distance import Levenshtein

from relang.adapt.transliteration import LetterRules, Transliterator

#: The most letters that a rule of each kind reads.
_LONGEST = {"general": 4, "final": 6, "initial": 4}
#: A rule must put right this many more cognates than it spoils.
_MIN_GAIN = 4


def learn_letter_rules(cognates: Iterable[tuple[str, str]], given: Transliterator) -> dict[str, Any]:
    """Add to the ``given`` letter rules those that turn the first word of a pair into the second.

    Rules are added from short to long. A longer one is an exception to those before it, and is kept only if it is
    right clearly more often than they are.
    """
    tables: dict[str, dict[str, str]] = {kind: {} for kind in _LONGEST}
    for kind, read, written in given.rules:
        tables[kind][read] = written
    aligned = [(word, _align(word, cognate)) for word, cognate in cognates]
    target_letters = {letter for _, pieces in aligned for letter in "".join(pieces)}
    for size in range(1, max(_LONGEST.values()) + 1):
        for kind in (kind for kind, longest in _LONGEST.items() if size <= longest):
            current = LetterRules(**{k: dict(table) if k in (kind, "general") else {} for k, table in tables.items()})
            outcomes: dict[str, Counter[str]] = defaultdict(Counter)
            for word, pieces in aligned:
                for start in _places(kind, len(word), size):
                    outcomes[word[start : start + size]]["".join(pieces[start : start + size])] += 1
            for read, seen in outcomes.items():
                foreign = kind == "general" and size == 1 and read not in target_letters
                if read not in tables[kind] and (foreign or seen.total() >= _MIN_GAIN):
                    (written, right), *_ = seen.most_common(1)
                    already = seen[current.rewrite(read)]
                    if foreign or (right - already >= _MIN_GAIN and right >= max(1.5 * already, 0.4 * seen.total())):
                        tables[kind][read] = written
    return {kind: dict(sorted(table.items())) for kind, table in tables.items()}


def _places(kind: str, length: int, size: int) -> Iterator[int]:
    if kind == "general":
        yield from range(length - size + 1)
    elif size < length:
        yield length - size if kind == "final" else 0


def _align(word: str, cognate: str) -> list[str]:
    """The letters of ``cognate`` that answer to each letter of ``word``. An added letter goes with the one before."""
    pieces = [""] * len(word)
    edits = Levenshtein.opcodes([*map(_sound, word)], [*map(_sound, cognate)])
    for tag, start, _, new_start, new_end in edits.as_list():
        for offset, letter in enumerate(cognate[new_start:new_end]):
            pieces[max(start - 1, 0) if tag == "insert" else start + offset] += letter
    return pieces


@lru_cache(4096)
def _sound(letter: str) -> str:
    """What a letter has in common with its accented forms and its counterparts in other scripts."""
    return anyascii(letter).lower()[:1] or letter
