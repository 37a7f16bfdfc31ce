"""`nearest` on FLORES: naming a sentence's language, finding relatives, and speed, beside naive Bayes.

DATA holds flores/ and glottolog/lineages.tsv. The defaults were tuned on the first 506 lines of each text, and only the
other 506 are used here.
"""

import argparse
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from crawls import INDIVIDUAL
from measure import measure
from scipy import sparse

import relang
from relang.datasets import udhr, udhr_languages
from relang.text import letter_words, read_lines

Texts = dict[str, list[str]]
TUNING_LINES = 506
SENTENCES = 20
PAGE_LINES = 100
CLOSE_PAIRS = [
    ("bak_Cyrl", "tat_Cyrl"),
    ("tat_Cyrl", "bak_Cyrl"),
    ("por_Latn", "glg_Latn"),
    ("ces_Latn", "slk_Latn"),
    ("nld_Latn", "lim_Latn"),
    ("hin_Deva", "awa_Deva"),
    ("zul_Latn", "xho_Latn"),
]
LANGUAGES = udhr_languages().reset_index(drop=True)


def own_texts(name: str) -> list[str]:
    """The codes of the bundled texts in the language of a FLORES file."""
    return LANGUAGES["code"][(LANGUAGES[["iso639_3", "macrolanguage"]] == name[:3]).any(axis=1)].tolist()


class NaiveBayes:
    """Multinomial naive Bayes on the 1- to 4-grams of the lower-cased words as written, with additive smoothing."""

    ADDED = 0.01

    def __init__(self, texts: Iterable[str]) -> None:
        self.columns: dict[str, int] = {}
        counts = self.counts(texts, grow=True)
        self.unseen = np.log(self.ADDED / (counts.sum(axis=1) + self.ADDED * len(self.columns)))
        self.seen = (counts / self.ADDED).log1p().T.tocsr()

    def counts(self, texts: Iterable[str], grow: bool = False) -> sparse.csr_array:
        columns, counts, starts = [], [], [0]
        for text in texts:
            for word, count in Counter(f" {word} " for word in letter_words(text)).items():
                for ngram in (word[i : i + n] for n in (1, 2, 3, 4) for i in range(len(word) - n + 1)):
                    if grow or ngram in self.columns:
                        columns.append(self.columns.setdefault(ngram, len(self.columns)))
                        counts.append(float(count))
            starts.append(len(columns))
        matrix = sparse.csr_array((counts, columns, starts), shape=(len(starts) - 1, len(self.columns)))
        matrix.sum_duplicates()
        return matrix

    def best(self, lines: Sequence[str], exclude: Sequence[str] = ()) -> np.ndarray:
        counts = self.counts(lines)
        scores = (counts @ self.seen).toarray() + np.outer(counts.sum(axis=1), self.unseen)
        scores[:, LANGUAGES["code"].isin(exclude)] = -np.inf
        return LANGUAGES["code"].to_numpy()[scores.argmax(axis=1)]


def speed(flores: Texts, _: dict[str, str]) -> None:
    five_lines = "\n".join(flores["glg_Latn"][:5]).encode()
    for arguments in ["-m", "relang", "nearest"], ["-c", "import numba, pandas"]:
        seconds = []
        for _run in range(6):
            start = time.perf_counter()
            subprocess.run([sys.executable, *arguments], input=five_lines, capture_output=True, check=True)
            seconds.append(time.perf_counter() - start)
        print(f"python {' '.join(arguments)}: {seconds[0]:.2f} s at first, then {np.median(seconds[1:]):.2f} s")
    for call, line in zip(("first", "second"), flores["glg_Latn"], strict=False):
        with measure(f"one sentence, {call} call"):
            relang.nearest(line, progress=False)
    mixed = [lines[i] for i in range(SENTENCES) for lines in flores.values()]
    for label, lines in ("one language", flores["deu_Latn"]), (f"{len(flores)} languages", mixed):
        with measure(f"{len(lines):,} lines in {label}") as taken:
            relang.nearest(lines, per_line=True, progress=False)
        print(f"{len(lines) / taken.wall:,.0f} lines a second ({len(lines) / taken.cpu:,.0f} by CPU time)")


