"""Write a model in another format."""

from argparse import ArgumentParser, Namespace

import relang
from relang.cli.inputs import given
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
    add("--encoding", help="of an ARPA file (default: UTF-8)")


def run(args: Namespace) -> None:
    save_model(relang.load(args.model, **given(args, "tokenizer encoding")), args)
