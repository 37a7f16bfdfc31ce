"""The options that several commands have."""

import os
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from relang.cli.files import Output
from relang.files import MODELS, PICTURES

FORMATS = ["table", "tsv", "json"]


def output_file(formats: Sequence[str], help: str) -> dict[str, Any]:
    """The description of an option that names a file to write."""
    return {"type": partial(Output, formats=formats), "metavar": "FILE", "help": help}


MODEL_FILE = output_file(MODELS, "the model: .arpa (also .gz, .bz2, .xz or .zst), .relang, or KenLM's .klm or .bin")
LINES_FILE = output_file(["text"], "write the lines here")

_SHARED: dict[str, dict[str, Any]] = {
    "files": {"nargs": "*", "default": [], "type": Path, "metavar": "FILE", "help": "files or folders; none: stdin"},
    "model": {"type": Path, "metavar": "MODEL", "help": "an ARPA file, a .relang file or a KenLM binary"},
    "--order": {"type": int, "help": "the longest n-gram, from 1 to 10"},
    "--smoothing": {"help": "kneser-ney, witten-bell or good-turing"},
    "--tokenizer": {"help": "words, subwords, characters, speech, whitespace, letters or letters:ALPHABET"},
    "--backend": {"help": "auto, srilm, kenlm or builtin"},
    "--encoding": {"help": "of the texts (default: UTF-8)"},
    "--input-format": {
        "action": "append",
        "metavar": "[FILE=]FORMAT",
        "help": "of all the texts or of one, if the ending does not say: text, csv, tsv, jsonl and others",
    },
    "--column": {
        "action": "append",
        "metavar": "[FILE=]NAME",
        "help": "the column, JSON key or ELAN tier that holds the sentences, in all the texts or in one",
    },
    "--dev": {"type": Path, "metavar": "FILE", "help": "held-out text to make the choices on"},
    "--vocabulary": {"type": Path, "metavar": "FILE", "help": "the words to use; any other is unknown"},
    "--workers": {"type": int, "help": "how many processes share the work"},
    "--seed": {"type": int, "help": "of whatever is random"},
    "--plot": output_file(PICTURES, "also draw the result, as .png, .svg or .pdf"),
    "--format": {"choices": FORMATS, "help": "of the result on standard output"},
}


def add_shared(parser: ArgumentParser, names: str) -> None:
    """Add some of the shared options, named with spaces between them."""
    for name in names.split():
        parser.add_argument(name, **_SHARED[name])


def add_reading(parser: ArgumentParser) -> None:
    """Add the options of every command that reads text."""
    add_shared(parser, "--encoding --input-format --column")


def add_output(parser: ArgumentParser, description: dict[str, Any], required: bool = False) -> None:
    """Add ``-o``, as `output_file` describes it."""
    parser.add_argument("-o", "--output", required=required, **description)


def named_path(argument: str) -> tuple[str, Path]:
    """``NAME=FILE``, or a file that is its own name."""
    name, _, path = argument.partition("=")
    if not path or os.path.lexists(argument):
        return argument, Path(argument)
    return name, Path(path)
