"""Show which toolkits are installed, and check them."""

from argparse import ArgumentParser, Namespace

import relang
from relang.cli.options import (
    add_shared,
)
from relang.cli.output import show_table


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "--format")


def run(args: Namespace) -> None:
    table = relang.backends.check()
    show_table(table, args.format)
    if not table["agrees"].all():
        raise relang.BackendError("a toolkit does not give the built-in estimator's results: see the table")
