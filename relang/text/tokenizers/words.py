"""``"words"``: words and punctuation marks."""

from collections.abc import Iterable, Sequence
from unicodedata import category

from relang.text.orthography import NUMBER, NUMBER_PATTERN
from relang.text.tokenizers.base import OrthographicTokenizer

_OPENING = frozenset("¿¡„‚“‘«‹$£#")
_CLOSING = frozenset(".,;:!?%…”»›،؛؟۔।॥։።፣፤፥፧។៕၊။་།。、，；：！？")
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
        return self.as_token(" ".join(self.typed_tokens(line))).split()

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        # All the chunks go through each step at once, as one text with a chunk on each line.
        rules = self.orthography
        typed = rules.patterns.token.findall(rules.clean("\n".join(chunks)))
        return list(map(str.split, self.as_token(" ".join(typed)).split("\n"))) if chunks else []

    def typed_tokens(self, line: str) -> list[str]:
        rules = self.orthography
        return rules.patterns.token.findall(rules.clean(line.replace("\n", " ")))

    def as_token(self, word: str) -> str:
        return NUMBER_PATTERN.sub(NUMBER, self.orthography.lookup_form(word))

    def join(self, tokens: Iterable[str]) -> str:
        """The tokens with spaces between, but for punctuation that can stand by its word and still be split off."""
        chunks: list[list[str]] = []
        open_quotes: set[str] = set()
        after_opening = False
        for token in tokens:
            if token in ("'", '"'):
                open_quotes ^= {token}
                opens, closes = token in open_quotes, token not in open_quotes
            else:
                opens = token in _OPENING or category(token[:1] or " ") == "Ps"
                closes = token[:1] in _CLOSING or category(token[:1] or " ") == "Pe"
            if chunks and (after_opening or closes) and self._splits_into([*chunks[-1], token]):
                chunks[-1].append(token)
            else:
                chunks.append([token])
            after_opening = opens
        return self.orthography.space.join(map("".join, chunks))

    def _splits_into(self, tokens: list[str]) -> bool:
        return len(tokens) <= _MAX_ATTACHED and self("".join(tokens)) == tokens
