"""Recasing and detokenising, learned from text in the target language, so that they suit any language."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import regex

from relang._util.progress import progress_bar
from relang.smt.tokens import typed_tokens
from relang.text import Tokenizer
from relang.text.tokenizers import NUMBER, NUMBER_PATTERN

_MAX_LINES = 200_000  # More text adds time and little else.
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}")
_OPENING = regex.compile(r"[\p{Ps}\p{Pi}¿¡]|[\"']1")
_CLOSING = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}\p{Pf}%…]+|[\"']2")
_PAIRED = frozenset("\"'-–—")  # The same mark opens and closes.

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Surface:
    """How the target language is written. The two parts of a key are joined by a space.

    Attributes
    ----------
    forms
        By word: its commonest typed form inside a sentence.
    after
        By two words: the second one's form after the first, where that is not its usual one.
    joins
        By the kinds of two neighbours: whether they are written without a space.
    capitals
        Whether most sentences begin with a capital.
    """

    forms: dict[str, str]
    after: dict[str, str]
    joins: dict[str, bool]
    capitals: bool

    @classmethod
    def learn(cls, lines: Sequence[str], tokenizer: Tokenizer, progress: bool = False) -> "Surface":
        """Count how words are typed and spaced."""
        neighbours: Counter[tuple[str, str, bool, bool]] = Counter()
        spacings: Counter[tuple[str, str, bool]] = Counter()
        for line in progress_bar(lines[:_MAX_LINES], label="learning case and spacing", show=progress, unit="lines"):
            tokens = typed_tokens(tokenizer, line)
            opens, kinds = list(_openings(tokens)), _kinds(tokens)
            neighbours.update(zip(tokens, tokens[1:], opens, opens[1:], strict=False))
            spacings.update(zip(kinds, kinds[1:], joins_in(line, tokens)[1:], strict=False))
        word = lru_cache(None)(tokenizer.as_token)
        form = lru_cache(None)(lambda token: NUMBER_PATTERN.sub(NUMBER, token) if NUMBER in word(token) else token)
        inside = [(word(a), word(b), form(b), n) for (a, b, _, opens), n in neighbours.items() if not opens]
        forms = _commonest((b, typed, n) for _, b, typed, n in inside)
        after = _commonest(((a, b), typed, n) for a, b, typed, n in inside)
        return cls(
            forms,
            {f"{a} {b}": typed for (a, b), typed in after.items() if typed != forms[b]},
            _commonest((f"{a} {b}", joined, n) for (a, b, joined), n in spacings.items()),
            sum(-n if a[0].islower() else n for (a, _, opens, _), n in neighbours.items() if opens) >= 0,
        )

    def recase(self, words: Sequence[str]) -> list[str | None]:
        """The typed form of each word as if inside a sentence; ``None`` where it was never seen there."""
        return [
            self.after.get(f"{previous} {word}") or self.forms.get(word) for previous, word in pairwise(["", *words])
        ]

    def join(self, tokens: Sequence[str], joined: Sequence[bool | None], capital: bool) -> str:
        """Write a line. ``joined`` says where the spacing before a token is already settled."""
        kinds, pieces = _kinds(tokens), []
        for place, (token, opens) in enumerate(zip(tokens, _openings(tokens), strict=True)):
            join = joined[place] if place else True
            if join is None:
                left, right = kinds[place - 1 : place + 1]
                join = self.joins.get(f"{left} {right}", bool(_OPENING.fullmatch(left) or _CLOSING.fullmatch(right)))
                # Two numbers must not run into one, as "3, 5" would.
                join = join and not (right == "0" and "0" in (left, kinds[place - 2] if left in ".,:/" else ""))
            if opens and capital and self.capitals and token.islower() and "." not in token:
                token = token[0].title() + token[1:]
            pieces.append(token if join else " " + token)
        return "".join(pieces)


def joins_in(line: str, tokens: Sequence[str]) -> list[bool]:
    """Whether each token follows the one before it in ``line`` without a space."""
    joined, end = [], 0
    for token in tokens:
        start = line.find(token, end, end + len(token) + 50)
        joined.append(start == end)
        end = start + len(token) if start >= 0 else end + len(token) + 1
    return joined


def _openings(tokens: Iterable[str]) -> Iterator[bool]:
    """Whether each token is the first word of a sentence."""
    waiting = True
    for token in tokens:
        if token[0].isalnum():
            yield waiting
            waiting = False
        else:
            yield False
            waiting = waiting or bool(_SENTENCE_END.fullmatch(token))


def _kinds(tokens: Iterable[str]) -> list[str]:
    """``a`` for a word, ``0`` for a number; a mark is itself, followed by 1 or 2 if it comes in pairs."""
    kinds, opened = [], set[str]()
    for token in tokens:
        if token in _PAIRED:
            opened ^= {token}
            kinds.append(token + ("1" if token in opened else "2"))
        else:
            kinds.append("0" if token[0].isdigit() else "a" if token[0].isalnum() else token)
    return kinds


def _commonest(counts: Iterable[tuple[Key, Value, int]]) -> dict[Key, Value]:
    totals: Counter[tuple[Key, Value]] = Counter()
    for key, value, count in counts:
        totals[key, value] += count
    return dict(entry for entry, _ in reversed(totals.most_common()))
