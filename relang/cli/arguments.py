"""The command line's grammar. An option that is not given stays ``None``, so that the library's default holds."""

import argparse
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from relang import __version__
from relang.cli.files import Output
from relang.files import MODELS, PICTURES, TREE_FORMATS

_FORMATS = ["table", "tsv", "json"]
_MODEL_FILE = "the model: .arpa (also .gz, .bz2 or .xz), .relang, or KenLM's .klm or .bin"


class _Parser(argparse.ArgumentParser):
    """Reports a mistake on one line, and lets files and options come in any order."""

    _intermixing = False

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"relang: error: {message} (see {self.prog} --help)\n")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._subparsers or self._intermixing:
            return super().parse_known_args(args, namespace)
        self._intermixing = True
        return self.parse_known_intermixed_args(args, namespace)


def _file(formats: Sequence[str], help: str) -> dict[str, Any]:
    """The description of an option that names a file to write."""
    return {"type": partial(Output, formats=formats), "metavar": "FILE", "help": help}


def _named_path(argument: str) -> tuple[str, Path]:
    name, _, path = argument.partition("=")
    return (argument, Path(argument)) if not path or os.path.lexists(argument) else (name, Path(path))


def _named_output(argument: str) -> tuple[str, Output]:
    name, _, path = argument.partition("=")
    if not path:
        raise argparse.ArgumentTypeError("give NAME=FILE, with a name from --related")
    return name, Output(path, ["text"])


def _number_or_name(argument: str) -> int | str:
    return int(argument) if argument.isdecimal() else argument


