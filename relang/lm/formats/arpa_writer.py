"""Writing the ARPA format."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy import uint64

from relang._util.decimals import NUMBER_BYTES, write_number
from relang._util.fields import lines_as_fields
from relang._util.intrinsics import load_eight, store_eight
from relang._util.jit import kernel, kernel_input
from relang._util.parallel import thread_map
from relang._util.types import Bytes, Floats, Ints
from relang.lm.formats.blocks import NgramBlock, blocks_of
from relang.lm.formats.versions import text_format
from relang.lm.ngrams import Backoff
from relang.lm.tokens import as_written

#: What starts the first line of the comment that holds the metadata, and each further line.
HEADER = "# relang "
CONTINUATION = "# relang+ "

#: Characters of JSON on one line. IRSTLM stops at a long line, in some versions at 1,024 bytes.
_COMMENT_WIDTH = 1000
#: The bytes that are copied of every word, however short: a loop whose length varied would be mispredicted.
_COPIED = 16
_TAB, _SPACE, _NEWLINE = b"\t \n"


class ArpaLines:
    """Gives the lines of a block of n-grams, whose ids are places in ``words``. It pickles; threads may share it."""

    def __init__(self, words: Sequence[str]) -> None:
        fields = lines_as_fields(as_written(words))
        self._data = fields.data
        self._spans = fields.spans.astype(np.int64)
        self._widths = (np.diff(fields.spans).ravel() + 1).astype(np.int32)

    def __call__(self, block: NgramBlock) -> memoryview:
        ngrams = kernel_input(block.ngrams, np.int32)
        probs = kernel_input(block.probs, np.float64)
        bows = kernel_input(() if block.bows is None else block.bows, np.float64)
        room = int(self._widths.take(ngrams).sum()) + NUMBER_BYTES * (len(probs) + len(bows)) + _COPIED
        lines = np.empty(room, np.uint8)
        size = _write_lines(ngrams, probs, bows, kernel_input(self._data, np.uint8), self._spans, lines)
        return lines[:size].data


def arpa_blocks(model: Backoff, metadata: Mapping[str, Any] | None = None) -> Iterator[bytes | memoryview]:
    """A whole model's ARPA file, in pieces of UTF-8."""
    return arpa_pieces(model.words, model.sizes, metadata, blocks_of(model))


def arpa_pieces(
    words: Sequence[str],
    sizes: Sequence[int],
    metadata: Mapping[str, Any] | None,
    blocks: Iterable[NgramBlock | tuple[int, bytes]],
) -> Iterator[bytes | memoryview]:
    """An ARPA file in pieces of UTF-8, after a comment with its ``metadata``. See `write_ngrams` for ``blocks``."""
    lines_of = ArpaLines(words)

    def order_and_lines(block: NgramBlock | tuple[int, bytes]) -> tuple[int, bytes | memoryview]:
        return (block.ngrams.shape[1], lines_of(block)) if isinstance(block, NgramBlock) else block

    def headings(orders: range) -> bytes:
        return "".join(f"\n\\{order}-grams:\n" for order in orders).encode()

    if metadata is not None:
        yield _comment(metadata).encode()
    counts = "".join(f"ngram {order}={size}\n" for order, size in enumerate(sizes, 1))
    yield f"\\data\\\n{counts}".encode()
    reached = 0
    for order, lines in thread_map(order_and_lines, blocks):
        if order < reached:
            raise ValueError("the blocks of an ARPA file must come order by order")
        yield headings(range(reached + 1, order + 1))
        yield lines
        reached = order
    yield headings(range(reached + 1, len(sizes) + 1)) + b"\n\\end\\\n"


def _comment(metadata: Mapping[str, Any]) -> str:
    version = text_format(metadata)
    whole = json.dumps({"format": version, **metadata})
    if len(whole) <= _COMMENT_WIDTH:
        return f"{HEADER}{whole}\n"
    # No space is left in it, so an editor that strips the ends of lines does no harm.
    rest = json.dumps(metadata, separators=(",", ":")).replace(" ", "\\u0020")
    lines = (f"{CONTINUATION}{rest[at : at + _COMMENT_WIDTH]}\n" for at in range(0, len(rest), _COMMENT_WIDTH))
    return f"{HEADER}{json.dumps({'format': version, 'continued': True})}\n{''.join(lines)}"


@kernel
def _write_lines(ngrams: Ints, probs: Floats, bows: Floats, words: Bytes, spans: Ints, lines: Bytes) -> int:
    """Write a log probability, the words and any back-off weight for each n-gram. Returns the number of bytes."""
    at = np.int64(0)
    for row in range(len(ngrams)):
        at = write_number(probs[row] if probs[row] < 0 else 0.0, lines, at)
        separator = _TAB
        for column in range(ngrams.shape[1]):
            lines[uint64(at)] = separator
            at += 1
            word = uint64(ngrams[row, column])
            start = spans[word, 0]
            length = spans[word, 1] - start
            store_eight(lines, at, load_eight(words, start))
            store_eight(lines, at + 8, load_eight(words, start + 8))
            copied = _COPIED
            while copied < length:
                store_eight(lines, at + copied, load_eight(words, start + copied))
                copied += 8
            at += length
            separator = _SPACE
        if len(bows):
            lines[uint64(at)] = _TAB
            at = write_number(bows[row], lines, at + 1)
        lines[uint64(at)] = _NEWLINE
        at += 1
    return int(at)
