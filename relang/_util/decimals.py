"""Decimal numbers as bytes, read and written in compiled code."""

from typing import Any

import numpy as np
from numpy import uint64

from relang._util.intrinsics import store_eight
from relang._util.jit import kernel
from relang._util.types import Bytes

#: The most bytes that `write_number` touches, and one for a separator.
NUMBER_BYTES = 20
_MAX_DECIMALS = 15
#: The digits that an int64 holds.
_MAX_DIGITS = 18
_POWERS = 10.0 ** np.arange(23)  # Those that a float holds exactly.
_ZERO, _MINUS, _POINT = b"0-."
_EIGHT_ZEROS = int.from_bytes(b"00000000")


@kernel
def read_number(data: Bytes, start: int, end: int) -> float:
    """The value of digits with an optional minus and point. Anything else is NaN."""
    negative = data[start] == _MINUS
    value = np.int64(0)
    point = end - 1  # Without a point there are no decimals.
    points = 0
    for at in range(start + negative, end):
        digit = np.int64(data[uint64(at)]) - _ZERO
        if 0 <= digit <= 9:
            value = value * 10 + digit
        elif digit == _POINT - _ZERO:
            point = at
            points += 1
        else:
            return np.nan
    if points > 1 or not 0 < end - start - negative - points <= _MAX_DIGITS:
        return np.nan
    size = value / _POWERS[end - 1 - point]
    return -size if negative else size


@kernel
def write_number(number: float, data: Bytes, at: Any) -> int:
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
