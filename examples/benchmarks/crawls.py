"""Simulated crawls: a language's lines hidden among those of its closest relatives and of other languages.

DATA holds flores/, tatoeba/, ebible/ and glottolog/lineages.tsv. Each of the first three is a domain.
"""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from relang.text import read_lines

#: Each language with the domain of its seed. Defaults are tuned on "dev", and figures are reported on "test".
TARGETS = {
    "dev": {
        "flores": ["glg", "afr", "tat", "mar", "oci", "xho", "mag", "dan", "arz"],
        "tatoeba": ["bel", "hsb", "ceb"],
        "ebible": ["tsn", "kdc"],
    },
    "test": {
        "flores": ["fao", "kaz", "mkd", "war", "urd", "run", "ast", "bho", "asm", "tir", "slv"],
        "tatoeba": ["ukr", "cat", "gos"],
        "ebible": ["tur", "rgu"],
    },
}
DOMAINS = ("flores", "tatoeba", "ebible")
SEED_LINES = 300
RELATIVES = 6
#: Codes of macrolanguages, whose lines may be in a language that another file has under its own code.
AMBIGUOUS = {"ara", "aze", "hbs", "kur", "lav", "mon", "msa", "nor", "que", "sqi", "swa", "uzb", "yid"}
INDIVIDUAL = {"est": "ekk", "grn": "gug", "kon": "kng", "srd": "src", "zho": "cmn"}


@dataclass(frozen=True)
class Scenario:
    hidden: int = 200
    #: Where the hidden lines come from, evenly: the seed's domain ("same"), "all" of the language's, or the "other".
    domains: str = "all"
    others: int = 20_000
    #: How many of the others are in the closest relatives, at most. The rest are in 40 languages drawn at random.
    close: int = 10_000


@dataclass(frozen=True)
class Crawl:
    seed: list[str]
    pool: list[str]
    #: Which lines of the pool are in the seed's language.
    wanted: np.ndarray


class Languages:
    """The texts of each language by domain, and its place in Glottolog."""

    def __init__(self, data: Path) -> None:
        lineages = pd.read_csv(data / "glottolog" / "lineages.tsv", sep="\t", keep_default_na=False)
        self.lineages = {row.iso639_3: set(row.lineage.split("/")) for row in lineages.itertuples()}
        self.files: dict[str, dict[str, Path]] = {}
        for domain in DOMAINS:
            for path in sorted((data / domain).glob("*.txt*")):
                code = INDIVIDUAL.get(path.name[:3], path.name[:3])
                if code in self.lineages and code not in AMBIGUOUS:
                    self.files.setdefault(code, {})[domain] = path

    def closest(self, code: str) -> list[str]:
        """The other languages, by how much of their lineage they share with this one."""
        shared = {other: len(self.lineages[code] & self.lineages[other]) for other in self.files}
        return sorted(shared.keys() - {code}, key=lambda other: (-shared[other], other))

    def lines(self, code: str) -> list[str]:
        """All of a language's lines but the first of each text, so that none translates a seed."""
        return [line for path in self.files[code].values() for line in _lines(path)[SEED_LINES:]]

    def crawl(self, code: str, domain: str, scenario: Scenario) -> Crawl | None:
        """The seed is from ``domain``. There is no crawl if the language lacks the domains to hide lines from."""
        draw = random.Random(code)
        files = self.files[code]
        domains = {"same": [domain], "all": list(files), "other": [name for name in files if name != domain]}
        own = [_lines(files[name])[SEED_LINES:] for name in domains[scenario.domains]]
        own = list(filter(None, own))
        if not own:
            return None
        wanted = [line for lines in own for line in draw.sample(lines, min(scenario.hidden // len(own), len(lines)))]
        ranked = self.closest(code)
        close = [line for other in ranked[:RELATIVES] for line in self.lines(other)]
        far = [line for other in draw.sample(ranked[RELATIVES:], 40) for line in self.lines(other)]
        unwanted = draw.sample(close, min(scenario.close, len(close)))
        unwanted += draw.sample(far, scenario.others - len(unwanted))
        labels = dict.fromkeys(unwanted, False) | dict.fromkeys(wanted, True)
        pool = draw.sample(list(labels), len(labels))
        return Crawl(_lines(self.files[code][domain])[:SEED_LINES], pool, np.array([labels[line] for line in pool]))


@cache
def _lines(path: Path) -> list[str]:
    return [line for line in read_lines(path) if line.strip() not in ("", "<range>")]
