"""The files that a command reads and writes, and the check on them before any work."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relang.errors import OutputError, RelangError
from relang.files import STANDARD_OUTPUT, Source, check_not_input, check_output, descriptor_of


@dataclass(frozen=True)
class Output:
    """An option that names a file to write, and the formats that may go there. ``-`` is standard output."""

    name: str
    formats: Sequence[str]

    def __fspath__(self) -> str:
        return str(STANDARD_OUTPUT) if self.name == "-" else self.name

    def __str__(self) -> str:
        return self.__fspath__()


def check_files(args: Namespace) -> None:
    """Refuse an output that is an input or another output, cannot be written, or has a misleading ending."""
    from relang.text.reading import sources_of

    inputs = sources_of([*input_paths(args), sys.stdin])
    with suppress(OSError, ValueError, AttributeError):  # Standard output may be closed, or not a file.
        check_not_input(sys.stdout.fileno(), inputs)
    taken: set[object] = set()
    for output in _outputs(args):
        if check_output(output, output.formats, inputs) == "kenlm":
            from relang.lm.formats import check_kenlm_output

            check_kenlm_output(output, getattr(args, "order", None))
        path = Path(output)
        if path.is_file() or not path.exists():
            existing = Source.of(path)
            identity = existing.identity if existing else path.resolve()
            if identity in taken:
                raise OutputError(f"cannot write {output}: two outputs name that file. Give each its own")
            taken.add(identity)


def report_left_out(args: Namespace) -> None:
    """Say which files of the given folders and globs are not read."""
    from relang.text.reading import file_listing

    if args.quiet or not hasattr(args, "input_format"):
        return
    for path in input_paths(args):
        if path == getattr(args, "wordlist", None):  # A CLDF folder is no folder of texts.
            continue
        with suppress(RelangError):  # The command's own reading reports it.
            for name, fate in file_listing([path]).items():
                if fate.startswith("left out"):
                    print(f"{name}: {fate}", file=sys.stderr)


def writes_to_standard_output(args: Namespace) -> bool:
    """Whether an output file is standard output, which then has no room for a table."""
    return any(descriptor_of(Path(output)) == descriptor_of(STANDARD_OUTPUT) for output in _outputs(args))


def input_paths(args: Namespace) -> list[Path]:
    return list(_values_of(Path, list(vars(args).values())))


def _outputs(args: Namespace) -> list[Output]:
    return list(_values_of(Output, list(vars(args).values())))


def _values_of(kind: type, value: Any) -> Iterator[Any]:
    """The values of one type in nested lists and tuples."""
    if isinstance(value, kind):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _values_of(kind, item)
