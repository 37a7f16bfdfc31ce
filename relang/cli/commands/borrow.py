"""Model the language of FILE with its relatives' help."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

import relang
from relang.cli.files import Output
from relang.cli.inputs import by_name, corpus_of, given
from relang.cli.options import (
    MODEL_FILE,
    add_output,
    add_reading,
    add_shared,
    named_path,
)
from relang.cli.output import report, save_plot
from relang.errors import OptionError
from relang.files import MODELS, format_of


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "files --dev --order --tokenizer --vocabulary --backend --seed --format --plot")
    add_reading(parser)
    add_output(parser, MODEL_FILE)
    add = parser.add_argument
    add(
        "--related",
        type=named_path,
        action="append",
        default=[],
        metavar="[NAME=]FILE",
        help="a relative's text; may be repeated",
    )
    parser.epilog = "--tokenizer words+characters gives one model of both units."
    add("--keep", action="append", metavar="NAME", help="use a relative whatever its trial says; may be repeated")
    add("--shortlist", type=_number_or_name, metavar="N", help="how many relatives get a trial: a number or all")
    add("--new-words", type=_number_or_name, metavar="N", help="how many related words to add: a number, auto or all")
    add("--rules", type=named_path, action="append", metavar="NAME=FILE", help="a relative's rule file, if not learned")
    add("--save-rules", type=_named_output, action="append", metavar="NAME=FILE", help="write a relative's rules")
    add("--test", type=Path, metavar="FILE", help="held-out text to report on")


def run(args: Namespace) -> None:
    related = by_name((name, corpus_of([path], args)) for name, path in args.related)
    options = given(args, "dev test keep shortlist order tokenizer vocabulary new_words encoding backend seed")
    if unknown := [name for name, _ in [*(args.rules or ()), *(args.save_rules or ())] if name not in related]:
        raise OptionError(f"{unknown[0]!r} is not among the names of --related: {', '.join(related)}")
    if args.output and args.tokenizer:
        _suit_to_output(options, args.output)
    if args.rules:
        options["transliterators"] = by_name((name, relang.Transliterator.load(path)) for name, path in args.rules)
    result = relang.borrow(corpus_of(args.files, args), related=related, progress=not args.quiet, **options)
    if args.output:
        result.model.save(args.output)
    save_plot(result, args.plot)
    untried = []
    for name, output in args.save_rules or ():
        if name in result.transliterators:
            result.transliterators[name].save(output)
        else:
            untried.append(name)
    report(result.report, args)
    print(*result.notes, sep="\n", file=sys.stderr)
    if untried:
        raise OptionError(f"no rules were learned for {untried[0]!r}, which was not tried: pass --shortlist all")


def _suit_to_output(options: dict[str, Any], output: Output) -> None:
    """See to it, before the work, that the output can hold the model."""
    from relang.adapt.borrowing import parse_tokenizer
    from relang.lm.formats import MAX_KENLM_ORDER

    tokenizer, is_hybrid = parse_tokenizer(options["tokenizer"])
    output_format = format_of(Path(output), MODELS)
    if is_hybrid and output_format != "relang":
        raise OptionError("a model of words and characters is saved only as .relang: give -o that ending")
    if output_format == "kenlm" and not tokenizer.gives_words:
        options.setdefault("order", MAX_KENLM_ORDER)  # Left to choose, borrow may take an order that KenLM refuses.


def _named_output(argument: str) -> tuple[str, Output]:
    name, _, path = argument.partition("=")
    if not path:
        raise ArgumentTypeError("give NAME=FILE, with a name from --related")
    return name, Output(path, ["text"])


def _number_or_name(argument: str) -> int | str:
    return int(argument) if argument.isdecimal() else argument
