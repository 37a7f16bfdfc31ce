"""Time factored models: 16 parents on single UDHR texts, and every pair of the 49 European ones.

Usage: python examples/benchmarks/factored.py [--all]

``--all`` also finds the slowest of all bundled texts, which takes some minutes.
"""

import argparse
import time

from measure import measure

import relang
from relang.datasets import udhr
from relang.factored import FactoredSpec, cross_entropies, train
from relang.text import ALPHABETS, word_counts

SIXTEEN = " ".join(f"{name}-{lag}" for lag in range(1, 5) for name in ALPHABETS[::-1])
# The widths that give each number of nodes.
WIDTHS = {17: [1], 64: [4, 4, 4, 2, 1], 253: [4, 4, 4, 4, 4, 4, 1]}


def sixteen(nodes: int, smoothing: str = "kneser-ney", combine: str = "mean") -> FactoredSpec:
    spec = FactoredSpec.layered(SIXTEEN, width=WIDTHS[nodes], smoothing=smoothing, combine=combine)
    assert len(spec.graph) == nodes
    return spec


def train_and_score(spec: FactoredSpec, text: str) -> float:
    """Seconds of CPU time to train on a text and score it."""
    start = time.process_time()
    train(text, spec, progress=False).perplexity(text, progress=False)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true")
    args = parser.parse_args()
    texts = udhr("all")
    slowest = sixteen(64, "good-turing", "gmean")
    for code in ("ces", "jpn"):  # Japanese has the largest alphabet.
        print(f"{code}, train and score")
        with measure("  relang.train, order 5"):
            relang.train(texts[code], order=5, tokenizer="letters", backend="builtin").perplexity(texts[code])
        for nodes, *options in [(17,), (64,), (253,), (64, "kneser-ney", "max"), (64, "good-turing", "gmean")]:
            spec = sixteen(nodes, *options)
            with measure(f"  16 parents, {nodes} nodes {' '.join(options)}"):
                train_and_score(spec, texts[code])
    counts = [word_counts(text) for text in udhr("europe").values()]
    for combine, width in (("mean", 1), ("mean", 2), ("max", 2)):
        spec = FactoredSpec.layered("token-1 token-2 token-3 token-4", width=width, combine=combine)
        with measure(f"49 x 49, order 5, {len(spec.graph)} nodes, {combine}"):
            cross_entropies(spec, counts, progress=False)
    if args.all:
        seconds = {code: train_and_score(slowest, text) for code, text in texts.items()}
        worst = max(seconds, key=seconds.__getitem__)
        print(f"slowest of {len(seconds)}, 64 nodes, good-turing, gmean: {worst}, {seconds[worst]:.2f} s CPU")


if __name__ == "__main__":
    main()
