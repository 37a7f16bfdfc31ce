"""List the likeliest next tokens, with their probabilities."""

from argparse import ArgumentParser, Namespace

from relang.cli.inputs import given, load_model
from relang.cli.options import add_shared
from relang.cli.output import show_table


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model --tokenizer --format")
    add = parser.add_argument
    add("context", nargs="?", metavar="TEXT", help="the sentence so far")
    add("-n", type=int, help="how many to list (default: 10)")
    add("--prefix", metavar="TEXT", help="list only whole words that start with this")


def run(args: Namespace) -> None:
    show_table(load_model(args.model, args).predict(**given(args, "context n prefix")), args.format)
