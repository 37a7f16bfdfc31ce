"""The plain-text file of a transliterator.

Format 2 adds contexts, confidences, names and orthographies to format 1. Format 3 lets digits and signs be letters.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import regex

from relang.adapt.transliteration.rule_set import RuleSet, clean_vowels, needs_vowels
from relang.adapt.transliteration.rules import KINDS, NOTHING, Rule, clean_rule, clean_word
from relang.adapt.transliteration.word_forms import FORMAT_1_FORMS, WordForms
from relang.errors import InputError
from relang.text import Orthography

_FORMATS = ("1", "2", "3")
_FIRST_LINE = "a rule file starts with the line 'format: 2'"
_SECTIONS = (*KINDS, "names")
_FORMAT_2_SETTINGS = ("vowels", "keep capitalised", "source orthography", "target orthography")
_SETTING = regex.compile(rf"(format|source|target|{'|'.join(_FORMAT_2_SETTINGS)})\s*:\s*(.*)", regex.IGNORECASE)
_ARROW = regex.compile("->|→")
_CONFIDENCE = regex.compile(r"\(([^()]*)\)$")
_HEADER = """\
# relang transliteration rules. A word in the dictionary is replaced whole. In any other word the longest
# final rule applies, then the longest initial rule, then general rules from left to right."""
_FORMAT_2_HEADER = """\
# "s -> z / V _ V" rewrites s between vowels. C is any other letter, and ^ and $ are the edges of the word.
# A number in brackets is the confidence of a learned rule."""


def parse_rules(lines: Iterable[str], name: str) -> RuleSet:
    """Read a rule file. An error gives ``name`` and the line."""
    reader = _RuleReader(name)
    for number, line in enumerate(lines, 1):
        if text := line.partition("#")[0].strip():
            with reader.at(number):
                reader.read(text, number)
    if not reader.settings:
        raise InputError(f"{name} is empty: {_FIRST_LINE}")
    return reader.rule_set()


