"""How often Glottolog agrees with a branch, by the branch's support.

DATA holds wordlists/, ebible/, flores/ and glottolog/. Each cell gives the branches, the share of them that Glottolog
has too, and the share that it contradicts. The rest resolve what Glottolog leaves open.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
from Bio import Phylo
from glottolog import excerpts, read_folder, reference, single_families, word_lists

import relang
from relang.datasets import udhr

ROUNDS = 100
BINS = {"under 50": 0, "50 to 69": 50, "70 to 94": 70, "95 to 100": 95}


def verdicts(result: relang.Clustering, tree: Path) -> Iterator[tuple[float, str]]:
    """The support of each split that has one, and what Glottolog says of it."""
    clades = [
        {leaf.name for leaf in clade.get_terminals()} & set(result.names)
        for clade in Phylo.read(tree, "newick").get_nonterminals()
    ]
    everything = clades[0]
    seen = []
    for clade in result.tree.get_nonterminals():
        inside = {leaf.name for leaf in clade.get_terminals()} & everything
        outside = everything - inside
        if clade.confidence is None or min(len(inside), len(outside)) < 2 or inside in seen:
            continue
        seen += [inside, outside]
        if inside in clades or outside in clades:
            yield clade.confidence, "right"
        elif any(inside & known and inside - known and outside & known and outside - known for known in clades):
            yield clade.confidence, "contradicted"
        else:
            yield clade.confidence, "open"


def cells(found: list[tuple[float, str]]) -> Iterator[str]:
    table = pd.DataFrame(found, columns=["support", "verdict"])
    bins = pd.cut(table["support"], [*BINS.values(), 101], right=False)
    for _, verdict in table.groupby(bins, observed=False)["verdict"]:
        yield f"{len(verdict)}: {(verdict == 'right').mean():.0%}, {(verdict == 'contradicted').mean():.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--rows", nargs="+", metavar="ROW", help="only these, such as forms or ebible")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    data = args.data
    bibles = read_folder(data / "ebible")

    #: Each row's inputs, with the name of Glottolog's tree of each, and its options.
    rows: dict[str, tuple[Callable[[], list[tuple[str, object]]], dict[str, object]]] = {
        "wordlists": (lambda: list(word_lists(data).items()), {}),
        "forms": (lambda: list(word_lists(data).items()), {"cognates": False}),
        "ebible": (lambda: [("ebible", bibles)], {}),
        "ebible-families": (lambda: [("ebible", texts) for texts in single_families(data, bibles).values()], {}),
        "flores": (lambda: [("flores", data / "flores")], {}),
        "ebible-letters": (lambda: [("ebible", bibles)], {"parallel": False}),
        "ebible-excerpts": (lambda: [("ebible", excerpts(bibles, seed)) for seed in (3, 4, 5)], {}),
        "flores-excerpts": (lambda: [("flores", excerpts(read_folder(data / "flores"), 3))], {}),
        "world": (lambda: [("udhr-world", udhr("world"))], {}),
    }
    print("| set |", " | ".join(BINS), "|\n|---" + "|--:" * len(BINS) + "|")
    for name in args.rows or rows:
        inputs, options = rows[name]
        found = []
        for tree, source in inputs():
            result = relang.cluster(source, bootstrap=ROUNDS, seed=args.seed, progress=False, **options)
            found += verdicts(result, reference(data, tree))
        print(f"| {name} |", " | ".join(cells(found)), "|", flush=True)


if __name__ == "__main__":
    main()
