"""Putting back the diacritics of a text that was typed without them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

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

#: What is decided at once: an address, which stays as it is, or a character with its marks.
_UNIT = regex.compile(r"(?<!\S)[^\s@/]*+(?:@|(?<=:)//|(?<=\bwww\.[^\s@/]*))\S*|\P{M}\p{M}*|\p{M}+")
_LINE_ENDS = re.compile(r"([\n\r]+)")
#: Unicode names such as LATIN SMALL LETTER L WITH STROKE tell the letters that do not decompose.
_MARKED_NAME = re.compile(r"(.* LETTER .*?) WITH .*")
_OTHER_BASES = {"ı": "i", "ð": "d", "Ð": "D"}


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


@dataclass(frozen=True)
class _Restorer:
    """A search in which each character is a frame, and offers the forms that it may stand for."""

    stepper: Stepper
    marked_letters: dict[str, list[str]]

    def restore_line(self, line: str) -> str:
        typed = _UNIT.findall(line)
        # The model knows apostrophes and look-alike letters in one form only.
        respelled = _UNIT.findall(self._rules.respell(line))
        numbering = Numbering()
        kinds = numbering.numbers(respelled if len(respelled) == len(typed) else typed)
        choices = [self._choices(unit) if len(unit) > 1 else self._character_choices(unit) for unit in numbering]
        if all(len(forms) == 1 for forms in choices):
            return line

        texts = [text for forms in choices for text in forms]
        labels = Labels.of([*(ids for forms in choices for ids in forms.values()), [EOS]])
        bounds = offsets(np.array([*map(len, choices), 1]))
        kinds = np.append(kinds, len(choices))
        frames = Frames(bounds[kinds], bounds[kinds + 1], np.arange(bounds[-1]), np.zeros(bounds[-1]))
        paths, _ = search(self.stepper, self.stepper.state_after([BOS]), labels, frames, Weights(), _LIMITS)
        for place in np.flatnonzero(paths[0] != frames.starts).tolist():
            typed[place] = texts[paths[0, place]]
        return "".join(typed)

    def _choices(self, unit: str) -> dict[str, list[int]]:
        """The ways to write a typed character, itself first, each with its symbols."""
        lower = unit.lower()
        forms = self.marked_letters.get(unit, [])
        if unit != lower:  # The capital of i itself may have a dot.
            forms = [*forms, *map(self._rules.upper, [lower, *self.marked_letters.get(lower, [])])]
        forms = [unit, *(form for form in forms if without_diacritics(form) == unit)]
        case = self._rules.lower if self.stepper.tokenizer.standard_text else nfc
        return {form: self.stepper.ids_of_text(case(self._rules.clean(form))) for form in forms}

    @cached_property
    def _character_choices(self) -> Callable[[str], dict[str, list[int]]]:
        return cache(self._choices)

    @cached_property
    def _rules(self) -> Orthography:
        return self.stepper.tokenizer.orthography or DEFAULT_ORTHOGRAPHY
