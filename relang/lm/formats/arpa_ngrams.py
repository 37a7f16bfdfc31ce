"""The n-gram lines of an ARPA file: parsing them, and making a model of them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from relang._util.decimals import parse_numbers
from relang._util.fields import Fields, FieldTable, space_table, split_fields
from relang._util.parallel import thread_map
from relang._util.types import Bools, Floats, Ints
from relang.errors import InputError
from relang.lm.formats.written_words import read_words
from relang.lm.ngrams import NEVER, Backoff, index_ngrams
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, WordTable

#: What stands in for a probability or a back-off weight of zero, so that every score is finite.
FLOOR = -7.0
#: A log10 value under this means zero. SRILM writes -99, and the CMU toolkit -98.9999 or -99.99.
_ZERO = -98.9
# Only spaces and tabs separate fields: someone else's words may hold any other white space.
_SPACES = space_table(b" \t")
_NO_LINES = (b"", 0)


class NgramLines(NamedTuple):
    """N-grams of one order, as rows of word ids, with their log10 values and their lines in the file."""

    ngrams: Ints
    probs: Floats
    bows: Floats
    lines: Ints

    def only(self, rows: Bools) -> "NgramLines":
        return NgramLines(self.ngrams[rows], self.probs[rows], self.bows[rows], self.lines[rows])


def _joined(parts: Iterable[NgramLines]) -> NgramLines:
    return NgramLines._make(np.concatenate(column) for column in zip(*parts, strict=True))


def line_error(name: str, line: int, problem: str) -> InputError:
    return InputError(f"{name}, line {line}: {problem}")


class NgramParser:
    """Parses the sections of one file, unigrams first. Each comes in pieces of lines, with the number of the first."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._written = FieldTable()  # The words as the file has them, and the id of each.
        self._ids: Ints = np.empty(0, np.int32)
        self._words: Sequence[str] = ()
        self._levels: list[list[NgramLines]] = []

    def read_unigrams(self, pieces: Iterable[tuple[bytes, int]], metadata: Mapping[str, Any]) -> int:
        """Make the vocabulary, and return the number of lines."""
        unigrams = _joined(self._parse(1, piece) for piece in chain([_NO_LINES], pieces))
        names, self._words = read_words(self._written.texts(), metadata)
        self._ids = WordTable(self._words).ids(names)
        self._levels.append([_with_each_special_once(unigrams._replace(ngrams=self._ids[unigrams.ngrams]))])
        return len(unigrams.lines)

    def read_ngrams(self, order: int, pieces: Iterable[tuple[bytes, int]]) -> int:
        """Read the next section, and return the number of lines."""
        parts, counts = zip(*thread_map(partial(self._parse_known, order), chain(pieces, [_NO_LINES])), strict=True)
        self._levels.append(list(parts))
        return sum(counts)

    def _parse_known(self, order: int, piece: tuple[bytes, int]) -> tuple[NgramLines, int]:
        part = self._parse(order, piece)
        if part.ngrams.min(initial=0) < 0:
            self._require(part.ngrams.min(axis=1) >= 0, part.lines, "a word of this n-gram is not among the unigrams")
        part = part._replace(ngrams=self._ids.take(part.ngrams))
        impossible = part.ngrams == BOS  # Some toolkits list "<s> <s>".
        impossible[:, 0] = False
        return part.only(~impossible.any(axis=1)) if impossible.any() else part, len(part.lines)

    def _parse(self, order: int, piece: tuple[bytes, int]) -> NgramLines:
        """Parse lines, giving each word its place among the file's unigrams, or -1."""
        fields = split_fields(piece[0], _SPACES)
        widths = np.diff(fields.line_starts)
        filled = np.flatnonzero(widths)
        lines, widths, firsts = piece[1] + filled, widths[filled], fields.line_starts[filled]
        self._require((widths == order + 1) | (widths == order + 2), lines, f"expected a number and {order} word(s)")
        spans = fields.spans.take(np.column_stack([firsts + n for n in range(1, order + 1)]).ravel(), axis=0)
        ngrams = (self._written.add if order == 1 else self._written.find)(fields.data, spans).reshape(-1, order)
        probs, bows, has_bow = (
            self._numbers(fields, firsts, lines),
            np.broadcast_to(0.0, len(lines)),
            widths > order + 1,
        )
        if has_bow.any():
            bows = np.zeros(len(lines))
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

    def model(self) -> Backoff:
        """The model of the sections. A prefix that the file lacks gets the probability that backing off gave it."""
        index, all_rows = index_ngrams(len(self._words), [part.ngrams for parts in self._levels for part in parts])
        model, rows = Backoff(self._words, index, [], []), iter(all_rows)
        for level, (size, parts) in enumerate(zip(index.sizes, self._levels, strict=True)):
            placed = [(next(rows), part) for part in parts]
            model.probs.append(self._column("probs", size, placed))
            if level < index.order - 1:
                model.bows.append(np.nan_to_num(self._column("bows", size, placed), copy=False))
            if len(added := np.flatnonzero(np.isnan(model.probs[level]))):
                backed_off = model.score_ngrams(index.ngrams(level, added)[:, 1:])
                model.probs[level][added] = (backed_off + model.bows[level - 1][index.prefixes(level)[added]]).clip(
                    max=0
                )
        model.probs[0][BOS] = NEVER
        return model

    def _column(self, name: str, size: int, placed: list[tuple[Ints, NgramLines]]) -> Floats:
        """The parts' ``probs`` or ``bows`` in their rows, and NaN in the other rows."""
        values = np.full(size, np.nan)
        for rows, part in placed:
            values[rows] = getattr(part, name)
        if np.count_nonzero(~np.isnan(values)) < sum(len(rows) for rows, _ in placed):
            for rows, part in placed:
                kept = values[rows] == getattr(part, name)
                self._require(kept, part.lines, "this n-gram is listed twice, with different values")
        return values


def _with_each_special_once(unigrams: NgramLines) -> NgramLines:
    """Keep the first line of each of ``SPECIALS``, as KenLM does. An absent ``<unk>`` gets what the others leave."""
    ids = unigrams.ngrams[:, 0]
    kept = ids > EOS
    kept[np.unique(ids, return_index=True)[1]] = True
    unigrams = unigrams.only(kept)
    spare = np.log10(max(1 - (10 ** unigrams.probs[ids[kept] != BOS]).sum(), 10**FLOOR))
    absent = np.array([i for i in range(len(SPECIALS)) if i not in ids], np.int32)
    added = (absent[:, None], np.where(absent == UNK, spare, FLOOR), np.zeros(len(absent)), np.zeros(len(absent), int))
    return _joined([unigrams, NgramLines._make(added)])
