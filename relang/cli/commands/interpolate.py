"""Mix models, also those of words with those of characters."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import relang
from relang.cli.inputs import given, load_models
from relang.cli.options import MODEL_FILE, add_output, add_reading, add_shared
from relang.cli.output import report


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "--dev --vocabulary --tokenizer --backend --format")
    add_reading(parser)
    add_output(parser, MODEL_FILE)
    add = parser.add_argument
    add("models", nargs="+", type=Path, metavar="MODEL", help="the models' files")
    add("--weights", nargs="+", type=float, metavar="WEIGHT", help="in place of --dev: one for each model")


def run(args: Namespace) -> None:
    options = given(args, "dev weights vocabulary backend encoding")
    mixture = relang.interpolate(load_models(args.models, args), progress=not args.quiet, **options)
    if args.output:
        mixture.save(args.output)
    report(mixture.weights.to_frame(), args)
