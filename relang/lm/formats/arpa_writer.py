"""Writing the ARPA format."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from relang._util.decimals import format_numbers
from relang._util.fields import Fields, lines_as_fields
from relang._util.jit import kernel
from relang._util.parallel import thread_map
from relang._util.types import Bytes, Ints
from relang.lm.ngrams import Backoff
from relang.lm.tokens import as_written
from relang.text import nfc

#: The version of the comment that holds a model's tokenizer and settings.
FORMAT = 2
#: What starts the comment's first line, and each further line.
HEADER, CONTINUATION = "# relang ", "# relang+ "

#: Characters of JSON on one line. IRSTLM stops at a long line, in some versions at 1,024 bytes.
_COMMENT_WIDTH = 1000
_ROWS_AT_ONCE = 1 << 16
_TAB, _SPACE, _NEWLINE = b"\t \n"


def arpa_blocks(model: Backoff, metadata: Mapping[str, Any] | None = None) -> Iterator[bytes]:
    """A model's ARPA file in blocks of UTF-8, after a comment with its ``metadata``."""
    if metadata is not None:
        yield _comment(metadata if _survives_nfc(model.words) else {**metadata, "nfc": False}).encode()
    counts = "".join(f"ngram {n}={size}\n" for n, size in enumerate(model.index.sizes, 1))
    yield f"\\data\\\n{counts}".encode()
    words = lines_as_fields(as_written(model.words))
    for level, size in enumerate(model.index.sizes):
        yield f"\n\\{level + 1}-grams:\n".encode()
        pieces = (slice(start, start + _ROWS_AT_ONCE) for start in range(0, size, _ROWS_AT_ONCE))
        yield from thread_map(partial(_lines, model, words, level), pieces)
    yield b"\n\\end\\\n"


def _survives_nfc(words: Sequence[str]) -> bool:
    """Whether the reader may put the words in NFC. A format 1 tokenizer can give words that are not."""
    text = "\n".join(words)
    return (normal := nfc(text)) == text or set(words).issuperset(normal.split("\n"))


def _comment(metadata: Mapping[str, Any]) -> str:
    whole = json.dumps({"format": FORMAT, **metadata})
    if len(whole) <= _COMMENT_WIDTH:
        return f"{HEADER}{whole}\n"
    # No space is left in it, so an editor that strips the ends of lines does no harm.
    rest = json.dumps(metadata, separators=(",", ":")).replace(" ", "\\u0020")
    lines = (f"{CONTINUATION}{rest[at : at + _COMMENT_WIDTH]}\n" for at in range(0, len(rest), _COMMENT_WIDTH))
    return f"{HEADER}{json.dumps({'format': FORMAT, 'continued': True})}\n{''.join(lines)}"


def _lines(model: Backoff, words: Fields, level: int, rows: slice) -> bytes:
    """The lines of some rows: each has a log probability, its words, and below the top level a back-off weight."""
    columns = [model.probs[level][rows].clip(max=0), *(bows[rows] for bows in model.bows[level : level + 1])]
    digits, number_spans = format_numbers(np.column_stack(columns).ravel())
    word_spans = words.spans.take(model.index.ngrams(level, rows).ravel(), axis=0)
    size = sum(spans[:, 1].sum() - spans[:, 0].sum() + len(spans) for spans in (number_spans, word_spans))
    lines = np.empty(size, np.uint8)
    _join(digits, number_spans, words.data, word_spans, level + 1, len(columns), lines)
    return lines.tobytes()


@kernel
def _join(
    digits: Bytes, number_spans: Ints, words: Bytes, word_spans: Ints, order: int, numbers: int, lines: Bytes
) -> None:
    size = 0
    for line in range(len(word_spans) // order):
        for column in range(order + numbers):
            if 0 < column <= order:
                source, spans, field = words, word_spans, line * order + column - 1
            else:
                source, spans, field = digits, number_spans, line * numbers + (column > 0)
            for at in range(spans[field, 0], spans[field, 1]):
                lines[size] = source[at]
                size += 1
            lines[size] = _SPACE if 0 < column < order else _TAB
            size += 1
        lines[size - 1] = _NEWLINE
