"""Score text with a model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import relang
from relang.cli.inputs import corpus_of, given, load_models
from relang.cli.options import (
    add_reading,
    add_shared,
)
from relang.cli.output import show_table
from relang.errors import OptionError


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model files --tokenizer --format --vocabulary")
    add_reading(parser)
    add = parser.add_argument
    add("--by", choices=["sentence", "token"], help="give a row for each")
    add("--compare", type=Path, action="append", metavar="MODEL", help="set it beside the first; may be repeated")
    add("--dev", type=Path, metavar="FILE", help="for --compare: the text to scale each model's <unk> on")
    add("--spelling", type=Path, metavar="FILE", help="for --compare: the text to learn the spelling of words from")


def run(args: Namespace) -> None:
    if args.compare and args.by:
        raise OptionError("give --by or --compare, not both")
    if not args.compare and (args.dev or args.spelling or args.vocabulary):
        raise OptionError("--dev, --spelling and --vocabulary go with --compare")
    models, corpus = load_models([args.model, *(args.compare or ())], args), corpus_of(args.files, args)
    model, options = models[str(args.model)], {"encoding": args.encoding, "progress": not args.quiet}
    if args.compare:
        table = relang.compare(models, corpus, **options, **given(args, "dev spelling vocabulary"))
    elif args.by:
        table = (model.score_sentences if args.by == "sentence" else model.score_tokens)(corpus, **options)
    else:
        table = model.evaluate(corpus, **options).to_dict()
    show_table(table, args.format)
