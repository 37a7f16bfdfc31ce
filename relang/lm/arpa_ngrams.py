"""The n-gram lines of an ARPA file: parsing them, and making a model of them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from relang._util.decimals import parse_numbers
from relang._util.fields import Fields, FieldTable, space_table, split_fields
from relang._util.types import Bools, Floats, Ints
from relang.errors import InputError
from relang.lm.backoff import NEVER, Backoff, from_rows
from relang.lm.index import index_ngrams
from relang.lm.words import BOS, EOS, SPECIALS, UNK, Respelled, WordTable, own_names, vocabulary_of

#: What stands in for a probability or a back-off weight of zero, so that every score is finite.
FLOOR = -7.0
#: A log10 value under this means zero. SRILM writes -99, and the CMU toolkit -98.9999 or -99.99.
_ZERO = -98.9
# Only spaces and tabs separate fields: someone else's words may hold any other white space.
_SPACES = space_table(b" \t")


class NgramLines(NamedTuple):
    """N-grams of one order, as rows of word numbers, with their log10 values and their lines in the file."""

    ngrams: Ints
    probs: Floats
    bows: Floats
    lines: Ints

    def only(self, rows: Bools | Ints) -> "NgramLines":
        return NgramLines(self.ngrams[rows], self.probs[rows], self.bows[rows], self.lines[rows])


def joined(parts: Iterable[NgramLines]) -> NgramLines:
    return NgramLines._make(np.concatenate(column) for column in zip(*parts, strict=True))


def line_error(name: str, line: int, problem: str) -> InputError:
    return InputError(f"{name}, line {line}: {problem}")


class NgramParser:
    """Parses the sections of one file. With ``normalise``, its words are matched in NFC, the form of all text."""

    def __init__(self, name: str, *, normalise: bool) -> None:
        self._name, self._normalise = name, normalise
        self._words = FieldTable()

    def parse(self, order: int, piece: tuple[bytes, int]) -> NgramLines:
        """Parse some lines, given with the number of the first."""
        fields = split_fields(piece[0], _SPACES)
        widths = np.diff(fields.line_starts)
        filled = np.flatnonzero(widths)
        lines, widths, firsts = piece[1] + filled, widths[filled], fields.line_starts[filled]
        self._require((widths == order + 1) | (widths == order + 2), lines, f"expected a number and {order} word(s)")
        spans = fields.spans.take(np.column_stack([firsts + n for n in range(1, order + 1)]).ravel(), axis=0)
        ngrams = (self._words.add if order == 1 else self._words.find)(fields.data, spans).reshape(-1, order)
        if ngrams.min(initial=0) < 0:
            self._require(ngrams.min(axis=1) >= 0, lines, "a word of this n-gram is not among the unigrams")
        probs, bows, has_bow = self._numbers(fields, firsts, lines), np.zeros(len(lines)), widths == order + 2
        bows[has_bow] = self._numbers(fields, firsts[has_bow] + order + 1, lines[has_bow])
        self._require(probs < 1e-3, lines, "a log probability is above zero")
        return NgramLines(ngrams, probs.clip(max=0), bows, lines)

    def _numbers(self, fields: Fields, which: Ints, lines: Ints) -> Floats:
        numbers = parse_numbers(fields, which)
        self._require(numbers < -NEVER, lines, "a log probability or back-off weight is not a number below 99")
        numbers[numbers < _ZERO] = FLOOR
        return numbers

    def _require(self, good: Bools, lines: Ints, problem: str) -> None:
        if not good.all():
            raise line_error(self._name, int(lines[np.argmin(good)]), problem)

    def model(self, sections: list[NgramLines]) -> Backoff:
        """The model of the parsed sections, which it uses up."""
        written = self._words.texts()
        names = own_names(written, normalise=self._normalise)
        spellings = {name: word for name, word in zip(names, written, strict=True) if name != word}
        words = Respelled(vocabulary_of(names), spellings)
        ids = WordTable(words).ids(names)
        for level, section in enumerate(sections):
            section.ngrams[:] = ids.take(section.ngrams)
            if level and (impossible := section.ngrams[:, 1:] == BOS).any():  # Some toolkits list "<s> <s>".
                sections[level] = section.only(~impossible.any(axis=1))
        sections[0] = _with_each_special_once(sections[0])
        index, rows = index_ngrams(len(words), [section.ngrams for section in sections])
        model = from_rows(words, index, rows, [part.probs for part in sections], [part.bows for part in sections])
        for level, section in enumerate(sections):
            # Where an n-gram is listed twice, one line's values have replaced the other's.
            kept = model.probs[level][rows[level]] == section.probs
            if level < len(model.bows):
                kept &= model.bows[level][rows[level]] == section.bows
            if level == 0:
                kept |= rows[0] == BOS
            self._require(kept, section.lines, "this n-gram is listed twice, with different values")
        return model


def _with_each_special_once(unigrams: NgramLines) -> NgramLines:
    """Keep the first line of each of ``SPECIALS``, as KenLM does. An absent ``<unk>`` gets what the others leave."""
    ids = unigrams.ngrams[:, 0]
    kept = ids > EOS
    kept[np.unique(ids, return_index=True)[1]] = True
    unigrams = unigrams.only(kept)
    spare = np.log10(max(1 - (10 ** unigrams.probs[ids[kept] != BOS]).sum(), 10**FLOOR))
    absent = np.array([i for i in range(len(SPECIALS)) if i not in ids], np.int32)
    added = (absent[:, None], np.where(absent == UNK, spare, FLOOR), np.zeros(len(absent)), np.zeros(len(absent), int))
    return joined([unigrams, NgramLines._make(added)])
