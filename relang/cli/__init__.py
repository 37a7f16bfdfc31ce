"""The ``relang`` command: a thin layer over the library."""

import io
import os
import re
import signal
import sys
from collections.abc import Collection, Sequence

from relang.cli.arguments import make_parser
from relang.errors import RelangError


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # Whatever the locale, as in files.
    arguments = make_parser().parse_args(argv)
    # Being told to end unwinds like Ctrl-C, which removes partial files and stops a toolkit.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        from relang.cli import commands

        getattr(commands, arguments.command)(arguments)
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
    finally:
        signal.signal(signal.SIGTERM, before)
    return 0


def _fail(message: str) -> int:
    print("relang: error:", " | ".join(message.splitlines()), file=sys.stderr)
    return 1


def _with_flags(message: str, options: Collection[str]) -> str:
    """The library's ``encoding='cp1252'`` is ``--encoding cp1252`` here."""

    def flag(match: re.Match[str]) -> str:
        return f"--{match[1].replace('_', '-')} {match[2] or match[3] or ''}".rstrip()

    return re.sub(rf"(?<!\S)({'|'.join(options)})=(?:'([^']*)'|([-\d.]+)|(?=[\s,]|$))", flag, message)
