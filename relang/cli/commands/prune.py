"""Make a model smaller."""

from argparse import ArgumentParser, Namespace

from relang.cli.inputs import given, load_model
from relang.cli.options import (
    MODEL_FILE,
    add_output,
    add_shared,
)
from relang.cli.output import save_model


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model --tokenizer --format")
    add_output(parser, MODEL_FILE, required=True)
    add = parser.add_argument
    add("--max-ngrams", type=int, metavar="N", help="the most n-grams to keep")
    add("--threshold", type=float, help="drop the n-grams that change perplexity by less, such as 1e-8")


def run(args: Namespace) -> None:
    save_model(load_model(args.model, args).prune(progress=not args.quiet, **given(args, "max_ngrams threshold")), args)
