"""Compare trees and families with Glottolog: parallel texts, other texts and word lists.

DATA holds flores/, tatoeba/, novels/, udhr/, wordlists/ and glottolog/. Each row gives the
quartet distance, the clades found, the two measures of the families, and the time and peak memory so far.
"""

import argparse
import gettext
import random
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import relang
from relang.datasets import udhr, udhr_languages
from relang.phylogeny import compare_trees
from relang.text import read_lines
from relang.trees.formats import NamedTree
from relang.trees.joining import join

sys.path.append(str(Path(__file__).parents[1]))
from clustering_paper import read_novels

WORDLISTS = ("iecor", "savelyevturkic", "dravlex", "uralex")
#: A language that Glottolog lists, for each macrolanguage in the data.
MEMBERS = "ara:arb aze:azj est:ekk grn:gug hbs:srp kon:kng kur:kmr lav:lvs mon:khk msa:zsm nor:nob que:quy sqi:als"
MEMBERS += " srd:sro swa:swh uzb:uzn yid:ydd zho:cmn"


@cache
def lineages(data: Path) -> pd.DataFrame:
    table = pd.read_csv(data / "glottolog/lineages.tsv", sep="\t", keep_default_na=False, index_col="iso639_3")
    members = dict(pair.split(":") for pair in MEMBERS.split())
    return pd.concat([table.drop(list(members), errors="ignore"), table.loc[list(members.values())].set_axis(members)])


@cache
def udhr_codes(data: Path) -> dict[str, str]:
    """ISO 639-3 codes by BCP 47 language tag."""
    codes = pd.read_csv(data / "udhr/languages.tsv", sep="\t", keep_default_na=False)
    return dict(zip(codes["bcp47"].str.split("-").str[0], codes["iso639_3"], strict=True))


@cache
def flores(data: Path) -> dict[str, list[str]]:
    return {path.name.split(".")[0]: list(read_lines(path)) for path in sorted((data / "flores").iterdir())}


def excerpts(data: Path, step: int = 1) -> dict[str, list[str]]:
    """From every ``step``-th text of FLORES, a run of 200 lines from a random place."""
    texts = list(flores(data).items())[::step]
    starts = random.Random(0).choices(range(812), k=len(texts))
    return {name: lines[start : start + 200] for (name, lines), start in zip(texts, starts, strict=True)}


def messages(folder: Path, data: Path) -> dict[str, list[str]]:
    """The gettext catalogues under a folder as a parallel text, for the languages with a third of the messages."""
    catalogues: dict[str, dict[str, str]] = {}
    for path in sorted(folder.glob("**/LC_MESSAGES/*.mo")):
        if (code := udhr_codes(data).get(path.parents[1].name)) in lineages(data).index:
            with path.open("rb") as file:
                catalogues.setdefault(code, {}).update(gettext.GNUTranslations(file)._catalog)
    uses = Counter(key for catalogue in catalogues.values() for key in catalogue if key and isinstance(key, str))
    keys = sorted(key for key, count in uses.items() if count >= len(catalogues) / 2)
    texts = {code: [" ".join(catalogue.get(key, "").split()) for key in keys] for code, catalogue in catalogues.items()}
    return {code: lines for code, lines in texts.items() if sum(map(bool, lines)) >= len(keys) / 3}


def family_scores(found: pd.Series, known: pd.Series) -> tuple[float, float]:
    """The mean share of a text's group that is its family; the share of texts with a relative grouped with one."""
    grouped, related = (np.equal.outer(*[pd.factorize(labels)[0]] * 2) for labels in (found, known))
    right = (grouped & related).sum(axis=1)
    return (right / grouped.sum(axis=1)).mean(), (right[related.sum(axis=1) > 1] > 1).mean()


def text_row(data: Path, texts: object, tree: str | None, **options: object) -> str:
    start = time.perf_counter()
    result = relang.cluster(texts, progress=False, **options)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    codes = pd.Series([name[:3] for name in result.names], result.names)
    if tree in ("udhr-europe", "udhr-world"):
        codes = udhr_languages()["iso639_3"][result.names]
    elif tree == "novels":
        codes[:] = [udhr_codes(data)["nb" if name == "no" else name] for name in result.names]
    known = lineages(data).reindex(codes).set_axis(result.names)
    score = result.compare(data / f"glottolog/{tree}.nwk" if tree else known["lineage"].str.split("/"))
    families = "{:.3f} | {:.3f}".format(
        *family_scores(result.families, known["family"].replace("", None).fillna(codes))
    )
    cells = f"{result.compared_by} | {score.quartet_distance:.3f} | {score.clades_found} of {score.clades}"
    return f"{cells} | {families} | {seconds:.1f} | {peak:.0f}"


def small_sets(data: Path, size: int, count: int, **options: object) -> str:
    """Random sets of FLORES texts, with 300 lines each. The families are scored over all the sets together."""
    draw, distances, found, known = random.Random(size), [], [], []
    for number in range(count):
        names = draw.sample(sorted(flores(data)), size)
        result = relang.cluster({name: flores(data)[name][700:1000] for name in names}, progress=False, **options)
        distances += [result.compare(data / "glottolog/flores.nwk").quartet_distance] if size > 3 else []
        found += [(number, family) for family in result.families]
        known += [(number, lineages(data)["family"][name[:3]] or name) for name in names]
    families = "{:.3f} | {:.3f}".format(*family_scores(pd.Series(found), pd.Series(known)))
    return f"{result.compared_by} | {f'{np.nanmean(distances):.3f}' if distances else ''} | | {families} | |"


