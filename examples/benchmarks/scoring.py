"""Scoring beside the kenlm module, under a trigram of 9M tokens: a corpus at once, and one sentence per call."""

import argparse
import pickle
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import kenlm

import relang
from relang.text import read_lines

TRAINING_LINES = 352_000
TEST_LINES = 100_000


def seconds(job: Callable[[], object]) -> tuple[float, float]:
    """Wall time and CPU time."""
    wall = time.perf_counter()
    cpu = time.process_time()
    job()
    return time.perf_counter() - wall, time.process_time() - cpu


def report(label: str, ours: Callable[[], object], theirs: Callable[[], object], runs: int = 1) -> None:
    """Print the best of some runs of each."""
    pairs = [(*seconds(ours), *seconds(theirs)) for _ in range(runs)]
    wall, cpu, their_wall, their_cpu = map(min, zip(*pairs, strict=True))
    print(
        f"  {label}: {wall:.3f} s against {their_wall:.3f} s, ratio {wall / their_wall:.2f}; "
        f"CPU {cpu:.3f} s against {their_cpu:.3f} s, ratio {cpu / their_cpu:.2f}"
    )


def scoring(folder: Path, work: Path, tokenizer: str) -> None:
    lines = read_lines(folder / "extra.pt.xz")
    model = relang.train(islice(lines, TRAINING_LINES), tokenizer=tokenizer, progress=False)
    test = list(islice(lines, TEST_LINES))
    # The module has no tokenizer, so it gets its text tokenized beforehand, outside the time.
    tokenized = [" ".join(model.tokenizer(line)) for line in test]
    model.save(work / "model.arpa")
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    module = kenlm.Model(str(work / "model.arpa"), config)
    print(f"tokenizer={tokenizer!r}, trained by {model.backend}")

    def their_loop(count: int = TEST_LINES) -> Callable[[], object]:
        return lambda: list(map(module.score, tokenized[:count]))

    model.score_sentences(test[:10])
    report("100K sentences at once", lambda: model.score_sentences(test, progress=False), their_loop(), runs=3)
    for count in 2000, TEST_LINES:
        fresh = pickle.loads(pickle.dumps(model))  # It remembers no word that it has tokenized.
        fresh.score("a")
        job = lambda fresh=fresh, count=count: list(map(fresh.score, test[:count]))  # noqa: E731
        report(f"one sentence per call, the first {count:,}", job, their_loop(count))
    report("one sentence per call, the same again", job, their_loop())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--only", choices=["whitespace", "words"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for chosen in [arguments.only] if arguments.only else ["whitespace", "words"]:
            scoring(arguments.europarl, Path(name), chosen)
