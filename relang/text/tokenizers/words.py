"""``"words"``: words and punctuation marks."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import not_
from unicodedata import category

import regex

from relang.text.orthography import NUMBER
from relang.text.tokenizers.orthographic import OrthographicTokenizer

_OPENING = frozenset("¿¡„‚“‘«‹$£#")
_CLOSING = frozenset(".,;:!?%…”»›،؛؟۔।॥։።፣፤፥፧។៕၊။་།。、，；：！？")
_BESIDE_IDEOGRAPH = regex.compile(
    r"(?<=[\p{Han}\p{Hiragana}]) (?![\p{M}\p{Emoji_Modifier}])| (?=[\p{Han}\p{Hiragana}])"
)
_FINAL_MARKS = ",.;:?!"
_PLAIN_LETTERS = "[a-zA-ZÀ-ÖØ-öø-ňŊ-ž\u0400-\u0481]++"
#: A word of common letters, and at most one mark. Most chunks are like this, and need no slower pattern.
_PLAIN_CHUNK = re.compile(f"{_PLAIN_LETTERS}(?:-{_PLAIN_LETTERS})*+[{_FINAL_MARKS}]?")
#: No more tokens than this are written without a space between them, which keeps joining linear.
_MAX_ATTACHED = 8


class Words(OrthographicTokenizer):
    """Words and single punctuation marks, in lower case, with each number as ``<num>``."""

    collapses_numbers = True
    standard_text = True

    @property
    def markers(self) -> bool:
        return not self.orthography.basic

    def __call__(self, line: str) -> list[str]:
        return self._written(self.typed_tokens(line)).split()

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        rules = self.orthography
        if rules.extra_letters:  # A final mark may be one of them.
            return self._split_all(chunks)
        is_plain = list(map(_PLAIN_CHUNK.fullmatch, chunks))
        text = "\n".join(compress(chunks, is_plain))
        for mark in _FINAL_MARKS:
            text = text.replace(mark, f" {mark}")
        plain = map(str.split, rules.respell_letters(text, rules.lower).split("\n"))
        others = iter(self._split_all(list(compress(chunks, map(not_, is_plain)))))
        return list(map(next, [plain if match else others for match in is_plain]))

    def _split_all(self, chunks: Sequence[str]) -> list[list[str]]:
        """All the chunks go through each step at once, as one text with a chunk on each line."""
        if not chunks:
            return []
        rules = self.orthography
        typed = rules.patterns.token.findall(rules.clean("\n".join(chunks)))
        return list(map(str.split, self._written(typed).split("\n")))

    def typed_tokens(self, line: str) -> list[str]:
        rules = self.orthography
        return rules.patterns.token.findall(rules.clean(line.replace("\n", " ")))

    def as_token(self, word: str) -> str:
        return self.orthography.patterns.number.sub(NUMBER, self.orthography.lookup_form(word))

    def _written(self, typed: list[str]) -> str:
        """`as_token` for many typed tokens, with spaces between them."""
        rules = self.orthography
        return rules.patterns.number.sub(NUMBER, rules.respell(" ".join(typed), rules.lower))

    def join(self, tokens: Iterable[str]) -> str:
        """The tokens with spaces between, but for punctuation that can stand by its word and still be split off."""
        chunks: list[list[str]] = []
        open_quotes: set[str] = set()
        after_opening = False
        for token in tokens:
            if token in ("'", '"'):
                open_quotes ^= {token}
                opens = token in open_quotes
                closes = token not in open_quotes
            else:
                opens = token in _OPENING or category(token[:1] or " ") == "Ps"
                closes = token[:1] in _CLOSING or category(token[:1] or " ") == "Pe"
            if chunks and (after_opening or closes) and self._splits_into([*chunks[-1], token]):
                chunks[-1].append(token)
            else:
                chunks.append([token])
            after_opening = opens
        text = " ".join(map("".join, chunks))
        if self.orthography.splits_ideographs:
            text = _BESIDE_IDEOGRAPH.sub("", text)
        return text.replace(" ", self.orthography.space)

    def _splits_into(self, tokens: list[str]) -> bool:
        return len(tokens) <= _MAX_ATTACHED and self("".join(tokens)) == tokens
