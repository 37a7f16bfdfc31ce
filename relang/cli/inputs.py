"""From parsed arguments to the library's keywords."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import relang
from relang.cli.files import input_paths
from relang.errors import InputError, check_integer

Value = TypeVar("Value")

#: Options whose file is a table of words. ``--input-format`` and ``--column`` reach those only by name.
_WORD_TABLES = ("vocabulary", "word_list")


def given(args: Namespace, names: str) -> dict[str, Any]:
    """Those of the named options that were given, as keywords for the library."""
    keywords = {}
    for name in names.split():
        value = getattr(args, name)
        if isinstance(value, Path):
            keywords[name] = _as_declared(value, args, is_text=name not in _WORD_TABLES)
        elif value is not None:
            keywords[name] = value
    return keywords


def corpus_of(paths: Sequence[Path], args: Namespace) -> Any:
    """The corpus that some file arguments name. None, or ``-``, is standard input."""
    texts = [_as_declared(path, args) for path in paths or [Path("-")]]
    return texts[0] if len(texts) == 1 else texts


def _as_declared(path: Path, args: Namespace, is_text: bool = True) -> Any:
    """A file, to be read as ``--input-format`` and ``--column`` say."""
    input_format = _value_for(path, args.input_format, args, is_text)
    column = _value_for(path, args.column, args, is_text)
    if input_format is None and column is None:
        return _file_or_stdin(path)
    return relang.read(_file_or_stdin(path), format=input_format, column=column)


def _value_for(path: Path, entries: Sequence[str] | None, args: Namespace, is_text: bool) -> str | None:
    """The value for one file of an option that is given as ``VALUE`` for all texts, or as ``FILE=VALUE``."""
    values: dict[Path | None, str] = {}
    for entry in entries or ():
        file, _, value = entry.rpartition("=")
        if file and Path(file) in [*input_paths(args), Path("-")]:
            values[Path(file)] = value
        elif is_text:
            values[None] = entry
    return values.get(path, values.get(None))


def _file_or_stdin(path: Path) -> Any:
    return sys.stdin.buffer if path == Path("-") else path


def load_model(path: Path, args: Namespace) -> "relang.LanguageModel":
    return relang.load(path, tokenizer=args.tokenizer)


def load_models(paths: Iterable[Path], args: Namespace) -> dict[str, "relang.LanguageModel"]:
    return by_name((str(path), load_model(path, args)) for path in paths)


def by_name(items: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    """A dict of pairs, in which no name may stand twice."""
    named: dict[str, Value] = {}
    for name, value in items:
        if name in named:
            raise InputError(f"{name!r} is given twice")
        named[name] = value
    return named


@contextmanager
def workers(args: Namespace) -> Iterator[Executor | None]:
    """The processes that ``--workers`` asks for."""
    if args.workers is None:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(check_integer("workers", args.workers, 1), get_context("spawn"))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
