"""Tokenizers: what turns a line into the tokens that a model counts."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeAlias
from unicodedata import normalize

import regex

from relang.errors import OptionError, check_choice
from relang.text.alphabets import ALPHABETS, ZERO_WIDTH_SPACE, letter_words, spell

NUMBER = "<num>"
CUSTOM = "custom"

_LETTERS = {"letters": ALPHABETS[0]} | {f"letters:{alphabet}": alphabet for alphabet in ALPHABETS[1:]}
TOKENIZERS = ("words", "whitespace", *_LETTERS)

# Invisible characters that are never part of a spelling; the two joiners are, in Persian and in Indic scripts.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}--\u200c\u200d]", regex.V1)
_TOKEN = regex.compile(
    r"""
      (?:https?://|www\.) [^\s\p{Cc}<>"«»“”]* [\w/]  # an address, without the punctuation after it
    | [\p{L}\p{N}] [\w\p{N}]*
      (?: (?: [-‐‑'’·.@׳״՛՜՞] | (?<=\d) [,:/٫٬] (?=\d) )   # what may stand inside a word, or inside a number
          [\p{L}\p{N}] [\w\p{N}]* )*
    | \.{2,} | -{2,}
    | [^\s\p{Cc}\u200c\u200d] [\p{M}\p{Emoji_Modifier}]*
    """,
    regex.VERBOSE,
)
NUMBER_PATTERN = re.compile(r"\d+(?:[.,:/٫٬]\d+)*")
_SAME = str.maketrans({"’": "'", "‐": "-", "‑": "-", "İ": "i"})


def split_words(line: str) -> list[str]:
    """The tokens of the ``"words"`` tokenizer as they were typed: words, numbers and single punctuation marks.

    Examples
    --------
    >>> split_words("«Sí, por favor.» 3,5% & don't")
    ['«', 'Sí', ',', 'por', 'favor', '.', '»', '3,5', '%', '&', "don't"]
    """
    if not line.isascii():
        line = normalize("NFC", _INVISIBLE.sub("", line.replace(ZERO_WIDTH_SPACE, " ")))
    return _TOKEN.findall(line)


def normalise_word(token: str) -> str:
    """Lower-case a token, and write each number in it as ``<num>``."""
    return NUMBER_PATTERN.sub(NUMBER, token.translate(_SAME).lower())


@dataclass(frozen=True)
class Tokenizer:
    """A named tokenizer, or the user's function. Calling it on a line gives the tokens."""

    name: str
    function: Callable[[str], Iterable[str]] | None = field(default=None, repr=False)

    @property
    def alphabet(self) -> str | None:
        """The alphabet of a letter tokenizer, for which each word is a sentence; otherwise ``None``."""
        return _LETTERS.get(self.name)

    def __call__(self, line: str) -> list[str]:
        if self.function is not None:
            return self._call_function(self.function, line)
        if self.name == "words":
            return [normalise_word(token) for token in split_words(line)]
        if self.name == "whitespace":
            return line.split()
        return [letter for word in self.sentences(line) for letter in word]

    def sentences(self, line: str) -> list[list[str]]:
        """The sentences of a line: itself, or for a letter tokenizer its words. None is empty."""
        if alphabet := self.alphabet:
            return [list(spelled) for word in letter_words(line) if (spelled := spell(word, alphabet))]
        return [tokens] if (tokens := self(line)) else []

    def as_token(self, word: str) -> str:
        """An entry of a word list, in the form that this tokenizer gives it."""
        return normalise_word(word) if self.name == "words" else word

    @staticmethod
    def _call_function(function: Callable[[str], Iterable[str]], line: str) -> list[str]:
        if not line.strip():
            return []
        result = function(line)
        tokens = list(result) if isinstance(result, Iterable) and not isinstance(result, str) else None
        if tokens is None or not all(isinstance(token, str) for token in tokens):
            raise OptionError(f"tokenizer= must return a list of str, but gave {result!r:.60}")
        return [normalize("NFC", token) for token in tokens if token]


TokenizerLike: TypeAlias = str | Tokenizer | Callable[[str], Iterable[str]]


def get_tokenizer(tokenizer: TokenizerLike) -> Tokenizer:
    """The `Tokenizer` for a name in ``TOKENIZERS``, or for a function from a line to its tokens.

    Examples
    --------
    >>> get_tokenizer("words")("En 1948, la ONU.")
    ['en', '<num>', ',', 'la', 'onu', '.']
    """
    if isinstance(tokenizer, Tokenizer):
        return tokenizer
    if callable(tokenizer):
        return Tokenizer(CUSTOM, tokenizer)
    return Tokenizer(check_choice("tokenizer", tokenizer, TOKENIZERS))


def word_tokenizer(tokenizer: TokenizerLike, role: str = "tokenizer=") -> Tokenizer:
    """`get_tokenizer`, refusing the letter tokenizers."""
    chosen = get_tokenizer(tokenizer)
    if chosen.alphabet:
        raise OptionError(f"{role} is {chosen.name!r}, but words are needed here: use 'words' or 'whitespace'")
    return chosen
