"""The commands that find relatives."""

from argparse import Namespace

import relang
from relang.cli.commands.shared import by_name, corpus_of, given
from relang.cli.output import save_plot, show_json, show_table
from relang.errors import OptionError
from relang.text import files_of
from relang.text.named import named_corpora


def cluster(args: Namespace) -> None:
    if not args.files and not args.udhr:
        raise OptionError("give a file for each language, their folder, or --udhr europe")
    own = named_corpora(files_of(args.files) or []) if args.files else {}
    codes = args.udhr if args.udhr in ("europe", "world", "all") else args.udhr and args.udhr.split(",")
    texts = by_name([*own.items(), *(relang.datasets.udhr(codes).items() if codes else ())])
    encodings = {name: value for name, _, value in (given.rpartition("=") for given in args.encoding or ())}
    if default := encodings.pop("", None):
        encodings = dict.fromkeys(own, default) | encodings
    options = given(args, "preset method distance order alphabet smoothing bootstrap seed backend")
    result = relang.cluster(texts, encoding=encodings, progress=not args.quiet, **options)
    save_plot(result, args.plot)
    if args.format == "json":
        show_json({"newick": result.newick(), "distances": result.distances.to_dict(), "settings": result.settings})
    elif args.format == "tsv":
        show_table(result.distances.rename_axis(index="text"), args.format)
    else:
        print({"newick": result.newick, "nexus": result.nexus}.get(args.format, result.text)().rstrip("\n"))


def nearest(args: Namespace) -> None:
    table = relang.nearest(corpus_of(args.files), progress=not args.quiet, **given(args, "among n encoding"))
    show_table(table, args.format)
