"""N-grams in blocks, the form in which a writer takes a model that is never in memory whole."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.ngrams import Backoff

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
            ngrams = index.words[level][rows, None] if last_word_only else index.ngrams(level, rows)
            if level == index.order - 1:
                yield NgramBlock(ngrams, model.probs[level][rows])
            else:
                extensions = np.diff(index.starts[level + 1][start : rows.stop + 1])
                yield NgramBlock(ngrams, model.probs[level][rows], model.bows[level][rows], extensions)
