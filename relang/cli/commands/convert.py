"""Write a model in another format."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from relang.cli.options import MODEL_FILE, add_output, add_shared
from relang.cli.output import report_model
from relang.errors import OptionError
from relang.files import MODELS, format_of


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model --tokenizer --format")
    add_output(parser, MODEL_FILE, required=True)
    add = parser.add_argument
    add("--encoding", help="of an ARPA file (default: UTF-8)")
    add("--part", choices=["words", "characters"], help="write only this part of a model of words and characters")
    add("--space", metavar="TOKEN", help="what other programs call the space of a character model, such as |")


def run(args: Namespace) -> None:
    from relang.lm import HybridModel, read_language_model

    # The binary formats hold 32-bit values, so reading more would only take memory.
    dtype = "float64" if format_of(Path(args.output), MODELS) == "arpa" else "float32"
    model = read_language_model(args.model, args.encoding, args.tokenizer, dtype=dtype)
    if args.part:
        if not isinstance(model, HybridModel):
            raise OptionError(f"--part is for a model of words and characters, and {args.model} has one unit")
        model = model.parts[args.part]
    model.save(args.output, space=args.space)
    report_model(model, args)
