"""What the benchmarks of trees share: the data sets, and Glottolog's classification of their languages."""

import gettext
import random
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from Bio import Phylo

import relang
from relang.datasets import udhr_languages
from relang.text import read_lines

Texts = dict[str, list[str]]

#: A language that Glottolog lists, for each macrolanguage in the data.
MEMBERS = "ara:arb aze:azj est:ekk grn:gug hbs:srp kon:kng kur:kmr lav:lvs mon:khk msa:zsm nor:nob que:quy sqi:als"
MEMBERS += " srd:sro swa:swh uzb:uzn yid:ydd zho:cmn"
EXCERPT_LINES = 200


@cache
def lineages(data: Path) -> pd.DataFrame:
    """The ``family`` and ``lineage`` of each ISO 639-3 code. An isolate is its own family."""
    table = pd.read_csv(data / "glottolog/lineages.tsv", sep="\t", keep_default_na=False, index_col="iso639_3")
    table["family"] = table["family"].where(table["family"] != "", table.index)
    members = dict(pair.split(":") for pair in MEMBERS.split())
    return pd.concat([table.drop(list(members), errors="ignore"), table.loc[list(members.values())].set_axis(members)])


@cache
def iso_codes() -> dict[str, str]:
    """ISO 639-3 codes by the shortest code of each language."""
    languages = udhr_languages()
    return {short or code: code for short, code in zip(languages["iso639_1"], languages["iso639_3"], strict=True)}


def reference(data: Path, name: str) -> Path:
    return data / "glottolog" / f"{name}.nwk"


def leaves(tree: Path) -> set[str]:
    return {leaf.name for leaf in Phylo.read(tree, "newick").get_terminals()}


@cache
def read_folder(folder: Path) -> Texts:
    return {path.name.split(".")[0]: list(read_lines(path)) for path in sorted(folder.glob("*.txt*"))}


def excerpts(texts: Texts, seed: int) -> Texts:
    """From each text, a run of lines from a random place, so that the texts no longer translate each other."""
    draw = random.Random(seed)
    written = {name: [line for line in lines if line not in ("", "<range>")] for name, lines in texts.items()}
    starts = {name: draw.randrange(max(len(lines) - EXCERPT_LINES, 1)) for name, lines in written.items()}
    return {name: written[name][start : start + EXCERPT_LINES] for name, start in starts.items()}


def single_families(data: Path, texts: Texts) -> dict[str, Texts]:
    """The texts of each family that has at least 8. Their names start with their ISO codes."""
    families = pd.Series({name: lineages(data)["family"].get(name[:3]) for name in texts})
    return {
        family: {name: texts[name] for name in names}
        for family, names in families.groupby(families).groups.items()
        if len(names) >= 8
    }


def messages(folder: Path, data: Path) -> Texts:
    """The gettext catalogues under a folder as a parallel text, for the languages with a third of the messages."""
    catalogues: dict[str, dict[str, str]] = {}
    for path in sorted(folder.glob("**/LC_MESSAGES/*.mo")):
        if (code := iso_codes().get(path.parents[1].name)) in lineages(data).index:
            with path.open("rb") as file:
                catalogues.setdefault(code, {}).update(gettext.GNUTranslations(file)._catalog)
    uses = Counter(key for catalogue in catalogues.values() for key in catalogue if key and isinstance(key, str))
    keys = sorted(key for key, count in uses.items() if count >= len(catalogues) / 2)
    texts = {code: [" ".join(catalogue.get(key, "").split()) for key in keys] for code, catalogue in catalogues.items()}
    return {code: lines for code, lines in texts.items() if sum(map(bool, lines)) >= len(keys) / 3}


def word_lists(data: Path, loans: bool = False) -> dict[str, relang.Wordlist]:
    """Each list, cut to the languages that Glottolog's tree has."""
    lists = {}
    for folder in sorted((data / "wordlists").iterdir()):
        table = relang.Wordlist(folder, loans=loans).table
        lists[folder.name] = relang.Wordlist(table[table["language"].isin(leaves(reference(data, folder.name)))])
    return lists


def family_scores(found: pd.Series, known: pd.Series) -> tuple[float, float, float]:
    """Purity, relatives found and pairs found, as docs/results.md defines them."""
    grouped, related = (np.equal.outer(*[pd.factorize(labels)[0]] * 2) for labels in (found, known))
    right = (grouped & related).sum(axis=1)
    relatives = related.sum(axis=1) - 1
    return (right / grouped.sum(axis=1)).mean(), (right[relatives > 0] > 1).mean(), (right - 1).sum() / relatives.sum()
