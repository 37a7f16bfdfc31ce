"""Word translations through a third language that both sides have been translated from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from relang._util.ragged import Ragged
from relang._util.types import Ints
from relang.adapt.transliteration.learning.units import Units
from relang.alignment import MAX_LENGTH, align_both_ways, stems
from relang.lm.tokens import EOS, Encoded

#: Pairs of tokens that alignment looks at, which bounds its memory: about 30,000 long sentences.
_MAX_TOKEN_PAIRS = 24_000_000
#: Less likely translations are mostly alignment errors.
_MIN_PROBABILITY = 0.03


@dataclass(frozen=True, eq=False)
class PivotText:
    """Aligned lines of the shared language and of one of ours."""

    shared: Encoded
    own: Encoded


def pivot_translations(
    target: PivotText, related: PivotText, units: Units, related_words: Sequence[str]
) -> sparse.csr_array:
    """p(target unit | related word), summed over shared words. Rows sum to less than 1 where evidence is thin."""
    from_related = _link_counts(related.own.with_words(related_words), related.shared.with_words(target.shared.words))
    to_target = _link_counts(target.own.with_words(units.spellings[: units.words]), target.shared).T.tocsr()
    words = sparse.csc_array(_likely(from_related) @ _likely(to_target))
    # A word that stands for a pair splits its translations between the two members.
    first = units.first[units.words :]
    last = units.last[units.words :]
    pairs = words[:, first].minimum(words[:, last]) * np.where(first == last, 0.0, 2.0)
    table = sparse.hstack([words, pairs], "csr")
    table.data[table.data < _MIN_PROBABILITY] = 0
    table.eliminate_zeros()
    return table


def _likely(counts: sparse.csr_array) -> sparse.csr_array:
    """Rows as probabilities, damped for rare words, without unlikely entries and words outside the vocabularies."""
    table = counts.tocoo()
    probs = table.data / (counts.sum(axis=1)[table.row] + 1)
    kept = (probs >= _MIN_PROBABILITY) & (table.row > EOS) & (table.col > EOS)
    return sparse.csr_array((probs[kept], (table.row[kept], table.col[kept])), shape=table.shape)


def _link_counts(own: Encoded, shared: Encoded) -> sparse.csr_array:
    """How often each word of ``own`` is aligned to each word of ``shared``, counting half for each direction."""
    shape = (len(own.words), len(shared.words))
    lines = _lines_to_align(own, shared)
    if not len(lines):
        return sparse.csr_array(shape)
    ours, theirs = (_sentences(text, lines) for text in (own, shared))
    forward, backward = align_both_ways(stems(ours, own.words), stems(theirs, shared.words))
    words, partners = _linked_words(ours, theirs, forward)
    more_partners, more_words = _linked_words(theirs, ours, backward)
    links = np.concatenate([words, more_words]), np.concatenate([partners, more_partners])
    return sparse.csr_array((np.full(len(links[0]), 0.5), links), shape=shape)


def _lines_to_align(own: Encoded, shared: Encoded) -> Ints:
    """Lines of a length that can be aligned, spread evenly over the text if there are too many."""
    lengths = np.array([np.diff(text.line_starts) - 2 for text in (own, shared)], np.int64)
    lines = np.flatnonzero(((lengths > 0) & (lengths <= MAX_LENGTH)).all(axis=0))
    return lines[:: 1 + lengths.prod(axis=0)[lines].sum() // _MAX_TOKEN_PAIRS]


def _sentences(text: Encoded, lines: Ints) -> Ragged:
    """The tokens of some lines, without sentence markers."""
    return Ragged(text.ids, text.line_starts[lines] + 1, np.diff(text.line_starts)[lines] - 2)


def _linked_words(side: Ragged, other: Ragged, choices: Ragged) -> tuple[Ints, Ints]:
    """The words of ``side`` that chose a partner in ``other``, and those partners."""
    linked = choices.values >= 0
    return side.flat()[linked], other.values[(other.starts[side.owners()] + choices.values)[linked]]
