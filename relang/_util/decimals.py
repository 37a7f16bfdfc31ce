"""Decimal numbers as bytes, read and written in compiled code."""

from contextlib import suppress

import numpy as np
from numpy import uint64

from relang._util.fields import Fields
from relang._util.intrinsics import store_eight
from relang._util.jit import kernel
from relang._util.types import Bytes, Floats, Ints

#: The most bytes that `write_number` touches, and one for a separator.
NUMBER_BYTES = 20
_MAX_DECIMALS = 15
_POWERS = 10.0 ** np.arange(23)  # Those that a float holds exactly.
_ZERO, _MINUS, _POINT = b"0-."
_EIGHT_ZEROS = int.from_bytes(b"00000000")


def parse_numbers(fields: Fields, which: Ints) -> Floats:
    """The value of each of the given fields; NaN from the first that is not a number."""
    numbers = np.empty(len(which))
    _parse(fields.data, fields.spans.take(which, axis=0), _POWERS, numbers)
    with suppress(ValueError):
        for place in np.flatnonzero(np.isnan(numbers)):  # Rare forms, such as 1e-05 and -inf.
            numbers[place] = float(fields.text(which[place]))
    return numbers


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
def write_number(number: float, data: Bytes, at: int) -> int:
    """Write a number with seven significant digits and no exponent, and return where it ends. Its size stops at 99."""
    size = abs(number) if abs(number) < 99 else 99.0
    decimals = 5 + (size < 10) + (size < 1)
    while size * _POWERS[decimals] < 1e6 and decimals < _MAX_DECIMALS and size:
        decimals += 1
    value = np.int64(size * _POWERS[decimals] + 0.5)
    digits = _eight_digits(value)
    data[uint64(at)] = _MINUS
    at += (number < 0) & (value > 0)
    if decimals < 8:
        has_spare_zero = (value < 10_000_000) & (decimals < 7)
        store_eight(data, at, digits >> 8 * has_spare_zero)
        at += 8 - decimals - has_spare_zero
        data[uint64(at)] = _POINT
        store_eight(data, at + 1, digits >> 8 * (8 - decimals))
        at += 1 + decimals
    else:
        store_eight(data, at, _EIGHT_ZEROS)
        data[uint64(at + 1)] = _POINT
        store_eight(data, at + 2, _EIGHT_ZEROS)
        at += 2 + decimals
        store_eight(data, at - 8, digits)
    while data[uint64(at - 1)] == _ZERO:
        at -= 1
    return at - (data[uint64(at - 1)] == _POINT)


@kernel
def _eight_digits(value: int) -> int:
    """The digits of a number below 10**8 as the bytes of an integer, the first lowest.

    The number is halved into groups of four digits, of two and of one. All the groups are divided at once, by a
    multiplication and a shift: 10486 / 2**20 for 1/100, and 103 / 2**10 for 1/10.
    """
    high = value // 10_000
    groups = high | (value - high * 10_000) << 32
    high = groups * 10486 >> 20 & 0x0000007F0000007F
    groups = high | (groups - high * 100) << 16
    high = groups * 103 >> 10 & 0x000F000F000F000F
    return (high | (groups - high * 10) << 8) + _EIGHT_ZEROS
