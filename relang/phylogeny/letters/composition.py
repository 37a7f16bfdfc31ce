"""Whether two texts share more letter trigrams than their letter pairs would give by chance.

The distance that builds the tree is relative to the other texts, so it cannot tell three relatives from three
strangers. This measure depends on the pair alone. It follows the composition vectors of Qi, Wang and Hao (2004).
"""

from collections.abc import Mapping, Sequence

import numpy as np

from relang._util.types import Floats

#: The 26 letters, and the edge of a word.
_SYMBOLS = 27
_EDGE = chr(ord("a") - 1)
#: Added to the variance of a trigram's frequency, so that the very rare ones count little.
_VARIANCE_FLOOR = 0.01


def trigram_correlations(texts: Sequence[Mapping[str, int]]) -> Floats:
    """For each pair of romanised texts, the cosine between their trigrams' departures from chance."""
    vectors = np.zeros((len(texts), _SYMBOLS**3), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        if text:
            vector[:] = _departures(text)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return vectors @ vectors.T


def _departures(words: Mapping[str, int]) -> Floats:
    """For each trigram abc, its frequency less p(ab) p(bc) / p(b), in standard deviations."""
    symbols = np.frombuffer(_EDGE.join(["", *words, ""]).encode(), np.uint8).astype(np.int32) - ord(_EDGE)
    # A word counts as the root of its frequency, so that a chance likeness of two particles cannot make a family.
    counts = np.repeat(np.sqrt(list(words.values())), [len(word) + 1 for word in words])[:-1]
    trigrams = (symbols[:-2] * _SYMBOLS + symbols[1:-1]) * _SYMBOLS + symbols[2:]
    seen = np.bincount(trigrams, counts * (symbols[1:-1] > 0), _SYMBOLS**3).reshape((_SYMBOLS,) * 3)
    seen = seen / seen.sum()
    expected = seen.sum(axis=2)[:, :, None] * seen.sum(axis=0) / np.maximum(seen.sum(axis=(0, 2)), 1e-12)[:, None]
    return ((seen - expected) / np.sqrt(seen + expected + _VARIANCE_FLOOR)).ravel()
