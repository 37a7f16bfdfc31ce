"""Draw sentences from a model."""

from argparse import ArgumentParser, Namespace

from relang.cli.inputs import given, load_model
from relang.cli.options import LINES_FILE, add_output, add_shared
from relang.cli.output import show_lines


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model --tokenizer --seed --format")
    add_output(parser, LINES_FILE)
    add = parser.add_argument
    add("-n", type=int, help="how many (default: 1)")
    add("--context", metavar="TEXT", help="the start of every sentence")
    add("--max-tokens", type=int, metavar="N", help="cut a sentence off after this many tokens")


def run(args: Namespace) -> None:
    sentences = load_model(args.model, args).sample(**given(args, "n context max_tokens seed"))
    show_lines(sentences, args.format, args.output)
