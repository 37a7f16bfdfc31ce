"""Values that are derived from an object once, and live as long as it does."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

Owner = TypeVar("Owner")
Value = TypeVar("Value")


def once_for_each(derive: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Decorate a function of one object, so that its result is kept in the object's ``caches``, a dict."""
    key = f"{derive.__module__}.{derive.__name__}"

    @wraps(derive)
    def kept(owner: Any) -> Value:
        if key not in owner.caches:
            owner.caches[key] = derive(owner)
        return owner.caches[key]

    return kept
