"""Specs as rows of whole numbers that can be crossed and mutated, after Duh and Kirchhoff (2004)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from relang._util.types import Ints
from relang.errors import LimitError
from relang.factored.spec import TOKEN, Factor, FactoredSpec, Node, Parent, grow, written
from relang.lm.ngrams import SMOOTHINGS
from relang.text import TokenizerLike

# A genome has a column for each candidate parent. Its first two rows say whether that parent is used and how early it
# is dropped. In the other rows, column k describes the layer of nodes that have k parents.
_USED, _RANK, _SMOOTHING, _MIN_COUNT, _WIDTH, _COMBINE, _RATIO, _SKIPPED = range(8)
_MIN_COUNTS = (None, 2, 3)
_MAX_WIDTH = 3
#: For ``"wmean"``, each path's weight over that of the one before.
_RATIOS = (0.5, 0.25, 2)


@dataclass(frozen=True)
class SpecSpace:
    """The specs that a search may try."""

    order: int
    names: Sequence[str]
    combinations: Sequence[str]
    max_nodes: int
    tokenizer: TokenizerLike
    factors: Mapping[str, Factor] | None

    @cached_property
    def _parents(self) -> list[Parent]:
        return [Parent(lag, name) for lag in range(1, self.order) for name in self.names]

    @cached_property
    def _choices(self) -> Ints:
        """How many values each gene can take."""
        count = len(self._parents)
        rows = [2, count, len(SMOOTHINGS), len(_MIN_COUNTS), _MAX_WIDTH, len(self.combinations), len(_RATIOS), 2]
        return np.repeat(np.array(rows)[:, None], count + 1, axis=1)

    def ngrams(self) -> Iterator[Ints]:
        """The genome of every n-gram model in the space."""
        for order, smoothing in product(range(1, self.order + 1), range(len(SMOOTHINGS))):
            genome = np.zeros_like(self._choices)
            genome[_USED, :-1] = [parent.factor == TOKEN and parent.lag < order for parent in self._parents]
            genome[_RANK] = np.arange(genome.shape[1])
            genome[_SMOOTHING] = smoothing
            yield genome

    def mutated(self, genome: Ints, changes: int, rng: np.random.Generator) -> Ints:
        """A copy with some genes drawn anew. Half of the changes add or remove a parent."""
        genome = genome.copy()
        for _ in range(changes):
            used = np.flatnonzero(genome[_USED, :-1])
            if rng.random() < 0.5 or not len(used):
                genome[_USED, rng.integers(len(self._parents))] ^= 1
                continue
            row = rng.integers(_RANK, len(genome))
            column = rng.choice(used) if row == _RANK else rng.integers(len(used) + 1)
            genome[row, column] = rng.integers(self._choices[row, column])
            if row == _WIDTH:  # A layer that has just been given parallel paths has no tried way to combine them.
                genome[_COMBINE, column] = rng.integers(len(self.combinations))
        return genome

    def spec(self, genome: Ints) -> FactoredSpec | None:
        """The spec of a genome; ``None`` if it has too many nodes."""
        used = sorted(np.flatnonzero(genome[_USED, :-1]), key=genome[_RANK].__getitem__)
        try:
            nodes = grow(tuple(self._parents[i] for i in used), partial(self._node, genome), self.max_nodes)
        except LimitError:
            return None
        return FactoredSpec(nodes, tokenizer=self.tokenizer, factors=self.factors)

    def _node(self, genome: Ints, parents: tuple[Parent, ...]) -> Node:
        genes = genome[:, len(parents)].tolist()
        options: dict[str, Any] = {"smoothing": SMOOTHINGS[genes[_SMOOTHING]]}
        if not parents:
            return Node("", **options)
        # A path that would end in a skipped layer goes on, dropping the last parents.
        below = next(size for size in reversed(range(len(parents))) if not size or not genome[_SKIPPED, size])
        rests = [[other for other in parents if other != first] for first in parents[::-1][: 1 + genes[_WIDTH]]]
        drop = list(dict.fromkeys(written(p for p in parents if p not in rest[:below]) for rest in rests))
        if drop != [str(parents[-1])]:
            options["drop"] = drop
        if len(drop) > 1:
            options["combine"] = self.combinations[genes[_COMBINE]]
            if options["combine"] == "wmean":
                options["weights"] = [_RATIOS[genes[_RATIO]] ** i for i in range(len(drop))]
        return Node(written(parents), min_count=_MIN_COUNTS[genes[_MIN_COUNT]], **options)


def crossed(first: Ints, second: Ints, rng: np.random.Generator) -> Ints:
    """Each gene from either genome."""
    return np.where(rng.random(first.shape) < 0.5, first, second)
