"""The ``relang`` command: a thin layer over the library."""

import atexit
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from relang.cli.arguments import parse
from relang.cli.files import check_files, report_left_out
from relang.errors import RelangError

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if argv is None:
        _collect_garbage_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # Whatever the locale, as in files.
    arguments = parse(sys.argv[1:] if argv is None else argv)
    try:
        with _ending_cleanly():
            check_files(arguments)
            report_left_out(arguments)
            arguments.run(arguments)
            sys.stdout.flush()
    except RelangError as error:
        return _fail(_with_flags(str(error), vars(arguments)))
    except MemoryError:
        return _fail("out of memory: use less text or a lower order")
    except OSError as error:  # The library reports its own files, so this is standard output.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python would flush, and fail, again.
        return 141 if isinstance(error, BrokenPipeError) else _fail(f"cannot write the result: {error}")
    except KeyboardInterrupt:
        return 130
    return 0


def _collect_garbage_rarely() -> None:
    """Importing numba makes many lasting objects. Searching them for garbage would be a third of a short command."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """Make SIGTERM and SIGHUP unwind as Ctrl-C does, which removes partial files and stops a toolkit."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]  # As under nohup.

    def stop(received: int, frame: object) -> None:
        for number in numbers:  # A closing terminal sends more than one, and a second must not cut the clean-up short.
            signal.signal(number, signal.SIG_IGN)
        sys.exit(128 + received)

    before = [signal.signal(number, stop) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


def _fail(message: str) -> int:
    print("relang: error:", " | ".join(message.splitlines()), file=sys.stderr)
    return 1


def _with_flags(message: str, options: Collection[str]) -> str:
    """The library's ``encoding='cp1252'`` is ``--encoding cp1252`` here."""

    def file_flag(match: re.Match[str]) -> str:
        return f"{_flag(match['name'], options)} FILE={match['text'] or '...'}"

    def flag(match: re.Match[str]) -> str:
        return f"{_flag(match['name'], options)} {match['text'] or match['number'] or ''}".rstrip()

    message = re.sub(r"relang\.read\(path, (?P<name>format|column)=(?:'(?P<text>\w+)'|\.\.\.)\)", file_flag, message)
    keyword = rf"(?<!\S)(?P<name>{'|'.join(options)})="
    return re.sub(keyword + r"(?:'(?P<text>[^']*)'|(?P<number>[-\d.]+)|(?=[\s,]|$))", flag, message)


def _flag(keyword: str, options: Collection[str]) -> str:
    """The option for a keyword. ``--format`` is about the output, so the library's ``format=`` has another name."""
    if keyword == "format" and "input_format" in options:
        return "--input-format"
    return f"--{keyword.replace('_', '-')}"
