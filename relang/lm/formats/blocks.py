"""N-grams in blocks, the form in which a writer takes a model that is never in memory whole."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.ngrams import Backoff, NgramIndex

#: The rows of a block that is cut from a whole model. Its lines, some 2 MB, then stay in the processor's cache.
_BLOCK_ROWS = 1 << 15


class NgramBlock(NamedTuple):
    """Some n-grams of one order.

    Attributes
    ----------
    ngrams
        A row of word ids for each. The binary format reads only the last column.
    probs
        Their log10 probabilities.
    bows
        Their log10 back-off weights; ``None`` at the highest order.
    extensions
        How many n-grams of the next order start with each; ``None`` at the highest order. ARPA does not need it.
    """

    ngrams: Ints
    probs: Floats
    bows: Floats | None = None
    extensions: Ints | None = None


def blocks_of(model: Backoff, *, last_word_only: bool = False) -> Iterator[NgramBlock]:
    """A whole model in blocks, sorted by order and then by word ids."""
    index = model.index
    for level, size in enumerate(index.sizes):
        for start in range(0, size, _BLOCK_ROWS):
            rows = slice(start, min(start + _BLOCK_ROWS, size))
            ngrams = index.words[level][rows, None] if last_word_only else _ngrams(index, level, rows)
            if level == index.order - 1:
                yield NgramBlock(ngrams, model.probs[level][rows])
            else:
                extensions = np.diff(index.starts[level + 1][start : rows.stop + 1])
                yield NgramBlock(ngrams, model.probs[level][rows], model.bows[level][rows], extensions)


def _ngrams(index: NgramIndex, level: int, rows: slice) -> Ints:
    """The word ids of consecutive rows. Their prefixes are consecutive too, so the trie gives them without a search."""
    ngrams = np.empty((rows.stop - rows.start, level + 1), np.int32)
    first_rows = np.arange(rows.start, rows.stop + 1)  # For each n-gram of ``span``, its first row; then the end.
    span = rows
    for column in range(level, -1, -1):
        ngrams[:, column] = index.words[column][span].repeat(np.diff(first_rows))
        starts = index.starts[column]
        low = int(starts.searchsorted(np.int32(span.start), "right")) - 1
        high = int(starts.searchsorted(np.int32(span.stop), "left"))
        first_rows = first_rows[starts[low : high + 1].clip(span.start, span.stop) - span.start]
        span = slice(low, high)
    return ngrams
