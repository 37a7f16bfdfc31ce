"""Putting back the diacritics of a text that was typed without them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import regex

from relang._util.arrays import Numbering, offsets
from relang._util.caching import once_for_each
from relang.errors import InputError
from relang.lm import LanguageModel
from relang.lm.hybrid import HybridModel, Stepper, stepper_of
from relang.lm.tokens import BOS, EOS
from relang.tasks.search import Frames, Labels, Limits, Weights, search
from relang.text import DEFAULT_ORTHOGRAPHY, Orthography, nfc

#: Hypotheses recombine, so a wider beam changed nothing on any of the languages tried.
_LIMITS = Limits(results=1, beam=24, margin=15.0)
#: Whoever has typed a diacritic in a line seldom leaves out the same one there. This is the log of that chance:
#: of 0 to -5, the best for twelve languages with none, a fifth and half of their marks left out.
_LOG_OMISSION = -2.0

#: What shows that a run without spaces is an address, a domain or a file's name.
_ADDRESS_SIGN = r"@|://|(?i:www)\.|[a-z\d]\.[a-z]{2}"
#: What is decided at once: an address or an HTML entity, which stay as they are, or a character with its marks.
_UNIT = regex.compile(rf"(?<!\S)(?=\S*?(?:{_ADDRESS_SIGN}))\S+|&[A-Za-z]{{2,8}};|\P{{M}}\p{{M}}*|\p{{M}}+")
_LINE_ENDS = re.compile(r"([\n\r]+)")
#: Unicode names such as LATIN SMALL LETTER L WITH STROKE tell the letters that do not decompose.
_MARKED_NAME = re.compile(r"(.* LETTER .*?) WITH .*")
_OTHER_BASES = {"ı": "i", "ð": "d", "Ð": "D"}
_GREEK_CAPITAL = regex.compile(r"(?=\p{Greek})\p{Lu}")
_DIAERESIS = "\N{COMBINING DIAERESIS}"


def restore(model: LanguageModel, text: str) -> str:
    """See `LanguageModel.restore`."""
    if not isinstance(text, str):
        raise InputError(f"text must be a str, not {type(text).__name__}")
    pieces = _LINE_ENDS.split(text)
    pieces[::2] = map(_restorer(model).restore_line, pieces[::2])
    return "".join(pieces)


@once_for_each
def _restorer(model: LanguageModel) -> "_Restorer":
    return _Restorer(stepper_of(model), _marked_letters(model))


def without_diacritics(letter: str) -> str:
    """A letter, with any marks after it, as it is typed on a keyboard that has no diacritics.

    Examples
    --------
    >>> "".join(map(without_diacritics, "łệðйß"))
    'ledиß'
    """
    bare = nfc("".join(c for c in unicodedata.normalize("NFD", letter) if not _is_diacritic(c)))
    if len(bare) == 1 and (name := _MARKED_NAME.fullmatch(unicodedata.name(bare, ""))):
        try:
            return unicodedata.lookup(name[1])
        except KeyError:  # A few such letters have no plain form.
            return bare
    return _OTHER_BASES.get(bare, bare)


@lru_cache(10_000)
def _marks_of(letter: str) -> frozenset[str]:
    """The diacritics of a letter. One that does not come apart, such as ł, is its own."""
    parts, plain_parts = (set(unicodedata.normalize("NFD", form)) for form in (letter, without_diacritics(letter)))
    return frozenset(map(str.lower, parts - plain_parts))


def _as_written(letter: str, with_neighbours: list[str]) -> str:
    """A restored letter. In a word of capitals, Greek writes no accents but the diaeresis."""
    if _GREEK_CAPITAL.match(letter) and sum(map(str.isupper, with_neighbours)) > 1:
        plain = without_diacritics(letter)
        return nfc(plain + _DIAERESIS) if _DIAERESIS in _marks_of(letter) else plain
    return letter


def _is_diacritic(character: str) -> bool:
    """Whether a character is a combining mark. The vowel signs of Indic scripts, which are letters, are not."""
    return unicodedata.combining(character) > 0


def _marked_letters(model: LanguageModel) -> dict[str, list[str]]:
    """For each plain letter, the forms with diacritics that it has in a model, but for those that were borrowed."""
    model = model.character_model if isinstance(model, HybridModel) else model
    texts = list(model.vocabulary.difference(model.borrowed_words))
    if model.tokenizer.gives_characters:
        table = model.to_backoff()
        # A letter with a mark that Unicode has no composed form for, as in Yoruba, is an n-gram.
        is_mark = np.array([len(word) == 1 and _is_diacritic(word) for word in table.words])
        for level in range(1, min(table.order, 3) if is_mark.any() else 0):
            ngrams = table.index.ngrams(level, np.flatnonzero(is_mark[table.index.words[level]]))
            texts += ["".join(table.words[i] for i in ngram) for ngram in ngrams.tolist() if is_mark[ngram[1]]]
    forms = defaultdict(list)
    for letter in sorted(set(regex.findall(r"\p{L}\p{M}*", " ".join(texts)))):
        if (plain := without_diacritics(letter)) != letter:
            forms[plain].append(letter)
    return dict(forms)


class _Choice(NamedTuple):
    """A way to write a typed character, and the model's symbols for it."""

    text: str
    symbols: list[int]
    added_marks: frozenset[str]


