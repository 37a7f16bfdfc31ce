"""Word models beside KenLM: the time to train and to load, agreement with lmplz, and growth with the corpus."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from pathlib import Path

import kenlm
import numpy as np
from measure import Measurement, measure

import relang
from relang.files.programs import find_program
from relang.files.writing import write_lines
from relang.text import get_tokenizer, read_lines

#: The same tokens as lmplz takes.
PLAIN = {"tokenizer": "whitespace", "progress": False}
SENTENCE = "o relatório da comissão"


def write(path: Path, lines) -> Path:
    write_lines(path, (" ".join(line.split()) for line in lines))
    return path


def lmplz(text: Path, order: int) -> Path:
    arpa = text.with_suffix(".arpa")
    command = [find_program("lmplz"), "-o", str(order), "-S", "1G", "--text", text, "--arpa", arpa]
    subprocess.run(command, check=True, capture_output=True)
    return arpa


def load_quietly(path: Path):
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    return kenlm.Model(str(path), config)


class Benchmark:
    """Each public method is a row. Every time is that from a file to the first score, and the best of some runs."""

    def __init__(self, europarl: Path, work: Path, lines: int, runs: int) -> None:
        self.europarl, self.work, self.lines, self.runs = europarl, work, lines, runs
        relang.train([SENTENCE] * 3, backend="builtin").save(work / "warm.arpa")  # Loads the compiled code.
        relang.load(work / "warm.arpa").score(SENTENCE)

    def builtin(self) -> None:
        self._beside(self._kenlm_training, "built-in", lambda: relang.train(self._text, backend="builtin", **PLAIN))
        label = 'built-in, with tokenizer="words"'
        self._beside(self._kenlm_training, label, lambda: relang.train(self._text, backend="builtin", progress=False))

    def default(self) -> None:
        backend = relang.train([SENTENCE]).backend
        self._beside(self._kenlm_training, f"the default ({backend})", lambda: relang.train(self._text, **PLAIN))

    def loading(self) -> None:
        arpa = self._text.with_suffix(".arpa")
        arpa = arpa if arpa.exists() else lmplz(self._text, 3)
        theirs = self._best("the kenlm module, loading ARPA", lambda: load_quietly(arpa))
        self._beside(theirs, "loading ARPA", lambda: relang.load(arpa))

    def agreement(self) -> None:
        tokenize = get_tokenizer("words")
        train, test = (
            [" ".join(tokenize(line)) for line in read_lines(self.europarl / f"{split}.en-es.es.xz")]
            for split in ("train", "test")
        )
        text = write(self.work / "es.txt", train)
        for order in range(2, 6):
            ours, theirs = relang.train(text, order, backend="builtin", **PLAIN), relang.load(lmplz(text, order))
            a, b = ours.to_backoff(), theirs.to_backoff()
            worst = np.abs(np.hstack(a.probs + a.bows) - np.hstack(b.probs + b.bows)).max()
            ours.save(self.work / "ours.arpa")
            module = load_quietly(self.work / "ours.arpa")
            there = [score for line in test for score, _, _ in module.full_scores(line)]
            print(
                f"order {order}: log10 values differ from lmplz's by at most {worst:.1e}; perplexity "
                f"{ours.perplexity(test):.4f} against {theirs.perplexity(test):.4f}; the kenlm module scores our file "
                f"within {np.abs(ours.score_tokens(test)['log10_prob'] - there).max():.1e}"
            )

    def growth(self) -> None:
        for lines in (302_044, 604_088, 1_208_176):
            with measure(f"built-in on {lines:,} lines, read from xz and tokenized"):
                corpus = islice(read_lines(self.europarl / "extra.pt.xz"), lines)
                relang.train(corpus, backend="builtin", progress=False)

    @cached_property
    def _text(self) -> Path:
        path = write(self.work / "pt.txt", islice(read_lines(self.europarl / "extra.pt.xz"), self.lines))
        print(f"trigrams of {sum(line.count(' ') + 1 for line in read_lines(path)):,} tokens")
        return path

    @cached_property
    def _kenlm_training(self) -> Measurement:
        text = self._text
        return self._best("lmplz, then loading in the kenlm module", lambda: load_quietly(lmplz(text, 3)))

    def _best(self, label: str, make_model: Callable) -> Measurement:
        times = []
        for _ in range(self.runs):
            with measure(label) as time:
                make_model().score(SENTENCE)
            times.append(time)
        return min(times, key=lambda time: time.wall)

    def _beside(self, theirs: Measurement, label: str, make_model: Callable) -> None:
        ours = self._best(label, make_model)
        print(f"=> {label}: {ours.wall / theirs.wall:.2f} of KenLM's time ({ours.cpu / theirs.cpu:.2f} of its CPU)")


if __name__ == "__main__":
    rows = ["growth", "builtin", "default", "loading", "agreement"]  # Growth is first, so the peak memory is its own.
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--only", nargs="+", choices=rows, default=rows)
    parser.add_argument("--lines", type=int, default=352_000, help="of extra.pt; the default makes 9M tokens")
    parser.add_argument("--runs", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        benchmark = Benchmark(arguments.europarl, Path(name), arguments.lines, arguments.runs)
        for row in arguments.only:
            getattr(benchmark, row)()
