"""The tokenizers: what each unit costs at each order, and how reliably an orthography is learned.

Usage: ``python examples/benchmarks/units.py DATA [units] [orthography] [letters]``
"""

import math
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import relang
from relang.text import BASIC_ORTHOGRAPHY, Tokenizer, chunk_counts, learn_orthography, learn_tokenizer, read_lines

SETS = {code: f"little/{code}/{{}}.xz" for code in ("hsb", "fo", "af", "be")} | {
    "uk": "uk-from-ru/{}.en-uk.uk.xz",
    "gl": "gl-from-pt-es/{}.en-gl.gl.xz",
}
ORDERS = {"characters": (5, 6, 7), "subwords": (4, 5, 6)}
ENGLISH = ("europarl/train.en-es.en.xz", "gl-from-pt-es/train.en-gl.en.xz", "uk-from-ru/train.en-uk.en.xz")
TURKISH = ("flores/tur_Latn.txt.xz", "tatoeba/tur.txt.xz")
APOSTROPHES = "'’‘ʼʻꞌ´"
SAMPLE_LINES = 200


def units(data: Path) -> None:
    """Bits per character of the test text, which all these models predict in full."""
    print("set", *(f"{name} {order}" for name, orders in ORDERS.items() for order in orders), sep=" | ")
    for code, pattern in SETS.items():
        train, test = (list(read_lines(data / pattern.format(part))) for part in ("train", "test"))
        row = []
        for name, orders in ORDERS.items():
            tokenizer = learn_tokenizer(train, name)
            for order in orders:
                model = relang.train(train, tokenizer=tokenizer, order=order, backend="builtin", progress=False)
                result = model.evaluate(test, progress=False)
                row.append(math.log2(result["perplexity"]) * result["tokens"] / sum(map(len, test)))
        print(code, *(f"{bits:.3f}" for bits in row), sep=" | ", flush=True)


def samples(data: Path, names: tuple[str, ...]) -> Iterator[list[str]]:
    """Consecutive runs of lines."""
    for name in names:
        lines = read_lines(data / name)
        while len(sample := list(islice(lines, SAMPLE_LINES))) == SAMPLE_LINES:
            yield sample


def orthography(data: Path) -> None:
    """What is learned from short samples, and whether retyping the apostrophes changes a text's tokens."""
    english = [learn_orthography(chunk_counts(sample)) for sample in samples(data, ENGLISH)]
    wrong = sum("'" in rules.initial_apostrophes + rules.final_apostrophes or rules.dotless_i for rules in english)
    print(f"English samples that learn an edge apostrophe or a dotless i: {wrong} of {len(english)}")
    turkish = [learn_orthography(chunk_counts(sample)).dotless_i for sample in samples(data, TURKISH)]
    print(f"Turkish samples that learn the dotless i: {sum(turkish)} of {len(turkish)}")
    texts = [text for text in relang.datasets.udhr("all").values() if sum(map(text.count, APOSTROPHES)) >= 100]
    for label, rules in (("learned", None), ("basic", BASIC_ORTHOGRAPHY)):
        shares = []
        for text in texts:
            first, second = (text.translate(str.maketrans(dict.fromkeys(APOSTROPHES, mark))) for mark in "'ʼ")
            tokenizer = learn_tokenizer(first, Tokenizer("words", rules=rules))
            known, tokens = set(tokenizer(first)), tokenizer(second)
            shares.append(sum(token not in known for token in tokens) / len(tokens))
        print(f"{label}: {sum(shares) / len(shares):.2%} of tokens unknown after retyping, in {len(texts)} texts")


def letters(data: Path) -> None:
    """Which texts get a digit or sign as a letter, and how often a respelled text gets the one that it was given."""
    texts = {f"udhr/{code}": text.splitlines() for code, text in relang.datasets.udhr("all").items()}
    for pattern in ("flores/*.xz", "tatoeba/*.xz", "ebible/*.xz", "little/*/*.xz", "*/train.*.[a-z][a-z].xz"):
        for path in sorted(data.glob(pattern)):
            texts[str(path.relative_to(data))] = list(islice(read_lines(path), 5 * SAMPLE_LINES))
    for size in (SAMPLE_LINES // 10, SAMPLE_LINES, 5 * SAMPLE_LINES):
        found = {name: learn_orthography(chunk_counts(lines[:size])).extra_letters for name, lines in texts.items()}
        print(f"first {size} lines of {len(texts)} texts:", {name: own for name, own in found.items() if own})
    europe = relang.datasets.udhr("europe").values()
    for letter, written in (("k", "8"), ("u", "+"), ("a", "a:")):
        having = [text for text in europe if text.count(letter) >= 100]
        learned = [learn_orthography(chunk_counts(text.replace(letter, written))).extra_letters for text in having]
        print(f"{letter} written {written}: learned from {learned.count(written[-1])} of {len(having)} texts")


if __name__ == "__main__":
    for part in (units, orthography, letters):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(Path(sys.argv[1]))
