"""Redo Drellishak (2006): Table 1, the tree of 15 novels, and the tree of 49 languages.

docs/results.md lists the novels. A file's name starts with its language's two-letter code.
"""

import argparse
from pathlib import Path

import relang
from relang.lm.ngrams import MAX_ORDER
from relang.text import ALPHABETS, files_of, read_lines

SETS = {"Romance": ["es", "fr", "it", "pt", "ro"], "Indo-European": ["cs", "en", "es", "pl", "pt", "ro"]}
#: The other novels are in ISO-8859-1.
ENCODINGS = {"cs": "utf-8", "hu": "utf-8", "ro": "utf-8", "pl": "cp1250"}


def read_novels(folder: Path) -> dict[str, list[str]]:
    files = {path.name[:2]: path for path in files_of(folder) or ()}
    return {
        code: list(read_lines(path, ENCODINGS.get(code, "iso-8859-1"), strip_gutenberg=True))
        for code, path in files.items()
    }


def tree(texts: dict[str, list[str]], **options: object) -> str:
    result = relang.cluster(texts, preset="paper", progress=False, **options)
    return result.newick(lengths=False)[1:-2].replace(",", " ")


def settled(texts: dict[str, list[str]], alphabet: str) -> str:
    """The tree at the lowest order that gives the same tree as the two orders above it."""
    trees = []
    for order in range(1, MAX_ORDER + 1):
        trees.append(tree(texts, alphabet=alphabet, order=order))
        if trees[-3:] == [trees[-1]] * 3:
            return f"{order - 2}: `{trees[-1]}`"
    return f"still changing at {MAX_ORDER}: `{trees[-1]}`"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novels", type=Path, help="the folder of the 15 novels")
    novels = read_novels(parser.parse_args().novels)

    print("| alphabet |", " | ".join(SETS), "|\n|---|---|---|")
    for alphabet in ALPHABETS:
        cells = [settled({code: novels[code] for code in codes}, alphabet) for codes in SETS.values()]
        print(f"| {alphabet} |", " | ".join(cells), "|", flush=True)
    print("\nThe novels:", tree(novels))
    result = relang.cluster(relang.datasets.udhr("europe"), preset="paper")
    print("\nThe 49 languages:\n" + result.text(labels=relang.datasets.udhr_languages()["name"]))


if __name__ == "__main__":
    main()
