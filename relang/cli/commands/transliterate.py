"""Rewrite text as a related language."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import relang
from relang.cli.inputs import corpus_of, given
from relang.cli.options import (
    add_output,
    add_reading,
    add_shared,
    output_file,
)
from relang.cli.output import show_lines
from relang.errors import OptionError
from relang.text import read_lines, rereadable


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "files --format")
    add_reading(parser)
    add_output(parser, output_file(["text", "tsv", "csv"], "write it here"))
    add = parser.add_argument
    add("--rules", type=Path, metavar="FILE", help="a rule file")
    add("--builtin", nargs=2, metavar=("FROM", "TO"), help="bundled rules: it es, or pt es")
    add("--learn", type=Path, metavar="FILE", help="learn rules towards the language of this text")
    add("--word-list", type=Path, metavar="FILE", help="for --learn: a table of related words and their translations")
    add("--min-confidence", type=float, metavar="P", help="for --learn: leave less certain words to the letter rules")
    add("--save-rules", **output_file(["text"], "write the rules that were used"))


def run(args: Namespace) -> None:
    from relang.adapt.transliteration import converted

    if (args.rules and args.builtin) or not (args.rules or args.builtin or args.learn):
        raise OptionError(
            "give the rules by one of --rules FILE and --builtin FROM TO, or learn them with --learn FILE"
        )
    if not args.learn and given(args, "word_list min_confidence"):
        raise OptionError("--word-list and --min-confidence go with --learn")
    corpus = corpus_of(args.files, args)
    options = {"encoding": args.encoding, "progress": not args.quiet}
    rules: Any = relang.Transliterator.load(args.rules) if args.rules else None
    rules = relang.Transliterator.builtin(*args.builtin) if args.builtin else rules
    if args.learn:
        corpus = rereadable(corpus, args.encoding)
        learning = options | given(args, "word_list min_confidence")
        rules = relang.learn_transliterator(corpus_of([args.learn], args), related=corpus, rules=rules, **learning)
        if rules.skipped:
            print(f"rows of the word list that gave no entry: {len(rules.skipped):,}", file=sys.stderr)
            print(*rules.skipped[:5], sep="\n", file=sys.stderr)
    if args.save_rules:
        rules.save(args.save_rules)
    if args.output:
        relang.transliterate(corpus, rules, output=args.output, **options)
    else:
        show_lines(converted(rules, read_lines(corpus, args.encoding)), args.format, None)
