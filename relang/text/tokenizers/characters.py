"""``"characters"``: every character of the line."""

import re
from collections.abc import Iterable, Sequence

from relang.text.markers import MARKERS
from relang.text.orthography import Orthography
from relang.text.tokenizers.orthographic import OrthographicTokenizer

#: The token for a space. Every other token is one character or a marker, so no text can be mistaken for it.
SPACE = "<space>"

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x91\x93-\x9f]")  # U+0092 may be an apostrophe.


class Characters(OrthographicTokenizer):
    """Letters, digits, punctuation and spaces, in lower case. ``"characters:cased"`` keeps the capitals."""

    unit = "character"
    default_order = 6  # Order 7 is a little better, but KenLM is usually built for orders up to 6.
    separator = SPACE
    markers = True

    @property
    def standard_text(self) -> bool:
        return not self.name.endswith(":cased")

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        texts = normalised_chunks(chunks, self.orthography, cased=not self.standard_text)
        return [_characters(text) if " " in text or "<" in text else list(text) for text in texts]

    def join(self, tokens: Iterable[str]) -> str:
        space = self.orthography.space
        return "".join(space if token == SPACE else token for token in tokens)


def _characters(text: str) -> list[str]:
    """The tokens of text that may hold spaces, and markers between them."""
    return [token for word in text.split(" ") for token in (SPACE, *([word] if word in MARKERS else word))][1:]


def normalised_chunks(chunks: Sequence[str], rules: Orthography, *, cased: bool = False) -> list[str]:
    """Each chunk with its words spelled as ``"words"`` spells them, and one space wherever it has word spaces."""
    text = rules.respell(rules.clean(_CONTROL.sub(" ", "\n".join(chunks))), str if cased else rules.lower)
    texts = text.split("\n") if chunks else []
    return [" ".join(text.split()) if " " in text else text for text in texts]
