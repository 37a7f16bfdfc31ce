"""All that a transliterator knows, as data."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

from relang.adapt.transliteration.rules import CONSONANT, KINDS, VOWEL, Rule, clean_rule, clean_word, split_source
from relang.adapt.transliteration.word_forms import WordForms
from relang.errors import InputError, OptionError
from relang.text import nfc

Tables = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class RuleSet:
    """Rules in normal form.

    Attributes
    ----------
    tables
        For each kind of rule, the target of each source.
    reading, writing
        How the source language and the target language write their words.
    confidences
        Those of the learned rules.
    names
        Words that letter rules leave alone.
    keep_capitalised
        Whether they also leave alone any word with a capital inside a sentence.
    vowels
        The letters that ``V`` stands for in a context.
    """

    tables: Tables
    reading: WordForms
    writing: WordForms
    confidences: Mapping[Rule, float] = field(default_factory=dict)
    names: frozenset[str] = frozenset()
    keep_capitalised: bool = False
    vowels: str = ""
    source: str | None = None
    target: str | None = None

    def rules(self, *kinds: str) -> Iterator[Rule]:
        """The rules of some kinds."""
        return (Rule(kind, *sides) for kind in kinds for sides in self.tables[kind].items())

    def only(self, keep: Callable[[Rule], bool]) -> "RuleSet":
        """The set with just the rules that pass a test."""
        tables = {kind: {rule.source: rule.target for rule in self.rules(kind) if keep(rule)} for kind in KINDS}
        confidences = {rule: value for rule, value in self.confidences.items() if rule.source in tables[rule.kind]}
        return replace(self, tables=tables, confidences=confidences)

    def in_forms(self, reading: WordForms, writing: WordForms) -> "RuleSet":
        """The set for languages that write their words in other forms. Of rules that become one, the last stays."""
        moved = {rule: clean_rule(*rule, reading, writing) for rule in self.rules(*KINDS)}
        tables = {kind: {rule.source: rule.target for rule in moved.values() if rule.kind == kind} for kind in KINDS}
        confidences = {moved[rule]: value for rule, value in self.confidences.items()}
        names = frozenset(clean_word(name, reading, "a name") for name in self.names)
        return replace(self, tables=tables, reading=reading, writing=writing, confidences=confidences, names=names)

    def with_words(self, dictionary: Mapping[str, str]) -> "RuleSet":
        """The set with these entries, which are in normal form, added or replaced."""
        return replace(
            self,
            tables={**self.tables, "dictionary": {**self.tables["dictionary"], **dictionary}},
            confidences={
                rule: value
                for rule, value in self.confidences.items()
                if rule.kind != "dictionary" or rule.source not in dictionary
            },
        )


def given_rules(
    tables: Mapping[str, Any], vowels: str, names: Iterable[str], source: str | None, target: str | None
) -> RuleSet:
    """The rule set for the arguments of `Transliterator`."""
    given = {kind: check_mapping(kind, {} if table is None else table) for kind, table in tables.items()}
    reading, writing = (
        WordForms.for_words(str(sides[side]) for table in given.values() for sides in table.items()) for side in (0, 1)
    )
    if not isinstance(vowels, str) or not set(vowels).isdisjoint("#\r\n"):
        raise OptionError(f"vowels= is a str of letters, such as 'aeiou', not {vowels!r:.80}")
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise OptionError(f"names= is a list of words, not {names!r:.80}")
    rules = RuleSet(
        {kind: clean_table(kind, table, reading, writing) for kind, table in given.items()},
        reading,
        writing,
        names=frozenset(clean_word(name, reading, "a name") for name in names),
        vowels=clean_vowels(vowels, reading),
        source=_language_name(source),
        target=_language_name(target),
    )
    if not rules.vowels and any(map(needs_vowels, rules.rules(*KINDS))):
        raise InputError("V and C in a context need to know the vowels: give them, as in vowels='aeiou'")
    return rules


def _language_name(name: str | None) -> str | None:
    if name is None:
        return None
    if not isinstance(name, str) or "#" in name or not name.isprintable():
        raise OptionError(f"{name!r} cannot name a language: give one line of text without '#'")
    return name.strip() or None


def check_mapping(kind: str, table: Any) -> Any:
    """Return a table of rules if it is a mapping or a ``Series``."""
    if not hasattr(table, "items"):
        raise InputError(f"{kind} must be a mapping, not {type(table).__name__}: Transliterator.load reads a file")
    return table


def check_confidence(value: Any) -> float:
    """Return ``min_confidence`` if it is a number from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise OptionError(f"min_confidence={value!r} is not allowed: give a number from 0 to 1")
    return float(value)


def clean_table(kind: str, table: Mapping[str, str], reading: WordForms, writing: WordForms) -> dict[str, str]:
    """A table with each rule in normal form."""
    cleaned: dict[str, str] = {}
    for sides in table.items():
        _, source, target = clean_rule(kind, *sides, reading, writing)
        if cleaned.setdefault(source, target) != target:
            raise InputError(f"{kind} rewrites {source!r} as both {cleaned[source]!r} and {target!r}: remove one")
    return cleaned


def needs_vowels(rule: Rule) -> bool:
    """Whether a rule's context speaks of vowels or consonants."""
    return not {VOWEL, CONSONANT}.isdisjoint("".join(split_source(rule.source)[1]))


def clean_vowels(vowels: str, forms: WordForms) -> str:
    """The letters among ``vowels``, in lower case and in order."""
    return "".join(sorted(set("".join(forms.key(forms.respell(vowel)) for vowel in nfc(vowels))).difference(" ,")))
