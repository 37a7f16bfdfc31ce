"""Score text with a model, or compare models on it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import relang
from relang.cli.inputs import corpus_of, given, load_model, load_models
from relang.cli.options import add_reading, add_shared
from relang.cli.output import Table, show_table
from relang.errors import OptionError


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model files --tokenizer --format --vocabulary --seed")
    add_reading(parser)
    add = parser.add_argument
    add("--by", choices=["sentence", "token"], help="give a row for each")
    add("--compare", type=Path, action="append", metavar="MODEL", help="set it beside the first; may be repeated")
    add("--baseline", type=Path, metavar="MODEL", help="give each model's gain on this one, with an interval")
    add("--dev", type=Path, metavar="FILE", help="when comparing: the text to scale each model's <unk> on")
    add("--spelling", type=Path, metavar="FILE", help="when comparing: the text to learn the spelling of words from")


def run(args: Namespace) -> None:
    show_table(_comparison(args) if args.compare or args.baseline else _scores(args), args.format)


def _scores(args: Namespace) -> Table:
    if args.dev or args.spelling or args.vocabulary:
        raise OptionError("--dev, --spelling and --vocabulary go with --compare or --baseline")
    model = load_model(args.model, args)
    corpus = corpus_of(args.files, args)
    options = {"encoding": args.encoding, "progress": not args.quiet}
    if args.by == "sentence":
        return model.score_sentences(corpus, **options)
    if args.by == "token":
        return model.score_tokens(corpus, **options)
    return model.totals(corpus, **options).summary()


def _comparison(args: Namespace) -> Table:
    if args.by == "token":
        raise OptionError("models may have different tokens, so they are compared only --by sentence")
    paths = [args.model, *(args.compare or ())]
    options = given(args, "by dev spelling vocabulary encoding seed")
    if args.baseline:
        options["baseline"] = str(args.baseline)
        if args.baseline not in paths:
            paths.append(args.baseline)
    return relang.compare(load_models(paths, args), corpus_of(args.files, args), progress=not args.quiet, **options)
