"""Applying a rule set to running text."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import regex

from relang.adapt.transliteration.letter_rules import LetterRules
from relang.adapt.transliteration.rule_set import RuleSet
from relang.adapt.transliteration.rules import LETTER_KINDS, Rule
from relang.adapt.transliteration.word_forms import FORMAT_1_FORMS, copy_case
from relang.text import MARKERS, NUMBER, as_read, nfc
from relang.text.orthography import one_of

_CACHED_CHUNKS = 2**19
#: A chunk that holds an address or a marker stays as it is.
_NOT_WORDS = "|".join([r"://|\bwww\.", NUMBER, *MARKERS])
_FINAL_MARKS = ",.;:?!)"


class _Cache(dict[str, str]):
    """Remembers a function's results, and starts again when full. A hit is one dictionary look-up."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function

    def __missing__(self, key: str) -> str:
        if len(self) >= _CACHED_CHUNKS:
            self.clear()
        self[key] = value = self._function(key)
        return value


def with_name_positions(line: str) -> Iterator[tuple[str, bool]]:
    """Each chunk between spaces, and whether a capital there would mark a name: it does not start a sentence."""
    inside = False
    has_small_letters = not line.isupper()
    for chunk in line.split(" "):
        yield chunk, inside
        if chunk:
            inside = has_small_letters and (chunk[-1].isalnum() or chunk[-1] == ",")


class Rewriter:
    """Rewrites lines. Each distinct chunk, which is what stands between two spaces, is worked out once."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._reading = rules.reading
        self._orthography = rules.reading.orthography
        self._dictionary = rules.tables["dictionary"]
        self._letters = LetterRules(rules.tables, rules.vowels)
        self._caches = [_Cache(partial(self._cached_chunk, inside)) for inside in (False, True)]
        self._apostrophes = frozenset("'’" + self._orthography.apostrophes)

    @cached_property
    def _apostrophe_is_letter(self) -> bool:
        """It is if a letter rule reads one. Otherwise it ends a part of a word, as a hyphen does."""
        return any("'" in rule.source for rule in self._rules.rules(*LETTER_KINDS))

    @cached_property
    def _opening_quotes(self) -> frozenset[str]:
        return self._apostrophes.difference(self._orthography.initial_apostrophes if self._apostrophe_is_letter else "")

    @cached_property
    def _part(self) -> "regex.Pattern[str]":
        """A part of a word, and any apostrophe that ends it."""
        apostrophe = one_of("".join(self._apostrophes))
        letter = rf"[[{self._reading.letter}\p{{N}}]--{apostrophe}]"
        if self._apostrophe_is_letter:
            letter += rf"|{apostrophe}(?!$)|{one_of(self._orthography.final_apostrophes)}"
        return regex.compile(rf"((?:{letter})++)({apostrophe}?)", regex.V1)

    @cached_property
    def _not_words(self) -> "regex.Pattern[str]":
        mail_address = r"\w@\w+\.\w" if "@" in self._orthography.extra_letters else r"\w@\w"
        return regex.compile(one_of("") if self._reading == FORMAT_1_FORMS else f"{_NOT_WORDS}|{mail_address}")

    @cached_property
    def _final_marks(self) -> str:
        return "".join(mark for mark in _FINAL_MARKS if mark not in self._orthography.extra_letters)

    def __call__(self, line: str) -> str:
        line = as_read(line)
        if not self._rules.keep_capitalised or line.islower():
            return " ".join(map(self._caches[False].__getitem__, line.split(" ")))
        return " ".join([self._caches[inside and not chunk.islower()][chunk] for chunk, inside in self.chunks(line)])

    def chunks(self, line: str) -> Iterator[tuple[str, bool]]:
        """The arguments of `chunk` for a line as it is read."""
        if self._rules.keep_capitalised:
            return with_name_positions(line)
        return ((chunk, False) for chunk in line.split(" "))

    def chunk(self, chunk: str, inside: bool, fired: list[Rule] | None = None) -> str:
        """Rewrite a chunk, adding the rules that apply to ``fired``. If ``inside``, a capital marks a name."""
        if chunk.isalpha() and not self._orthography.splits_ideographs:
            return self._typed_word(chunk, inside, fired)
        if self._not_words.search(chunk):
            return chunk
        return self._reading.pattern.sub(lambda word: self._typed_word(word[0], inside, fired), chunk)

    def _cached_chunk(self, inside: bool, chunk: str) -> str:
        core = chunk.rstrip(self._final_marks)
        return self.chunk(chunk, inside) if core == chunk else self._caches[inside][core] + chunk[len(core) :]

    def _typed_word(self, typed: str, inside: bool, fired: list[Rule] | None) -> str:
        word = self._reading.respell(typed)
        rewritten = self._word(word, inside, fired) if word else word
        return typed if rewritten == word else rewritten

    def _word(self, word: str, inside: bool, fired: list[Rule] | None) -> str:
        """Rewrite a word by its entry, or else each of its parts between hyphens and apostrophes."""
        if (whole := self._look_up(word, fired)) is not None:
            return whole
        if word[0] in self._opening_quotes and len(word) > 1:
            # A pair of apostrophes around a word are quotation marks.
            end = len(word) - (len(word) > 2 and word[-1] in self._apostrophes)
            return word[0] + self._word(word[1:end], inside, fired) + word[end:]
        if word.isalpha() and self._apostrophes.isdisjoint(word):
            return self._spell(word, inside, fired)
        if self._reading.key(word) in self._rules.names:
            return self._name(word, fired)
        return self._parts(word, inside, fired)

    def _parts(self, word: str, inside: bool, fired: list[Rule] | None) -> str:
        def rewrite(part: "regex.Match[str]") -> str:
            letters, apostrophe = part.groups()
            if apostrophe and (elided := self._look_up(part[0], fired)) is not None:
                return elided if part.end() == len(word) or elided[-1] in self._apostrophes else f"{elided} "
            return (self._look_up(letters, fired) or self._spell(letters, inside, fired)) + apostrophe

        return self._part.sub(rewrite, word)

    def _look_up(self, word: str, fired: list[Rule] | None) -> str | None:
        key = self._reading.key(word)
        replacement = self._dictionary.get(key)
        if replacement is None:
            return None
        if fired is not None:
            fired.append(Rule("dictionary", key, replacement))
        return self._in_case_of(word, key, replacement)

    def _spell(self, letters: str, inside: bool, fired: list[Rule] | None) -> str:
        if self._reading.has_number(letters):
            return letters
        key = self._reading.key(letters)
        if key in self._rules.names or (inside and letters != letters.lower()):
            return self._name(letters, fired)
        if fired is not None:
            fired += [rule for *_, rule in self._letters.matches(key)]
        return nfc(self._in_case_of(letters, key, self._letters.rewrite(key)))

    def _name(self, word: str, fired: list[Rule] | None) -> str:
        if fired is not None:
            fired.append(Rule("name", key := self._reading.key(word), key))
        return word

    def _in_case_of(self, word: str, key: str, replacement: str) -> str:
        return replacement if word == key else copy_case(word, replacement, self._reading, self._rules.writing)
