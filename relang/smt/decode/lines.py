"""From a line of the user's to the decoder's input, and from the decoder's phrases back to a line."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex

from relang.smt.decode.decoder import MAX_TOKENS
from relang.smt.surface import Surface, gaps_in
from relang.smt.tokens import restore_numbers
from relang.text import NUMBER, Tokenizer

_BREAKS = [regex.compile(pattern) for pattern in (r"\p{Sentence_Terminal}$", r"\p{Terminal_Punctuation}$")]
# Marks whose spacing is a habit of the target language.
_PROSE = regex.compile(r"(?:^| )[\p{Terminal_Punctuation}\p{Quotation_Mark}%](?:$| )")


class Phrase(NamedTuple):
    """The translation of the source tokens from ``start`` to ``end``."""

    start: int
    end: int
    words: list[str]
    copied: bool


@dataclass(frozen=True)
class SourceLine:
    """A line, with its tokens as typed, and the words that they count as."""

    text: str
    tokens: list[str]
    words: list[str]
    tokenizer: Tokenizer

    @classmethod
    def read(cls, text: str, tokenizer: Tokenizer) -> "SourceLine":
        tokens = tokenizer.typed_tokens(text)
        return cls(text, tokens, list(map(tokenizer.as_token, tokens)), tokenizer)

    def pieces(self) -> list[tuple[int, int]]:
        """Spans short enough to search, cut after punctuation where there is some. An empty line has none."""
        cuts = [0]
        while len(self.words) - cuts[-1] > MAX_TOKENS:
            ends = range(cuts[-1] + MAX_TOKENS, cuts[-1] + MAX_TOKENS // 4, -1)
            after_marks = (end for mark in _BREAKS for end in ends if mark.search(self.words[end - 1]))
            cuts.append(next(after_marks, ends[0]))
        return list(pairwise([*cuts, len(self.words)])) if self.words else []

    def write(self, phrases: Sequence[Phrase], tokenizer: Tokenizer, surface: Surface | None) -> str:
        """The translation that the phrases make. Without a ``surface``, the target's tokenizer alone joins it."""
        words = [word for phrase in phrases for word in phrase.words]
        if surface is None:
            return tokenizer.join(words)
        if not tokenizer.gives_words:
            return self._recased(
                SourceLine.read(tokenizer.join(words), tokenizer.of_words()), tokenizer.of_words(), surface
            )
        forms = iter(surface.recase(words))
        tokens: list[str] = []
        origins: list[int | None] = []
        for phrase in phrases:
            own = [next(forms) for _ in phrase.words]
            cased = [form or word for form, word in zip(own, phrase.words, strict=True)]
            written = restore_numbers(cased, self.tokens[phrase.start : phrase.end], self.tokenizer)
            for token, form, origin in zip(written, own, self._origins(phrase, written), strict=True):
                unseen = phrase.copied or form is None or token != form
                tokens.append(self.tokens[origin] if origin is not None and unseen else token)
                origins.append(origin)
        return surface.join(tokens, self._settled_gaps(origins, surface), self._has_capital())

    def _recased(self, output: "SourceLine", words: Tokenizer, surface: Surface) -> str:
        """Joined subwords with their capitals. A word that the target text lacks is typed as in the source line."""
        in_source = {surface.orthography.lookup_form(token): token for token in words.typed_tokens(self.text)}
        tokens = [
            form if form and NUMBER not in form else in_source.get(token, token)
            for token, form in zip(output.tokens, surface.recase(output.words), strict=True)
        ]
        # What the subwords join stays joined. Any other gap is the one that is usual there.
        gaps = [None if gap else gap for gap in gaps_in(output.text, output.tokens, surface.orthography)]
        return surface.join(tokens, gaps, self._has_capital())

    def _has_capital(self) -> bool:
        """Whether the line starts with anything but a small letter."""
        return not next((character for character in self.text if character.isalnum()), "").islower()

    def _origins(self, phrase: Phrase, written: list[str]) -> list[int | None]:
        """For each token of a phrase, the source token that it repeats, if there is one."""
        if phrase.copied:
            return [phrase.start]
        places = range(phrase.start, phrase.end)
        return [next((p for p in places if self.tokens[p].lower() == token.lower()), None) for token in written]

    def _settled_gaps(self, origins: list[int | None], surface: Surface) -> list[str | None]:
        """Symbols and numbers that stay next to each other, as in "-5" or "C++", keep the source's spacing."""
        gaps = gaps_in(self.text, self.tokens, surface.orthography)
        settled: list[str | None] = [None] * len(origins)
        for place, (left, right) in enumerate(pairwise(origins), 1):
            if left is None or right != left + 1 or _PROSE.search(f"{self.tokens[left]} {self.tokens[right]}"):
                continue
            if (gap := gaps[right]) is not None:
                settled[place] = " " if gap else ""
        return settled
