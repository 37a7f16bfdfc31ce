"""Word translations through a third language that both sides have been translated from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from relang._util.arrays import ranges, unique_keys
from relang._util.types import Floats, Ints
from relang.lm import EOS, Encoded

#: Pairs of words that alignment looks at: about 15,000 long sentences.
_MAX_LINKS = 12_000_000
_ROUNDS = 5
#: How fast a link's prior falls as the two words' relative places differ.
_TENSION = 4.0
_LEAST = 0.03


@dataclass(frozen=True, eq=False)
class Bitext:
    """Aligned lines of the shared language and of one of ours."""

    shared: Encoded
    own: Encoded


def pivot_translations(
    target: Bitext, related: Bitext, target_words: Sequence[str], related_words: Sequence[str]
) -> sparse.coo_array:
    """p(target word | related word), summed over shared words. Rows sum to less than 1 where evidence is thin."""
    shared_words = target.shared.words
    from_related = _link_counts(related.own.with_words(related_words), related.shared.with_words(shared_words))
    to_target = _link_counts(target.own.with_words(target_words), target.shared).T.tocsr()
    return sparse.coo_array(_likely(from_related) @ _likely(to_target))


def _likely(counts: sparse.csr_array) -> sparse.csr_array:
    """Rows as probabilities, damped for rare words, without unlikely entries and words outside the vocabularies."""
    table = counts.tocoo()
    probs = table.data / (counts.sum(axis=1)[table.row] + 1)
    kept = (probs >= _LEAST) & (table.row > EOS) & (table.col > EOS)
    return sparse.csr_array((probs[kept], (table.row[kept], table.col[kept])), shape=table.shape)


def _link_counts(own: Encoded, shared: Encoded) -> sparse.csr_array:
    """Expected links between words, by IBM Model 1 in both directions with a preference for the diagonal."""
    own_at, shared_at, prior = _possible_links(own, shared)
    size = len(shared.words)
    keys, pair = unique_keys(own.ids[own_at].astype(np.int64) * size + shared.ids[shared_at])
    rows, columns = np.divmod(keys, size)
    counts: Floats = np.ones(len(keys))
    for _ in range(_ROUNDS if len(keys) else 0):
        agreed: Floats = np.ones(len(pair))
        for given, explained in ((rows, shared_at), (columns, own_at)):
            weights = prior * (counts / np.bincount(given, counts)[given])[pair]
            agreed *= weights / np.bincount(explained, weights)[explained]
        counts = np.bincount(pair, agreed, len(keys)) + 1e-9
    return sparse.csr_array((counts, (rows, columns)), shape=(len(own.words), size))


def _possible_links(own: Encoded, shared: Encoded) -> tuple[Ints, Ints, Floats]:
    """Every pair of positions in aligned lines, for lines spread evenly over the text, and its prior."""
    own_sizes, shared_sizes = (np.maximum(np.diff(text.line_starts) - 2, 0) for text in (own, shared))
    links = own_sizes * shared_sizes
    lines = np.flatnonzero((links > 0) & (links <= 200**2))
    lines = lines[np.argsort(lines % (1 + links[lines].sum() // _MAX_LINKS), kind="stable")]
    lines = lines[np.cumsum(links[lines]) <= _MAX_LINKS]
    line = np.repeat(lines, links[lines])
    i, j = np.divmod(ranges(np.zeros_like(lines), links[lines]), shared_sizes[line])
    prior = np.exp(-_TENSION * np.abs((i + 0.5) / own_sizes[line] - (j + 0.5) / shared_sizes[line]))
    return own.line_starts[line] + 1 + i, shared.line_starts[line] + 1 + j, prior
