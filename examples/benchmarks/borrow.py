"""What `relang.borrow` gains with its default settings, measured on the saved ARPA file.

    python examples/benchmarks/borrow.py DATA [ROW ...] [--worth]

DATA holds the folders europarl, gl-from-pt-es and uk-from-ru, with the files that docs/benchmarks.md lists.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from measure import measure

import relang
from relang.text import read_lines

#: Folder, target language, and each related language's files.
ROWS = {
    "es-pt": ("europarl", "es", {"pt": ["train.en-pt.pt"]}),
    "es-all": ("europarl", "es", {"pt": ["train.en-pt.pt", "extra.pt"], "it": ["train.en-it.it", "extra.it"]}),
    "gl": ("gl-from-pt-es", "gl", {"pt": ["train.en-pt.pt"], "es": ["train.en-es.es"]}),
    "uk": ("uk-from-ru", "uk", {"ru": ["train.en-ru.ru", "extra.ru"]}),
    "es-en": ("europarl", "es", {"en": ["train.en-pt.en"]}),
    "gl-en": ("gl-from-pt-es", "gl", {"en": ["train.en-es.en"]}),
    "uk-en": ("uk-from-ru", "uk", {"en": ["train.en-ru.en"]}),
}


def files(data, row):
    folder, code, languages = ROWS[row]
    splits = [data / folder / f"{split}.en-{code}.{code}.xz" for split in ("train", "dev", "test")]
    return *splits, {name: [data / folder / f"{file}.xz" for file in names] for name, names in languages.items()}


def run(data, row):
    train, dev, test, related = files(data, row)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "borrowed.arpa"
        with measure(f"\n{row}: borrow"):
            result = relang.borrow(train, related=related, dev=dev, test=test)
        with measure(f"{row}: save"):
            result.model.save(path)
        print(result.report.round(4).to_string(index=False), f"\nARPA file: {path.stat().st_size / 1e6:,.0f} MB")
        del result
        models = {"baseline": relang.train(train), "borrowed": relang.load(path)}
    known = relang.compare(models, test, oov="skip")
    for label, (before, after) in {
        "the target's words": known["perplexity"],
        "all tokens, one vocabulary": relang.compare(models, test)["perplexity"],
        "all tokens, own vocabularies": [model.perplexity(test) for model in models.values()],
        "unknown words, percent": 100 * known["oov_rate"],
    }.items():
        print(f"{label}: {before:.2f} to {after:.2f} ({after / before - 1:+.1%})", flush=True)


def worth(data):
    """Set borrowing for parts of the Spanish text beside more real Spanish, on the smallest part's words."""
    train, dev, test, related = files(data, "es-pt")
    lines = [*read_lines(train), *read_lines(data / "europarl" / "extra.es.xz")]
    for size in (5_000, 10_000, 30_000):
        result = relang.borrow(lines[:size], related=related, dev=dev, test=test)
        sizes = sorted({min(round(size * factor), len(lines)) for factor in (1, 1.25, 1.5, 2, 3, 4)})
        models = {n: relang.train(lines[:n]) for n in sizes} | {"borrowed": result.model}
        *real, borrowed = relang.compare(models, test, oov="skip")["perplexity"]
        print(f"\n{size:,} sentences and Portuguese: {borrowed:.2f}; real Spanish alone:")
        print(", ".join(f"{n:,}: {value:.2f}" for n, value in zip(sizes, real, strict=True)))
        tuned = result.report.set_index("step")["test_perplexity"]["smoothing tuned"]
        for label, value in (("borrowing", borrowed), ("tuned smoothing alone", tuned)):
            equal = np.exp(np.interp(-np.log(value), -np.log(real), np.log(sizes)))
            print(f"{label}: worth {'more than ' if value < min(real) else ''}{equal - size:,.0f} more", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; all by default")
    parser.add_argument("--worth", action="store_true", help="instead, find how many real sentences the gain equals")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"unknown rows: {', '.join(sorted(unknown))}")
    if arguments.worth:
        worth(arguments.data)
    else:
        for name in arguments.rows or ROWS:
            run(arguments.data, name)
