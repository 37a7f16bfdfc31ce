"""Results on standard output, and models and pictures in files."""

import csv
import json
import math
import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import relang
from relang.cli.files import writes_to_standard_output
from relang.files import PICTURES, PathLike, format_of, not_a_formula, write_bytes, write_lines

if TYPE_CHECKING:
    import pandas as pd

#: A DataFrame, whose index is a column if it has a name; or one row, for which pandas need not be imported.
Table: TypeAlias = "pd.DataFrame | Mapping[str, Any]"

#: A longer cell overflows its column, so that one long sentence does not widen every row.
_MAX_WIDTH = 80


def show_table(table: Table, form: str | None) -> None:
    """Print a table in one of the formats of ``--format``."""
    if isinstance(table, Mapping):
        _show_columns(list(table), [[value] for value in table.values()], form)
        return
    if table.index.name is not None:
        table = table.reset_index(allow_duplicates=True)
    columns = [column.to_numpy(object, na_value=None).tolist() for _, column in table.items()]
    _show_columns(list(table.columns), columns, form)


def report(table: Table, args: Namespace) -> None:
    """Show the table that goes with an output file; on standard error if that file is standard output."""
    with redirect_stdout(sys.stderr if writes_to_standard_output(args) else sys.stdout):
        show_table(table, args.format)


def show_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def show_lines(lines: Iterable[str], form: str | None, path: PathLike | None) -> None:
    """Write lines to a file, or print them: as they are, unless a format was asked for."""
    if path is not None:
        write_lines(path, lines)
    elif form is None:
        sys.stdout.writelines(f"{line}\n" for line in lines)
    else:
        texts = list(lines)
        _show_columns(["line", "text"], [range(1, len(texts) + 1), texts], form)


def show_kept_lines(kept: "relang.Selection | relang.MinedLines", args: Namespace) -> None:
    """Write or print the lines that were kept. With ``--format``, what is printed is their table of scores."""
    if args.output or not args.format:
        show_lines(kept, None, args.output)
    if args.format:
        report(kept.scores, args)


def save_model(model: "relang.LanguageModel", args: Namespace) -> None:
    """Write a model, and say what it is."""
    model.save(args.output)
    report_model(model, args)


def report_model(model: "relang.LanguageModel", args: Namespace) -> None:
    from relang.lm import HybridModel
    from relang.lm.tokens import SPECIALS

    parts = list(model.parts.values()) if isinstance(model, HybridModel) else [model]
    ngrams = sum(sum(part.to_backoff().sizes) for part in parts)
    facts = {"words": len(parts[0].words) - len(SPECIALS), "ngrams": ngrams, "order": model.order}
    facts |= {name: model.settings[name] for name in ["smoothing"] if name in model.settings}
    report(facts | {"tokenizer": model.tokenizer.name, "backend": model.backend}, args)


def save_plot(result: Any, path: PathLike | None) -> None:
    """Draw a result into a file, if one was asked for."""
    if path is not None:
        import matplotlib

        matplotlib.use("Agg")
        with write_bytes(path) as file:
            result.plot().figure.savefig(file, format=format_of(Path(path), PICTURES), dpi=150)


def _show_columns(header: Sequence[Any], columns: Sequence[Sequence[Any]], form: str | None) -> None:
    """Print columns of cells, in which ``None`` is a missing value."""
    rows = zip(*columns, strict=True)
    if form == "json":
        show_json([dict(zip(map(str, header), map(_for_json, row), strict=True)) for row in rows])
    elif form == "tsv":
        writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
        writer.writerows(map(not_a_formula, row) for row in [header, *rows])
    else:
        aligned = zip(*map(_aligned, header, columns), strict=True)
        print("\n".join(map(str.rstrip, map("  ".join, aligned))))


def _for_json(cell: Any) -> Any:
    if hasattr(cell, "tolist"):  # One of NumPy's numbers.
        cell = cell.tolist()
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _aligned(name: Any, values: Sequence[Any]) -> list[str]:
    """A column's cells at one width: text to the left, and numbers to the right."""
    kinds = set(map(type, values))
    cells = [str(name), *map(str if kinds <= {str, int} else _as_text, values)]
    width = min(max(map(len, cells)), _MAX_WIDTH)
    pad = str.ljust if any(issubclass(kind, str) for kind in kinds) else str.rjust
    return list(map(pad, cells, repeat(width)))


def _as_text(cell: Any) -> str:
    if cell is None:
        return ""
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell)
