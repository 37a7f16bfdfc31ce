"""The transliterator: a dictionary and letter rules, applied to running text."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from importlib import resources
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import regex

from relang._util.writing import write_lines
from relang.adapt.transliteration.case import copy_case
from relang.adapt.transliteration.rule_file import RuleFile, format_rules
from relang.adapt.transliteration.rules import KINDS, LETTERS, WORD, LetterRules, Rule, clean_rule, lookup_form
from relang.errors import InputError, OptionError
from relang.text import Corpus, read_lines

if TYPE_CHECKING:
    import pandas as pd

_BUILTIN = {("it", "es"), ("pt", "es")}
_SHORT_CODES = {"ita": "it", "por": "pt", "spa": "es"}
_CACHED_TYPES = 2**19
# Letters that touch a digit (A5, mp3) are a code, not a word.
_WORD_OR_CODE = regex.compile(rf"(?P<code>[\p{{L}}\p{{M}}]*+\p{{N}}[\p{{L}}\p{{M}}\p{{N}}]*)|{WORD.pattern}(?!\p{{N}})")
_PART = regex.compile(rf"({LETTERS.pattern})(['’]?)([·-]?)")


class _Memo(dict[str, str]):
    """Remembers a function's results, and starts again when full. A hit is one dictionary look-up."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function

    def __missing__(self, key: str) -> str:
        if len(self) >= _CACHED_TYPES:
            self.clear()
        self[key] = value = self._function(key)
        return value


