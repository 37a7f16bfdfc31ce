"""From parsed arguments to the library's keywords."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from relang.cli.files import writes_to_standard_output
from relang.cli.output import show_table
from relang.errors import InputError, check_integer

Value = TypeVar("Value")


def given(args: Namespace, names: str) -> dict[str, Any]:
    """Those of the named options that were given, as keywords for the library."""
    values = {name: getattr(args, name) for name in names.split()}
    return {name: corpus_of([v]) if isinstance(v, Path) else v for name, v in values.items() if v is not None}


def corpus_of(paths: Sequence[Path]) -> Any:
    """The corpus that some file arguments name. None, or ``-``, is standard input."""
    if not paths or list(paths) == [Path("-")]:
        return sys.stdin.buffer
    return paths[0] if len(paths) == 1 else paths


def by_name(items: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    named: dict[str, Value] = {}
    for name, value in items:
        if name in named:
            raise InputError(f"{name!r} is given twice")
        named[name] = value
    return named


def report(table: pd.DataFrame, args: Namespace) -> None:
    """Show the table that goes with an output file; on standard error if that file is standard output."""
    with redirect_stdout(sys.stderr if writes_to_standard_output(args) else sys.stdout):
        show_table(table, args.format)


@contextmanager
def workers(args: Namespace) -> Iterator[Executor | None]:
    """The processes that ``--workers`` asks for."""
    if args.workers is None:
        yield None
        return
    pool = ProcessPoolExecutor(check_integer("workers", args.workers, 1), get_context("spawn"))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
