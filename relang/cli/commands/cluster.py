"""Draw a family tree."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import relang
from relang.cli.files import writes_to_standard_output
from relang.cli.inputs import by_name, corpus_of, given
from relang.cli.options import (
    FORMATS,
    add_output,
    add_shared,
    output_file,
)
from relang.cli.output import report, show_json, show_table
from relang.errors import InputError, OptionError
from relang.files import PICTURES, TREE_FORMATS, format_of
from relang.text.reading import named_corpora

if TYPE_CHECKING:
    import pandas as pd

_PARALLEL: dict[str, Any] = {"auto": "auto", "yes": True, "no": False}
_ROLES = ("language", "concept", "form", "segments", "cognate_set")


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "--order --smoothing --backend --seed --plot --input-format")
    add_output(parser, output_file(TREE_FORMATS, "write the tree (.nwk), the distances (.csv or .tsv), or both (.nex)"))
    add = parser.add_argument
    add("files", nargs="*", default=[], type=Path, metavar="FILE", help="a file for each language, or their folder")
    add("--udhr", metavar="SET", help="add bundled texts: europe, world, all, or codes such as es,pt,it")
    add("--encoding", action="append", metavar="[NAME=]ENCODING", help="of all the files, or of one; may be repeated")
    add("--column", action="append", metavar="[ROLE=]NAME", help=f"of the texts; or a list's {', '.join(_ROLES)}")
    add("--languages", type=Path, metavar="FILE", help="a table of names with a family, to mark, or a glottocode")
    add("--format", choices=[*FORMATS, "newick", "nexus"], help="table draws the tree; tsv is the distances")

    add = parser.add_argument_group("a word list").add_argument
    add("--wordlist", type=Path, metavar="FILE", help="in place of texts: a CLDF folder, or a CSV, TSV or LingPy file")
    add("--use", action="append", metavar="NAME", help="read only these languages or concepts; may be repeated")
    add("--skip", action="append", metavar="NAME", help="leave out a column, row, language or concept; may be repeated")
    add("--transcription", choices=["ipa", "asjp"], help="of forms without segments")
    add("--loans", action="store_true", default=None, help="keep the words that are marked as borrowed")
    add(
        "--no-cognates", dest="cognates", action="store_false", default=None, help="use the forms, not the cognate sets"
    )

    add = parser.add_argument_group("the method").add_argument
    add("--parallel", choices=["auto", "yes", "no"], help="whether the texts are translations, aligned by line")
    add("--preset", help="paper, for the method of Drellishak (2006)")
    add("--method", help="unj, nj, average or merge")
    add("--distance", help="gain, cross-entropy or centred")
    add("--alphabet", help="plain, orthography, archiphoneme or cv")
    add("--bootstrap", type=int, metavar="ROUNDS", help="find the support of each branch")

    output = parser.add_argument_group("the output")
    add = output.add_mutually_exclusive_group().add_argument
    add("--outgroup", action="append", metavar="NAME", help="root the tree beside this language; may be repeated")
    add("--midpoint", action="store_true", help="or halfway along its longest path")
    add = output.add_argument
    add("--collapse", type=float, metavar="SUPPORT", help="remove weaker branches, and the joins between families")
    add("--layout", choices=["auto", "rectangular", "circular"], help="of the picture")
    add("--wedges", action="store_true", default=None, help="draw each family as a wedge")
    add("--full-names", action="store_true", help="label bundled texts and a CLDF list's languages by name")
    add("--plain-names", action="store_true", help="write names that R's ape and ete3 read: ASCII, with no quotes")
    add("--save-words", **output_file(["csv", "tsv", "nexus"], "write the word list; .nex is its cognate matrix"))
    add = output.add_mutually_exclusive_group().add_argument
    add("--families", action="store_true", help="print each language's family in place of the tree")
    add("--reference", type=Path, metavar="FILE", help="or a comparison with a tree, or with a table of families")
    add("--explain", nargs=2, metavar="NAME", help="or the words that make two languages close")


def run(args: Namespace) -> None:
    if bool(args.wordlist) == bool(args.files or args.udhr):
        raise OptionError("give a file for each language, their folder, or --udhr europe; or else --wordlist FILE")
    if not args.wordlist and given(args, "use skip transcription loans"):
        raise OptionError("--use, --skip, --transcription and --loans go with --wordlist")
    if args.format in ("newick", "nexus") and (args.families or args.reference or args.explain):
        raise OptionError(f"--format {args.format} is for the tree: write that with -o, and the table as tsv or json")
    # The small files come first, so that a mistake in one does not cost the clustering.
    reference = args.reference and _reference(args)
    known = _known(args.languages, args) if args.languages else {}

    options = given(args, "preset method distance order alphabet smoothing bootstrap seed backend cognates")
    if args.parallel:
        options["parallel"] = _PARALLEL[args.parallel]
    languages, encoding, full_names = _wordlist(args) if args.wordlist else _texts(args)
    result = relang.cluster(languages, encoding=encoding, progress=not args.quiet, **options)
    if args.outgroup or args.midpoint:
        result = result.rooted(args.outgroup, midpoint=args.midpoint)
    if args.collapse is not None:
        result = result.collapsed(args.collapse)
    if not args.quiet:
        print(repr(result)[1:-1], file=sys.stderr)

    labels = full_names if args.full_names else None
    _save(result, labels, known.get("family"), args)
    if args.families:
        report(result.families.rename("family").rename_axis("text").to_frame(), args)
    elif args.reference:
        _show_comparison(result.compare(reference, glottocodes=known.get("glottocode")), args)
    elif args.explain:
        report(result.explain(*args.explain).words, args)
    elif not writes_to_standard_output(args):
        _show_tree(result, args.format, labels, args.plain_names)


def _save(
    result: "relang.Clustering", labels: dict[str, str] | None, groups: dict[str, str] | None, args: Namespace
) -> None:
    for output in filter(None, (args.output, args.plot)):
        is_picture = format_of(Path(output), TREE_FORMATS) in PICTURES
        drawing = given(args, "layout wedges") | {"groups": groups} if is_picture else {}
        result.save(output, labels=labels, plain_names=args.plain_names, **drawing)
    if args.save_words:
        if result.wordlist is None:
            raise InputError("--save-words has no word list to write: the texts were not compared as parallel texts")
        result.wordlist.save(args.save_words)


def _encodings(args: Namespace) -> dict[str, str]:
    """The encodings by the name of their text. That of all the other files has the name ``""``."""
    return {name: value for name, _, value in (entry.rpartition("=") for entry in args.encoding or ())}


def _texts(args: Namespace) -> tuple[Any, dict[str, str], dict[str, str]]:
    """The texts by name, the encoding of each file, and the full names of bundled texts."""
    own = by_name(item for path in args.files for item in named_corpora(corpus_of([path], args)).items())
    codes = args.udhr if args.udhr in ("europe", "world", "all") else args.udhr and args.udhr.split(",")
    bundled = relang.datasets.udhr(codes) if codes else {}
    encodings = _encodings(args)
    if default := encodings.pop("", None):
        encodings = dict.fromkeys(own, default) | encodings
    full_names = relang.datasets.udhr_languages()["name"].to_dict()
    texts = by_name([*own.items(), *bundled.items()])
    return texts, encodings, {code: full_names[code] for code in bundled if code in full_names}


def _wordlist(args: Namespace) -> tuple[Any, None, dict[str, str]]:
    """Like `_texts`. A word list is decoded as it is read."""
    columns = {role: name for role, _, name in (entry.partition("=") for entry in args.column or ())}
    if not columns.keys() <= set(_ROLES) or not all(columns.values()):
        raise OptionError(f"for a word list, --column takes ROLE=NAME, where ROLE is one of {', '.join(_ROLES)}")
    options = columns | given(args, "use skip transcription loans")
    wordlist = relang.Wordlist(args.wordlist, encoding=_encodings(args).get(""), **options)
    return wordlist, None, wordlist.languages.to_dict()


def _known(path: Path, args: Namespace) -> dict[str, dict[str, str]]:
    """The entries of a table of languages, by column and then by name."""
    from relang.text.tables import read_families

    table = read_families(path, _encodings(args).get(""))
    return {column: values[values != ""].to_dict() for column, values in table.items()}


def _reference(args: Namespace) -> Any:
    """A tree's file, checked before any work; or a table of names and families, as a dict."""
    from relang.trees import read_tree

    if args.reference.suffix.lower() not in (".csv", ".tsv"):
        read_tree(args.reference, "--reference", None)
        return args.reference
    if not (families := _known(args.reference, args)["family"]):
        raise InputError(f"{args.reference} has no families. A table of Glottocodes goes after --languages")
    return families


def _show_comparison(comparison: "pd.Series", args: Namespace) -> None:
    row = comparison.to_dict()
    if args.format != "json":
        row |= {name: "; ".join(row[name]) for name in ("left_out", "missed")}
    report(row, args)


def _show_tree(result: "relang.Clustering", form: str | None, labels: dict[str, str] | None, plain: bool) -> None:
    if form == "json":
        facts = {"families": json.loads(result.families.to_json()), "compared_by": result.compared_by}
        newick = result.newick(labels=labels, plain_names=plain)
        show_json({"newick": newick, "distances": result.distances.to_dict(), **facts, "settings": result.settings})
    elif form == "tsv":
        show_table(result.distances.rename(index=labels or {}, columns=labels or {}).rename_axis(index="text"), form)
    elif form in ("newick", "nexus"):
        print(getattr(result, form)(labels=labels, plain_names=plain).rstrip("\n"))
    else:
        print(result.text(labels=labels) if labels else result)
