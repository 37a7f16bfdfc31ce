"""The commands that make and use language models."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

import relang
from relang.cli.commands.shared import by_name, corpus_of, given, report, workers
from relang.cli.output import show_lines, show_table
from relang.errors import OptionError


def train(args: Namespace) -> None:
    options = given(args, "order smoothing tokenizer vocabulary max_words min_count backend encoding")
    with workers(args) as executor:
        model = relang.train(corpus_of(args.files), executor=executor, progress=not args.quiet, **options)
    _save(model, args)


def perplexity(args: Namespace) -> None:
    if args.compare and args.by:
        raise OptionError("give --by or --compare, not both")
    if not args.compare and (args.dev or args.spelling or args.vocabulary):
        raise OptionError("--dev, --spelling and --vocabulary go with --compare")
    models, corpus = _models([args.model, *(args.compare or ())], args), corpus_of(args.files)
    model, options = models[str(args.model)], {"encoding": args.encoding, "progress": not args.quiet}
    if args.compare:
        table = relang.compare(models, corpus, **options, **given(args, "dev spelling vocabulary"))
    elif args.by:
        table = (model.score_sentences if args.by == "sentence" else model.score_tokens)(corpus, **options)
    else:
        table = pd.DataFrame([model.evaluate(corpus, **options).to_dict()])
    show_table(table, args.format)


def interpolate(args: Namespace) -> None:
    options = given(args, "dev weights vocabulary backend encoding")
    mixture = relang.interpolate(_models(args.models, args), progress=not args.quiet, **options)
    if args.output:
        mixture.save(args.output)
    report(mixture.weights.to_frame(), args)


def prune(args: Namespace) -> None:
    _save(_model(args.model, args).prune(progress=not args.quiet, **given(args, "max_ngrams threshold")), args)


def convert(args: Namespace) -> None:
    _save(relang.load(args.model, **given(args, "tokenizer encoding")), args)


def sample(args: Namespace) -> None:
    show_lines(_model(args.model, args).sample(**given(args, "n context max_tokens seed")), args.format, args.output)


def predict(args: Namespace) -> None:
    show_table(_model(args.model, args).predict(**given(args, "context n prefix")), args.format)


def backends(args: Namespace) -> None:
    table = relang.backends.check()
    show_table(table, args.format)
    if not table["agrees"].all():
        raise relang.BackendError("a toolkit does not give the built-in estimator's results: see the table")


def _model(path: Path, args: Namespace) -> "relang.LanguageModel":
    return relang.load(path, tokenizer=args.tokenizer)


def _models(paths: Iterable[Path], args: Namespace) -> dict[str, "relang.LanguageModel"]:
    return by_name((str(path), _model(path, args)) for path in paths)


def _save(model: "relang.LanguageModel", args: Namespace) -> None:
    """Write a model, and say what it is."""
    model.save(args.output)
    facts = {"words": len(model.vocabulary), "ngrams": sum(model.to_backoff().sizes), "order": model.order}
    facts |= {name: model.settings[name] for name in ["smoothing"] if name in model.settings}
    report(pd.DataFrame([facts | {"tokenizer": model.tokenizer.name, "backend": model.backend}]), args)
