"""The parser of the command line, put together from the modules in ``commands``."""

import argparse
import pkgutil
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from relang import __version__
from relang.cli import commands


class _Parser(argparse.ArgumentParser):
    """Reports a mistake on one line, and lets files and options come in any order."""

    _intermixing = False

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"relang: error: {message} (see {self.prog} --help)\n")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._subparsers or self._intermixing:
            return super().parse_known_args(args, namespace)
        self._intermixing = True
        return self.parse_known_intermixed_args(args, namespace)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The options of a command line. ``run`` among them is the command's function."""
    parser = _Parser(prog="relang", description="Find a language's relatives, and borrow their data.")
    parser.add_argument("--version", action="version", version=f"relang {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if argv and argv[0] in names:
        names = [argv[0]]  # The others' imports would only slow the start.
    for name in names:
        module = import_module(f"{commands.__name__}.{name}")
        subparser = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        module.add_arguments(subparser)
        subparser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
        subparser.set_defaults(run=module.run)
    return parser.parse_args(argv)
