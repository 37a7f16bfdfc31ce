"""Write a model's words for a keyboard or a speech decoder."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from relang.cli.inputs import given, load_model
from relang.cli.options import add_output, add_shared, output_file
from relang.cli.output import report


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model --tokenizer")
    add_output(parser, output_file(["text", "tsv"], "the word list, such as wordlist.tsv or main.combined"), True)
    add = parser.add_argument
    add("--format", dest="export_format", metavar="FORMAT", help="keyman, aosp, lexicon or words")
    add("--borrowed", action="store_true", help="also the words that only a related language's text had")
    add("--max-words", type=int, metavar="N", help="only the commonest words")
    add("--locale", metavar="CODE", help="for aosp: the language, such as hsb")
    add("--labels", type=Path, metavar="FILE", help="for lexicon: the acoustic model's labels, as for decode")
    parser.set_defaults(format=None)  # Of the report.


def run(args: Namespace) -> None:
    options = given(args, "borrowed max_words locale")
    count = load_model(args.model, args).export(args.output, args.export_format, labels=args.labels, **options)
    report({"words": count}, args)
