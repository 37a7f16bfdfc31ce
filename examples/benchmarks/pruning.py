"""Pruning beside count cut-offs and IRSTLM's prune-lm at equal size, and its time and memory on a large model."""

import argparse
import shutil
import subprocess
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from measure import measure

import relang
from relang.text import read_lines

QUIET = {"backend": "builtin", "progress": False}


def irstlm(arpa: Path, size: int) -> Path:
    """The smallest model of at least ``size`` n-grams that prune-lm gives, by bisection on its threshold."""
    pruned, best, low, high = arpa.with_name("trial.arpa"), arpa.with_name("irstlm.arpa"), -8.0, -4.0
    for _ in range(12):
        middle = (low + high) / 2
        subprocess.run(
            ["irstlm", "prune-lm", f"--threshold={10**middle}", arpa, pruned], check=True, capture_output=True
        )
        with pruned.open(encoding="utf-8") as file:
            found = sum(int(line.split("=")[1]) for line in islice(file, 12) if line.startswith("ngram"))
        if found < size:
            high = middle
        else:
            low = middle
            pruned.replace(best)
            if found < 1.002 * size:
                break
    return best


def quality(folder: Path, work: Path, split: str) -> None:
    train, test = folder / "train.en-es.es.xz", folder / f"{split}.en-es.es.xz"
    whole = relang.train(train, **QUIET)
    whole.save(work / "whole.arpa")
    models = {("", "not pruned"): whole}
    for cut_offs in (1, 2, 2), (1, 5, 5):
        models[str(cut_offs), "cut-offs"] = cut = relang.train(train, min_count=cut_offs, **QUIET)
        size = int(cut.ngrams.sum())
        models[str(cut_offs), "prune"] = whole.prune(size, progress=False)
        if shutil.which("irstlm"):
            models[str(cut_offs), "prune-lm"] = relang.load(
                irstlm(work / "whole.arpa", size), tokenizer=whole.tokenizer
            )
    rows = {
        name: {"n-grams": model.ngrams.sum(), **model.evaluate(test)[["perplexity", "perplexity_skip"]]}
        for name, model in models.items()
    }
    table = pd.DataFrame(rows).T.assign(compare=np.array(relang.compare(models, test)["perplexity"]))
    print(table.astype(float).round(2).to_string())


def large(folder: Path, work: Path, split: str) -> None:
    model = relang.train(islice(read_lines(folder / "extra.pt.xz"), 500_000), 4, **QUIET)
    with measure(f"save {model.ngrams.sum():,} n-grams"):
        model.save(work / "large.arpa")
    with measure(f"prune a model of {(work / 'large.arpa').stat().st_size / 1e6:,.0f} MB as ARPA to 1M n-grams"):
        pruned = model.prune(1_000_000, progress=False)
    print("perplexity", *(f"{one.perplexity(folder / f'{split}.en-pt.pt.xz'):.1f}" for one in (model, pruned)))


if __name__ == "__main__":
    parts = {"quality": quality, "large": large}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in [parts[arguments.only]] if arguments.only else parts.values():
            part(arguments.europarl, Path(name), arguments.split)
