"""The targets of the wide borrowing benchmark, each with two likely donors and an unlikely one.

FLORES and the eBible are aligned by line, so their donors start after the last line that is taken of the target.
Tatoeba's languages may translate one another anywhere, so its targets have donors from FLORES.
"""

import lzma
from typing import NamedTuple

#: For each collection: where a target's training, dev and test lines end, and the folder and first line of its donors.
LAYOUTS = {
    "flores": ((300, 400, 500), "flores", 500),
    "ebible": ((400, 500, 600), "ebible", 600),
    "tatoeba": ((500, 700, 900), "flores", 0),
}
DONORS = {
    "flores/mlt_Latn": "ita_Latn aeb_Arab fin_Latn",
    "flores/npi_Deva": "hin_Deva mar_Deva tur_Latn",
    "flores/asm_Beng": "ben_Beng ory_Orya rus_Cyrl",
    "flores/tir_Ethi": "amh_Ethi arb_Arab eng_Latn",
    "flores/tat_Cyrl": "bak_Cyrl tur_Latn vie_Latn",
    "flores/tgk_Cyrl": "pes_Arab uzn_Latn swh_Latn",
    "flores/ssw_Latn": "zul_Latn xho_Latn hun_Latn",
    "flores/war_Latn": "ceb_Latn tgl_Latn kat_Geor",
    "flores/fur_Latn": "ita_Latn vec_Latn tam_Taml",
    "flores/kan_Knda": "tel_Telu mal_Mlym yor_Latn",
    "flores/snd_Arab": "urd_Arab pan_Guru eus_Latn",
    "flores/eus_Latn": "spa_Latn fra_Latn kor_Hang",
    "ebible/kdc": "cwe swh fin",
    "ebible/gof": "gmv alw ind",
    "ebible/rgu": "txq row tur",
    "ebible/peg": "kxv dso eng",
    "ebible/bhd": "bhi hoy ewe",
    "ebible/geb": "msy gai ukr",
    "ebible/sch": "kfw csy hau",
    "tatoeba/dsb": "pol_Latn ces_Latn tur_Latn",
    "tatoeba/yid": "deu_Latn heb_Hebr fin_Latn",
    "tatoeba/uig": "uzn_Latn kaz_Cyrl eng_Latn",
    "tatoeba/mkd": "bul_Cyrl slv_Latn ind_Latn",
    "tatoeba/cbk": "spa_Latn tgl_Latn hye_Armn",
}


class Texts(NamedTuple):
    train: list[str]
    dev: list[str]
    test: list[str]
    related: dict[str, list[str]]


def lines_of(data, name, start=0, end=None):
    """Some lines of a text, without the eBible's marks of joined verses."""
    with lzma.open(data / f"{name}.txt.xz", "rt", encoding="utf-8") as file:
        return [line for line in file.read().split("\n")[start:end] if line not in ("", "<range>")]


def texts_of(data, target, donors=None):
    """A target's texts, with its own donors or with those that are named."""
    ends, folder, first = LAYOUTS[target.partition("/")[0]]
    parts = [lines_of(data, target, start, end) for start, end in zip((0, *ends), ends, strict=False)]
    return Texts(*parts, {name: lines_of(data, f"{folder}/{name}", first) for name in donors or DONORS[target].split()})
