"""Chunks: what white space separates in a text. Tokenizers learn from their counts."""

from collections import Counter

from relang.text.reading import Corpus, read_text_blocks


def chunk_counts(corpus: Corpus, encoding: str | None = None) -> Counter[str]:
    """How often each chunk of a training text occurs.

    Examples
    --------
    >>> chunk_counts("la casa, la")
    Counter({'la': 2, 'casa,': 1})
    """
    counts: Counter[str] = Counter()
    for block in read_text_blocks(corpus, encoding, strip_gutenberg=True):
        counts.update(block.split())
    return counts