class _RuleReader:
    """Sorts the lines first, since the orthographies that give the rules their normal form may come last."""

    def __init__(self, name: str) -> None:
        self.settings: dict[str, str] = {}
        self._name = name
        self._section = ""
        self._setting_lines: dict[str, int] = {}
        self._lines: list[tuple[int, str, str]] = []

    @contextmanager
    def at(self, number: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._name}, line {number}: {error}") from None

    def read(self, text: str, number: int) -> None:
        setting = _SETTING.fullmatch(text)
        if not self.settings and not (setting and setting[1].lower() == "format"):
            raise InputError(_FIRST_LINE)
        if setting:
            self._read_setting(setting[1].lower(), setting[2], number)
        elif text.startswith("["):
            self._section = text[1:].removesuffix("]").strip().lower()
            if self._section not in _SECTIONS or not text.endswith("]"):
                raise InputError(f"{text!r} is not a section: choose from {', '.join(f'[{s}]' for s in _SECTIONS)}")
            self._check_format(self._section == "names", "[names]")
        elif not self._section:
            raise InputError("a rule must come under a section heading, such as [dictionary] or [general]")
        else:
            self._lines.append((number, self._section, text))

    def _read_setting(self, key: str, value: str, number: int) -> None:
        if key in self.settings:
            raise InputError(f"'{key}:' is given twice")
        if key == "format" and value not in _FORMATS:
            raise InputError(f"format {value!r} is not known: this release of relang reads formats 1 to 3")
        if key == "keep capitalised" and value.lower() not in ("yes", "no"):
            raise InputError(f"'{key}:' is followed by yes or no, not {value!r:.80}")
        self.settings[key] = value
        self._setting_lines[key] = number
        self._check_format(key in _FORMAT_2_SETTINGS, f"'{key}:'")

    def _check_format(self, is_new: bool, what: str) -> None:
        if is_new and self.settings["format"] == "1":
            raise InputError(f"{what} needs format 2: change the first line to 'format: 2'")

    def rule_set(self) -> RuleSet:
        reading = self._forms("source", 0)
        writing = self._forms("target", -1)
        tables: dict[str, dict[str, str]] = {kind: {} for kind in KINDS}
        vowels = clean_vowels(self.settings.get("vowels", ""), reading)
        names = set()
        confidences = {}
        first_lines: dict[tuple[str, str], int] = {}
        for number, section, text in self._lines:
            with self.at(number):
                if section == "names":
                    names.add(clean_word(text, reading, "a name"))
                    continue
                rule, confidence = self._rule(section, text, reading, writing)
                first = first_lines.setdefault(rule[:2], number)
                if tables[section].setdefault(rule.source, rule.target) != rule.target:
                    raise InputError(
                        f"line {first} already rewrites {rule.source!r} in another way: remove one of the two"
                    )
                if not vowels and needs_vowels(rule):
                    raise InputError("V and C need to know the vowels: add a line such as 'vowels: aeiou'")
                if confidence is not None:
                    confidences[rule] = confidence
        keep = self.settings.get("keep capitalised", "").lower() == "yes"
        languages = (self.settings.get(side) or None for side in ("source", "target"))
        return RuleSet(tables, reading, writing, confidences, frozenset(names), keep, vowels, *languages)

    def _forms(self, language: str, side: int) -> WordForms:
        key = f"{language} orthography"
        if self.settings["format"] == "1":
            return FORMAT_1_FORMS
        if key not in self.settings:
            return WordForms.for_words(_ARROW.split(text)[side] for *_, text in self._lines)
        with self.at(self._setting_lines[key]):
            try:
                return WordForms(Orthography.from_data(json.loads(self.settings[key])))
            except (ValueError, RecursionError):
                raise InputError(f"the {key} is damaged: delete the line to use the common rules") from None

    def _rule(self, kind: str, text: str, reading: WordForms, writing: WordForms) -> tuple[Rule, float | None]:
        sides = _ARROW.split(text)
        if len(sides) != 2:
            raise InputError(f"{text!r:.80} is not a rule: write one to a line, as 'letters -> letters'")
        bracket = _CONFIDENCE.search(sides[1])
        target, slash, context = (sides[1][: bracket.start()] if bracket else sides[1]).partition("/")
        self._check_format(bool(bracket or slash), "a context or a confidence")
        if not (target := target.strip()):
            raise InputError(f"nothing follows the arrow: to delete letters, write {NOTHING} or 0 there")
        if slash and kind == "dictionary":
            raise InputError("a dictionary entry has one translation, and no context")
        source = sides[0].strip() + slash + context
        deletes = target == NOTHING or (target == "0" and "0" not in writing.orthography.extra_letters)
        rule = clean_rule(kind, source, "" if deletes else target, reading, writing)
        return rule, _confidence(bracket[1]) if bracket else None


def _confidence(text: str) -> float:
    if not regex.fullmatch(r"\s*(?:1(?:[.,]0*)?|0|0?[.,][0-9]+)\s*", text):
        raise InputError(f"a confidence is a number from 0 to 1, not {text!r:.80}: a remark goes after '#'")
    return float(text.replace(",", "."))


def format_rules(rules: RuleSet) -> Iterator[str]:
    """Yield the lines of a rule file. Rules that were read in format 1 stay in it, and 3 is used only if needed."""
    is_old = rules.reading == FORMAT_1_FORMS
    yield _HEADER if is_old else f"{_HEADER}\n{_FORMAT_2_HEADER}"
    has_extra_letters = rules.reading.orthography.extra_letters or rules.writing.orthography.extra_letters
    yield f"format: {1 if is_old else 3 if has_extra_letters else 2}"
    settings = {"source": rules.source, "target": rules.target, "vowels": rules.vowels}
    yield from (f"{key}: {value}" for key, value in settings.items() if value)
    if rules.keep_capitalised:
        yield "keep capitalised: yes"
    for kind in KINDS:
        yield f"\n[{kind}]"
        for rule in rules.rules(kind):
            yield f"{rule.text}  ({rules.confidences[rule]:.2f})" if rule in rules.confidences else rule.text
    if is_old:
        return
    yield "\n[names]"
    yield from sorted(rules.names)
    yield "\n# Where each language's words begin and end, and which ways of typing them are the same."
    for language, forms in (("source", rules.reading), ("target", rules.writing)):
        # A hash would start a comment.
        yield f"{language} orthography: " + json.dumps(forms.orthography.to_data()).replace("#", r"\u0023")
