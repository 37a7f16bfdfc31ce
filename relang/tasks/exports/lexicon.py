"""A lexicon and its tokens, for flashlight's decoder and for torchaudio's, which wraps it."""

import re
from collections.abc import Iterable

from relang.errors import OptionError
from relang.tasks.labels import LabelList, label_list, label_texts
from relang.text import Tokenizer, nfc

#: The names of a blank and of a space that a file of tokens, which is split at white space, could not hold.
_BLANK = "<blank>"
_SPACE = "|"


class LabelSpelling:
    """Spells words in an acoustic model's labels.

    Attributes
    ----------
    tokens
        The name of each label, in the order of the acoustic model's columns.
    """

    def __init__(self, tokens: list[str], token_of: dict[str, str], space: str) -> None:
        self.tokens = tokens
        self._token_of = token_of
        self._space = space
        longest_first = sorted((text for text in token_of if len(text) > 1), key=len, reverse=True)
        self._label = re.compile("|".join([*map(re.escape, longest_first), "."]), re.DOTALL)

    @classmethod
    def of_words(cls, words: Iterable[str]) -> "LabelSpelling":
        """A blank, a space and the words' own characters, for an acoustic model that is yet to be trained."""
        characters = sorted(set("".join(words)) - {_SPACE})
        return cls([_BLANK, _SPACE, *characters], {character: character for character in characters}, _SPACE)

    @classmethod
    def of_labels(cls, labels: LabelList, tokenizer: Tokenizer) -> "LabelSpelling":
        """Labels as `CtcDecoder` takes them. One in capitals serves a model in lower case."""
        listed = label_list(labels)
        texts = label_texts(listed, None, None)
        if " " not in texts or any(" " in text for text in texts if text != " "):
            raise OptionError(
                "a lexicon needs labels that are characters, with one for the space. For subwords use relang.CtcDecoder"
            )
        listed += [""] * (len(texts) - len(listed))  # A blank that has a column but no label.
        tokens = [label.strip() or (_SPACE if label else _BLANK) for label in listed]
        if len(set(tokens)) < len(tokens) or any(len(token.split()) > 1 for token in tokens):
            raise OptionError("flashlight needs labels that differ from each other, and hold no white space")
        pairs = [(nfc(text), token) for text, token in zip(texts, tokens, strict=True) if text.strip()]
        token_of = {tokenizer.as_token(text): token for text, token in pairs} | dict(pairs)
        return cls(tokens, token_of, tokens[texts.index(" ")])

    def __call__(self, word: str) -> list[str]:
        """A word's labels, the longest first where a label has several letters, and the space; none if some lack."""
        try:
            return [*map(self._token_of.__getitem__, self._label.findall(word)), self._space]
        except KeyError:
            return []
