"""What a rule is, and how it is written."""

from typing import NamedTuple

import regex

from relang.adapt.transliteration.word_forms import LETTER, WordForms
from relang.errors import InputError
from relang.text import nfc

LETTER_KINDS = ("final", "initial", "general")
KINDS = ("dictionary", *LETTER_KINDS)
#: How a rule that deletes letters shows its right side.
NOTHING = "∅"
#: What a context may hold besides letters: the word's edges, any vowel, and any other letter.
START, END, VOWEL, CONSONANT = _SYMBOLS = "^", "$", "V", "C"

#: What a letter rule may read, and what it may write.
LETTERS = regex.compile(rf"(?:{LETTER}|')++")
WRITTEN_LETTERS = regex.compile(rf"(?:{LETTER}|['’-])*+")
_CONTEXT = regex.compile(rf"(\^?(?:{LETTER}|')*+)_((?:{LETTER}|')*+\$?)")
_DIGIT = regex.compile(r"\p{N}")


class Rule(NamedTuple):
    """One dictionary entry, name or letter rule: its kind, what it matches and what it writes.

    The source of a rule with a context is written as in ``s / V _ V``: *s* between vowels.
    """

    kind: str
    source: str
    target: str

    @property
    def text(self) -> str:
        """The rule as a line of a rule file."""
        letters, slash, context = self.source.partition(" / ")
        return f"{letters} -> {self.target or NOTHING}{slash}{context}"

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}"


class Context(NamedTuple):
    """What must stand before and after the letters that a rule reads."""

    before: str = ""
    after: str = ""

    @property
    def exactness(self) -> tuple[int, int, int, int]:
        """Orders contexts by how many letters they name, then by their length, then by the same for the right side."""
        before, after = (sum(symbol not in _SYMBOLS for symbol in side) for side in self)
        return before + after, len(self.before) + len(self.after), after, len(self.after)


def join_source(letters: str, context: Context) -> str:
    """A rule's source: its letters, and its context if it has one."""
    return f"{letters} / {f'{context.before} _ {context.after}'.strip()}" if any(context) else letters


def split_source(source: str) -> tuple[str, Context]:
    """The inverse of `join_source`."""
    letters, _, context = source.replace(" ", "").partition("/")
    return letters, Context(*context.split("_"))


def can_be_entry(word: str, forms: WordForms) -> bool:
    """Whether running text could be found to have this word, so that a dictionary can hold it."""
    return forms.pattern.fullmatch(word) is not None and not _DIGIT.search(word)


def clean_word(word: object, forms: WordForms, role: str) -> str:
    """A word as it is looked up, or an error if it could never be found."""
    key = forms.key(forms.respell(nfc(word).strip())) if isinstance(word, str) else ""
    if not can_be_entry(key, forms):
        raise InputError(f"{role} must be one word, not {word!r:.80}")
    return key


def clean_rule(kind: str, source: object, target: object, reading: WordForms, writing: WordForms) -> Rule:
    """Return the rule in normal form, or raise an error if it could never work."""
    if not isinstance(source, str) or not isinstance(target, str):
        raise InputError(f"both sides of a rule must be text, not {source!r:.80} and {target!r:.80}")
    right = " ".join(writing.lower(nfc(target)).split())
    if kind == "dictionary":
        left = clean_word(source, reading, "the left side of a dictionary entry")
        if not right or not all(can_be_entry(word, writing) for word in right.split()):
            raise InputError(f"the right side of a dictionary entry must be one or more words, not {target!r:.80}")
        return Rule(kind, left, right)
    letters, slash, context = nfc(source).partition("/")
    left = reading.key(reading.respell(letters.strip()))
    if not LETTERS.fullmatch(left):
        raise InputError(f"the left side of a letter rule must be letters only, not {source!r:.80}")
    if not WRITTEN_LETTERS.fullmatch(right):
        raise InputError(f"the right side of a letter rule must be letters, or {NOTHING} for none, not {target!r:.80}")
    return Rule(kind, join_source(left, _clean_context(context, reading)) if slash else left, right)


def _clean_context(text: str, forms: WordForms) -> Context:
    symbols = "".join(symbol if symbol in _SYMBOLS else forms.key(forms.respell(symbol)) for symbol in text)
    if not (sides := _CONTEXT.fullmatch("".join(symbols.split()))):
        raise InputError(
            f"{text.strip()!r:.80} is not a context: write what stands before and after '_', as in 'V _ V'. "
            f"Use letters, {VOWEL} for a vowel, {CONSONANT} for any other letter, and {START} and {END} for the edges"
        )
    return Context(*sides.groups())
