"""Results on standard output, and pictures in files."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from relang.files import PICTURES, PathLike, format_of, not_a_formula, write_bytes, write_lines


def show_table(table: pd.DataFrame, form: str | None) -> None:
    """Print a table, whose index is a column if it has a name."""
    table = table if table.index.name is None else table.reset_index(allow_duplicates=True)
    if form == "json":
        show_json(json.loads(table.to_json(orient="records", double_precision=12)))
    elif form == "tsv":
        safe = table.map(not_a_formula).rename(columns=not_a_formula)
        safe.to_csv(sys.stdout, sep="\t", index=False, lineterminator="\n")
    else:
        _show_aligned(table)


def _show_aligned(table: pd.DataFrame) -> None:
    columns = []
    for name, values in table.items():
        cells = [str(name), *("" if pd.isna(v) else f"{v:.6g}" if isinstance(v, float) else str(v) for v in values)]
        pad = str.rjust if pd.api.types.is_numeric_dtype(values) else str.ljust
        width = min(max(map(len, cells)), 80)
        columns.append([pad(cell, width) for cell in cells])
    sys.stdout.writelines("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def show_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def show_lines(lines: Iterable[str], form: str | None, path: PathLike | None) -> None:
    """Write lines to a file, or print them: as they are, unless a format was asked for."""
    if path is not None:
        write_lines(path, lines)
    elif form is None:
        sys.stdout.writelines(f"{line}\n" for line in lines)
    else:
        show_table(pd.DataFrame(enumerate(lines, 1), columns=["line", "text"]), form)


def save_plot(result: Any, path: PathLike | None) -> None:
    """Draw a result into a file, if one was asked for."""
    if path is not None:
        import matplotlib

        matplotlib.use("Agg")
        with write_bytes(path) as file:
            result.plot().figure.savefig(file, format=format_of(Path(path), PICTURES), dpi=150)
