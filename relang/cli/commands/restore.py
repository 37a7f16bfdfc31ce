"""Put back the diacritics of a text."""

from argparse import ArgumentParser, Namespace

from relang.cli.inputs import corpus_of, load_model
from relang.cli.options import LINES_FILE, add_output, add_reading, add_shared
from relang.cli.output import show_lines


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model files --tokenizer --format")
    add_reading(parser)
    add_output(parser, LINES_FILE)


def run(args: Namespace) -> None:
    from relang.text import read_lines

    model = load_model(args.model, args)
    lines = read_lines(corpus_of(args.files, args), args.encoding)
    show_lines(map(model.restore, lines), args.format, args.output)
