"""Converting a 5-gram and scoring with it as whole commands, beside KenLM's programs. Then the time to compile."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from measure import measure, peak_mb

import relang
from relang.files import find_program, write_lines
from relang.text import read_lines

TRAINING_LINES = 300_000
TEST_LINES = 100_000
RELANG = [sys.executable, "-m", "relang"]
FIRST_CALLS = """
import relang
relang.train("a b c", backend="builtin", progress=False).save("small.arpa")
relang.load("small.arpa").save("small.relang")
for path in "small.arpa", "small.relang":
    relang.load(path).score("a b")
"""


def run(command: list, work: Path) -> tuple[float, float, float]:
    """The wall time, CPU time and peak memory of a command, whose standard input is the test text."""
    with (work / "test.txt").open("rb") as text:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=work, stdin=text, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_mb(usage)


def report(label: str, commands: dict[str, list], work: Path, runs: int) -> None:
    """Print the best of some runs of each command."""
    rounds = [[run(command, work) for command in commands.values()] for _ in range(runs)]
    print(label)
    for name, results in zip(commands, zip(*rounds, strict=True), strict=True):
        wall, cpu, peak = min(results)
        print(f"  {name}: {wall:.2f} s wall, {cpu:.2f} s CPU, peak {peak:,.0f} MB", flush=True)


def commands(europarl: Path, work: Path) -> None:
    if not (work / "k.arpa").exists():
        lines = read_lines(europarl / "extra.pt.xz")
        write_lines(work / "train.txt", islice(lines, TRAINING_LINES))
        write_lines(work / "test.txt", islice(lines, TEST_LINES))
        run([find_program("lmplz"), "-o", "5", "-S", "1G", "-T", ".", "--text", "train.txt", "--arpa", "k.arpa"], work)
    converters = {
        "relang convert": [*RELANG, "convert", "k.arpa", "-o", "k.relang"],
        "build_binary": [find_program("build_binary"), "k.arpa", "k.klm"],
    }
    report("ARPA to a binary file", converters, work, runs=3)
    scorers = {
        "relang perplexity": [*RELANG, "perplexity", "k.relang", "test.txt"],
        "query": [find_program("query"), "-v", "summary", "k.klm"],
    }
    report(f"the perplexity of {TEST_LINES:,} lines", scorers, work, runs=4)
    report("back to ARPA", {"relang convert": [*RELANG, "convert", "k.relang", "-o", "again.arpa"]}, work, runs=1)
    ngrams = relang.load(work / "k.relang").ngrams.sum()
    for name in "again.arpa", "k.relang", "k.klm":
        print(f"{name}: {(work / name).stat().st_size / ngrams:.1f} bytes for each of {ngrams:,} n-grams")


def compiling(work: Path) -> None:
    for label in "with nothing compiled", "again":
        with measure(f"a new process trains, saves, loads and scores, {label}"):
            environment = os.environ | {"NUMBA_CACHE_DIR": str(work / "compiled")}
            subprocess.run([sys.executable, "-c", FIRST_CALLS], cwd=work, env=environment, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--only", choices=["commands", "compiling"])
    parser.add_argument("--work", type=Path, help="a folder in which to keep the texts and the ARPA file between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if arguments.only != "compiling":
            commands(arguments.europarl, arguments.work or Path(name))
        if arguments.only != "commands":
            compiling(Path(name))
