"""The one way in which inner loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np

from relang._util.kernel_cache import KernelCache

# Kernels allocate nothing: their callers pass in every array. That lets them do without numba's reference counting,
# which would otherwise take much of their compile time and run time.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}


def _compiler(**options: Any) -> Any:
    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**_OPTIONS, **options)(function)
        with suppress(RuntimeError):  # numba found no folder that it can write its cache to, so each process compiles.
            dispatcher._cache = KernelCache(function)
        return dispatcher

    return compiled


kernel: Any = _compiler()

# For a step of an inner loop that takes tuples of many arrays, which cost more to pass than the step itself.
inline_kernel: Any = _compiler(forceinline=True)

# For sums whose order does not matter, so that they can use vector instructions.
vector_kernel: Any = _compiler(fastmath={"reassoc", "contract"})


def kernel_input(array: Any, dtype: Any) -> Any:
    """An array as contiguous, writable ``dtype``, copied if need be. Any other kind would be compiled for anew."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.behaved else array.copy()
