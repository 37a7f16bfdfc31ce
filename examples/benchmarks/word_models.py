"""The command `relang train` beside lmplz: wall time and peak memory of the whole process, and agreement of the models.

Each figure is the least of some runs, which take turns. The compiled code is in numba's cache.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
from measure import Measurement, peak_mb

import relang
from relang.files import find_program, write_lines
from relang.text import get_tokenizer, read_lines

SMALL_LINES = 2000
BUILTIN = ["--backend", "builtin"]
BOUNDED = [*BUILTIN, "--memory", "300M"]


def lmplz(text: Path, order: int = 5) -> list:
    return [find_program("lmplz"), "-o", order, "-S", "1G", "--text", text, "--arpa", "model.arpa"]


def train(text: Path, *options: str) -> list:
    same_as_lmplz = ["--order", 5, "--tokenizer", "whitespace"]
    return [sys.executable, "-m", "relang", "train", text, *same_as_lmplz, "-o", "model.arpa", *options]


def run(command: list) -> Measurement:
    Path("model.arpa").unlink(missing_ok=True)
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return Measurement(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_mb(usage))


def race(commands: dict[str, list], runs: int) -> None:
    """Time some commands, and give each one's time as a share of the first one's."""
    rounds = [[run(command) for command in commands.values()] for _ in range(runs)]
    best = [min(times, key=lambda one: one.wall) for times in zip(*rounds, strict=True)]
    for name, one in zip(commands, best, strict=True):
        print(
            f"{name}: {one.wall:.2f} s wall ({one.wall / best[0].wall:.2f} times), {one.cpu:.2f} s CPU, "
            f"peak {one.peak_mb:,.0f} MB",
            flush=True,
        )


def portuguese(europarl: Path, lines: int | None) -> Path:
    path = Path(f"pt{lines}.txt")
    write_lines(path, (" ".join(line.split()) for line in islice(read_lines(europarl / "extra.pt.xz"), lines)))
    return path


def small(arguments: argparse.Namespace) -> None:
    text = portuguese(arguments.europarl, SMALL_LINES)
    imports = [sys.executable, "-c", "import numba, pandas"]
    commands = {"importing numba and pandas": imports, "built-in": train(text, *BUILTIN), "default": train(text)}
    race(commands, 3 * arguments.runs)


def large(arguments: argparse.Namespace) -> None:
    text = portuguese(arguments.europarl, arguments.lines)
    commands = {"built-in": train(text, *BUILTIN), "300M": train(text, *BOUNDED), "default": train(text)}
    race({"lmplz": lmplz(text), **commands}, arguments.runs)


def whole(arguments: argparse.Namespace) -> None:
    """All 31M words, to show that the peak with a limit stays where it was."""
    text = portuguese(arguments.europarl, None)
    race({"lmplz, all lines": lmplz(text), "300M, all lines": train(text, *BOUNDED)}, 1)


def characters(arguments: argparse.Namespace) -> None:
    text = portuguese(arguments.europarl, arguments.lines)
    race({"characters": train(text, *BUILTIN, "--tokenizer", "characters", "--order", "6")}, arguments.runs)


def agreement(arguments: argparse.Namespace) -> None:
    import kenlm

    tokenize = get_tokenizer("words")
    training, test = (
        [" ".join(tokenize(line)) for line in read_lines(arguments.europarl / f"{split}.en-es.es.xz")]
        for split in ("train", "test")
    )
    write_lines("es.txt", training)
    for order in range(2, 6):
        run(lmplz(Path("es.txt"), order))
        theirs = relang.load("model.arpa")
        ours = relang.train(training, order, tokenizer="whitespace", backend="builtin", progress=False)
        values = [np.hstack(table.probs + table.bows) for table in (ours.to_backoff(), theirs.to_backoff())]
        ours.save("ours.arpa")
        config = kenlm.Config()
        config.show_progress = False
        module = kenlm.Model("ours.arpa", config)
        there = [score for line in test for score, _, _ in module.full_scores(line)]
        print(
            f"order {order}: log10 values differ from lmplz's by at most {np.abs(values[0] - values[1]).max():.1e}; "
            f"perplexity {ours.perplexity(test):.4f} against {theirs.perplexity(test):.4f}; the kenlm module scores "
            f"our file within {np.abs(ours.score_tokens(test)['log10_prob'] - there).max():.1e}"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (small, large, whole, characters, agreement)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=lambda name: Path(name).resolve())
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--lines", type=int, default=300_000, help="of extra.pt, for 'large' and 'characters'")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for options in BUILTIN, []:  # Fills numba's cache.
            run(train(portuguese(given.europarl, SMALL_LINES), *options))
        for chosen in given.only:
            parts[chosen](given)
