"""Model files beside KenLM's binary one: size, and the time to save, to load and to score. Then the time to compile."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import kenlm
from measure import measure

import relang
from relang.text import read_lines

SENTENCE = "o relatório da comissão"
FIRST_CALLS = """
import relang
relang.train("a b c", backend="builtin", progress=False).save("small.arpa")
relang.load("small.arpa").save("small.relang")
for path in "small.arpa", "small.relang":
    relang.load(path).score("a b")
"""


def milliseconds(load, path: Path) -> str:
    """The best of three times to load a file, and to load it and score a sentence."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        model = load(str(path))
        loaded = time.perf_counter()
        model.score(SENTENCE)
        times.append((loaded - start, time.perf_counter() - start))
    opening, scoring = map(min, zip(*times, strict=True))
    return f"{1000 * opening:,.1f} ms to load, {1000 * scoring:,.0f} ms to the first score"


def files(europarl: Path, work: Path, lines: int) -> None:
    corpus = islice(read_lines(europarl / "extra.pt.xz"), lines)
    model = relang.train(corpus, tokenizer="whitespace", backend="builtin", progress=False)
    print(f"a trigram of {model.ngrams.sum():,} n-grams")
    for name, load in {"m.arpa": relang.load, "m.relang": relang.load, "m.klm": kenlm.Model}.items():
        with measure(f"saving {name}"):
            model.save(work / name)
        size = (work / name).stat().st_size / model.ngrams.sum()
        print(f"=> {name}: {size:.1f} bytes per n-gram; {milliseconds(load, work / name)}")


def compiling(work: Path) -> None:
    for label in "with nothing compiled", "again":
        with measure(f"a new process trains, saves, loads and scores, {label}"):
            environment = os.environ | {"NUMBA_CACHE_DIR": str(work / "compiled")}
            subprocess.run([sys.executable, "-c", FIRST_CALLS], cwd=work, env=environment, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--only", choices=["files", "compiling"])
    parser.add_argument("--lines", type=int, default=352_000, help="of extra.pt; the default makes 9M tokens")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if arguments.only != "compiling":
            files(arguments.europarl, Path(name), arguments.lines)
        if arguments.only != "files":
            compiling(Path(name))
