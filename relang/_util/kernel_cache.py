"""numba's cache of machine code, made safe against upgrades, damage and full disks, and quicker to load from.

This builds on classes that numba does not promise to keep, so pyproject.toml has an upper bound on numba.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.sigutils import normalize_signature

from relang._util.version import __version__


class KernelCache(FunctionCache):
    """The cache of one kernel. Whatever goes wrong with its files, the kernel is compiled again and still runs."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba's own method first imports all that its compiler can lower, and SciPy with it. Loading needs none of it.
        self._cache_file._source_stamp = _stamp(self._py_func)
        try:
            compiled = self._load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file can raise anything.
            self._forget()
            return None
        # Two processes that save at once can give one file name to the code for different types.
        if compiled is not None and compiled.signature.args != normalize_signature(sig)[0]:
            self._forget()
            return None
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            self._forget()  # The index is written first, and may now point at an older version's code.

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


def _stamp(function: Callable[..., Any]) -> tuple[Any, ...]:
    """What cached code is valid for: relang's version, and the source files that were compiled into it.

    numba looks only at the kernel's own file, though the code holds that of every kernel that it calls.
    """
    functions = [function]
    for caller in functions:
        functions += [callee for callee in _callees(caller) if callee not in functions]
    stamps = []
    for name in sorted({function.__code__.co_filename for function in functions}):
        with suppress(OSError):  # In a zipped or frozen package, the version has to do.
            found = Path(name).stat()
            stamps.append((found.st_mtime, found.st_size))
    return (__version__, *stamps)


def _callees(function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
    """The Python source of the kernels and intrinsics that a function names."""
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, Dispatcher):
            yield value.py_func
        elif isinstance(value, _Intrinsic):
            yield value._defn
