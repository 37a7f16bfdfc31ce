"""Do factored models beat n-grams? Search on the languages of some families, and test on those of the others.

Usage: python examples/factored_search.py TREE [--tokenizer letters]

TREE is a Newick file whose leaves are codes of the bundled UDHR texts and whose root joins unrelated families. Its
Latin-script languages are split into two halves that share no family, and each half is searched on in turn.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from Bio import Phylo
from Bio.Phylo.BaseTree import Tree

import relang
from relang.datasets import udhr, udhr_languages
from relang.factored import OBJECTIVES, FactoredSpec, evaluate, search

GROUP = 36
ORDER = 5


def halves(tree: Tree) -> list[list[str]]:
    """Whole families, the largest first, each given to the half that has fewer languages."""
    latin = set(udhr_languages().query("script == 'Latin'")["code"])
    families = [[leaf.name for leaf in family.get_terminals() if leaf.name in latin] for family in tree.root.clades]
    result: list[list[str]] = [[], []]
    for family in sorted(families, key=len, reverse=True):
        min(result, key=len).extend(family)
    return result


def groups(codes: list[str], seed: int) -> list[dict[str, str]]:
    """The texts in random groups of one size."""
    shuffled = np.random.default_rng(seed).permutation(codes).tolist()
    return [udhr(shuffled[start : start + GROUP]) for start in range(0, len(codes) - GROUP + 1, GROUP)]


def goal(objective: str, tree: Tree) -> dict:
    return {"objective": objective, "target": tree if objective == "target" else None}


def measures(spec: FactoredSpec, texts: dict[str, str], objective: str, tree: Tree) -> dict[str, float]:
    """The loss that was searched for, and how far the clustering is from the reference."""
    return {
        "loss": evaluate(spec, texts, **goal(objective, tree)),
        "quartets": relang.cluster(texts, model=spec, progress=False).compare(tree).quartet_distance,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--tokenizer", default="letters:plain")
    parser.add_argument("--generations", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    tree = Phylo.read(args.tree, "newick")
    options = {"order": ORDER, "tokenizer": args.tokenizer, "generations": args.generations, "seed": args.seed}
    first, second = (groups(half, args.seed) for half in halves(tree))
    rows = []
    for objective in OBJECTIVES:
        for fit, tests in ((first[0], second), (second[0], first)):
            found = search(fit, **goal(objective, tree), **options)
            print(found, found.spec, sep="\n", flush=True)
            for model, spec, loss in (
                ("n-gram", found.baseline, found.baseline_loss),
                ("factored", found.spec, found.loss),
            ):
                shared = {"objective": objective, "model": model, "searched": loss}
                rows += [shared | measures(spec, texts, objective, tree) for texts in tests]
    report(pd.DataFrame(rows))
    without_search(first + second, args.tokenizer, tree)


def without_search(tests: list[dict[str, str]], tokenizer: str, tree: Tree) -> None:
    """What fixed choices give on the same groups."""
    print("\nWithout a search: the target loss and the quartet distance on the test groups")
    for order in range(1, ORDER + 1):
        spec = FactoredSpec.ngram(order, smoothing="witten-bell", tokenizer=tokenizer)
        means = pd.DataFrame(measures(spec, texts, "target", tree) for texts in tests).mean()
        print(f"Witten-Bell, order {order}: {means['loss']:.4f} {means['quartets']:.4f}")
    default = [relang.cluster(texts, progress=False).compare(tree).quartet_distance for texts in tests]
    print(f"The default clustering: quartet distance {np.mean(default):.4f}")


def report(table: pd.DataFrame) -> None:
    print("\nMeans: the loss on the searched group; the loss and the quartet distance on the test groups")
    print(table.groupby(["objective", "model"], sort=False).mean().round(4))
    factored, ngram = (
        table[table["model"] == model].set_index("objective")[["loss", "quartets"]] for model in ("factored", "n-gram")
    )
    print(f"\nTest groups, of {len(ngram) // len(OBJECTIVES)}, in which the factored model is better")
    print((factored < ngram).groupby("objective").sum())


if __name__ == "__main__":
    main()
