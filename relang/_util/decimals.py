"""Decimal numbers as bytes, read and written in compiled code."""

from contextlib import suppress

import numpy as np

from relang._util.fields import Fields
from relang._util.jit import kernel, kernel_input
from relang._util.types import Bytes, Floats, Ints

#: The most bytes that `format_numbers` writes for one number.
_WIDTH = 20
_POWERS = 10.0 ** np.arange(23)  # Those that a float holds exactly.
_ZERO, _MINUS, _POINT = b"0-."


def parse_numbers(fields: Fields, which: Ints) -> Floats:
    """The value of each of the given fields; NaN from the first that is not a number."""
    numbers = np.empty(len(which))
    _parse(fields.data, fields.spans.take(which, axis=0), _POWERS, numbers)
    with suppress(ValueError):
        for place in np.flatnonzero(np.isnan(numbers)):  # Rare forms, such as 1e-05 and -inf.
            numbers[place] = float(fields.text(which[place]))
    return numbers


def format_numbers(numbers: Floats) -> tuple[Bytes, Ints]:
    """Numbers under 100 in size, with seven significant digits and no exponent: their bytes, and a span for each."""
    data, spans = np.empty(_WIDTH * len(numbers), np.uint8), np.empty((len(numbers), 2), np.int64)
    _format(kernel_input(numbers, np.float64), data, spans)
    return data, spans


@kernel
def _parse(data: Bytes, spans: Ints, powers: Floats, numbers: Floats) -> None:
    """Read digits with an optional minus and point. Anything else is NaN."""
    for field in range(len(spans)):
        start, end = spans[field, 0], spans[field, 1]
        negative = data[start] == _MINUS
        value, digits, point = 0.0, 0, -1
        for at in range(start + negative, end):
            if _ZERO <= data[at] <= _ZERO + 9:
                value = value * 10 + (data[at] - _ZERO)
                digits += 1
            elif data[at] == _POINT and point < 0:
                point = digits
            else:
                digits = 0
                break
        value = value / powers[digits - point if point >= 0 else 0] if 0 < digits < len(powers) else np.nan
        numbers[field] = -value if negative else value


@kernel
def _format(numbers: Floats, data: Bytes, spans: Ints) -> None:
    for i in range(len(numbers)):
        size = -numbers[i] if numbers[i] < 0 else numbers[i]
        scaled, decimals = (size if size < 99 else 99.0) * 1e5, 5
        while 0 < scaled < 1e6 and decimals < _WIDTH - 5:
            scaled, decimals = scaled * 10, decimals + 1
        digits = np.int64(scaled + 0.5)
        while decimals and digits % 10 == 0:
            digits, decimals = digits // 10, decimals - 1
        negative = numbers[i] < 0 and digits > 0
        at = end = _WIDTH * (i + 1)  # Digits are written from the last to the first.
        while digits or end - at <= decimals + (decimals > 0):
            at -= 1
            if decimals and end - at == decimals + 1:
                data[at] = _POINT
            else:
                data[at], digits = _ZERO + digits % 10, digits // 10
        data[at - 1] = _MINUS
        spans[i, 0], spans[i, 1] = at - negative, end
