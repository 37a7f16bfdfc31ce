"""From word counts to a tree, and the bootstrap."""

from collections import Counter
from functools import cached_property

import numpy as np

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.phylogeny.letter_models import LetterModels
from relang.trees.dendrogram import Dendrogram, split_key
from relang.trees.joining import join


class Fit(LetterModels):
    """The steps from some texts to their tree, each taken when it is first needed."""

    @cached_property
    def tree(self) -> Dendrogram:
        if self.settings.method == "merge":
            return self.merged_tree()
        return join(self.separation.distances, self.settings.method, self.separation.apart, self.progress)

    def support(self) -> Floats:
        """For each join, the percentage of trees from resampled texts that have its group."""
        random, found = np.random.default_rng(self.settings.seed), Counter[int]()
        for _ in progress_bar(range(self.settings.bootstrap), label="bootstrap", show=self.progress, unit="rounds"):
            found.update(set(Fit([one.resampled(random) for one in self.samples], self.settings)._groups()))
        return np.array([100 * found[group] / self.settings.bootstrap for group in self._groups()[self.tree.size :]])

    def _groups(self) -> list[int]:
        """A key for each node. Neighbour joining is unrooted, so there a group and all the rest have the same key."""
        if self.settings.method in ("nj", "unj"):
            return [split_key(leaves, self.tree.size) for leaves in self.tree.leaf_sets]
        return self.tree.leaf_sets
