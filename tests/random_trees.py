"""Random trees for the tests of relang.trees."""

import io

from Bio import Phylo

NAMES = list("abcdefghijkl")


def random_tree(names, draw, most_children):
    parts = list(names)
    while len(parts) > 1:
        draw.shuffle(parts)
        k = draw.randint(2, most_children)
        parts = ["(" + ",".join(f"{part}:{draw.uniform(0.1, 1)}" for part in parts[:k]) + ")", *parts[k:]]
    return Phylo.read(io.StringIO(parts[0] + ";"), "newick")
