"""Compare the trees of the letter distances, and of two baselines, with Glottolog: quartet distance and clades found.

DATA holds flores/, tatoeba/, novels/ and glottolog/. No method is told that any texts are parallel.
"""

import argparse
import sys
import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from glottolog import Texts, excerpts, read_folder, reference
from scipy import sparse

import relang
from relang.datasets import udhr
from relang.phylogeny import compare_trees
from relang.text import letter_words, spell_all
from relang.trees import NamedTree, join, symmetric, to_newick

sys.path.append(str(Path(__file__).parents[1]))
from clustering_paper import read_novels

#: The default was tuned on the excerpts of seeds 0 to 2.
EXCERPT_SEEDS = (3, 4, 5)
#: Deflate looks back 32 KB, so both texts of a pair must fit in that.
COMPRESSED_BYTES = 16_000


def clustered(texts: Texts, **options: object) -> str:
    return relang.cluster({name: " ".join(lines) for name, lines in texts.items()}, progress=False, **options).newick()


def plain_words(lines: list[str]) -> list[str]:
    return [word for word in spell_all(letter_words(" ".join(lines)), "plain") if word]


def joined(texts: Texts, distances: np.ndarray) -> str:
    return to_newick(NamedTree(join(symmetric(distances), "nj"), list(texts)), False)


def tf_idf(texts: Texts) -> str:
    columns: dict[str, int] = {}
    cells = []
    for row, lines in enumerate(texts.values()):
        ngrams: Counter[str] = Counter()
        for word, count in Counter(f" {word} " for word in plain_words(lines)).items():
            for ngram in (word[i : i + n] for n in (3, 4, 5) for i in range(len(word) - n + 1)):
                ngrams[ngram] += count
        cells.append(
            np.array([(count, row, columns.setdefault(ngram, len(columns))) for ngram, count in ngrams.items()])
        )
    counts, rows, places = np.concatenate(cells).T
    idf = 1 + np.log((1 + len(texts)) / (1 + np.bincount(places)))
    vectors = sparse.csr_array(((1 + np.log(counts)) * idf[places], (rows, places)))
    products = (vectors @ vectors.T).toarray()
    return joined(texts, 1 - products / np.sqrt(np.outer(products.diagonal(), products.diagonal())))


def compression(texts: Texts) -> str:
    """The normalised compression distance of Cilibrasi and Vitányi, with zlib."""
    data = [" ".join(plain_words(lines)).encode()[:COMPRESSED_BYTES] for lines in texts.values()]
    alone = np.array([len(zlib.compress(text)) for text in data])
    together = np.zeros((len(data), len(data)))
    for i, j in zip(*np.triu_indices(len(data)), strict=True):
        together[i, j] = together[j, i] = len(zlib.compress(data[i] + data[j]))
    return joined(texts, (together - np.minimum.outer(alone, alone)) / np.maximum.outer(alone, alone))


METHODS: dict[str, Callable[[Texts], str]] = {
    "default": clustered,
    "average": partial(clustered, method="average"),
    "centred": partial(clustered, distance="centred", method="average", order=5),
    "paper": partial(clustered, preset="paper"),
    "tf-idf": tf_idf,
    "zlib": compression,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", nargs="+", choices=METHODS, default=[*METHODS][:-1], help="zlib takes ten minutes")
    args = parser.parse_args()
    flores = read_folder(args.data / "flores")
    sets = {
        "flores": [excerpts(flores, seed) for seed in EXCERPT_SEEDS],
        "tatoeba": [read_folder(args.data / "tatoeba")],
        **{f"udhr-{name}": [{code: [text] for code, text in udhr(name).items()}] for name in ("europe", "world")},
        "novels": [read_novels(args.data / "novels")],
    }
    print("| method |", " | ".join(sets), "|\n|---" + "|--:" * len(sets) + "|")
    for name in args.only:
        cells = []
        for label, samples in sets.items():
            scores = [compare_trees(METHODS[name](texts), reference=reference(args.data, label)) for texts in samples]
            distances = " ".join(f"{score.quartet_distance:.3f}" for score in scores)
            cells.append(f"{distances}, {np.mean([score.clades_found for score in scores]):.0f}/{scores[0].clades}")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
