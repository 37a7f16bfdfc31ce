"""The rules of one orthography, as data, and their use on text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any
from unicodedata import normalize

import regex

from relang.text.orthography.lookalikes import in_one_script
from relang.text.orthography.patterns import Patterns
from relang.text.unicode import beyond_ascii, nfc, nfc_lines, nfd

ZERO_WIDTH_SPACE = "\u200b"
#: How an apostrophe that Unicode calls a letter is written at a word's edge where ``'`` would be a quotation mark.
LETTER_APOSTROPHE = "ʼ"

# Ligatures, the positional forms of Arabic letters, and full-width and half-width forms. The phrases and the lone vowel
# signs among the Arabic forms are left out, as they would bring in a space.
_PRESENTATION_FORMS = regex.compile(
    r"[[ĲĳǄ-ǌǱ-ǳ\ufb00-\ufc5d\ufc64-\ufdc7\ufe80-\ufefc\uff10-\uffdc]&&[\p{L}\p{Nd}]]", regex.V1
)
_BEFORE_IN_WORD = regex.compile(r"[\w\p{N}>]")
_AFTER_IN_WORD = regex.compile(r"[\w\p{N}<]")
_GERSHAYIM = regex.compile(r"[”״](?<=\p{Hebrew}\p{M}*.)(?=\p{Hebrew})")
# A joiner is part of the spelling inside words of the Arabic and Sinhala scripts, and in Bengali's ra with ya-phala.
_IDLE_JOINER = regex.compile(
    r"""[\u200c\u200d] (?! (?<=[\p{scx=Arabic}\p{Sinhala}].) [[\p{Arabic}\p{Sinhala}]&&[\p{L}\p{M}]]
                        | (?<=\u09b0.) \u09cd )""",
    regex.V1 | regex.VERBOSE,
)
_REPEATED_JOINER = re.compile(r"([\u200c\u200d])(?=\1)")
_PLAIN_WORD = re.compile("[A-Za-zÀ-ÖØ-öø-ıĴ-ňŊ-ž]{2,}|[\u0400-\u0481]{2,}")
#: This many characters on either side decide whether an apostrophe is a letter.
_CONTEXT = 8
_FIRST_LETTER = regex.compile(r"[\p{L}--\p{Lm}]", regex.V1)

_WORD_TOKEN = regex.compile(r"(?!www\.)['▁]?\p{L}[^\p{N}<>/@\s]*")
#: Few orthographies have these. The saved data leave them out where they are empty, as earlier releases did.
_RARE_FIELDS = ("optional_marks", "extra_letters", "closing_marks")
# Far above what is ever learned, so that a damaged file cannot make splitting slow.
_MAX_RULES = 1000
_MAX_VARIANT_LENGTH = 8

# Orthographies that differ only in their spellings share their compiled patterns.
_patterns = lru_cache(64)(Patterns)
_PATTERN_FIELDS = attrgetter(*(field.name for field in fields(Patterns)))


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
    initial_clitics, final_clitics
        The letters that are a word with an apostrophe before them (Afrikaans *'n*), and after them (Gaelic *a'*).
    other_letters
        The punctuation marks that are letters, except at a word's start.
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
    optional_marks
        The vowel points and the non-joiner that the text writes only now and then. A token has none of them.
    dotless_i
        Whether *I* is the capital of *ı*, and *İ* of *i*, as in Turkish.
    script
        Which of ``"Latin"``, ``"Cyrillic"`` and ``"Greek"`` a word that mixes look-alike letters most likely is in.
    splits_ideographs
        Whether ``"words"`` gives each Han and Hiragana character alone, because the text has no spaces between words.
    basic
        Whether to leave look-alike letters, presentation forms, Hebrew abbreviations and markers such as ``<num>``
        without special treatment.
    extra_letters
        The digits and signs that are letters where they stand by another letter, as *8* is in Algonquin.
    closing_marks
        Those of them that are punctuation at a word's end.
    """

    variants: tuple[tuple[str, str], ...] = ()
    apostrophes: str = ""
    initial_apostrophes: str = ""
    final_apostrophes: str = ""
    initial_clitics: str = ""
    final_clitics: str = ""
    other_letters: str = ""
    word_links: str = ""
    letter_links: str = ""
    word_spaces: str = ZERO_WIDTH_SPACE
    space: str = " "
    ignored: str = ""
    optional_marks: str = ""
    dotless_i: bool = False
    script: str = "Latin"
    splits_ideographs: bool = False
    basic: bool = False
    extra_letters: str = ""
    closing_marks: str = ""

    def lookup_form(self, word: str) -> str:
        """The one lower-case form of all the ways to type a word. Digits stay.

        Examples
        --------
        >>> from relang.text import DEFAULT_ORTHOGRAPHY
        >>> DEFAULT_ORTHOGRAPHY.lookup_form("П’ять")
        "п'ять"
        """
        return self.respell(self.clean(word), self.lower)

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
        # Some small letters have a composed form that their capitals lack.
        return text if self.basic else nfc_lines(text)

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
        return nfc_lines(nfd(text).casefold().replace("i\u0307", "i"))

    def clean(self, text: str) -> str:
        """``text`` in NFC, with plain spaces for its word spaces and without invisible characters."""
        if text.isascii():
            return text
        if not self.basic:  # Two Ethiopic word spaces are typed for a full stop, and ŉ is an apostrophe and a letter.
            text = text.replace("፡፡", "።").replace("ŉ", "ʼn")
        for space in self.word_spaces:
            text = text.replace(space, " ")
        dropped = self.patterns.dropped
        return nfc_lines(dropped.sub("", text) if dropped.search(beyond_ascii(text)) else text)

    def is_plain(self, word: str) -> bool:
        """A quick test, which most Latin and Cyrillic words pass, that `clean` and `respell` would change nothing."""
        return _PLAIN_WORD.fullmatch(word) is not None and not self._variant_signs.search(word)

    def respell(self, text: str, case: Callable[[str], str] = str) -> str:
        """Cleaned text with each word in its one spelling, and in the ``case`` that `lower` or `casefold` gives."""
        return self.respell_apostrophes(self.respell_letters(text, case))

    def respell_letters(self, text: str, case: Callable[[str], str] = str) -> str:
        """`respell`, but for the apostrophes."""
        if text.isascii() and self.script != "Cyrillic":
            return case(text)
        if self.basic:
            return self._without_optional_marks(self._without_variants(case(text)))
        rare = beyond_ascii(text)  # Most steps are needed by few texts.
        if _PRESENTATION_FORMS.search(rare):
            text = nfc(_PRESENTATION_FORMS.sub(lambda form: normalize("NFKC", form[0]), text))
        text = self._without_variants(text)
        if "\u200c" in rare or "\u200d" in rare:
            text = nfc_lines(_IDLE_JOINER.sub("", _REPEATED_JOINER.sub("", text)))
        # Some letters look alike only as capitals, and some only as small letters, so both are tried.
        text = self._without_variants(case(in_one_script(text, self.script)))
        text = self._without_variants(in_one_script(text, self.script))
        if "”" in rare or "״" in rare:
            text = _GERSHAYIM.sub('"', text)
        return nfc_lines(self._without_optional_marks(text))

    def respell_apostrophes(self, text: str) -> str:
        """Text with one form for the apostrophes that are part of a word."""
        return self.patterns.apostrophe_run.sub(self._written_apostrophes, text) if self.apostrophes else text

    def _without_optional_marks(self, text: str) -> str:
        return self.patterns.optional_mark_run.sub("", text) if self.optional_marks else text

    def _without_variants(self, text: str) -> str:
        if self._variant_signs.search(beyond_ascii(text)):
            for typed, written in self.variants:
                text = text.replace(typed, written)
        return text

    @cached_property
    def _variant_signs(self) -> "re.Pattern[str]":
        """Matches in the characters beyond ASCII of any text that has a variant, so that most texts are passed over."""
        return re.compile("|".join(re.escape(beyond_ascii(typed)[-1:]) for typed, _ in self.variants))

    def _written_apostrophes(self, run: "re.Match[str]") -> str:
        text = run.string
        start, end = run.span()
        follows = start > 0 and _BEFORE_IN_WORD.match(text, start - 1)
        precedes = _AFTER_IN_WORD.match(text, end)
        if follows and precedes:
            return "'" * len(run[0])
        if follows:
            return self._at_edge(self.patterns.final_apostrophe, text, start) + run[0][1:]
        if precedes:
            return run[0][:-1] + self._at_edge(self.patterns.initial_apostrophe, text, end - 1)
        return run[0]

    def _at_edge(self, is_letter: "regex.Pattern[str]", text: str, place: int) -> str:
        if not is_letter.match(text, place):
            return text[place]
        start = max(place - _CONTEXT, 0)
        retyped = f"{text[start:place]}'{text[place + 1 : place + _CONTEXT]}"
        return "'" if is_letter.match(retyped, place - start) else LETTER_APOSTROPHE

    @cached_property
    def patterns(self) -> Patterns:
        """The regular expressions that apply these rules."""
        return _patterns(*_PATTERN_FIELDS(self))

    def to_data(self) -> dict[str, Any]:
        """The rules as values that JSON can hold."""
        data = asdict(self) | {"variants": dict(self.variants)}
        return {key: value for key, value in data.items() if value or key not in _RARE_FIELDS}

    @classmethod
    def from_data(cls, data: Any) -> "Orthography":
        """The opposite of `to_data`. Anything else is a ``ValueError``."""
        types = {field.name: type(field.default) for field in fields(cls)} | {"variants": dict}
        data = dict.fromkeys(_RARE_FIELDS, "") | data if isinstance(data, dict) else {}
        if {key: type(value) for key, value in data.items()} != types:
            raise ValueError("not the rules of an orthography")
        variants = tuple(data["variants"].items())
        if not all(isinstance(side, str) and side.split() == [side] for pair in variants for side in pair):
            raise ValueError("a variant is not a run of characters")
        texts = [value for value in data.values() if isinstance(value, str)]
        if any("\n" in text or len(text) > _MAX_RULES for text in texts) or len(variants) > _MAX_RULES:
            raise ValueError("too many rules")
        longer = [(typed, written) for typed, written in variants if len(written) > len(typed)]
        written_characters = set("".join(written for _, written in variants))
        if any(len(written) > _MAX_VARIANT_LENGTH or set(typed) <= written_characters for typed, written in longer):
            raise ValueError("the variants could multiply the text")
        return replace(cls(**data), variants=variants)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}  # Without the compiled patterns.

    def __repr__(self) -> str:
        facts = {
            "initial apostrophe": "'" in self.initial_apostrophes,
            "final apostrophe": "'" in self.final_apostrophes,
            f"clitics {self.initial_clitics + self.final_clitics!r}": self.initial_clitics + self.final_clitics,
            f"letters {self.other_letters + self.extra_letters!r}": self.other_letters + self.extra_letters,
            "ideographs split": self.splits_ideographs,
            "optional marks": self.optional_marks,
            "dotless i": self.dotless_i,
            f"space {self.space!r}": self.space != " ",
            "basic": self.basic,
        }
        return f"<Orthography: {', '.join(fact for fact, holds in facts.items() if holds) or 'common rules'}>"


def is_word(token: str, orthography: Orthography | None = None) -> bool:
    """Whether a token is a word: not punctuation, a number, a code with digits, an address or a marker.

    Parameters
    ----------
    token
        A token of any tokenizer.
    orthography
        That of its text, which may have digits or signs among its letters.

    Returns
    -------
    bool
        True for letters, with any apostrophes, hyphens and marks among them.

    See Also
    --------
    Orthography.word_spans : Where the words of a line are.

    Examples
    --------
    >>> [token for token in ["casa", "'ohana", "eu:ssa", ",", "<num>", "mp3", "<unk>", "[noise]"] if is_word(token)]
    ['casa', "'ohana", 'eu:ssa']
    """
    if token.isalpha():
        return True
    for letter in orthography.extra_letters if orthography else "":
        token = token.replace(letter, "")
    return _WORD_TOKEN.fullmatch(token) is not None


#: The same rules for every language: those of ``preset="paper"`` and of models in file format 1. They never change.
BASIC_ORTHOGRAPHY = Orthography(variants=(("’", "'"), ("‐", "-"), ("‑", "-")), word_links="-‐‑'’·.@׳״՛՜՞", basic=True)
