"""Support: how often a branch survives when the evidence is resampled and each language's distances are disturbed."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.phylogeny.evidence import TreeEvidence
from relang.trees import Dendrogram, split_key, topology


def bootstrap_support(tree: Dendrogram, evidence: TreeEvidence, progress: bool) -> Floats:
    """For each join, the percentage of bootstrap trees that have its group."""
    rounds = evidence.settings.bootstrap
    unrooted = evidence.settings.method in ("nj", "unj")
    trees = evidence.resampled_trees(rounds, np.random.default_rng(evidence.settings.seed))
    found: Counter[int] = Counter()
    for other in progress_bar(trees, label="bootstrap", show=progress, total=rounds, unit="rounds"):
        found.update(set(_groups(other, unrooted)))
    support = np.array([100 * found[group] / rounds for group in _groups(tree, unrooted)])
    if unrooted:  # Every unrooted tree parts one leaf from all the others.
        support[[len(leaves) >= tree.size - 1 for leaves in tree.members[tree.size :]]] = np.nan
    return np.minimum(support, evidence.max_support())


def disturbed_trees(
    samples: Iterable[Floats], method: str, spread: float, random: np.random.Generator
) -> Iterator[Dendrogram]:
    """The tree of each sample of distances, after each d(i, j) is multiplied by exp((e_i + e_j) d(i, j) / max d).

    Resampling shows only the error that more data would remove. Loans, an odd spelling or a free translation move all
    of a language's distances at once, however much data there is, and mislead most where the true signal is weakest.
    Each language's e, drawn from N(0, spread²), stands for those.
    """
    for distances in samples:
        errors = random.normal(0, spread, len(distances))
        remoteness = distances / max(distances.max(), 1e-12)
        yield topology(distances * np.exp(np.add.outer(errors, errors) * remoteness), method)


def _groups(tree: Dendrogram, unrooted: bool) -> list[int]:
    """A key for each join. In an unrooted tree, a group and all the rest have the same key."""
    return [split_key(leaves, tree.size) if unrooted else leaves for leaves in tree.leaf_sets[tree.size :]]
