"""How far a tree is from a reference classification. Both are taken as unrooted."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from relang.errors import InputError, LimitError
from relang.text.reading import MAX_TEXTS
from relang.trees.matching import match_leaves
from relang.trees.quartets import Forks
from relang.trees.reading import TreeLike, leaves_of, read_tree


def compare_trees(
    tree: TreeLike, *, reference: TreeLike, glottocodes: Mapping[str, str] | None = None, encoding: str | None = None
) -> pd.Series:
    """Compare a tree with a reference, on the leaves that both have.

    Parameters
    ----------
    tree, reference
        Newick or NEXUS text, the ``Path`` of such a file, a ``Bio.Phylo`` tree, or a mapping or Series from each name
        to its family (or to a list of groups, from the family down). A node may have any number of children. The
        reference may be Glottolog's download, whose nodes are matched by name, Glottocode or ISO code.
    glottocodes
        The Glottocode of some or all of the tree's leaves, by name. A leaf is looked for under its code first.
    encoding
        The encoding of the files. The default is UTF-8.

    Returns
    -------
    pandas.Series
        ``quartet_distance``: of the sets of four leaves that the reference divides into two pairs, the share that the
        tree does not divide in the same way [1]_. It is 0 at best, 2/3 by chance, and NaN if there is no such set.
        ``clades_found``, out of ``clades``: the reference's groups (of at least two leaves, and lacking at least two)
        that a branch of the tree divides from the other leaves. ``leaves``: how many were compared.
        ``left_out``: the names of the tree's leaves that the reference lacks. ``missed``: a dict from the label of
        each clade that was not found, or else its members joined by ``+``, to its members; the smallest first.

    Raises
    ------
    InputError
        If a tree cannot be read, a name fits several nodes, or the trees share fewer than 4 leaves.
    LimitError
        If they share more than 5,000.

    See Also
    --------
    relang.Clustering.compare : The same for the result of `relang.cluster`.

    References
    ----------
    .. [1] Simone Pompei, Vittorio Loreto and Francesca Tria (2011), *On the Accuracy of Language Trees*, PLoS ONE 6(6).

    Examples
    --------
    >>> families = {"es": "Romance", "it": "Romance", "pt": "Romance", "de": "Germanic", "nl": "Germanic"}
    >>> result = compare_trees("(((es,pt),de),(it,nl));", reference=families)
    >>> round(result["quartet_distance"], 2), result["clades_found"], result["missed"]["Germanic"]
    (0.67, 0, ['de', 'nl'])
    """
    ours = read_tree(tree, "the tree", encoding)
    theirs = read_tree(reference, "the reference", encoding)
    our_nodes = {ours.labels[leaf]: leaf for leaf in leaves_of(ours)}
    for name, count in Counter(ours.labels[leaf] for leaf in leaves_of(ours)).most_common(1):
        if count > 1:
            raise InputError(f"the tree has more than one leaf named {name!r}")
    codes = {name: code for name, code in ({} if glottocodes is None else glottocodes).items() if pd.notna(code)}
    their_nodes = match_leaves(sorted(our_nodes), theirs, glottocodes=codes)
    names = list(their_nodes)
    if len(names) < 4:
        examples = sorted(theirs.labels[leaf] for leaf in leaves_of(theirs))[:3]
        raise InputError(
            f"comparing needs 4 leaves with the same name in both trees, and there are {len(names)}: the tree has "
            f"names such as {sorted(our_nodes)[:3]}, the reference such as {examples}"
        )
    if len(names) > MAX_TEXTS:
        raise LimitError(f"the trees share {len(names):,} leaves, and the limit is {MAX_TEXTS:,}")
    first = Forks(ours.parents, [our_nodes[name] for name in names])
    second = Forks(theirs.parents, list(their_nodes.values()))
    resolved = second.shared_quartets(second)
    found = set(first.splits())
    missed: dict[str, list[str]] = {}
    for ((start, end), node), split in zip(second.groups.items(), second.splits(), strict=True):
        if split not in found:
            members = sorted(names[leaf] for leaf in second.order[start:end])
            label = theirs.labels[node]
            missed[label if any(map(str.isalpha, label)) and label not in missed else "+".join(members)] = members
    values = {
        "quartet_distance": 1 - first.shared_quartets(second) / resolved if resolved else float("nan"),
        "clades_found": sum(split in found for split in second.splits()),
        "clades": len(second.groups),
        "leaves": len(names),
        "left_out": sorted(our_nodes.keys() - set(names)),
        "missed": dict(sorted(missed.items(), key=lambda item: (len(item[1]), item[1]))),
    }
    return pd.Series(values, dtype=object)
