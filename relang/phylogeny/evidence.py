"""What a tree is built from: letter models, translations or a word list, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from relang._util.types import Floats
from relang.phylogeny.explanation import Explanation, WordExplanation
from relang.phylogeny.settings import Settings
from relang.phylogeny.words import Wordlist
from relang.trees import Dendrogram, join


@dataclass(frozen=True, eq=False)
class TreeEvidence(ABC):
    """The distances between some languages, numbered in the order of their names, and what lies behind them."""

    names: Sequence[str]
    settings: Settings
    distances: Floats

    #: The unit of the distances.
    unit: ClassVar[str] = "1 - likeness"

    @property
    @abstractmethod
    def kind(self) -> str:
        """The value of `Clustering.compared_by`."""

    def tree(self, progress: bool) -> Dendrogram:
        return join(self.distances, self.settings.method, progress=progress)

    @abstractmethod
    def resampled_trees(self, rounds: int, random: np.random.Generator) -> Iterator[Dendrogram]:
        """The tree of each of ``rounds`` bootstrap samples. Only its groups count, and not its lengths."""

    def max_support(self) -> float:
        """The most support, in percent, that this much evidence can give."""
        return 100

    @abstractmethod
    def kinship(self, tree: Dendrogram) -> Floats:
        """For each join, the likeness of its two groups over the least that is more than chance. Above 1 is kin."""

    @abstractmethod
    def explain(self, first: int, second: int, n: int) -> Explanation | WordExplanation:
        """The ``n`` things that do most to make two languages close."""

    @abstractmethod
    def cross_entropies(self) -> Floats:
        """Letter models by texts, in bits per letter."""

    def wordlist(self) -> Wordlist | None:
        """The word list that was compared, if any."""
        return None

    def aligned(self) -> list[str]:
        """The texts that were compared as translations."""
        return []
