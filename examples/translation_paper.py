"""Table 7 of Currey and Karakanta (2016): English to Spanish, helped by Italian and Portuguese. With further rows.

    python examples/translation_paper.py EUROPARL OUTPUT

EUROPARL holds SPLIT.en-XX.en.xz and SPLIT.en-XX.XX.xz (train for es, it and pt; dev and test for es) and extra.es.xz.
Each system's translation of the test set is kept in the folder OUTPUT. One that is already there is not made again.
"""

import argparse
from itertools import islice
from pathlib import Path

import relang
from relang.files.writing import write_lines

# Name: thousands of related pairs by language, and how they are combined. None means relang's defaults, which also
# learn the transliteration and add the related text to the language model.
ROWS = {
    "baseline": ({}, None),
    "it concatenated": ({"it": 30}, "concatenate"),
    "pt concatenated": ({"pt": 30}, "concatenate"),
    "both concatenated": ({"it": 30, "pt": 30}, "concatenate"),
    "both filled up": ({"it": 30, "pt": 30}, "fill-up"),
    "both interpolated": ({"it": 30, "pt": 30}, "interpolate"),
    "both with the defaults": ({"it": 30, "pt": 30}, None),
    "it 60K with the defaults": ({"it": 60}, None),
    "pt 60K with the defaults": ({"pt": 60}, None),
}
PAPER_BLEU = {"baseline": 33.60, "it concatenated": 33.57, "pt concatenated": 33.49, "both concatenated": 33.84}
PAPER_P = {"it concatenated": 0.22, "pt concatenated": 0.08, "both concatenated": 0.041}


def read(folder, split, language, count=None):
    sides = (folder / f"{split}.en-{language}.{side}.xz" for side in ("en", language))
    return relang.Parallel(*zip(*islice(relang.Parallel(*sides), count), strict=True))


def train(folder, sizes, combine, threads):
    pairs, extra = read(folder, "train", "es"), folder / "extra.es.xz"
    options = {"related": {name: read(folder, "train", name, 1000 * size) for name, size in sizes.items()}}
    if combine:
        # As in the paper: fixed rules, and a language model of Spanish alone.
        options["transliterate"] = {name: relang.Transliterator.builtin(name, "es") for name in sizes}
        options |= {"combine": combine, "lm": relang.train([*pairs.target, extra], order=3)}
    dev = read(folder, "dev", "es", 1000)
    return relang.smt.train(pairs, dev=dev, monolingual=extra, order=3, threads=threads, **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("europarl", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()

    test = read(args.europarl, "test", "es")
    args.output.mkdir(parents=True, exist_ok=True)
    files = {name: args.output / f"{name.replace(' ', '-')}.txt" for name in ROWS}
    for name, path in files.items():
        if not path.exists():
            print(f"Training: {name}", flush=True)
            lines = train(args.europarl, *ROWS[name], args.threads).translate(test.source, threads=args.threads)
            write_lines(path, lines)

    table = relang.smt.compare(files, test)
    print(table.assign(paper_bleu=table.index.map(PAPER_BLEU), paper_p=table.index.map(PAPER_P)).round(3).to_string())
    print("\nOne language at 60K pairs against two at 30K:")
    print(relang.smt.compare({name: files[name] for name in ROWS if "defaults" in name}, test).round(3).to_string())


if __name__ == "__main__":
    main()