class Transliterator:
    """Rewrites text word by word, keeping capitals, punctuation and spacing.

    A word in the dictionary is replaced whole. In any other word the longest final rule applies, then the longest
    initial rule, then general rules from left to right, longest first. No letter is rewritten twice.

    Parameters
    ----------
    dictionary : mapping, optional
        Word to replacement, which may be several words.
    final, initial, general : mapping, optional
        Letters to letters, at the end of a word, at its start, and anywhere.
    source, target : str, optional
        Names of the two languages.

    References
    ----------
    Currey and Karakanta (2016), Using Related Languages to Enhance Statistical Language Models.

    Examples
    --------
    >>> to_es = Transliterator({"nel": "en el"}, final={"tà": "dad"}, initial={"qua": "cua"})
    >>> to_es("Nel 2000: qualità!")
    'En el 2000: cualidad!'
    """

    def __init__(
        self,
        dictionary: Mapping[str, str] | None = None,
        *,
        final: Mapping[str, str] | None = None,
        initial: Mapping[str, str] | None = None,
        general: Mapping[str, str] | None = None,
        source: str | None = None,
        target: str | None = None,
    ) -> None:
        self.source, self.target = _language_name(source), _language_name(target)
        given = (dictionary, final, initial, general)
        self._tables = {kind: _clean_table(kind, table) for kind, table in zip(KINDS, given, strict=True)}
        self._letters = LetterRules(*(self._tables[kind] for kind in KINDS[1:]))
        self._chunks = _Memo(self._chunk)

    @classmethod
    def builtin(cls, source: str, target: str) -> "Transliterator":
        """Return a bundled, model-written set: Italian or Portuguese to Spanish.

        Examples
        --------
        >>> Transliterator.builtin("it", "es")("Però la Spagna è grande")
        'Pero la España es grande'
        """
        pair = tuple(_SHORT_CODES.get(code, code) for code in (str(source).lower(), str(target).lower()))
        if pair not in _BUILTIN:
            raise OptionError(
                f"no rules from {source!r} to {target!r} are bundled, only 'it' and 'pt' to 'es': "
                "relang.learn_transliterator learns them for any pair"
            )
        with resources.as_file(resources.files(__package__) / "builtin" / f"{'-'.join(pair)}.txt") as path:
            return cls.load(path)

    @classmethod
    def load(cls, path: str | PathLike[str], *, encoding: str | None = None) -> "Transliterator":
        """Read a rule file. A mistake in it raises `InputError` with its line number."""
        contents = RuleFile.parse(read_lines(Path(path), encoding), str(path))
        return cls(**contents.tables, source=contents.settings.get("source"), target=contents.settings.get("target"))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the rules as a text file that can be edited and loaded again."""
        write_lines(path, format_rules({"source": self.source, "target": self.target}, self._tables))

    @property
    def dictionary(self) -> Mapping[str, str]:
        """The dictionary, read-only."""
        return MappingProxyType(self._tables["dictionary"])

    @property
    def rules(self) -> list[Rule]:
        """The letter rules: final, then initial, then general."""
        return [Rule(kind, *sides) for kind in KINDS[1:] for sides in self._tables[kind].items()]

    def dictionary_only(self) -> "Transliterator":
        """Return a copy without the letter rules."""
        return Transliterator(self.dictionary, source=self.source, target=self.target)

    def rules_only(self) -> "Transliterator":
        """Return a copy without the dictionary."""
        return Transliterator(**{**self.__getstate__(), "dictionary": None})

    def with_words(self, dictionary: Mapping[str, str]) -> "Transliterator":
        """Return a copy with these dictionary entries added or replaced."""
        merged = {**self.dictionary, **_clean_table("dictionary", dictionary)}
        return Transliterator(**{**self.__getstate__(), "dictionary": merged})

    def without(self, rule: Rule) -> "Transliterator":
        """Return a copy that lacks one rule or dictionary entry."""
        table = dict(self._tables.get(rule.kind, {}))
        if table.pop(rule.source, None) != rule.target:
            raise OptionError(f"this transliterator has no rule '{rule}'")
        return Transliterator(**{**self.__getstate__(), rule.kind: table})

    def __call__(self, sentence: str) -> str:
        """Return ``sentence`` transliterated."""
        if not isinstance(sentence, str):
            raise InputError(f"a transliterator takes one str, not {type(sentence).__name__}: use .convert(lines)")
        return " ".join(map(self._chunks.__getitem__, unicodedata.normalize("NFC", sentence).split(" ")))

    def convert(self, lines: Iterable[str]) -> list[str]:
        """Return each of ``lines`` transliterated."""
        if isinstance(lines, str | PathLike):
            raise InputError("convert takes a list of lines: use relang.transliterate for a whole text or a file")
        return list(map(self, lines))

    def explain(self, word: str) -> "pd.DataFrame":
        """List the rules that fire on ``word``, in the order in which they apply.

        Examples
        --------
        >>> Transliterator.builtin("it", "es").explain("qualità")
              word     kind source target    result
        0  qualità    final     tà    dad  cualidad
        1  qualità  initial    qua    cua  cualidad
        """
        import pandas as pd

        rows = [(typed, *rule, self(typed)) for typed in word.split() for rule in self.fired(typed)]
        return pd.DataFrame(rows, columns=["word", *Rule._fields, "result"])

    def fired(self, text: str) -> list[Rule]:
        """Return the rules that fire on the words of ``text``: `explain` as a plain list."""
        fired: list[Rule] = []
        for match in _WORD_OR_CODE.finditer(unicodedata.normalize("NFC", text)):
            if not match["code"]:
                self._word(match[0], fired)
        return fired

    def ablation(self, related: Corpus, *, dev: Corpus, **options: Any) -> "pd.DataFrame":
        """Measure what each rule does for dev perplexity, by leaving it out.

        Parameters
        ----------
        related : corpus
            Text in the source language. One model is trained on it for each rule, so a sample is enough.
        dev : corpus
            Text in the target language.
        **options
            ``entries`` (how many of the most used dictionary entries get a row of their own; 0 by default),
            ``order``, ``tokenizer``, ``encoding`` and ``progress``.

        Returns
        -------
        pandas.DataFrame
            ``kind``, ``source``, ``target``; ``uses`` in ``related``; ``perplexity`` without the rule, on one
            vocabulary for all rows; and its ``change`` in percent, positive if the rule helps. The first rows leave
            out nothing, the whole dictionary, all letter rules, and everything.
        """
        from relang.adapt.transliteration.ablation import ablation_table

        return ablation_table(self, related, dev, **options)

    def _chunk(self, chunk: str) -> str:
        """Convert what stands between two spaces."""
        core = chunk.rstrip(",.;:?!)")
        if core != chunk:
            return self._chunks[core] + chunk[len(core) :]
        return self._word(chunk) if chunk.isalpha() else _WORD_OR_CODE.sub(self._replace, chunk)

    def _replace(self, match: "regex.Match[str]") -> str:
        return match[0] if match["code"] else self._word(match[0])

    def _word(self, word: str, fired: list[Rule] | None = None) -> str:
        """Convert one word; failing a dictionary entry, each of its parts between hyphens and apostrophes."""
        if (whole := self._look_up(word, fired)) is not None:
            return whole
        if word.isalpha():
            return self._spell(word, fired)
        parts = []
        for part in _PART.finditer(word):
            letters, apostrophe, hyphen = part.groups()
            elided = self._look_up(letters + apostrophe, fired) if apostrophe else None
            if elided is None:
                parts.append((self._look_up(letters, fired) or self._spell(letters, fired)) + apostrophe + hyphen)
            else:
                parts.append(elided if part.end() == len(word) or elided.endswith(("'", "’")) else f"{elided} ")
        return "".join(parts)

    def _look_up(self, word: str, fired: list[Rule] | None) -> str | None:
        key = lookup_form(word)
        replacement = self._tables["dictionary"].get(key)
        if replacement is None:
            return None
        if fired is not None:
            fired.append(Rule("dictionary", key, replacement))
        return word if replacement == key else copy_case(word, replacement)

    def _spell(self, letters: str, fired: list[Rule] | None) -> str:
        if fired is not None:
            fired += self._letters.fired(letters.lower())
        return unicodedata.normalize("NFC", copy_case(letters, self._letters.rewrite(letters.lower())))

    def __getstate__(self) -> dict[str, Any]:
        return {**self._tables, "source": self.source, "target": self.target}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Transliterator.__init__(self, **state)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Transliterator) and self.__getstate__() == other.__getstate__()

    def __repr__(self) -> str:
        languages = f"{self.source or '?'} to {self.target or '?'}: " if self.source or self.target else ""
        return f"<Transliterator {languages}{len(self.dictionary):,} words, {len(self.rules):,} rules>"


def _language_name(name: str | None) -> str | None:
    if name is None:
        return None
    if not isinstance(name, str) or "#" in name or not name.isprintable():
        raise OptionError(f"{name!r} cannot name a language: give one line of text without '#'")
    return name.strip() or None


def _clean_table(kind: str, table: Mapping[str, str] | None) -> dict[str, str]:
    if table is not None and not hasattr(table, "items"):
        raise InputError(f"{kind} must be a mapping, not {type(table).__name__}: Transliterator.load reads a file")
    cleaned: dict[str, str] = {}
    for sides in () if table is None else table.items():
        _, source, target = clean_rule(kind, *sides)
        if cleaned.setdefault(source, target) != target:
            raise InputError(f"{kind} rewrites {source!r} as both {cleaned[source]!r} and {target!r}: remove one")
    return cleaned
