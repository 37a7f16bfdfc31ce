"""Safe output, and running other programs."""

from relang.files.compression import COMPRESSED_ENDINGS, READ_ERRORS, through_codec
from relang.files.outputs import (
    FORMATS,
    MODELS,
    PICTURES,
    STANDARD_OUTPUT,
    TREE_FORMATS,
    PathLike,
    Source,
    check_not_input,
    check_output,
    descriptor_of,
    format_of,
)
from relang.files.programs import Run, find_program, missing_interpreter, run, started, workspace
from relang.files.writing import not_a_formula, write_bytes, write_lines, write_text

__all__ = [
    "COMPRESSED_ENDINGS",
    "FORMATS",
    "MODELS",
    "PICTURES",
    "READ_ERRORS",
    "STANDARD_OUTPUT",
    "TREE_FORMATS",
    "PathLike",
    "Run",
    "Source",
    "check_not_input",
    "check_output",
    "descriptor_of",
    "find_program",
    "format_of",
    "missing_interpreter",
    "not_a_formula",
    "run",
    "started",
    "through_codec",
    "workspace",
    "write_bytes",
    "write_lines",
    "write_text",
]