def identification(flores: Texts, _: dict[str, str]) -> None:
    """Sentences whose English has three or more capitalised words after the first, in every bundled language."""
    named = [i for i, line in enumerate(flores["eng_Latn"]) if sum(word[0].isupper() for word in line.split()[1:]) > 2]
    cases = [
        (own, lines[i])
        for name, lines in flores.items()
        if (own := own_texts(name))
        for i in random.Random(name).sample(named, SENTENCES)
    ]
    owns, lines = zip(*cases, strict=True)
    table = relang.nearest(lines, per_line=True, progress=False)
    found = {"nearest": table["code"], "naive Bayes": NaiveBayes(udhr("all").values()).best(lines)}
    for method, codes in found.items():
        right = np.mean([code in own for code, own in zip(codes, owns, strict=True)])
        print(f"{method}: {right:.1%} of {len(cases):,} sentences in {len(cases) // SENTENCES} languages")


def own_or_related(flores: Texts, _: dict[str, str]) -> None:
    """Verdicts per line: with one candidate, for its own lines and a close relative's; and with all the bundled."""
    for candidate, relative in CLOSE_PAIRS:
        lines = flores[candidate][-200:] + flores[relative][-200:]
        verdicts = relang.nearest(lines, among={candidate: flores[candidate][:300]}, per_line=True)["verdict"]
        likely, kin = (verdicts.isin(wanted) for wanted in (["likely"], ["likely", "related"]))
        print(f"{candidate}: {likely[:200].mean():.1%} likely; {relative}: {likely[200:].mean():.1%} likely,", end=" ")
        print(f"{kin[200:].mean():.1%} likely or related")
    names = [name for name in flores for _line in range(SENTENCES)]
    table = relang.nearest([line for text in flores.values() for line in text[-SENTENCES:]], per_line=True)
    own = {name: own_texts(name) for name in flores}
    right = pd.Series([code in own[name] for code, name in zip(table["code"], names, strict=True)], name="right")
    print(pd.crosstab(table["verdict"], right, margins=True))


def relatives(flores: Texts, families: dict[str, str]) -> None:
    """First rows with the text's own language left out, among all bundled texts and among five at random."""
    bayes, rows = NaiveBayes(udhr("all").values()), []
    family_of = dict(zip(LANGUAGES["code"], LANGUAGES["iso639_3"].map(families), strict=True))
    for name, lines in flores.items():
        draw, own = random.Random(name), own_texts(name)
        family = families.get(INDIVIDUAL.get(name[:3], name[:3]), name)
        queries = [" ".join(lines[:PAGE_LINES]), *draw.sample(lines, 5)]
        few = udhr(draw.sample([code for code in family_of if code not in own], 5))
        tables = {
            "all": relang.nearest(queries, exclude=own, per_line=True, progress=False),
            "five": relang.nearest(queries, among=few, per_line=True, progress=False),
            "all, naive Bayes": pd.DataFrame({"code": bayes.best(queries, own), "verdict": "likely"}),
        }
        for among, table in tables.items():
            table["verdict"] = table["verdict"].replace("related", "likely")  # As a call for each text would say.
            for line, row in enumerate(table.itertuples()):
                rows.append((among, "sentence" if line else "page", family_of.get(row.code) == family, row.verdict))
    print("| among | text | in its family | of the likely | right ones that are likely | wrong ones that are chance |")
    for (among, length), part in pd.DataFrame(rows, columns=["among", "length", "right", "verdict"]).groupby(
        ["among", "length"]
    ):
        right = part["right"]
        likely, chance = (part["verdict"] == verdict for verdict in ("likely", "chance"))
        shares = right.mean(), right[likely].mean(), likely[right].mean(), chance[~right].mean()
        print(f"| {among} | {length} |", " | ".join(f"{share:.1%}" for share in shares), f"| ({likely.sum()} likely)")


CASES = {case.__name__: case for case in (speed, identification, own_or_related, relatives)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", choices=CASES)
    args = parser.parse_args()
    files = sorted((args.data / "flores").glob("*.txt*"))
    texts = {path.name.split(".")[0]: list(read_lines(path))[TUNING_LINES:] for path in files}
    lineages = pd.read_csv(args.data / "glottolog" / "lineages.tsv", sep="\t", keep_default_na=False)
    family_by_code = {row.iso639_3: row.family or row.iso639_3 for row in lineages.itertuples()}
    for case in [args.only] if args.only else CASES:
        CASES[case](texts, family_by_code)
