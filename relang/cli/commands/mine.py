"""Find the lines of FILE, such as a crawl, that are in a target's language."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import relang
from relang.cli.inputs import corpus_of, given, workers
from relang.cli.options import LINES_FILE, add_output, add_reading, add_shared
from relang.cli.output import show_kept_lines


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "files --tokenizer --format --seed --workers")
    add_reading(parser)
    add_output(parser, LINES_FILE)
    add = parser.add_argument
    add("--target", type=Path, metavar="FILE", required=True, help="about 300 sentences or more in the language")
    add("--min-probability", type=float, metavar="P", help="of a line that is kept (default: 0.5)")


def run(args: Namespace) -> None:
    options = given(args, "min_probability tokenizer encoding seed")
    with workers(args) as executor:
        options |= {"executor": executor, "progress": not args.quiet}
        found = relang.mine(corpus_of([args.target], args), pool=corpus_of(args.files, args), **options)
    print(repr(found)[1:-1], file=sys.stderr)  # Says how many lines were kept, which may be none.
    show_kept_lines(found, args)
