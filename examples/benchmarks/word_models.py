"""Word models beside KenLM: agreement, training time, scoring time, growth with the corpus, and mixing."""

import argparse
import subprocess
import tempfile
from itertools import islice
from pathlib import Path

import kenlm
import numpy as np
from measure import measure

import relang
from relang._util.programs import find_program
from relang.text import get_tokenizer, read_lines

PLAIN = {"tokenizer": "whitespace", "backend": "builtin", "progress": False}


def write(path: Path, lines) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(line.split()) + "\n" for line in lines)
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


def agreement(folder: Path, work: Path) -> None:
    tokenize = get_tokenizer("words")
    train = write(work / "es.txt", (" ".join(tokenize(line)) for line in read_lines(folder / "train.en-es.es.xz")))
    test = [" ".join(tokenize(line)) for line in read_lines(folder / "test.en-es.es.xz")]
    for order in range(2, 6):
        ours, theirs = relang.train(train, order, **PLAIN), relang.load(lmplz(train, order))
        a, b = ours.to_backoff(), theirs.to_backoff()
        worst = max(np.abs(x - y).max() for x, y in zip(a.probs + a.bows, b.probs + b.bows, strict=True))
        ours.save(work / "ours.arpa")
        module = load_quietly(work / "ours.arpa")
        there = [score for line in test for score, _, _ in module.full_scores(line)]
        print(
            f"order {order}: log10 values differ from lmplz's by at most {worst:.1e}; perplexity "
            f"{ours.perplexity(test):.4f} against {theirs.perplexity(test):.4f}; the kenlm module scores our file "
            f"within {np.abs(ours.score_tokens(test)['log10_prob'] - there).max():.1e}"
        )


def speed(folder: Path, work: Path) -> None:
    lines = read_lines(folder / "extra.pt.xz")
    train, test = write(work / "pt.txt", islice(lines, 352_000)), list(islice(lines, 100_000))
    with train.open(encoding="utf-8") as file:
        print(f"{sum(len(line.split()) for line in file):,} tokens")
    with measure("train, built-in"):
        ours = relang.train(train, **PLAIN)
    with measure("train, lmplz and loading"):
        theirs = load_quietly(lmplz(train, 3))
    with measure("score 100K sentences, built-in"):
        ours.score_sentences(test, progress=False)
    with measure("score 100K sentences, kenlm module"):
        list(map(theirs.score, test))
    with measure("train, relang's KenLM backend"):
        relang.train(train, **PLAIN | {"backend": "kenlm"})


def mixing(folder: Path, work: Path) -> None:
    spanish, dev, test = (list(read_lines(folder / f"{split}.en-es.es.xz")) for split in ("train", "dev", "test"))
    to_es = relang.Transliterator.builtin("pt", "es")
    halves = [relang.train(spanish[start::2], backend="builtin") for start in (0, 1)]
    related = relang.train(relang.transliterate(folder / "train.en-pt.pt.xz", to_es), order=2, backend="builtin")
    whole = relang.train(spanish, backend="builtin")
    for label, parts in {"two halves": halves, "Spanish trigrams, Portuguese bigrams": [whole, related]}.items():
        mixture = relang.interpolate(parts, dev=dev)
        mixture.save(work / "mix.arpa")
        exact, saved = (model.perplexity(test) for model in (mixture, relang.load(work / "mix.arpa")))
        on_dev = relang.compare([*parts, mixture], dev, vocabulary=mixture.vocabulary)["perplexity"].round(2).tolist()
        print(f"{label}: weights {mixture.weights.round(3).tolist()}; dev, parts and mixture {on_dev}")
        print(f"  test perplexity {exact:.2f} in memory, {saved:.2f} saved ({saved / exact - 1:+.2%})")


def growth(folder: Path, work: Path) -> None:
    for lines in (302_044, 604_088, 1_208_176):
        with measure(f"train on {lines:,} lines, read from xz and tokenized"):
            relang.train(islice(read_lines(folder / "extra.pt.xz"), lines), backend="builtin", progress=False)


if __name__ == "__main__":
    # Growth comes first, so that the peak memory is its own.
    parts = {"growth": growth, "speed": speed, "agreement": agreement, "mixing": mixing}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in [parts[arguments.only]] if arguments.only else parts.values():
            part(arguments.europarl, Path(name))
