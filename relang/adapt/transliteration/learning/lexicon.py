"""The candidates of each related word, and the choice between them in context."""

from dataclasses import dataclass

import numpy as np

from relang._util.arrays import offsets, ranges, ranks_in_groups, unique_keys
from relang._util.types import Floats, Ints
from relang.adapt.transliteration.learning.target import Target

#: Bigram counts from a small text overstate what a context says, so its evidence is raised to this power.
_TRUST = 0.5


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Entries (related word, target unit, probability), sorted by word and likeliest first. Every word has one."""

    words: Ints
    units: Ints
    probs: Floats

    @classmethod
    def of(cls, words: Ints, units: Ints, weights: Floats, most: int, least: float = 0) -> "Lexicon":
        """Add up the weights of equal entries, and keep for each word the ``most`` best with a share of ``least``."""
        size = int(units.max()) + 1
        keys, places = unique_keys(words.astype(np.int64) * size + units)
        sums: np.ndarray = np.bincount(places, weights)
        order = np.lexsort((-sums, keys // size))
        (words, units), weights = np.divmod(keys[order], size), sums[order]
        ranks = ranks_in_groups(words)
        kept = (ranks == 0) | ((ranks < most) & (weights >= least * np.bincount(words, weights)[words]))
        words, units, weights = words[kept], units[kept], weights[kept]
        return cls(words, units, weights / np.bincount(words, weights)[words])

    @property
    def starts(self) -> Ints:
        """Where each word's entries start, then where the last end."""
        return offsets(np.bincount(self.words))

    @property
    def best(self) -> Ints:
        """The likeliest unit of each word."""
        return self.units[self.starts[:-1]]

    def expected_uses(self, ids: Ints, target: Target) -> np.ndarray:
        """How many tokens of a related text each entry accounts for.

        A word is judged with its two neighbours, each of which may be any of its own candidates. What a neighbour
        says depends only on the pair of related words, so it is worked out once for each distinct pair.
        """
        starts = self.starts
        sizes = np.diff(starts)
        pairs, pair_at = unique_keys(np.roll(ids, 1).astype(np.int64) * len(sizes) + ids)
        lefts, rights = np.divmod(pairs, len(sizes))
        left_slots, right_slots = offsets(sizes[lefts]), offsets(sizes[rights])

        slot_pair = np.repeat(np.arange(len(pairs)), sizes[lefts])
        widths = sizes[rights][slot_pair]
        left_slot = np.repeat(np.arange(len(slot_pair)), widths)
        right_slot = ranges(right_slots[slot_pair], widths)
        left = ranges(starts[lefts], sizes[lefts])[left_slot]
        right = ranges(starts[rights], sizes[rights])[right_slot]
        affinity = target.affinity(self.units[left], self.units[right])
        from_left = np.bincount(right_slot, affinity * self.probs[left])
        from_right = np.bincount(left_slot, affinity * self.probs[right])

        widths = sizes[ids]
        positions, entries = np.repeat(np.arange(len(ids)), widths), ranges(starts[ids], widths)
        support = from_left[ranges(right_slots[pair_at], widths)]
        support *= from_right[ranges(left_slots[np.roll(pair_at, -1)], widths)]
        weights = self.probs[entries] * support**_TRUST
        return np.bincount(entries, weights / np.bincount(positions, weights)[positions], len(self.words))
