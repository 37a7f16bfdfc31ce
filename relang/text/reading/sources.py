"""The files behind a function's arguments, so that no output is written over one of them."""

import inspect
import io
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from relang._util.result import Result
from relang.errors import RelangError
from relang.files import Source, check_not_input, check_output
from relang.text.reading.corpus import Lines, files_of
from relang.text.reading.parallel import Parallel

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def sources_of(value: Any) -> frozenset[Source]:
    """The files that a value names: a ``Path``, an open file, a `Parallel`, a result, or a collection of these."""
    files: list[Path | int] = []
    if isinstance(value, os.PathLike):
        files.append(Path(value))
        with suppress(RelangError):  # The reader reports it.
            files += files_of(value) or []
    elif isinstance(value, io.IOBase):
        with suppress(OSError, ValueError):  # Not every stream is a file.
            files.append(value.fileno())
    elif isinstance(value, Parallel):
        return sources_of([value.source, value.target])
    elif isinstance(value, Lines):
        return sources_of(value.corpus)
    elif isinstance(value, Mapping):
        return sources_of(list(value.values()))
    elif isinstance(value, list | tuple | Set | ValuesView | deque) or getattr(value, "dtype", None) == "object":
        return frozenset().union(*(sources_of(item) for item in value if not isinstance(item, str)))
    elif isinstance(known := getattr(value, "sources", None), frozenset):
        return known
    return frozenset(filter(None, map(Source.of, files)))


def reads_files(
    *, paths: Sequence[str] = (), output_formats: Sequence[str] = ()
) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Decorate a public function, so that its result knows its input files and is never saved over one.

    Parameters
    ----------
    paths
        The parameters in which a ``str`` is a file's name and not text.
    output_formats
        For a function with an ``output`` parameter, the formats that it writes. The output is checked before the call.
    """

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        signature = inspect.signature(function)

        @wraps(function)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
            bound = signature.bind(*args, **kwargs)
            output = bound.arguments.get("output") if output_formats else None
            found: set[Source] = set()
            for name, value in bound.arguments.items():
                if output_formats and name == "output":
                    continue
                if isinstance(value, Iterator) and not isinstance(value, io.IOBase | Lines):
                    bound.arguments[name] = _noting_paths(value, found, output)
                else:
                    found |= sources_of(Path(value) if name in paths and isinstance(value, str) else value)
            if output is not None:
                check_output(output, output_formats, found)
            result = function(*bound.args, **bound.kwargs)
            if isinstance(result, Result):
                result.add_sources(found)
            return result

        return call

    return decorate


def _noting_paths(items: Iterable[Any], found: set[Source], output: Any) -> Iterator[Any]:
    """The items of a generator such as ``Path.glob``, whose files are known only as they come."""
    for item in items:
        if not isinstance(item, str):
            found |= (new := sources_of(item))
            if output is not None:
                check_not_input(Path(output), new)
        yield item
