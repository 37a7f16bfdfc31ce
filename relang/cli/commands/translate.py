"""Train a translation system, or translate with one."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import relang
from relang.cli.inputs import corpus_of, given
from relang.cli.options import (
    LINES_FILE,
    add_output,
    add_reading,
    add_shared,
    output_file,
)
from relang.cli.output import show_lines
from relang.errors import OptionError
from relang.text import read_lines


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "files --order --tokenizer --backend --seed --format")
    add_reading(parser)
    add_output(parser, LINES_FILE)
    add = parser.add_argument
    pair: dict[str, Any] = {"nargs": 2, "type": Path, "metavar": ("SOURCE", "TARGET")}
    add("--system", type=Path, metavar="FILE", help="a saved system")
    add("--train", **pair, help="in place of --system: parallel text to train on")
    add("--dev", **pair, help="parallel text to tune on")
    add("--related", **pair, action="append", help="parallel text into a relative; may be repeated")
    add("--monolingual", type=Path, metavar="FILE", help="more text in the target language")
    add("--save", **output_file(["zip"], "write the system; text is then translated only if FILE is given"))


def run(args: Namespace) -> None:
    options = given(args, "dev related monolingual order tokenizer backend seed")
    if bool(args.system) == bool(args.train) or (args.system and options):
        raise OptionError("give either --system FILE, or --train SOURCE TARGET with the options for training")
    # The text is read first, so that a mistake in it does not cost a training run.
    lines = list(read_lines(corpus_of(args.files, args), args.encoding)) if args.files or not args.save else None
    if args.system:
        system = relang.smt.load(args.system)
    else:
        if args.dev:
            options["dev"] = _parallel(args.dev, args)
        if args.related:
            # The names are saved with the system, so they say nothing of the folders.
            names = [f"{number} ({target.name})" for number, (_, target) in enumerate(args.related, 1)]
            options["related"] = {name: _parallel(pair, args) for name, pair in zip(names, args.related, strict=True)}
        pairs = _parallel(args.train, args)
        system = relang.smt.train(pairs, encoding=args.encoding, progress=not args.quiet, **options)
        print(repr(system)[1:-1], file=sys.stderr)  # Says how many pairs were used, and how many left out.
    if args.save:
        system.save(args.save)
    if lines is not None:
        show_lines(system.translate(lines, progress=not args.quiet), args.format, args.output)


def _parallel(paths: list[Path], args: Namespace) -> "relang.Parallel":
    source, target = paths
    return relang.Parallel(corpus_of([source], args), corpus_of([target], args))
