"""Train a language model."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

import relang
from relang.cli.inputs import corpus_of, given, workers
from relang.cli.options import MODEL_FILE, add_output, add_reading, add_shared
from relang.cli.output import report_model


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "files --order --smoothing --tokenizer --backend --format --vocabulary --workers")
    add_reading(parser)
    add_output(parser, MODEL_FILE, required=True)
    add = parser.add_argument
    add("--max-words", type=int, metavar="N", help="in place of --vocabulary: keep the N commonest words")
    add("--min-count", type=_cut_offs, metavar="N[,N...]", help="drop rarer words; or n-grams too, as in 1,2,2")
    add("--memory", metavar="SIZE", help="memory for the n-grams, such as 500M; the rest goes to disk under TMPDIR")


def run(args: Namespace) -> None:
    options = given(args, "order smoothing tokenizer vocabulary max_words min_count backend encoding memory output")
    with workers(args) as executor:
        model = relang.train(corpus_of(args.files, args), executor=executor, progress=not args.quiet, **options)
    report_model(model, args)


def _cut_offs(argument: str) -> int | list[int]:
    try:
        counts = [int(count) for count in argument.split(",")]
    except ValueError:
        raise ArgumentTypeError("give a whole number, or one for each order as in 1,2,2") from None
    return counts[0] if len(counts) == 1 else counts
