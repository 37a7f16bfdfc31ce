"""Compare the trees of word lists with Glottolog, beside those of LDND.

DATA holds wordlists/, with a CLDF folder for each list, and glottolog/. Each cell is a quartet distance.
"""

import argparse
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from glottolog import reference, word_lists
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import relang
from relang.phylogeny import compare_trees
from relang.trees import NamedTree, join, to_newick


def ldnd(words: relang.Wordlist) -> str:
    """Neighbour joining on the normalised Levenshtein distance of first synonyms, over its mean for other concepts."""
    table = words.table.drop_duplicates(["language", "concept"])
    table = table.assign(
        number=pd.Index(words.concepts).get_indexer(table["concept"]),
        letters=["".join(filter(str.isalpha, segments)) for segments in table["segments"]],
    )
    names, languages = zip(*table.groupby("language"), strict=True)
    numbers = [rows["number"].to_numpy() for rows in languages]
    letters = [rows["letters"].tolist() for rows in languages]
    distances = np.zeros((len(names), len(names)))
    for i, j in combinations(range(len(names)), 2):
        scores = cdist(letters[i], letters[j], scorer=Levenshtein.normalized_distance)
        same = np.equal.outer(numbers[i], numbers[j])
        distances[i, j] = distances[j, i] = scores[same].mean() / scores[~same].mean()
    return to_newick(NamedTree(join(distances, "nj"), names), False)


def ours(words: relang.Wordlist, **options: object) -> str:
    return relang.cluster(words, progress=False, **options).newick()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    args = parser.parse_args()
    methods = {
        "default": ours,
        "forms": partial(ours, cognates=False),
        "forms, average linkage": partial(ours, cognates=False, method="average"),
        "LDND": ldnd,
    }
    columns = [*methods, "LDND with loans"]
    print("| list | languages | cognate sets |", " | ".join(columns), "|\n|---|--:|---" + "|--:" * len(columns) + "|")
    with_loans = word_lists(args.data, loans=True)
    rows = []
    for name, words in word_lists(args.data).items():
        trees = [method(words) for method in methods.values()]
        has_loans = len(with_loans[name].table) > len(words.table)
        trees.append(ldnd(with_loans[name]) if has_loans else trees[-1])
        rows.append([compare_trees(tree, reference=reference(args.data, name)).quartet_distance for tree in trees])
        facts = f"| {name} | {len(words.languages)} | {'yes' if 'cognate_set' in words.table else 'no'} |"
        print(facts, " | ".join(f"{distance:.3f}" for distance in rows[-1]), "|", flush=True)
    print("| mean | | |", " | ".join(f"{distance:.3f}" for distance in np.mean(rows, axis=0)), "|")


if __name__ == "__main__":
    main()
