"""Compare the trees of several methods with Glottolog: quartet distance, and clades found.

DATA holds novels/ (see docs/paper-clustering.md) and glottolog/ with udhr-europe.nwk, udhr-world.nwk and novels.nwk.
"""

import argparse
import random
import sys
import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

import relang
from relang.datasets import udhr
from relang.phylogeny import compare_trees
from relang.text import letter_words, spell
from relang.trees.distances import symmetric
from relang.trees.formats import NamedTree
from relang.trees.joining import join

sys.path.append(str(Path(__file__).parents[1]))
from clustering_paper import read_novels

Words = dict[str, list[str]]
#: Deflate looks back 32 KB, so both texts of a pair must fit in that.
COMPRESSED_BYTES = 16_000


def clustered(texts: Words, **options: object) -> str:
    lines = {name: " ".join(words) for name, words in texts.items()}
    return relang.cluster(lines, backend="builtin", progress=False, **options).newick()


def joined(texts: Words, distances: np.ndarray, method: str) -> str:
    return NamedTree(join(symmetric(distances), method), list(texts)).newick(lengths=False)


def tf_idf(texts: Words) -> str:
    columns: dict[str, int] = {}
    cells = []
    for row, words in enumerate(texts.values()):
        ngrams: Counter[str] = Counter()
        for word, count in Counter(f" {word} " for word in words).items():
            for ngram in (word[i : i + n] for n in (3, 4, 5) for i in range(len(word) - n + 1)):
                ngrams[ngram] += count
        cells += [(count, row, columns.setdefault(ngram, len(columns))) for ngram, count in ngrams.items()]
    counts, rows, places = np.array(cells).T
    idf = 1 + np.log((1 + len(texts)) / (1 + np.bincount(places)))
    vectors = sparse.csr_array(((1 + np.log(counts)) * idf[places], (rows, places)))
    products = (vectors @ vectors.T).toarray()
    return joined(texts, 1 - products / np.sqrt(np.outer(products.diagonal(), products.diagonal())), "nj")


def compression(texts: Words) -> str:
    """The normalised compression distance of Cilibrasi and Vitányi, with zlib."""
    data = [" ".join(words).encode()[:COMPRESSED_BYTES] for words in texts.values()]
    alone = np.array([len(zlib.compress(text)) for text in data])
    together = np.zeros((len(data), len(data)))
    for i, j in zip(*np.triu_indices(len(data)), strict=True):
        together[i, j] = together[j, i] = len(zlib.compress(data[i] + data[j]))
    return joined(texts, (together - np.minimum.outer(alone, alone)) / np.maximum.outer(alone, alone), "nj")


def excerpts(texts: Words, seed: int) -> Words:
    """From each text, a run of 20% to 60% of its words, from anywhere in it."""
    draw, cut = random.Random(seed), {}
    for name, words in texts.items():
        start = draw.randrange(len(words))
        cut[name] = (words * 2)[start : start + int(len(words) * draw.uniform(0.2, 0.6))]
    return cut


def plain_words(text: str) -> list[str]:
    words = letter_words(text)
    spelled = {word: spell(word, "plain") for word in set(words)}
    return [spelled[word] for word in words if spelled[word]]


METHODS: dict[str, Callable[[Words], str]] = {
    "the default: gain, UNJ": clustered,
    "the default at order 3": partial(clustered, order=3),
    "the default at order 5": partial(clustered, order=5),
    "gain, neighbour joining": partial(clustered, method="nj"),
    "gain, average linkage": partial(clustered, method="average"),
    "centred cross-entropy (order 5), average linkage": partial(
        clustered, distance="centred", method="average", order=5
    ),
    "cross-entropy (order 5), neighbour joining": partial(clustered, distance="cross-entropy", method="nj", order=5),
    "cross-entropy (order 5), average linkage": partial(clustered, distance="cross-entropy", method="average", order=5),
    "the paper's merging": partial(clustered, preset="paper"),
    "TF-IDF cosine of 3- to 5-grams, neighbour joining": tf_idf,
    "compression distance (zlib), neighbour joining": compression,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--default-only", action="store_true")
    args = parser.parse_args()
    europe, world = ({code: plain_words(text) for code, text in udhr(name).items()} for name in ("europe", "world"))
    novels = {code: plain_words(" ".join(lines)) for code, lines in read_novels(args.data / "novels").items()}
    sets = {
        "europe": ([europe], "udhr-europe.nwk"),
        "world": ([world], "udhr-world.nwk"),
        "novels": ([novels], "novels.nwk"),
        "europe, excerpts": ([excerpts(europe, seed) for seed in range(5)], "udhr-europe.nwk"),
        "world, excerpts": ([excerpts(world, seed) for seed in range(2)], "udhr-world.nwk"),
    }
    print("| method |", " | ".join(sets), "|\n|---" + "|--:" * len(sets) + "|")
    for name, method in list(METHODS.items())[: 1 if args.default_only else None]:
        cells = []
        for samples, file in sets.values():
            scores = [compare_trees(method(texts), reference=args.data / "glottolog" / file) for texts in samples]
            distance, clades = np.mean([[score.quartet_distance, score.clades_found] for score in scores], axis=0)
            cells.append(f"{distance:.3f}, {clades:.0f}")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