def _cut_offs(argument: str) -> int | list[int]:
    try:
        counts = [int(count) for count in argument.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError("give a whole number, or one for each order as in 1,2,2") from None
    return counts[0] if len(counts) == 1 else counts


_SHARED: dict[str, dict[str, Any]] = {
    "files": {"nargs": "*", "default": [], "type": Path, "metavar": "FILE", "help": "files or folders; none: stdin"},
    "--order": {"type": int, "help": "the longest n-gram, from 1 to 10"},
    "--smoothing": {"help": "kneser-ney, witten-bell or good-turing"},
    "--tokenizer": {"help": "words, subwords, characters, speech, whitespace, letters or letters:ALPHABET"},
    "--backend": {"help": "auto, srilm, kenlm or builtin"},
    "--encoding": {"help": "of the texts (default: UTF-8)"},
    "--dev": {"type": Path, "metavar": "FILE", "help": "held-out text to make the choices on"},
    "model": {"type": Path, "metavar": "MODEL", "help": "an ARPA file, a .relang file or a KenLM binary"},
    "--vocabulary": {"type": Path, "metavar": "FILE", "help": "the words to use; any other is unknown"},
    "--workers": {"type": int, "help": "how many processes share the work"},
    "--seed": {"type": int, "help": "of whatever is random"},
    "--plot": _file(PICTURES, "also draw the result, as .png, .svg or .pdf"),
    "--format": {"choices": _FORMATS, "help": "of the result on standard output"},
}


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="relang", description="Find a language's relatives, and borrow their data.")
    parser.add_argument("--version", action="version", version=f"relang {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(
        name: str, summary: str, shared: str, output: dict[str, Any] | None = None, required: bool = False
    ) -> Any:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for option in shared.split():
            sub.add_argument(option, **_SHARED[option])
        if output:
            sub.add_argument("-o", "--output", required=required, **output)
        sub.add_argument("-q", "--quiet", action="store_true", help="show no progress")
        return sub.add_argument

    model_file, lines_file = _file(MODELS, _MODEL_FILE), _file(["text"], "write the lines here")

    tree_file = _file(TREE_FORMATS, "write the tree (.nwk) or the distances (.nex, .csv or .tsv)")
    add = command("cluster", "draw a family tree", "--order --smoothing --backend --seed --plot", tree_file)
    add("files", nargs="*", default=[], type=Path, metavar="FILE", help="a file for each language, or their folder")
    add("--udhr", metavar="SET", help="add bundled texts: europe, world, all, or codes such as es,pt,it")
    add("--wordlist", type=Path, metavar="FILE", help="in place of texts: a CLDF folder, or a CSV, TSV or LingPy file")
    add("--column", action="append", metavar="ROLE=NAME", help="the word list's language, concept, form or segments")
    add("--parallel", choices=["auto", "yes", "no"], help="whether the texts are translations, aligned by line")
    add("--preset", help="paper, for the method of Drellishak (2006)")
    add("--method", help="unj, nj, average or merge")
    add("--distance", help="gain, cross-entropy or centred")
    add("--alphabet", help="plain, orthography, archiphoneme or cv")
    add("--bootstrap", type=int, metavar="ROUNDS", help="find the support of each branch")
    add("--outgroup", action="append", metavar="NAME", help="root the tree beside this language; may be repeated")
    add("--collapse", type=float, metavar="SUPPORT", help="remove weaker branches, and the joins between families")
    add("--full-names", action="store_true", help="label bundled texts and a CLDF list's languages by name")
    add("--plain-names", action="store_true", help="write names that R's ape and ete3 read: ASCII, with no quotes")
    add("--save-words", **_file(["csv", "tsv"], "write the word list that was found in parallel texts"))
    instead = commands.choices["cluster"].add_mutually_exclusive_group().add_argument
    instead("--families", action="store_true", help="print each language's family in place of the tree")
    instead("--reference", type=Path, metavar="FILE", help="or a comparison with a tree, or with a table of families")
    instead("--explain", nargs=2, metavar="NAME", help="or the words that make two languages close")
    add("--encoding", action="append", metavar="[NAME=]ENCODING", help="of all the files, or of one; may be repeated")
    add("--format", choices=[*_FORMATS, "newick", "nexus"], help="table draws the tree; tsv and nexus are distances")

    add = command("nearest", "list the languages closest to a text", "files --encoding --format")
    add("--among", type=Path, metavar="FOLDER", help="your own texts, in place of the bundled ones")
    add("-n", type=int, help="how many to list (default: 10, or 1 for each line)")
    add("--per-line", action="store_true", help="find the language of each line")
    add(
        "--exclude",
        action="append",
        metavar="CODE",
        help="leave out a language, such as the text's own; may be repeated",
    )

    training = "--order --smoothing --tokenizer --backend --encoding --format"
    add = command("train", "train a language model", f"files {training} --vocabulary --workers", model_file, True)
    add("--max-words", type=int, metavar="N", help="in place of --vocabulary: keep the N commonest words")
    add("--min-count", type=_cut_offs, metavar="N[,N...]", help="drop rarer words; or n-grams too, as in 1,2,2")

    add = command("perplexity", "score text with a model", "model files --tokenizer --encoding --format --vocabulary")
    add("--by", choices=["sentence", "token"], help="give a row for each")
    add("--compare", type=Path, action="append", metavar="MODEL", help="set it beside the first; may be repeated")
    add("--dev", type=Path, metavar="FILE", help="for --compare: the text to scale each model's <unk> on")
    add("--spelling", type=Path, metavar="FILE", help="for --compare: the text to learn the spelling of words from")

    shared = "--dev --vocabulary --tokenizer --backend --encoding --format"
    add = command("interpolate", "mix models", shared, model_file)
    add("models", nargs="+", type=Path, metavar="MODEL", help="the models' files")
    add("--weights", nargs="+", type=float, metavar="WEIGHT", help="in place of --dev: one for each model")

    add = command("prune", "make a model smaller", "model --tokenizer --format", model_file, True)
    add("--max-ngrams", type=int, metavar="N", help="the most n-grams to keep")
    add("--threshold", type=float, help="drop the n-grams that change perplexity by less, such as 1e-8")

    add = command("convert", "write a model in another format", "model --tokenizer --format", model_file, True)
    add("--encoding", help="of an ARPA file (default: UTF-8)")

    add = command("sample", "draw sentences from a model", "model --tokenizer --seed --format", lines_file)
    add("-n", type=int, help="how many (default: 1)")
    add("--context", metavar="TEXT", help="the start of every sentence")
    add("--max-tokens", type=int, metavar="N", help="cut a sentence off after this many tokens")

    add = command("predict", "list the likeliest next words", "model --tokenizer --format")
    add("context", nargs="?", metavar="TEXT", help="the sentence so far")
    add("-n", type=int, help="how many to list (default: 10)")
    add("--prefix", metavar="TEXT", help="list only the words that start with this")

    shared = f"files {training} --dev --seed --plot --workers"
    add = command("select", "pick the lines of FILE that are most like a target", shared, lines_file)
    add("--target", type=Path, metavar="FILE", required=True, help="the text to resemble")
    add("-n", type=int, help="how many lines to keep")
    add("--fraction", type=float, help="what share of the lines to keep")
    add("--method", help="moore-lewis, perplexity, cynical or random")

    add = command(
        "transliterate",
        "rewrite text as a related language",
        "files --encoding --format",
        _file(["text", "tsv", "csv"], "write it here"),
    )
    add("--rules", type=Path, metavar="FILE", help="a rule file")
    add("--builtin", nargs=2, metavar=("FROM", "TO"), help="bundled rules: it es, or pt es")
    add("--learn", type=Path, metavar="FILE", help="learn rules towards the language of this text")
    add("--word-list", type=Path, metavar="FILE", help="for --learn: a table of related words and their translations")
    add("--min-confidence", type=float, metavar="P", help="for --learn: leave less certain words to the letter rules")
    add("--save-rules", **_file(["text"], "write the rules that were used"))

    shared = "files --dev --order --tokenizer --vocabulary --backend --encoding --seed --format --plot"
    add = command("borrow", "model the language of FILE with its relatives' help", shared, model_file)
    add(
        "--related",
        type=_named_path,
        action="append",
        required=True,
        metavar="[NAME=]FILE",
        help="a relative's text; may be repeated",
    )
    add("--new-words", type=_number_or_name, metavar="N", help="how many related words to add: a number, auto or all")
    add(
        "--rules", type=_named_path, action="append", metavar="NAME=FILE", help="a relative's rule file, if not learned"
    )
    add("--save-rules", type=_named_output, action="append", metavar="NAME=FILE", help="write a relative's rules")
    add("--test", type=Path, metavar="FILE", help="held-out text to report on")

    shared = "files --order --tokenizer --backend --encoding --seed --format"
    add = command("translate", "train a translation system, or translate with one", shared, lines_file)
    pair = {"nargs": 2, "type": Path, "metavar": ("SOURCE", "TARGET")}
    add("--system", type=Path, metavar="FILE", help="a saved system")
    add("--train", **pair, help="in place of --system: parallel text to train on")
    add("--dev", **pair, help="parallel text to tune on")
    add("--related", **pair, action="append", help="parallel text into a relative; may be repeated")
    add("--monolingual", type=Path, metavar="FILE", help="more text in the target language")
    add("--save", **_file(["zip"], "write the system; text is then translated only if FILE is given"))

    command("backends", "show which toolkits are installed, and check them", "--format")
    return parser
