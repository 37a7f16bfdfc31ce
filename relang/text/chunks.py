"""Chunks: what white space separates in a text. Tokenizers learn from their counts."""

from collections import Counter

from relang.text.gutenberg import without_gutenberg
from relang.text.reading import Corpus, batches, read_lines


def chunk_counts(corpus: Corpus, encoding: str | None = None) -> Counter[str]:
    """How often each chunk of a training text occurs.

    Examples
    --------
    >>> chunk_counts("la casa, la")
    Counter({'la': 2, 'casa,': 1})
    """
    counts: Counter[str] = Counter()
    for batch in batches(without_gutenberg(read_lines(corpus, encoding))):
        counts.update(" ".join(batch).split())
    return counts
