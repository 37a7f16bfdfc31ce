"""Suggest whole words, as a keyboard would."""

from argparse import ArgumentParser, Namespace

from relang.cli.inputs import given, load_model
from relang.cli.options import add_shared
from relang.cli.output import show_lines


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model --tokenizer --format")
    add = parser.add_argument
    add("text", nargs="?", metavar="TEXT", help="what has been typed; end it with a space for the next word")
    add("-n", type=int, help="how many words (default: 3)")
    add("--exclude", action="append", metavar="WORD", help="a word to leave out; may be repeated")
    add("--known-only", action="store_true", help="only words that the target text had")


def run(args: Namespace) -> None:
    words = load_model(args.model, args).suggest(**given(args, "text n exclude known_only"))
    show_lines(words, args.format, None)
