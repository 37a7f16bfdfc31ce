"""Writing the ARPA format."""

import json
from collections.abc import Mapping
from typing import IO, Any

import numpy as np

from relang.lm.backoff import Backoff

#: The version of the comment line that holds a model's tokenizer and settings.
FORMAT = 1
HEADER = "# relang "

_ROWS_AT_ONCE = 100_000


def write_arpa(model: Backoff, file: IO[str], metadata: Mapping[str, Any] | None = None) -> None:
    """Write a model, after a comment line with its ``metadata``."""
    if metadata is not None:
        file.write(f"{HEADER}{json.dumps({'format': FORMAT, **metadata})}\n")
    file.write("\\data\\\n")
    file.writelines(f"ngram {n}={len(probs)}\n" for n, probs in enumerate(model.probs, 1))
    words = np.array(model.words, object)
    for level, probs in enumerate(model.probs):
        file.write(f"\n\\{level + 1}-grams:\n")
        has_bows = level < model.order - 1
        line = "%.7g\t" + " ".join(["%s"] * (level + 1)) + ("\t%.7g\n" if has_bows else "\n")
        for start in range(0, len(probs), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            columns = [probs[rows].clip(max=0), words[model.index.ngrams(level, rows)]]
            cells = np.column_stack([*columns, model.bows[level][rows]] if has_bows else columns)
            file.write(line * len(cells) % tuple(cells.ravel().tolist()))
    file.write("\n\\end\\\n")
