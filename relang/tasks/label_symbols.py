"""How a language model reads an acoustic model's labels: in which case, and which pairs of labels are one letter."""

from collections.abc import Callable
from functools import cache

import regex

from relang.errors import OptionError
from relang.lm.hybrid import Stepper
from relang.lm.tokens import EOS
from relang.tasks.search import Labels
from relang.text import DEFAULT_ORTHOGRAPHY, nfc

#: The text of one more label after the columns, which ends the sentence.
_END = "\n"
#: What may change the letter before it: a mark, the vowel or last consonant of a Hangul syllable, or a word's end.
_MODIFIER = regex.compile(rf"[\p{{M}}\u1161-\u11c2 {_END}]")
#: Labels that are mostly unknown must still write this share of the model's letters, by their probability.
_LEAST_COVERAGE = 0.25
#: Labels have one case if it has this many times more letters than the other. German capitals come with a small ß.
_FAR_MORE = 10


def as_model_reads(column_texts: list[str], stepper: Stepper) -> tuple[Labels, Callable[[str], str]]:
    """The labels in a model's symbols, and the function that puts a decoded text in its case."""
    texts, joins = _with_joined([*map(nfc, column_texts), _END])
    rules = stepper.tokenizer.orthography or DEFAULT_ORTHOGRAPHY
    written = set("".join(column_texts))
    capitals = sum(map(str.isupper, written))
    small_letters = sum(map(str.islower, written))
    in_capitals = capitals > _FAR_MORE * small_letters
    case: Callable[[str], str] = str
    letters = " ".join(set("".join(texts)))
    if in_capitals or small_letters > _FAR_MORE * capitals:  # They are read in the case that the model mostly has.
        case = max([rules.lower, rules.upper], key=lambda case: _coverage(case(letters), stepper))
    is_known = [stepper.ids.get(case(letter)) in stepper.letter_probs for letter in written if letter.isalpha()]
    if _coverage(case(letters), stepper) < _LEAST_COVERAGE and 2 * sum(is_known) < len(is_known):
        raise OptionError("the labels and the language model have few letters in common: are both for one language?")

    def symbols(text: str) -> list[int]:
        ids = stepper.ids_of_text(nfc(case(text.removesuffix(_END))))
        return [*ids, EOS] if text.endswith(_END) else ids

    return Labels.of(list(map(symbols, texts)), joins), case if in_capitals else str


def _coverage(letters: str, stepper: Stepper) -> float:
    """The share of a model's letters, by their probability, that are among some; 1 if it has none."""
    probs = stepper.letter_probs
    return sum(probs.get(i, 0) for i in set(stepper.ids_of_text(letters))) / sum(probs.values()) if probs else 1


def _with_joined(column_texts: list[str]) -> tuple[list[str], list[dict[int, int]]]:
    """The texts, followed by those that several of them make together, as ``e`` and a combining acute make ``é``.

    With each comes a mapping from the labels that it joins with to the label that they make.
    """
    texts = list(column_texts)
    labels = {text: label for label, text in enumerate(texts)}
    modifiers = [(label, text) for label, text in enumerate(texts) if _MODIFIER.fullmatch(text)]

    @cache
    def endings(letter: str) -> dict[int, str]:
        return {label: ending for label, modifier in modifiers if (ending := _modified(letter, modifier))}

    joins = []
    for text in texts:  # The list grows meanwhile, since a letter may take several marks.
        joined = {modifier: text[:-1] + ending for modifier, ending in endings(text[-1:]).items()}
        for new in joined.values():
            if labels.setdefault(new, len(texts)) == len(texts):
                texts.append(new)
        joins.append({modifier: labels[new] for modifier, new in joined.items()})
    return texts, joins


def _modified(letter: str, modifier: str) -> str | None:
    """How a model spells a letter with what follows it, unless that is as the two are spelled apart."""
    if letter == "Σ" and modifier.isspace():
        return "ς" + modifier
    composed = nfc(letter + modifier)
    return composed if letter and len(composed) == 1 else None
