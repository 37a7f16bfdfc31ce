"""Learn whether an apostrophe at a word's edge is a letter, as in Mayan *ja'*, or a quotation mark.

Quotation marks come in pairs, and the word inside them also occurs bare. A letter does neither.
"""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import regex

#: The apostrophes that Unicode classes as letters. They are never cut off a word.
LETTER_APOSTROPHES = "ʼʻʽʹˈꞌꞋ"
#: U+0092 is the apostrophe of Windows-1252, read as Latin-1.
APOSTROPHES = "'’‘`´′＇׳\x92" + LETTER_APOSTROPHES
_CURLY = "‘’"

# These shares were set by looking at the bundled texts, and at FLORES, Tatoeba, Europarl and novels. In English about
# 0.3% of the words or fewer end in an apostrophe; Afrikaans has 1.4% or more, and the Mayan languages up to 14%.
#: An apostrophe is a letter if this share of all words have one that is unpaired,
_UNPAIRED_SHARE = 0.01
#: or this share, counting only the words that are less frequent without it,
_BOUND_SHARE = 0.003
#: if there are this many different ones;
_MIN_WORDS = 4
#: and unpaired ones are this share of those at that edge.
_UNPAIRED_OF_EDGE = 1 / 3
#: Where it is a letter at one edge, pairs prove nothing at the other. There, this share of its words must need it.
_BOUND_OF_EDGE = 0.8
#: Another mark is a letter if it is inside words, and this share of all words end in it.
_MARK_SHARE = 0.02
#: One count is negligible beside another that is this many times larger.
_FAR_MORE = 4

_ANY = re.compile(f"[{APOSTROPHES}ŉ]")
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{LETTER_APOSTROPHES}]]"
_WORD_OR_MARK = regex.compile(
    # After a digit or a bracket, an apostrophe starts a suffix: Turkish 1990'da.
    rf"((?<![\d)\]%.”\"])[{APOSTROPHES}])?({_LETTER}++(?:(?:-|[{APOSTROPHES}]){_LETTER}++)*+)([{APOSTROPHES}](?!\d))?"
    rf"|(?<=[.,;:!?…—])([{APOSTROPHES}])",
    regex.V1,
)


class _Found(NamedTuple):
    """An apostrophe at an edge. ``word`` is empty for one after punctuation, which can only close a quotation."""

    edge: str
    mark: str
    word: str


def learn_apostrophes(chunk_counts: Mapping[str, int]) -> dict[str, Any]:
    """The fields of an `Orthography` that say which apostrophes at a word's edges are part of it."""
    found: Counter[_Found] = Counter()
    for chunk in filter(_ANY.search, chunk_counts):
        for initial, word, final, closing in _WORD_OR_MARK.findall(chunk.replace("ŉ", "ʼn")):
            if initial:
                found[_Found("initial", initial, word.lower())] += chunk_counts[chunk]
            if final or closing:
                found[_Found("final", final or closing, word.lower())] += chunk_counts[chunk]
    fields: dict[str, Any] = {}
    if not found:
        return fields
    test = _LetterTest(chunk_counts)
    long_words = {key: count for key, count in found.items() if len(key.word) != 1}
    # A text may have one mark for the letter, and ‘ and ’ in pairs for quotations.
    opening = sum(count for key, count in found.items() if key.mark in _CURLY and key.edge == "initial")
    closing = sum(count for key, count in found.items() if key.mark in _CURLY and key.edge == "final")
    quotes = _FAR_MORE * abs(opening - closing) < opening and opening + closing < found.total()
    productive = test.letter_edges(long_words)
    for edge in test.letter_edges(found) | productive:
        if edge in productive:
            fields[f"{edge}_apostrophes"] = "".join(mark for mark in APOSTROPHES if not (quotes and mark in _CURLY))
        else:
            letters = {key.word for key in found if key.edge == edge and len(key.word) == 1}
            fields[f"{edge}_clitics"] = "".join(sorted(letters))
    return fields


class _LetterTest:
    def __init__(self, chunk_counts: Mapping[str, int]) -> None:
        self._chunk_counts = chunk_counts
        self._total = sum(chunk_counts.values())

    def letter_edges(self, found: Mapping[_Found, int]) -> set[str]:
        """The edges at which these apostrophes are letters."""
        words: dict[str, Counter[str]] = {"initial": Counter(), "final": Counter()}
        for key, count in found.items():
            words[key.edge][key.word] += count
        opening = words["initial"].total()
        closing = words["final"].total()
        after_punctuation = words["final"][""]
        # After s, an apostrophe is the possessive of English and its neighbours.
        words["final"] = Counter({word: count for word, count in words["final"].items() if word[-1:] not in ("s", "")})
        # Some corpora, Europarl among them, have a space inside the possessive: "the Commission' s".
        unexplained = words["final"].total() - self._chunk_counts.get("s", 0)
        unpaired = {"initial": opening - closing, "final": unexplained - max(opening - after_punctuation, 0)}
        bound = {edge: self._bound_share(counts) for edge, counts in words.items()}
        edges = {
            edge
            for edge, count in unpaired.items()
            if count >= _UNPAIRED_OF_EDGE * words[edge].total()
            and (count >= _UNPAIRED_SHARE * self._total or count * bound[edge] >= _BOUND_SHARE * self._total)
        }
        if edges and _FAR_MORE * after_punctuation < opening:  # Quotations would often end in punctuation.
            frequent = (edge for edge, counts in words.items() if counts.total() >= _BOUND_SHARE * self._total)
            edges |= {edge for edge in frequent if bound[edge] >= _BOUND_OF_EDGE}
        return edges

    def _bound_share(self, words: Counter[str]) -> float:
        if len(words) < _MIN_WORDS:
            return 0.0
        bound = sum(count for word, count in words.items() if self._chunk_counts.get(word, 0) < count)
        return bound / max(words.total(), 1)


def learn_other_letters(chunk_counts: Mapping[str, int], text: str) -> str:
    """Which other marks a text writes as letters, as Nganasan writes ``”`` and Uduk ``/`` for a glottal stop."""
    letters = ""
    for mark, opening in (("”", '“„”"'), ("/", "/")):
        if f"{mark}\n" not in f"{text}\n" or not regex.search(rf"{mark}(?<=\p{{Ll}}.)\p{{Ll}}", text):
            continue
        final = sum(count for chunk, count in chunk_counts.items() if chunk[-1:] == mark and chunk[:-1].isalpha())
        if final >= _MARK_SHARE * sum(chunk_counts.values()):
            opened = sum(count for chunk, count in chunk_counts.items() if chunk.startswith(tuple(opening)))
            letters += mark if _FAR_MORE * opened < final else ""
    return letters
