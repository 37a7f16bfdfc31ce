"""The rules of one orthography, as data, and their use on text."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any
from unicodedata import normalize

import regex

from relang.text.orthography.lookalikes import in_one_script
from relang.text.orthography.patterns import Patterns
from relang.text.unicode import nfc, nfd

ZERO_WIDTH_SPACE = "\u200b"
#: How an apostrophe that Unicode calls a letter is written at a word's edge where ``'`` would be a quotation mark.
LETTER_APOSTROPHE = "ʼ"

# Ligatures, the positional forms of Arabic letters, and full-width and half-width forms. The phrases and the lone vowel
# signs among the Arabic forms are left out, as they would bring in a space.
_PRESENTATION_FORMS = regex.compile(
    r"[[ĲĳǄ-ǌǱ-ǳ\ufb00-\ufc5d\ufc64-\ufdc7\ufe80-\ufefc\uff10-\uffdc]&&[\p{L}\p{Nd}]]+", regex.V1
)
_BEFORE_IN_WORD = regex.compile(r"[\w\p{N}>]")
_AFTER_IN_WORD = regex.compile(r"[\w\p{N}<]")
_AFTER_HEBREW = regex.compile(r"(?<=\p{Hebrew}\p{M}*)")
_GERSHAYIM = regex.compile(r"[”״](?<=\p{Hebrew}\p{M}*.)(?=\p{Hebrew})")
_LAST_JOINERS = regex.compile(r"[\u200c\u200d]++(?![\w\p{N}])")
_FIRST_LETTER = regex.compile(r"[\p{L}--\p{Lm}]", regex.V1)

_patterns = lru_cache(64)(Patterns)


@dataclass(frozen=True, repr=False)
class Orthography:
    """Where a language's words begin and end, and which ways of typing a word are the same word.

    Get one from `learn_orthography`, or as a learned tokenizer's ``orthography``.

    Attributes
    ----------
    variants
        Pairs of what may be typed and how it is written in a token.
    apostrophes
        The characters that are typed for an apostrophe. Between letters, each is part of the word and is written ``'``.
    initial_apostrophes, final_apostrophes
        Those that are also part of a word at its start, and at its end.
    word_links
        What may stand between the parts of a word, such as a hyphen. ``"letters"`` splits a word there.
    letter_links
        What is part of the spelling between two letters, such as the colon of Finnish *EU:ssa*.
    word_spaces
        What separates words, besides white space.
    space
        What the training text mostly puts between words: a space, or one of ``word_spaces``.
    ignored
        What is dropped, besides Unicode's default ignorable characters.
    dotless_i
        Whether *I* is the capital of *ı*, and *İ* of *i*, as in Turkish.
    script
        Which of ``"Latin"``, ``"Cyrillic"`` and ``"Greek"`` a word that mixes look-alike letters most likely is in.
    basic
        Whether to leave look-alike letters, presentation forms, Hebrew abbreviations and markers such as ``<num>``
        without special treatment.
    """

    variants: tuple[tuple[str, str], ...] = ()
    apostrophes: str = ""
    initial_apostrophes: str = ""
    final_apostrophes: str = ""
    word_links: str = ""
    letter_links: str = ""
    word_spaces: str = ZERO_WIDTH_SPACE
    space: str = " "
    ignored: str = ""
    dotless_i: bool = False
    script: str = "Latin"
    basic: bool = False

    def lookup_form(self, word: str) -> str:
        """The one lower-case form of all the ways to type a word. Digits stay.

        Examples
        --------
        >>> from relang.text import DEFAULT_ORTHOGRAPHY
        >>> DEFAULT_ORTHOGRAPHY.lookup_form("П’ять")
        "п'ять"
        """
        return self.lower(self.respell(self.clean(word)))

    def word_spans(self, line: str) -> Iterator[tuple[int, int]]:
        """The start and end of each word in a line as it was typed. Numbers, and codes such as *mp3*, count as words.

        Examples
        --------
        >>> from relang.text import DEFAULT_ORTHOGRAPHY
        >>> list(DEFAULT_ORTHOGRAPHY.word_spans("«O‘qituvchi», EU:ssa"))
        [(1, 11), (14, 20)]
        """
        return (match.span() for match in self.patterns.typed_word.finditer(line))

    def lower(self, text: str) -> str:
        """``text`` in lower case."""
        if self.dotless_i:
            text = text.replace("I", "ı")
        text = text.replace("İ", "i").lower()
        return text if self.basic else nfc(text)  # Some small letters have a composed form that their capitals lack.

    def upper(self, text: str) -> str:
        """``text`` in capitals."""
        return nfc((text.replace("i", "İ") if self.dotless_i else text).upper())

    def title(self, text: str) -> str:
        """``text`` with a capital as its first letter, after any apostrophe. The other letters stay as they are."""
        if not (first := _FIRST_LETTER.search(text)):
            return text
        capital = "İ" if self.dotless_i and first[0] == "i" else first[0].title()
        return nfc(text[: first.start()] + capital + text[first.end() :])

    def casefold(self, text: str) -> str:
        """``text`` without any distinction of case, so that *ß* is *ss* and *ς* is *σ*."""
        if self.dotless_i:
            text = text.replace("I", "ı")
        # Folding İ leaves a dot above the i, which no text in lower case has.
        return nfc(nfd(text).casefold().replace("i\u0307", "i"))

    def clean(self, text: str) -> str:
        """``text`` in NFC, with plain spaces for its word spaces and without invisible characters."""
        if text.isascii():
            return text
        if "፡" in self.word_spaces:
            text = text.replace("፡፡", "።")  # Two Ethiopic word spaces are typed for a full stop.
        for space in self.word_spaces:
            text = text.replace(space, " ")
        return nfc(self.patterns.dropped.sub("", text))

    def respell(self, tokens: str) -> str:
        """Cleaned tokens, with white space between them, each in its one spelling. Capitals stay."""
        return self.respell_apostrophes(self.respell_letters(tokens))

    def respell_letters(self, text: str) -> str:
        """Cleaned text with one form for each letter."""
        if text.isascii():
            return text
        if not self.basic:
            text = _PRESENTATION_FORMS.sub(lambda forms: _plain(forms[0]), text)
            text = _GERSHAYIM.sub('"', in_one_script(text, self.script))
        text = self.patterns.variant.sub(lambda typed: self._variants[typed[0]], text)
        return text if self.basic else nfc(_LAST_JOINERS.sub("", text))

    def respell_apostrophes(self, tokens: str) -> str:
        """Tokens, with white space between them, with one form for the apostrophes that are part of a word."""
        return self.patterns.apostrophes.sub(self._written_apostrophes, tokens) if self.apostrophes else tokens

    def _written_apostrophes(self, run: "regex.Match[str]") -> str:
        text, (start, end) = run.string, run.span()
        follows = start > 0 and _BEFORE_IN_WORD.match(text, start - 1)
        precedes = _AFTER_IN_WORD.match(text, end)
        if not follows and not precedes:
            return run[0]
        if follows and (precedes or _AFTER_HEBREW.match(text, start)):
            return "'" * len(run[0])
        at_edge = self.final_apostrophes if follows else self.initial_apostrophes
        if "'" in at_edge:
            return "'" * len(run[0])
        return "".join(LETTER_APOSTROPHE if typed in at_edge else typed for typed in run[0])

    @property
    def patterns(self) -> Patterns:
        """The regular expressions that apply these rules."""
        return _patterns(self)

    @cached_property
    def _variants(self) -> dict[str, str]:
        return dict(self.variants)

    def to_data(self) -> dict[str, Any]:
        """The rules as values that JSON can hold."""
        return asdict(self) | {"variants": dict(self.variants)}

    @classmethod
    def from_data(cls, data: Any) -> "Orthography":
        """The opposite of `to_data`. Anything else is a ``ValueError``."""
        types = {field.name: type(field.default) for field in fields(cls)} | {"variants": dict}
        if not isinstance(data, dict) or {key: type(value) for key, value in data.items()} != types:
            raise ValueError("not the rules of an orthography")
        variants = tuple(data["variants"].items())
        if not all(isinstance(side, str) and side.split() == [side] for pair in variants for side in pair):
            raise ValueError("a variant is not a run of characters")
        texts = [value for value in data.values() if isinstance(value, str)]
        if any("\n" in text or len(text) > _MAX_RULES for text in texts) or len(variants) > _MAX_RULES:
            raise ValueError("too many rules")
        if any(len(side) > _MAX_VARIANT_LENGTH for pair in variants for side in pair):
            raise ValueError("a variant is too long")
        return replace(cls(**data), variants=variants)

    def __repr__(self) -> str:
        facts = {
            "initial apostrophe": "'" in self.initial_apostrophes,
            "final apostrophe": "'" in self.final_apostrophes,
            "dotless i": self.dotless_i,
            f"space {self.space!r}": self.space != " ",
            "basic": self.basic,
        }
        return f"<Orthography: {', '.join(fact for fact, holds in facts.items() if holds) or 'common rules'}>"


# Far above what is ever learned, so that a damaged file cannot make splitting slow.
_MAX_RULES = 1000
_MAX_VARIANT_LENGTH = 8


def _plain(forms: str) -> str:
    return "".join(normalize("NFKC", form) for form in forms)


#: The same rules for every language: those of ``preset="paper"`` and of models in file format 1. They never change.
BASIC_ORTHOGRAPHY = Orthography(variants=(("’", "'"), ("‐", "-"), ("‑", "-")), word_links="-‐‑'’·.@׳״՛՜՞", basic=True)
