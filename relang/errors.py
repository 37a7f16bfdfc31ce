"""The errors that relang raises, and the checks on arguments that every layer shares."""

from collections.abc import Collection
from numbers import Integral


class RelangError(Exception):
    """Base of every error that relang raises on purpose. The message says what to do."""


class InputError(RelangError, ValueError):
    """A text or a file cannot be used as it is."""


class OptionError(RelangError, ValueError):
    """An argument has a value that relang does not accept."""


class LimitError(InputError):
    """The input is past one of the stated limits."""


class OutputError(RelangError):
    """A file could not be written. Whatever was at its path is still there."""


class BackendError(RelangError):
    """A toolkit or an extra is missing, cannot do what was asked, or failed."""


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Return ``value`` if it is one of ``choices``; otherwise raise an error that lists them."""
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"{name}={value!r} is not known: choose from {', '.join(map(repr, choices))}")
    return value


def check_integer(name: str, value: object, low: int, high: int | None = None) -> int:
    """Return ``value`` as an ``int`` if it is a whole number from ``low`` to ``high``."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= low and (high is None or number <= high):
            return number
    allowed = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
    raise OptionError(f"{name}={value!r} is not allowed: give a whole number {allowed}")
