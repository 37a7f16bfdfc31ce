"""Pick the lines of FILE that are most like a target."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import relang
from relang.cli.inputs import corpus_of, given, workers
from relang.cli.options import LINES_FILE, add_output, add_reading, add_shared
from relang.cli.output import save_plot, show_kept_lines


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "files --order --smoothing --tokenizer --backend --format --dev --seed --plot --workers")
    add_reading(parser)
    add_output(parser, LINES_FILE)
    add = parser.add_argument
    add("--target", type=Path, metavar="FILE", required=True, help="the text to resemble")
    add("-n", type=int, help="how many lines to keep")
    add("--fraction", type=float, help="what share of the lines to keep")
    add("--method", help="moore-lewis, perplexity, cynical or random")


def run(args: Namespace) -> None:
    options = given(args, "n fraction dev method order smoothing tokenizer encoding backend seed")
    with workers(args) as executor:
        options |= {"executor": executor, "progress": not args.quiet}
        picked = relang.select(corpus_of([args.target], args), pool=corpus_of(args.files, args), **options)
    print(repr(picked)[1:-1], file=sys.stderr)  # Says how many lines were kept, which may be none.
    save_plot(picked, args.plot)
    show_kept_lines(picked, args)
