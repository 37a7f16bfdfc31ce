"""Parsing the n-gram lines of an ARPA file."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from relang._util.decimals import read_number
from relang._util.fields import Fields, space_table, split_fields
from relang._util.jit import kernel
from relang._util.types import Bools, Bytes, Floats, Ints
from relang.errors import InputError
from relang.lm.ngrams import NEVER

#: What stands in for a probability or a back-off weight of zero, so that every score is finite.
FLOOR = -7.0
#: A log10 value under this means zero. SRILM writes -99, and the CMU toolkit -98.9999 or -99.99.
_ZERO = -98.9
#: A log10 probability up to this is a 0 that was rounded.
_ROUNDED_ZERO = 1e-3
# Only spaces and tabs separate fields: someone else's words may hold any other white space.
_SPACES = space_table(b" \t")


class Piece(NamedTuple):
    """Some whole lines, with LF between them, and the number of the first."""

    data: bytes | memoryview
    line: int


class ParsedLines(NamedTuple):
    """N-grams as the spans of their words in ``data``, with their log10 values and the numbers of their lines."""

    data: Bytes
    word_spans: Ints
    probs: Floats
    bows: Floats
    lines: Ints


def line_error(name: str, line: int, problem: str) -> InputError:
    return InputError(f"{name}, line {line}: {problem}")


def require(good: Bools, name: str, lines: Ints, problem: str) -> None:
    """Refuse the first of some lines that is not good."""
    if not good.all():
        raise line_error(name, int(lines[np.argmin(good)]), problem)


def parse_lines(piece: Piece, order: int, name: str) -> ParsedLines:
    """Parse the lines of a section. An error calls the file ``name``."""
    fields = split_fields(piece.data, _SPACES)
    widths = np.diff(fields.line_starts)
    filled = np.flatnonzero(widths)
    lines = piece.line + filled
    widths = widths.take(filled)
    require((widths == order + 1) | (widths == order + 2), name, lines, f"expected a number and {order} word(s)")

    firsts = fields.line_starts.take(filled)
    word_spans = np.empty((order * len(filled), 2), np.int64)
    numbers = np.empty((2, len(filled)))
    _read_fields(fields.data, fields.spans, firsts, widths, order, word_spans, numbers)
    probs, bows = numbers
    if not (numbers.min(initial=0) >= _ZERO and probs.max(initial=0) <= 0 and bows.max(initial=0) < -NEVER):
        _mend(probs, fields, firsts, name, lines)
        _mend(bows, fields, firsts + order + 1, name, lines)
        require(probs < _ROUNDED_ZERO, name, lines, "a log probability is above zero")
        probs.clip(max=0, out=probs)
    return ParsedLines(fields.data, word_spans, probs, bows, lines)


def _mend(numbers: Floats, fields: Fields, places: Ints, name: str, lines: Ints) -> None:
    """Read the rare forms of a number, such as 1e-05 and -inf, refuse what is none, and replace zero by `FLOOR`."""
    with suppress(ValueError):
        for row in np.flatnonzero(np.isnan(numbers)):
            numbers[row] = float(fields.text(places[row]))
    require(numbers < -NEVER, name, lines, "a log probability or back-off weight is not a number below 99")
    numbers[numbers < _ZERO] = FLOOR


@kernel
def _read_fields(
    data: Bytes, spans: Ints, firsts: Ints, widths: Ints, order: int, word_spans: Ints, numbers: Floats
) -> None:
    """For lines that have ``widths`` fields from ``firsts`` on, copy the words' spans and read the two numbers."""
    for line in range(len(firsts)):
        first = firsts[line]
        numbers[0, line] = read_number(data, spans[first, 0], spans[first, 1])
        for column in range(order):
            word = np.uint64(line * order + column)
            field = np.uint64(first + 1 + column)
            word_spans[word, 0] = spans[field, 0]
            word_spans[word, 1] = spans[field, 1]
        last = first + order + 1
        numbers[1, line] = read_number(data, spans[last, 0], spans[last, 1]) if widths[line] > order + 1 else 0.0
