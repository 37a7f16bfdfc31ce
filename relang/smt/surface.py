"""Recasing and detokenising, learned from text in the target language, so that they suit any language."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import regex

from relang._util.progress import progress_bar
from relang.smt.tokens import number_pattern
from relang.text import NUMBER, Orthography, Tokenizer, chunk_counts, learn_orthography

_MAX_LINES = 200_000  # More text adds time and little else.
_MAX_GAP = 50  # Characters between two tokens; beyond that, the second was typed in another form than it has now.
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
    gaps
        By the kinds of two neighbours: what stands between them, such as nothing, a space or a zero-width space.
    capitals
        Whether most sentences begin with a capital.
    orthography
        Says which letter is the capital of which, and what separates words.
    """

    forms: dict[str, str]
    after: dict[str, str]
    gaps: dict[str, str]
    capitals: bool
    orthography: Orthography

    @classmethod
    def learn(cls, lines: Sequence[str], tokenizer: Tokenizer, progress: bool = False) -> "Surface":
        """Count how words are typed and spaced."""
        lines = lines[:_MAX_LINES]
        orthography = tokenizer.orthography or learn_orthography(chunk_counts(lines))
        neighbours: Counter[tuple[str, str, bool]] = Counter()
        openers: Counter[str] = Counter()
        spacings: Counter[tuple[str, str, str | None]] = Counter()
        for line in progress_bar(lines, label="learning case and spacing", show=progress, unit="lines"):
            tokens = tokenizer.typed_tokens(line)
            opens = list(_openings(tokens))
            kinds = _kinds(tokens)
            neighbours.update(zip(tokens, tokens[1:], opens[1:], strict=False))
            openers.update(token for token, first in zip(tokens, opens, strict=True) if first)
            spacings.update(zip(kinds, kinds[1:], gaps_in(line, tokens, orthography)[1:], strict=False))
        word = cache(tokenizer.as_token)
        form = cache(lambda token: number_pattern(tokenizer).sub(NUMBER, token) if NUMBER in word(token) else token)
        inside = [(word(a), word(b), form(b), count) for (a, b, opens), count in neighbours.items() if not opens]
        forms = _commonest((second, typed, count) for _, second, typed, count in inside)
        in_pairs = _commonest(((first, second), typed, count) for first, second, typed, count in inside)
        after = {f"{first} {second}": typed for (first, second), typed in in_pairs.items() if typed != forms[second]}
        if tokenizer.orthography:
            # A word that only ever opens a sentence shows nothing of its case, but does show its spelling: п’ять.
            lowered = _commonest((word(token), orthography.lower(form(token)), n) for token, n in openers.items())
            forms = {key: typed for key, typed in lowered.items() if typed != key} | forms
        gaps = _commonest((f"{a} {b}", gap, count) for (a, b, gap), count in spacings.items() if gap is not None)
        capitalised = sum(count for token, count in openers.items() if token == orthography.title(token))
        return cls(forms, after, gaps, capitalised >= openers.total() / 2, orthography)

    def of_words(self, is_kept: Callable[[str], bool]) -> "Surface":
        """The same, without the words that fail a test."""
        is_kept = cache(is_kept)
        forms = {word: form for word, form in self.forms.items() if is_kept(word)}
        after = {pair: form for pair, form in self.after.items() if all(map(is_kept, pair.split(" ")))}
        return replace(self, forms=forms, after=after)

    def to_data(self) -> dict[str, Any]:
        """Values that JSON can hold."""
        return vars(self) | {"orthography": self.orthography.to_data()}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Surface":
        """The opposite of `to_data`. Damaged data raise ``KeyError``, ``TypeError`` or ``ValueError``."""
        forms, after, gaps = (dict(data[name]) for name in ("forms", "after", "gaps"))
        if not all(isinstance(text, str) for table in (forms, after, gaps) for text in table.values()):
            raise TypeError("a form or a gap is not text")
        return cls(forms, after, gaps, bool(data["capitals"]), Orthography.from_data(data["orthography"]))

    def recase(self, words: Sequence[str]) -> list[str | None]:
        """The typed form of each word as if inside a sentence; ``None`` where it was never seen there."""
        return [
            self.after.get(f"{previous} {word}") or self.forms.get(word) for previous, word in pairwise(["", *words])
        ]

    def join(self, tokens: Sequence[str], gaps: Sequence[str | None], capital: bool) -> str:
        """Write a line. ``gaps`` has what stands before each token, or ``None`` where that is not settled yet."""
        kinds = _kinds(tokens)
        pieces = []
        for place, (token, opens) in enumerate(zip(tokens, _openings(tokens), strict=True)):
            gap = gaps[place] if place else ""
            if gap is None:
                gap = self._usual_gap(kinds[max(place - 2, 0) : place + 1])
            if opens and capital and self.capitals and token.islower() and "." not in token and not token[0].isdigit():
                token = self.orthography.title(token)
            pieces.append(gap + token)
        return "".join(pieces)

    def _usual_gap(self, kinds: list[str]) -> str:
        """What stands before the last of two or three tokens of these kinds."""
        left, right = kinds[-2:]
        gap = self.gaps.get(f"{left} {right}", "" if _OPENING.fullmatch(left) or _CLOSING.fullmatch(right) else " ")
        # Two numbers must not run into one, as "3, 5" would.
        follows_number = left == "0" or (left in ".,:/" and kinds[0] == "0")
        return " " if right == "0" and follows_number and " " not in gap else gap


def gaps_in(line: str, tokens: Sequence[str], orthography: Orthography) -> list[str | None]:
    """What stands before each token in ``line``; ``None`` beside a token that the tokenizer has changed."""
    gaps: list[str | None] = []
    end = 0
    sure = True
    for token in tokens:
        start = line.find(token, end, end + len(token) + _MAX_GAP)
        gaps.append(_plain_gap(line[end:start], orthography.word_spaces) if sure and start >= 0 else None)
        sure = start >= 0
        end = start + len(token) if sure else end + len(token)
    return gaps


def _plain_gap(typed: str, word_spaces: str) -> str:
    """A gap with one of each word space that it has, and a plain space for any white space."""
    if typed in ("", " "):
        return typed
    return "".join(dict.fromkeys(" " if c.isspace() else c for c in typed if c.isspace() or c in word_spaces))


def _starts_word(token: str) -> bool:
    """Whether a token is a word or a number. A word may start with an apostrophe, as Hawaiian *'ohana* does."""
    return token[0].isalnum() or token[1:2].isalpha()


def _openings(tokens: Iterable[str]) -> Iterator[bool]:
    """Whether each token is the first word of a sentence."""
    waiting = True
    for token in tokens:
        if _starts_word(token):
            yield waiting
            waiting = False
        else:
            yield False
            waiting = waiting or bool(_SENTENCE_END.fullmatch(token))


def _kinds(tokens: Iterable[str]) -> list[str]:
    """``a`` for a word, ``0`` for a number; a mark is itself, followed by 1 or 2 if it comes in pairs."""
    kinds = []
    opened = set[str]()
    for token in tokens:
        if token in _PAIRED:
            opened ^= {token}
            kinds.append(token + ("1" if token in opened else "2"))
        elif token[0].isdigit():
            kinds.append("0")
        else:
            kinds.append("a" if _starts_word(token) else token)
    return kinds


def _commonest(counts: Iterable[tuple[Key, Value, int]]) -> dict[Key, Value]:
    totals: Counter[tuple[Key, Value]] = Counter()
    for key, value, count in counts:
        totals[key, value] += count
    return dict(entry for entry, _ in reversed(totals.most_common()))
