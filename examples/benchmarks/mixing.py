"""Mixtures in memory and saved, beside their main part alone and equal weights; `compare` and its error bars."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import relang
from relang.lm.evaluation import paired_gain
from relang.text import read_lines

QUIET = {"backend": "builtin", "progress": False}


def mixture_row(parts: list, dev: Path, test: Path, work: Path) -> dict:
    mixture = relang.interpolate(parts, dev=dev)
    mixture.save(work / "mix.arpa")
    models = {
        "first part": parts[0],
        "equal weights": relang.interpolate(parts, weights=[1] * len(parts)),
        "fitted": mixture,
        "saved": relang.load(work / "mix.arpa"),
    }
    return {"weight": mixture.weights[0].round(3), **relang.compare(models, test, dev=dev)["perplexity"].round(1)}


def mixtures(data: Path, work: Path) -> None:
    folder = data / "europarl"
    spanish = list(read_lines(folder / "train.en-es.es.xz"))
    held_out = folder / "dev.en-es.es.xz", folder / "test.en-es.es.xz"
    rows = {"two halves of es": mixture_row([relang.train(spanish[i::2], **QUIET) for i in (0, 1)], *held_out, work)}
    as_spanish = relang.transliterate(folder / "train.en-pt.pt.xz", relang.Transliterator.builtin("pt", "es"))
    parts = [relang.train(spanish, **QUIET), relang.train(as_spanish, 2, **QUIET)]
    rows["es, bigrams of transliterated pt"] = mixture_row(parts, *held_out, work)
    folder = data / "gl-from-pt-es"
    held_out = folder / "dev.en-gl.gl.xz", folder / "test.en-gl.gl.xz"
    portuguese = relang.train(folder / "train.en-pt.pt.xz", **QUIET)
    for min_count in 1, 2:
        galician = relang.train(folder / "train.en-gl.gl.xz", min_count=min_count, **QUIET)
        rows[f"gl with min_count={min_count}, pt"] = mixture_row([galician, portuguese], *held_out, work)
    print(pd.DataFrame(rows).T.to_string())


def measures(data: Path, work: Path) -> None:
    train, dev, test = (data / "little" / "af" / f"{split}.xz" for split in ("train", "dev", "test"))
    options = {
        "words": {},
        "min_count=2": {"min_count": 2},
        "witten-bell": {"smoothing": "witten-bell"},
        "subwords": {"tokenizer": "subwords"},
        "characters": {"tokenizer": "characters"},
    }
    models = {name: relang.train(train, **keywords, **QUIET) for name, keywords in options.items()}
    table = relang.compare(models, test, dev=dev)[["perplexity", "bits_per_character", "oov_rate", "order"]]
    shared = relang.compare(models, test, dev=dev, spelling=train)["perplexity"]
    table = table.assign(spelling_from_train=shared)
    print(table.assign(own_perplexity=[model.perplexity(test) for model in models.values()]).round(3).to_string())


def error_bars(data: Path, work: Path) -> None:
    """How often the 95% interval from a few test lines misses the gain on all of them."""
    rng = np.random.default_rng(0)
    misses = []
    for language in "af", "be", "fo", "hsb":
        train, test = (data / "little" / language / f"{split}.xz" for split in ("train", "test"))
        models = {unit: relang.train(train, tokenizer=unit, **QUIET) for unit in ("words", "characters")}
        lines = relang.compare(models, test, by="sentence").query("word_count > 0")
        saved = (lines["words"] - lines["characters"]).to_numpy() * np.log10(2)
        words = lines["word_count"].to_numpy()
        truth = saved.sum() / words.sum()
        for size in [5, 10, 30, 100] * 250:
            drawn = rng.integers(len(lines), size=size)
            ours = paired_gain(saved[drawn], np.zeros(size), words[drawn])
            again = drawn[rng.integers(size, size=(1999, size))]
            low, high = np.percentile(saved[again].sum(axis=1) / words[again].sum(axis=1), [2.5, 97.5])
            misses.append((size, not low <= truth <= high, not ours.low <= 100 * (1 - 10**-truth) <= ours.high))
    table = pd.DataFrame(misses, columns=["lines", "percentiles", "bootstrap-t"])
    print((100 * table.groupby("lines").mean()).round(1).to_string())


if __name__ == "__main__":
    parts = {"mixtures": mixtures, "measures": measures, "error-bars": error_bars}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in [parts[arguments.only]] if arguments.only else parts.values():
            part(arguments.data, Path(name))