@dataclass(frozen=True)
class _Restorer:
    """A search in which each character is a frame, and offers the forms that it may stand for."""

    stepper: Stepper
    marked_letters: dict[str, list[str]]

    def restore_line(self, line: str) -> str:
        typed = _UNIT.findall(line)
        # The model knows apostrophes and look-alike letters in one form only.
        respelled = _UNIT.findall(self._rules.respell(line))
        units = Numbering()
        unit_at = units.numbers(respelled if len(respelled) == len(typed) else typed)
        offers = [self._choices(unit) if len(unit) > 1 else self._character_choices(unit) for unit in units]
        if not any(choice.added_marks for offer in offers for choice in offer):
            return line

        typed_marks = frozenset().union(*map(_marks_of, set(typed)))

        def log_prob(choice: _Choice) -> float:
            return _LOG_OMISSION if choice.added_marks & typed_marks else 0.0

        choices = [choice for offer in offers for choice in sorted(offer, key=log_prob, reverse=True)]
        # Each choice is a label. One more frame offers one more label, which ends the sentence.
        labels = Labels.of([*(choice.symbols for choice in choices), [EOS]])
        bounds = offsets(np.array([*map(len, offers), 1]))
        unit_at = np.append(unit_at, len(offers))
        log_probs = np.array([*map(log_prob, choices), 0.0])
        frames = Frames(bounds[unit_at], bounds[unit_at + 1], np.arange(len(log_probs)), log_probs)
        paths, _ = search(self.stepper, self.stepper.state_after([BOS]), labels, frames, Weights(), _LIMITS)
        for place, label in enumerate(paths[0, :-1].tolist()):
            if choices[label].added_marks:
                typed[place] = _as_written(choices[label].text, typed[max(place - 1, 0) : place + 2])
        return "".join(typed)

    def _choices(self, unit: str) -> list[_Choice]:
        """The ways to write a typed character, itself first."""
        rules = self._rules
        # Pairs of what is written and what the model reads.
        readings = [(form, form) for form in [unit, *self.marked_letters.get(unit, [])]]
        if unit.isupper():
            # Even a model that has capitals has seen few words in capitals throughout, so it may read small letters.
            small = [unit.lower(), *self.marked_letters.get(unit.lower(), []), *(["ς"] if unit == "Σ" else [])]
            capitals = {form: rules.upper(form) for form in small}
            readings += [(text, form) for form, text in capitals.items() if unit in (text, without_diacritics(text))]
        case = rules.lower if self.stepper.tokenizer.standard_text else nfc
        distinct = dict.fromkeys((text, case(rules.clean(form))) for text, form in readings)
        return [
            _Choice(text, self.stepper.ids_of_text(form), frozenset() if text == unit else _marks_of(text))
            for text, form in distinct
        ]

    @cached_property
    def _character_choices(self) -> Callable[[str], list[_Choice]]:
        return cache(self._choices)

    @cached_property
    def _rules(self) -> Orthography:
        return self.stepper.tokenizer.orthography or DEFAULT_ORTHOGRAPHY
