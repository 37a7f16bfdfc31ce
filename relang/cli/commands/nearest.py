"""List the languages closest to a text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import relang
from relang.cli.inputs import corpus_of, given
from relang.cli.options import add_reading, add_shared
from relang.cli.output import show_table


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "files --format")
    add_reading(parser)
    add = parser.add_argument
    add("--among", type=Path, metavar="FOLDER", help="your own texts, in place of the bundled ones")
    add("-n", type=int, help="how many to list (default: 10, or 1 for each line)")
    add("--per-line", action="store_true", help="find the language of each line")
    add("--exclude", action="append", metavar="CODE", help="leave out a language, such as the text's own; repeatable")


def run(args: Namespace) -> None:
    options = given(args, "among exclude encoding") | {"n": args.n}
    if args.n is None and not args.per_line:
        options["n"] = 10
    table = relang.nearest(corpus_of(args.files, args), per_line=args.per_line, progress=not args.quiet, **options)
    show_table(table, args.format)
