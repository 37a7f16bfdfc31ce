"""The speed of the bundled transliterators, and how much better a model of Spanish they make.

    python examples/benchmarks/transliterate.py EUROPARL

EUROPARL holds train.en-it.it.xz, train.en-pt.pt.xz and dev.en-es.es.xz.
"""

import argparse
from pathlib import Path

from measure import measure

import relang
from relang.text import read_lines


def run(folder, code):
    lines = list(read_lines(folder / f"train.en-{code}.{code}.xz"))
    tokens = sum(len(line.split()) for line in lines)
    rules = relang.Transliterator.builtin(code, "es")
    for label in ("first pass", "second pass"):
        with measure(f"{code}, {label}") as taken:
            rules.convert(lines)
        print(
            f"  {tokens / taken.cpu / 1e6:.2f}M tokens a second of CPU, {tokens / taken.wall / 1e6:.2f}M of wall time"
        )
    variants = {"raw": relang.Transliterator(), "rules": rules.rules_only()}
    variants |= {"dictionary": rules.dictionary_only(), "both": rules}
    models = {name: relang.train(variant.convert(lines[:30_000])) for name, variant in variants.items()}
    print(relang.compare(models, folder / "dev.en-es.es.xz")[["perplexity", "oov_rate"]].round(3))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("europarl", type=Path)
    for language in ("it", "pt"):
        run(parser.parse_args().europarl, language)
