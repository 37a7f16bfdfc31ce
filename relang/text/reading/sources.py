"""The files behind a function's arguments, so that no output is written over one of them."""

import inspect
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from relang._util.result import FileListing, Result
from relang.errors import RelangError
from relang.files import Source, check_not_input, check_output
from relang.text.reading.corpus import Lines, as_file_corpus, names_files
from relang.text.reading.file_corpus import FileCorpus
from relang.text.reading.parallel import Parallel

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def sources_of(value: Any) -> frozenset[Source]:
    """The files that a value names: a ``Path``, an open file, a `Parallel`, a result, or a collection of these."""
    inputs = _Inputs()
    inputs.add(value)
    return frozenset(inputs.sources)


def file_listing(value: Any) -> dict[str, str]:
    """How each corpus file that a value names is read, or why its folder leaves it out."""
    inputs = _Inputs()
    inputs.add(value)
    return inputs.listing


class _Inputs:
    """The files behind some values."""

    def __init__(self) -> None:
        self.sources: set[Source] = set()
        self.listing: dict[str, str] = {}

    def add(self, value: Any) -> None:
        if names_files(value):
            corpus = as_file_corpus(value)
            self._add_files([corpus.path])
            with suppress(RelangError):  # The reader reports it.
                listing = corpus.listing()
                self._add_files(listing.files)
                self.listing |= corpus.describe_files(listing)
        elif isinstance(value, FileCorpus):
            self.add(value.stream)
        elif isinstance(value, io.IOBase):
            with suppress(OSError, ValueError):  # Not every stream is a file.
                self._add_files([value.fileno()])
        elif isinstance(value, Parallel):
            self.add([value.source, value.target])
        elif isinstance(value, Lines):
            self.add(value.corpus)
        elif isinstance(value, Mapping):
            self.add(list(value.values()))
        elif isinstance(value, list | tuple | Set | ValuesView | deque) or getattr(value, "dtype", None) == "object":
            for item in value:
                if not isinstance(item, str):
                    self.add(item)
        elif isinstance(known := getattr(value, "sources", None), frozenset):
            self.sources |= known

    def _add_files(self, files: Iterable[Path | int]) -> None:
        self.sources.update(filter(None, map(Source.of, files)))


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
            try:
                bound = signature.bind(*args, **kwargs)
            except TypeError as error:
                raise TypeError(f"{function.__name__}(): {error}") from None
            output = bound.arguments.get("output") if output_formats else None
            inputs = _Inputs()
            for name, value in bound.arguments.items():
                if output_formats and name == "output":
                    continue
                if isinstance(value, Iterator) and not isinstance(value, io.IOBase | Lines):
                    bound.arguments[name] = _noting_paths(value, inputs, output)
                else:
                    inputs.add(Path(value) if name in paths and isinstance(value, str) else value)
            if output is not None:
                check_output(output, output_formats, inputs.sources)
            result = function(*bound.args, **bound.kwargs)
            if isinstance(result, Result):
                result.add_sources(inputs.sources)
                result.files = FileListing(inputs.listing)
            return result

        return call

    return decorate


def _noting_paths(items: Iterable[Any], inputs: _Inputs, output: Any) -> Iterator[Any]:
    """The items of a generator such as ``Path.glob``, whose files are known only as they come."""
    for item in items:
        if not isinstance(item, str):
            inputs.add(item)
            if output is not None:
                check_not_input(Path(output), sources_of(item))
        yield item
