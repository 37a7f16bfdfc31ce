"""Compare the trees and families of texts with Glottolog.

DATA holds flores/, ebible/, tatoeba/, novels/ and glottolog/. Each row gives the quartet distance, the clades found,
the three measures of the families, and the CPU time.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from glottolog import (
    Texts,
    excerpts,
    family_scores,
    iso_codes,
    lineages,
    messages,
    read_folder,
    reference,
    single_families,
)

import relang
from relang.datasets import udhr, udhr_languages

sys.path.append(str(Path(__file__).parents[1]))
from clustering_paper import read_novels


def iso_code(name: str, tree: str | None) -> str:
    if tree == "novels":
        return iso_codes()["nb" if name == "no" else name]
    return udhr_languages()["iso639_3"][name] if tree in ("udhr-europe", "udhr-world") else name[:3]


def row(data: Path, sets: Iterable[Texts], tree: str | None, **options: object) -> str:
    """The mean quartet distance of some sets, the sum of their clades, and the scores of all their families."""
    scores = []
    found = []
    known = []
    start = time.process_time()
    for number, texts in enumerate(sets):
        result = relang.cluster(texts, progress=False, **options)
        classification = lineages(data).reindex([iso_code(name, tree) for name in texts]).set_axis(list(texts))
        if len(texts) > 3:
            scores.append(result.compare(reference(data, tree) if tree else classification["lineage"].str.split("/")))
        found += [(number, family) for family in result.families]
        known += [(number, family if pd.notna(family) else name) for name, family in classification["family"].items()]
    cells = [result.compared_by, "", ""]
    if scores:
        cells[1] = f"{np.nanmean([score.quartet_distance for score in scores]):.3f}"
        cells[2] = f"{sum(score.clades_found for score in scores)} of {sum(score.clades for score in scores)}"
    cells += [f"{score:.2f}" for score in family_scores(pd.Series(found), pd.Series(known))]
    return " | ".join([*cells, f"{time.process_time() - start:.1f}"])


def random_sets(texts: Texts, size: int, count: int) -> list[Texts]:
    """Sets of languages, with 300 lines each."""
    draw = random.Random(size)
    return [{name: texts[name][700:1000] for name in draw.sample(sorted(texts), size)} for _ in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--rows", nargs="+", metavar="ROW", help="only these, such as flores or ebible-families")
    parser.add_argument("--messages", type=Path, metavar="FOLDER", help="gettext catalogues, such as Django's package")
    args = parser.parse_args()
    data = args.data
    flores = read_folder(data / "flores")
    bibles = read_folder(data / "ebible")
    first_300 = {name: lines[:300] for name, lines in flores.items()}
    every_19th = dict(list(flores.items())[::19])

    #: The sets of each row, and Glottolog's tree of them. Each has a second row, by letters alone.
    parallel: dict[str, tuple[Callable[[], Iterable[Texts]], str | None]] = {
        "flores": (lambda: [flores], "flores"),
        "ebible": (lambda: [bibles], "ebible"),
        "ebible-families": (lambda: single_families(data, bibles).values(), "ebible"),
        "sets-of-10": (lambda: random_sets(flores, 10, 10), "flores"),
        "sets-of-3": (lambda: random_sets(flores, 3, 20), "flores"),
    }
    if args.messages:
        parallel["messages"] = (lambda: [messages(args.messages, data)], None)
    others: dict[str, tuple[Callable[[], Iterable[Texts]], str | None]] = {
        "flores-300": (lambda: [first_300], "flores"),
        "flores-300-some-unaligned": (lambda: [first_300 | excerpts(every_19th, 0)], "flores"),
        "flores-excerpts": (lambda: [excerpts(flores, 3)], "flores"),
        "ebible-excerpts": (lambda: [excerpts(bibles, 3)], "ebible"),
        "tatoeba": (lambda: [read_folder(data / "tatoeba")], "tatoeba"),
        "europe": (lambda: [udhr("europe")], "udhr-europe"),
        "world": (lambda: [udhr("world")], "udhr-world"),
        "novels": (lambda: [read_novels(data / "novels")], "novels"),
    }
    print("| set | compared by | quartet distance | clades | purity | relatives found | pairs found | CPU seconds |")
    print("|---|---" + "|--:" * 6 + "|")
    for name, (sets, tree) in (parallel | others).items():
        if not args.rows or name in args.rows:
            print(f"| {name} | {row(data, sets(), tree)} |", flush=True)
        if name in parallel and (not args.rows or f"{name}-letters" in args.rows):
            print(f"| {name}-letters | {row(data, sets(), tree, parallel=False)} |", flush=True)


if __name__ == "__main__":
    main()