def ldnd(words: relang.Wordlist, names: list[str]) -> np.ndarray:
    """Levenshtein distance on segments over the longer word, divided by its mean for different concepts."""
    table = words.table.drop_duplicates(["language", "concept"])
    letters = {segment: chr(256 + i) for i, segment in enumerate(set(" ".join(table["segments"]).split()))}
    table = table.assign(word=["".join(map(letters.get, text.split())) for text in table["segments"]])
    rows = {
        name: (pd.Index(words.concepts).get_indexer(rows["concept"]), list(rows["word"]))
        for name, rows in table.groupby("language")
    }
    distances = np.zeros((len(names), len(names)))
    for i, j in zip(*np.triu_indices(len(names), 1), strict=True):
        (left, first), (right, second) = rows[names[i]], rows[names[j]]
        scores, same = cdist(first, second, scorer=Levenshtein.normalized_distance), left[:, None] == right
        distances[i, j] = distances[j, i] = scores[same].mean() / scores[~same].mean()
    return distances


def lingpy_distances(words: relang.Wordlist, names: list[str]) -> np.ndarray:
    """The share of concepts without a cognate, by LingPy's SCA method at the usual threshold of 0.45."""
    from lingpy import LexStat
    from lingpy.sequence.sound_classes import token2class

    table = words.table[words.table["language"].isin(names)]
    rows = [[row.language, row.concept, row.form, row.segments.split()] for row in table.itertuples()]
    # LingPy refuses a word in which it knows no sound.
    rows = [row for row in rows if any(token2class(segment, "sca") != "0" for segment in row[3])]
    lexicon = LexStat(dict(enumerate([["doculect", "concept", "ipa", "tokens"], *rows])), check=False)
    lexicon.cluster(method="sca", threshold=0.45, ref="cogid")
    lexicon.calculate("dst", ref="cogid")
    return pd.DataFrame(lexicon.distances, lexicon.cols, lexicon.cols).loc[names, names].to_numpy()


def wordlist_rows(data: Path, peers: dict[str, Callable[..., np.ndarray]]) -> Iterator[str]:
    scores: dict[str, list[pd.Series]] = {}
    for name in WORDLISTS:
        words, reference = relang.Wordlist(data / "wordlists" / name), data / f"glottolog/{name}.nwk"
        for method in ("average", "nj"):
            score = relang.cluster(words, method=method).compare(reference)
            scores.setdefault(f"relang, {method}", []).append(score)
        names = [language for language in words.languages.index if language not in score.left_out]
        for peer, measure in peers.items():
            distances = measure(words, names)
            for method in ("average", "nj"):
                tree = NamedTree(join(distances, method), names).biopython()
                scores.setdefault(f"{peer}, {method}", []).append(compare_trees(tree, reference=reference))
    for method, row in scores.items():
        cells = " | ".join(f"{score.quartet_distance:.3f}, {score.clades_found}" for score in row)
        yield f"| {method} | {cells} | {np.mean([score.quartet_distance for score in row]):.3f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--rows", nargs="+", metavar="ROW", help="only these, such as flores or wordlists")
    parser.add_argument("--messages", type=Path, metavar="FOLDER", help="gettext catalogues, such as Django's package")
    parser.add_argument("--lingpy", action="store_true", help="also run LingPy, which must be installed")
    args = parser.parse_args()
    data = args.data

    def first(lines: int) -> dict[str, list[str]]:
        return {name: text[:lines] for name, text in flores(data).items()}

    rows: dict[str, Callable[[], str]] = {
        "flores": lambda: text_row(data, data / "flores", "flores"),
        "flores-letters": lambda: text_row(data, data / "flores", "flores", parallel=False),
        "flores-300": lambda: text_row(data, first(300), "flores"),
        "flores-300-some-unaligned": lambda: text_row(data, first(300) | excerpts(data, 19), "flores"),
        "sets-of-10": lambda: small_sets(data, 10, 10),
        "sets-of-10-letters": lambda: small_sets(data, 10, 10, parallel=False),
        "sets-of-3": lambda: small_sets(data, 3, 20),
        "sets-of-3-letters": lambda: small_sets(data, 3, 20, parallel=False),
        "excerpts": lambda: text_row(data, excerpts(data), "flores"),
        "tatoeba": lambda: text_row(data, data / "tatoeba", "tatoeba"),
        "europe": lambda: text_row(data, udhr("europe"), "udhr-europe"),
        "world": lambda: text_row(data, udhr("world"), "udhr-world"),
        "novels": lambda: text_row(data, read_novels(data / "novels"), "novels"),
    }
    if args.messages:
        rows["messages"] = lambda: text_row(data, messages(args.messages, data), None)
        rows["messages-letters"] = lambda: text_row(data, messages(args.messages, data), None, parallel=False)
    print("| set | compared by | quartet distance | clades | purity | relatives found | seconds | peak MB |")
    print("|---|---" + "|--:" * 6 + "|")
    for name, row in rows.items():
        if not args.rows or name in args.rows:
            print(f"| {name} | {row()} |", flush=True)
    if not args.rows or "wordlists" in args.rows:
        print("\n| method |", " | ".join(WORDLISTS), "| mean |\n|---" + "|--:" * 5 + "|")
        print(
            *wordlist_rows(data, {"LDND": ldnd} | ({"LingPy SCA": lingpy_distances} if args.lingpy else {})), sep="\n"
        )


if __name__ == "__main__":
    main()
