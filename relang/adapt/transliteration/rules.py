"""What a rule is, and how it is written."""

from typing import NamedTuple

import regex

from relang.adapt.transliteration.word_forms import END, START, WordForms
from relang.errors import InputError
from relang.text import nfc

LETTER_KINDS = ("final", "initial", "general")
KINDS = ("dictionary", *LETTER_KINDS)
#: How a rule that deletes letters shows its right side.
NOTHING = "∅"
#: What a context may hold besides letters and the word's edges: any vowel, and any other letter.
VOWEL = "V"
CONSONANT = "C"
_SYMBOLS = (START, END, VOWEL, CONSONANT)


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


def clean_word(word: object, forms: WordForms, role: str) -> str:
    """A word as it is looked up, or an error if it could never be found."""
    key = forms.key(forms.respell(nfc(word).strip())) if isinstance(word, str) else ""
    if not forms.can_be_entry(key):
        raise InputError(f"{role} must be one word, not {word!r:.80}")
    return key


def clean_rule(kind: str, source: object, target: object, reading: WordForms, writing: WordForms) -> Rule:
    """Return the rule in normal form, or raise an error if it could never work."""
    if not isinstance(source, str) or not isinstance(target, str):
        raise InputError(f"both sides of a rule must be text, not {source!r:.80} and {target!r:.80}")
    right = " ".join(writing.lower(nfc(target)).split())
    if kind == "dictionary":
        left = clean_word(source, reading, "the left side of a dictionary entry")
        if not right or not all(map(writing.can_be_entry, right.split())):
            raise InputError(f"the right side of a dictionary entry must be one or more words, not {target!r:.80}")
        return Rule(kind, left, right)
    letters, slash, context = nfc(source).partition("/")
    left = reading.key(reading.respell(letters.strip()))
    if not reading.readable.fullmatch(left):
        raise InputError(f"the left side of a letter rule must be letters only, not {source!r:.80}")
    if not writing.writable.fullmatch(right):
        raise InputError(f"the right side of a letter rule must be letters, or {NOTHING} for none, not {target!r:.80}")
    return Rule(kind, join_source(left, _clean_context(context, reading)) if slash else left, right)


def is_clean(rule: Rule, reading: WordForms, writing: WordForms) -> bool:
    """Whether a rule is in normal form, and so could be saved and read again."""
    try:
        return clean_rule(*rule, reading, writing) == rule
    except InputError:
        return False


def _clean_context(text: str, forms: WordForms) -> Context:
    symbols = "".join(symbol if symbol in _SYMBOLS else forms.key(forms.respell(symbol)) for symbol in text)
    letters = f"(?:{forms.letter}|')*+"
    if not (sides := regex.fullmatch(rf"(\^?{letters})_({letters}\$?)", "".join(symbols.split()), regex.V1)):
        raise InputError(
            f"{text.strip()!r:.80} is not a context: write what stands before and after '_', as in 'V _ V'. "
            f"Use letters, {VOWEL} for a vowel, {CONSONANT} for any other letter, and {START} and {END} for the edges"
        )
    return Context(*sides.groups())
