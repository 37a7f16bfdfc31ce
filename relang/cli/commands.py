"""A function for each command, named after it."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

import relang
from relang.cli.files import writes_to_standard_output
from relang.cli.output import save_plot, show_json, show_lines, show_table
from relang.errors import InputError, OptionError
from relang.text import files_of, read_lines, rereadable
from relang.text.named import named_corpora

Value = TypeVar("Value")


def cluster(args: Namespace) -> None:
    if not args.files and not args.udhr:
        raise OptionError("give a file for each language, their folder, or --udhr europe")
    own = named_corpora(files_of(args.files) or []) if args.files else {}
    codes = args.udhr if args.udhr in ("europe", "world", "all") else args.udhr and args.udhr.split(",")
    texts = _by_name([*own.items(), *(relang.datasets.udhr(codes).items() if codes else ())])
    encodings = {name: value for name, _, value in (given.rpartition("=") for given in args.encoding or ())}
    if default := encodings.pop("", None):
        encodings = dict.fromkeys(own, default) | encodings
    options = _given(args, "preset method distance order alphabet smoothing bootstrap seed backend")
    result = relang.cluster(texts, encoding=encodings, progress=not args.quiet, **options)
    save_plot(result, args.plot)
    if args.format == "json":
        show_json({"newick": result.newick(), "distances": result.distances.to_dict(), "settings": result.settings})
    elif args.format == "tsv":
        show_table(result.distances.rename_axis(index="text"), args.format)
    else:
        print({"newick": result.newick, "nexus": result.nexus}.get(args.format, result.text)().rstrip("\n"))


def nearest(args: Namespace) -> None:
    table = relang.nearest(_corpus(args.files), progress=not args.quiet, **_given(args, "among n encoding"))
    show_table(table, args.format)


def train(args: Namespace) -> None:
    options = _given(args, "order smoothing tokenizer vocabulary backend min_count encoding")
    model = relang.train(_corpus(args.files), progress=not args.quiet, **options)
    model.save(args.output)
    facts = {"words": len(model.vocabulary), "order": model.order, "smoothing": model.settings["smoothing"]}
    _report(pd.DataFrame([facts | {"tokenizer": model.tokenizer.name, "backend": model.backend}]), args)


def perplexity(args: Namespace) -> None:
    if args.compare and args.by:
        raise OptionError("give --by or --compare, not both")
    models, corpus = _models([args.model, *(args.compare or ())], args), _corpus(args.files)
    model, options = models[str(args.model)], {"encoding": args.encoding, "progress": not args.quiet}
    if args.compare:
        table = relang.compare(models, corpus, encoding=args.encoding)
    elif args.by:
        table = (model.score_sentences if args.by == "sentence" else model.score_tokens)(corpus, **options)
    else:
        table = pd.DataFrame([model.evaluate(corpus, **options).to_dict()])
    show_table(table, args.format)


def interpolate(args: Namespace) -> None:
    mixture = relang.interpolate(_models(args.models, args), **_given(args, "dev weights backend encoding"))
    if args.output:
        mixture.save(args.output)
    _report(mixture.weights.to_frame(), args)


def select(args: Namespace) -> None:
    options = _given(args, "n fraction dev method order smoothing tokenizer encoding backend seed")
    picked = relang.select(_corpus([args.target]), pool=_corpus(args.files), progress=not args.quiet, **options)
    save_plot(picked, args.plot)
    if args.output or not args.format:
        show_lines(picked.sentences, None, args.output)
    if args.format:
        _report(picked.scores, args)


def transliterate(args: Namespace) -> None:
    from relang.adapt.transliteration.applying import converted

    if (args.rules and args.builtin) or not (args.rules or args.builtin or args.learn):
        raise OptionError(
            "give the rules by one of --rules FILE and --builtin FROM TO, or learn them with --learn FILE"
        )
    corpus, options = _corpus(args.files), {"encoding": args.encoding, "progress": not args.quiet}
    rules: Any = relang.Transliterator.load(args.rules) if args.rules else None
    rules = relang.Transliterator.builtin(*args.builtin) if args.builtin else rules
    if args.learn:
        corpus = rereadable(corpus, args.encoding)
        rules = relang.learn_transliterator(_corpus([args.learn]), related=corpus, rules=rules, **options)
    if args.save_rules:
        rules.save(args.save_rules)
    if args.output:
        relang.transliterate(corpus, rules, output=args.output, **options)
    else:
        show_lines(converted(rules, read_lines(corpus, args.encoding)), args.format, None)


def borrow(args: Namespace) -> None:
    related = _by_name((name, _corpus([path])) for name, path in args.related)
    options = _given(args, "dev test order tokenizer encoding backend seed")
    result = relang.borrow(_corpus(args.files), related=related, progress=not args.quiet, **options)
    if args.output:
        result.model.save(args.output)
    save_plot(result, args.plot)
    _report(result.report, args)


def translate(args: Namespace) -> None:
    options = _given(args, "dev related monolingual order tokenizer backend seed")
    if bool(args.system) == bool(args.train) or (args.system and options):
        raise OptionError("give either --system FILE, or --train SOURCE TARGET with the options for training")
    # The text is read first, so that a mistake in it does not cost a training run.
    lines = list(read_lines(_corpus(args.files), args.encoding)) if args.files or not args.save else None
    if args.system:
        system = relang.smt.load(args.system)
    else:
        if args.dev:
            options["dev"] = relang.Parallel(*args.dev)
        if args.related:
            options["related"] = _by_name((str(pair[1]), relang.Parallel(*pair)) for pair in args.related)
        pairs = relang.Parallel(*args.train)
        system = relang.smt.train(pairs, encoding=args.encoding, progress=not args.quiet, **options)
    if args.save:
        system.save(args.save)
    if lines is not None:
        show_lines(system.translate(lines, progress=not args.quiet), args.format, args.output)


def backends(args: Namespace) -> None:
    table = relang.backends.check()
    show_table(table, args.format)
    if not table["agrees"].all():
        raise relang.BackendError("a toolkit does not give the built-in estimator's results: see the table")


def _report(table: pd.DataFrame, args: Namespace) -> None:
    """Show the table that goes with an output file; on standard error if that file is standard output."""
    with redirect_stdout(sys.stderr if writes_to_standard_output(args) else sys.stdout):
        show_table(table, args.format)


def _given(args: Namespace, names: str) -> dict[str, Any]:
    """Those of the named options that were given, as keywords for the library."""
    values = {name: getattr(args, name) for name in names.split()}
    return {name: _corpus([v]) if isinstance(v, Path) else v for name, v in values.items() if v is not None}


def _corpus(paths: Sequence[Path]) -> Any:
    if not paths or list(paths) == [Path("-")]:
        return sys.stdin.buffer
    return paths[0] if len(paths) == 1 else paths


def _models(paths: Iterable[Path], args: Namespace) -> dict[str, "relang.LanguageModel"]:
    return _by_name((str(path), relang.load(path, tokenizer=args.tokenizer)) for path in paths)


def _by_name(items: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    named: dict[str, Value] = {}
    for name, value in items:
        if name in named:
            raise InputError(f"{name!r} is given twice")
        named[name] = value
    return named
