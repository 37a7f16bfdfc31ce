"""``"speech"``: what a speech recogniser writes."""

from collections.abc import Sequence

import regex

from relang.text.tokenizers.orthographic import OrthographicTokenizer

# Kaldi's recipes write noises and markers in square or angle brackets: [noise], [vocalized-noise], <SPOKEN_NOISE>.
_TAG = regex.compile(r"(\[\p{L}[\w-]*+\]|</s>|<\p{L}[\w-]*+>)")
_SPOKEN = regex.compile(r"[[\p{L}--\p{Lm}]\p{N}]", regex.V1)


class Speech(OrthographicTokenizer):
    """Words in lower case, without punctuation. Numbers stay as they are, and so do tags such as ``[noise]``."""

    @property
    def markers(self) -> bool:
        return True

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        rules = self.orthography
        typed = self._typed(rules.clean("\n".join(chunks)))
        return list(map(str.split, self.as_token(" ".join(typed)).split("\n"))) if chunks else []

    def typed_tokens(self, line: str) -> list[str]:
        return self._typed(self.orthography.clean(line.replace("\n", " ")))

    def as_token(self, word: str) -> str:
        pieces = _TAG.split(word)
        pieces[::2] = map(self.orthography.lookup_form, pieces[::2])
        pieces[1::2] = map(str.lower, pieces[1::2])
        return "".join(pieces)

    def _typed(self, text: str) -> list[str]:
        find = self.orthography.patterns.token.findall
        tokens = []
        for place, piece in enumerate(_TAG.split(text)):
            if place % 2:
                tokens.append(piece)
            else:
                tokens += [token for token in find(piece) if token == "\n" or _SPOKEN.search(token)]
        return tokens
