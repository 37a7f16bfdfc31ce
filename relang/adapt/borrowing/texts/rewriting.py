"""Rewriting a donor as the target language, without letting it give away the held-out text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex

from relang.adapt.borrowing.texts.donor import Donor, Forms
from relang.adapt.borrowing.texts.overlap import copies, translations
from relang.adapt.borrowing.texts.target import Split, TargetText
from relang.adapt.transliteration import Transliterator
from relang.adapt.transliteration.learning import WordText, learn_from_words
from relang.lm.tokens import MARKERS, concatenate
from relang.text import NUMBER

#: Less likely dictionary entries are left to the letter rules. Chosen on the dev texts of the little benchmark.
_MIN_CONFIDENCE = 0.3


@dataclass(frozen=True, eq=False)
class RewrittenDonor:
    """The same lines before and after a transliterator, and how many held-out lines they seem to translate."""

    original: Donor
    rewritten: Donor
    transliterator: Transliterator
    translated_lines: int


def rewrite(
    donor: Donor, splits: Sequence[Split], transliterator: Transliterator | None, seed: int, progress: bool
) -> RewrittenDonor:
    """Rewrite a donor, by a transliterator that is given or else learned from the training text of the last split."""
    train = splits[-1].train
    marks: Mapping[str, str] = {}
    if transliterator is None:
        transliterator, marks = _learn(train, donor, seed, progress)
    rewritten = _rewritten(donor, transliterator, marks, train)

    held_out = [split.held_out.words for split in splits]
    bits = np.array([1 << split.number for split in splits], np.int8)
    lines, donor_lines = translations(concatenate(held_out), rewritten.words())
    hidden_in = np.zeros(len(donor.lines), np.int8)
    np.bitwise_or.at(hidden_in, donor_lines, np.repeat(bits, [text.lines for text in held_out])[lines])
    original_words = donor.words()
    for text, bit in zip(held_out, bits, strict=True):
        hidden_in[copies(text, original_words)] |= bit
    versions = replace(donor, hidden_in=hidden_in), replace(rewritten, hidden_in=hidden_in)
    return RewrittenDonor(*versions, transliterator, len(np.unique(lines)))


def without_copies(donor: Donor, texts: Sequence[TargetText | None]) -> Donor:
    """The donor without the lines that have the same words as a line of one of the texts."""
    given = [text.words for text in texts if text is not None]
    return donor.take(~copies(concatenate(given), donor.words())) if given else donor


def count_translated(text: TargetText | None, rewritten: Donor) -> int:
    """How many lines of a text a donor seems to translate."""
    return 0 if text is None else len(np.unique(translations(text.words, rewritten.words())[0]))


def _learn(target: TargetText, donor: Donor, seed: int, progress: bool) -> tuple[Transliterator, dict[str, str]]:
    """A transliterator into the target language, and what punctuation marks should become."""
    chunks = list(donor.forms.chunks)
    lines = (" ".join(map(chunks.__getitem__, line.tolist())) for line in donor.lines)
    related = WordText.of(donor.words(), target.word_tokenizer, lines)
    learned, marks = learn_from_words(target.word_text, related, seed=seed, progress=progress)
    return learned.confident(_MIN_CONFIDENCE), marks


def _rewritten(donor: Donor, transliterator: Transliterator, marks: Mapping[str, str], target: TargetText) -> Donor:
    """A chunk that became a word of just one fold gets a second form, by the letter rules alone."""
    punctuate = _punctuation_rewriter(marks)

    def form(chunk: str, rules: Transliterator) -> Sequence[str]:
        if chunk in MARKERS or NUMBER in chunk:
            return (chunk,)
        written = punctuate(rules(chunk))
        # The tokens of a user's function stand in for chunks, and may hold spaces of their own.
        return written.split() if chunk.split() == [chunk] else (written,)

    chunks = list(donor.forms.chunks)
    forms = Forms()
    second_forms = forms.add([form(chunk, transliterator) for chunk in chunks])
    leaking = np.flatnonzero(forms.having(frozenset().union(*target.fold_words), target.word_tokenizer))
    letter_rules = transliterator.rules_only()
    second_forms[leaking] = forms.add([form(chunks[number], letter_rules) for number in leaking.tolist()])
    return replace(donor, forms=forms, second_forms=second_forms)


def _punctuation_rewriter(marks: Mapping[str, str]) -> Callable[[str], str]:
    """Replaces one punctuation mark by another, except inside a word or a number. An apostrophe may be a letter."""
    single = {old: new for old, new in marks.items() if old != new and regex.fullmatch(r"[^\w\s']{2}", old + new)}
    if not single:
        return str
    pattern = regex.compile(r"(?<!\w)\L<marks>|\L<marks>(?!\w)", marks=list(single))
    return lambda chunk: chunk if chunk.isalpha() else pattern.sub(lambda found: single[found[0]], chunk)
