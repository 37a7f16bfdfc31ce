"""The commands that borrow from relatives."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import relang
from relang.cli.commands.shared import by_name, corpus_of, given, report, workers
from relang.cli.output import save_plot, show_lines
from relang.errors import OptionError
from relang.files import MODELS, format_of
from relang.text import get_tokenizer, read_lines, rereadable


def select(args: Namespace) -> None:
    options = given(args, "n fraction dev method order smoothing tokenizer encoding backend seed")
    with workers(args) as executor:
        options |= {"executor": executor, "progress": not args.quiet}
        picked = relang.select(corpus_of([args.target]), pool=corpus_of(args.files), **options)
    print(repr(picked)[1:-1], file=sys.stderr)  # Says how many lines were kept, which may be none.
    save_plot(picked, args.plot)
    if args.output or not args.format:
        show_lines(picked.sentences, None, args.output)
    if args.format:
        report(picked.scores, args)


def transliterate(args: Namespace) -> None:
    from relang.adapt.transliteration import converted

    if (args.rules and args.builtin) or not (args.rules or args.builtin or args.learn):
        raise OptionError(
            "give the rules by one of --rules FILE and --builtin FROM TO, or learn them with --learn FILE"
        )
    if not args.learn and given(args, "word_list min_confidence"):
        raise OptionError("--word-list and --min-confidence go with --learn")
    corpus, options = corpus_of(args.files), {"encoding": args.encoding, "progress": not args.quiet}
    rules: Any = relang.Transliterator.load(args.rules) if args.rules else None
    rules = relang.Transliterator.builtin(*args.builtin) if args.builtin else rules
    if args.learn:
        corpus = rereadable(corpus, args.encoding)
        learning = options | given(args, "word_list min_confidence")
        rules = relang.learn_transliterator(corpus_of([args.learn]), related=corpus, rules=rules, **learning)
        if rules.skipped:
            print(f"rows of the word list that gave no entry: {len(rules.skipped):,}", file=sys.stderr)
            print(*rules.skipped[:5], sep="\n", file=sys.stderr)
    if args.save_rules:
        rules.save(args.save_rules)
    if args.output:
        relang.transliterate(corpus, rules, output=args.output, **options)
    else:
        show_lines(converted(rules, read_lines(corpus, args.encoding)), args.format, None)


def borrow(args: Namespace) -> None:
    related = by_name((name, corpus_of([path])) for name, path in args.related)
    options = given(args, "dev test order tokenizer vocabulary new_words encoding backend seed")
    if unknown := [name for name, _ in [*(args.rules or ()), *(args.save_rules or ())] if name not in related]:
        raise OptionError(f"{unknown[0]!r} is not among the names of --related: {', '.join(related)}")
    if args.output and format_of(Path(args.output), MODELS) == "kenlm" and _has_small_units(args):
        from relang.lm.formats import MAX_KENLM_ORDER

        options.setdefault("order", MAX_KENLM_ORDER)  # Left to choose, borrow may take an order that KenLM refuses.
    if args.rules:
        options["transliterators"] = by_name((name, relang.Transliterator.load(path)) for name, path in args.rules)
    result = relang.borrow(corpus_of(args.files), related=related, progress=not args.quiet, **options)
    if args.output:
        result.model.save(args.output)
    save_plot(result, args.plot)
    for name, output in args.save_rules or ():
        result.transliterators[name].save(output)
    report(result.report, args)
    print(*result.notes, sep="\n", file=sys.stderr)


def _has_small_units(args: Namespace) -> bool:
    """Whether the model is of characters or subwords."""
    return args.tokenizer is not None and get_tokenizer(args.tokenizer).unit != "word"


def translate(args: Namespace) -> None:
    options = given(args, "dev related monolingual order tokenizer backend seed")
    if bool(args.system) == bool(args.train) or (args.system and options):
        raise OptionError("give either --system FILE, or --train SOURCE TARGET with the options for training")
    # The text is read first, so that a mistake in it does not cost a training run.
    lines = list(read_lines(corpus_of(args.files), args.encoding)) if args.files or not args.save else None
    if args.system:
        system = relang.smt.load(args.system)
    else:
        if args.dev:
            options["dev"] = relang.Parallel(*args.dev)
        if args.related:
            # The names are saved with the system, so they say nothing of the folders.
            names = [f"{number} ({target.name})" for number, (_, target) in enumerate(args.related, 1)]
            options["related"] = {name: relang.Parallel(*pair) for name, pair in zip(names, args.related, strict=True)}
        pairs = relang.Parallel(*args.train)
        system = relang.smt.train(pairs, encoding=args.encoding, progress=not args.quiet, **options)
        print(repr(system)[1:-1], file=sys.stderr)  # Says how many pairs were used, and how many left out.
    if args.save:
        system.save(args.save)
    if lines is not None:
        show_lines(system.translate(lines, progress=not args.quiet), args.format, args.output)
