"""The one way in which inner loops are compiled."""

from typing import Any

import numba

# Kernels allocate nothing: their callers pass in every array. That lets them do without numba's reference counting,
# which would otherwise take much of their compile time and run time.
_OPTIONS: dict[str, Any] = {
    "cache": True,
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}

kernel: Any = numba.njit(**_OPTIONS)

# For sums whose order does not matter, so that they can use vector instructions.
vector_kernel: Any = numba.njit(fastmath={"reassoc", "contract"}, **_OPTIONS)
