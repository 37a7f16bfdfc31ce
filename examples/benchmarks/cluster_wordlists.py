"""Compare the trees of word lists with Glottolog, beside those of LDND and of LingPy.

DATA holds wordlists/, with a CLDF folder for each list, and glottolog/. Each cell is a quartet distance.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from glottolog import reference, word_lists
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import relang
from relang.phylogeny import compare_trees
from relang.trees import NamedTree, join, to_newick


def ldnd(words: relang.Wordlist, names: list[str]) -> np.ndarray:
    """Levenshtein distance on segments over the longer word, divided by its mean for different concepts."""
    table = words.table.drop_duplicates(["language", "concept"])
    letters = {segment: chr(256 + i) for i, segment in enumerate(set(" ".join(table["segments"]).split()))}
    table = table.assign(word=["".join(map(letters.get, text.split())) for text in table["segments"]])
    rows = {
        name: (pd.Index(words.concepts).get_indexer(rows["concept"]), list(rows["word"]))
        for name, rows in table.groupby("language")
    }
    distances = np.zeros((len(names), len(names)))
    for i, j in zip(*np.triu_indices(len(names), 1), strict=True):
        (left, first), (right, second) = rows[names[i]], rows[names[j]]
        scores, same = cdist(first, second, scorer=Levenshtein.normalized_distance), left[:, None] == right
        distances[i, j] = distances[j, i] = scores[same].mean() / scores[~same].mean()
    return distances


def lingpy_distances(words: relang.Wordlist, names: list[str]) -> np.ndarray:
    """The share of concepts without a cognate, by LingPy's SCA method at the usual threshold of 0.45."""
    from lingpy import LexStat
    from lingpy.sequence.sound_classes import token2class

    table = words.table[words.table["language"].isin(names)]
    rows = [[row.language, row.concept, row.form, row.segments.split()] for row in table.itertuples()]
    # LingPy refuses a word in which it knows no sound.
    rows = [row for row in rows if any(token2class(segment, "sca") != "0" for segment in row[3])]
    lexicon = LexStat(dict(enumerate([["doculect", "concept", "ipa", "tokens"], *rows])), check=False)
    lexicon.cluster(method="sca", threshold=0.45, ref="cogid")
    lexicon.calculate("dst", ref="cogid")
    return pd.DataFrame(lexicon.distances, lexicon.cols, lexicon.cols).loc[names, names].to_numpy()


def ours(words: relang.Wordlist, **options: object) -> str:
    return relang.cluster(words, progress=False, **options).newick()


def joined(measure: Callable[..., np.ndarray], words: relang.Wordlist) -> str:
    names = sorted(words.languages.index)
    return to_newick(NamedTree(join(measure(words, names), "nj"), names), False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--lingpy", action="store_true", help="also run LingPy, which must be installed")
    args = parser.parse_args()
    methods = {
        "default": ours,
        "forms": partial(ours, cognates=False),
        "forms, average linkage": partial(ours, cognates=False, method="average"),
        "LDND": partial(joined, ldnd),
    }
    if args.lingpy:
        methods["LingPy"] = partial(joined, lingpy_distances)
    print("| list | languages | cognate sets |", " | ".join(methods), "|\n|---|--:|---" + "|--:" * len(methods) + "|")
    rows = []
    for name, words in word_lists(args.data).items():
        trees = [method(words) for method in methods.values()]
        rows.append([compare_trees(tree, reference=reference(args.data, name)).quartet_distance for tree in trees])
        facts = f"| {name} | {len(words.languages)} | {'yes' if 'cognate_set' in words.table else 'no'} |"
        print(facts, " | ".join(f"{distance:.3f}" for distance in rows[-1]), "|", flush=True)
    print("| mean | | |", " | ".join(f"{distance:.3f}" for distance in np.mean(rows, axis=0)), "|")


if __name__ == "__main__":
    main()
