"""The plain-text format of a transliterator."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import regex

from relang.adapt.transliteration.rules import KINDS, clean_rule
from relang.errors import InputError

FORMAT_VERSION = 1
_NOTHING = "∅"
_ARROW = regex.compile("->|→")
_SETTING = regex.compile(r"(format|source|target)\s*:\s*(.*)", regex.IGNORECASE)


@dataclass
class RuleFile:
    """The contents of a rule file: its settings, and for each kind of rule a table."""

    settings: dict[str, str] = field(default_factory=dict)
    tables: dict[str, dict[str, str]] = field(default_factory=lambda: {kind: {} for kind in KINDS})
    _section: str | None = None
    _lines: dict[tuple[str, str], int] = field(default_factory=dict)

    @classmethod
    def parse(cls, lines: Iterable[str], name: str) -> "RuleFile":
        """Read a rule file. An error gives ``name`` and the line."""
        contents = cls()
        for number, line in enumerate(lines, 1):
            if text := line.partition("#")[0].strip():
                try:
                    contents._read(text, number)
                except InputError as error:
                    raise InputError(f"{name}, line {number}: {error}") from None
        if not contents.settings:
            raise InputError(f"{name} is empty: a rule file starts with the line 'format: {FORMAT_VERSION}'")
        return contents

    def _read(self, text: str, number: int) -> None:
        setting = _SETTING.fullmatch(text)
        if not self.settings and not (setting and setting[1].lower() == "format"):
            raise InputError(f"a rule file starts with the line 'format: {FORMAT_VERSION}'")
        if setting:
            self._read_setting(setting[1].lower(), setting[2])
        elif text.startswith("["):
            self._section = text[1:].removesuffix("]").strip().lower()
            if self._section not in KINDS or not text.endswith("]"):
                raise InputError(f"{text!r} is not a section: choose from {', '.join(f'[{k}]' for k in KINDS)}")
        else:
            self._read_rule(text, number)

    def _read_setting(self, key: str, value: str) -> None:
        if key in self.settings:
            raise InputError(f"'{key}:' is given twice")
        if key == "format" and value != str(FORMAT_VERSION):
            raise InputError(f"format {value!r} is not known: this release of relang reads format {FORMAT_VERSION}")
        self.settings[key] = value

    def _read_rule(self, text: str, number: int) -> None:
        sides = [side.strip() for side in _ARROW.split(text)]
        if len(sides) != 2:
            raise InputError(f"{text!r} is not a rule: write one to a line, as 'letters -> letters'")
        if self._section is None:
            raise InputError("a rule must come under a section heading, such as [dictionary] or [general]")
        if not sides[1]:
            raise InputError(f"nothing follows the arrow: to delete letters, write {_NOTHING} or 0 there")
        kind, source, target = clean_rule(self._section, sides[0], "" if sides[1] in (_NOTHING, "0") else sides[1])
        first = self._lines.setdefault((kind, source), number)
        if self.tables[kind].setdefault(source, target) != target:
            raise InputError(f"line {first} already rewrites {source!r} in another way: remove one of the two")


def format_rules(languages: Mapping[str, str | None], tables: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
    """Yield the lines of a rule file."""
    yield "# relang transliteration rules. A word in the dictionary is replaced whole. In any other word the longest"
    yield "# final rule applies, then the longest initial rule, then general rules from left to right."
    yield f"format: {FORMAT_VERSION}"
    yield from (f"{side}: {name}" for side, name in languages.items() if name)
    for kind in KINDS:
        yield f"\n[{kind}]"
        yield from (f"{source} -> {target or _NOTHING}" for source, target in tables[kind].items())
