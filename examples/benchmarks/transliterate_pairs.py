"""The pairs of languages on which learned transliterators are tuned and tested."""

from functools import cache
from typing import NamedTuple

from relang import Parallel
from relang.datasets import udhr
from relang.text import read_lines

HALF = 506  # Of FLORES's lines.


class Pair(NamedTuple):
    """Texts to learn from, and FLORES lines in both languages. The target text has none of those lines."""

    target: list
    related: list
    source: list
    reference: list
    parallel: tuple | None = None


@cache
def lines(data, name):
    return list(read_lines(data / f"{name}.xz"))


def flores(data, code):
    return lines(data, f"flores/{code}.txt")


def test_pairs(data):
    """A few hundred target sentences of a treebank, and related text that includes the related side of FLORES."""
    codes = {"nl": "nld_Latn", "af": "afr_Latn", "ru": "rus_Cyrl", "uk": "ukr_Cyrl", "be": "bel_Cyrl"}
    codes |= {"is": "isl_Latn", "da": "dan_Latn", "fo": "fao_Latn"}
    pairs = {}
    for name in ("nl-af", "ru-be", "uk-be", "is-fo", "da-fo"):
        related, target = name.split("-")
        texts = lines(data, f"little/{target}/train"), lines(data, f"little/{target}/related.{related}")
        pairs[name] = Pair(*texts, flores(data, codes[related]), flores(data, codes[target]))
    return pairs


def development_pairs(data):
    """Other target languages, of several sizes and domains. They are scored on the first half of FLORES."""

    def pair(related, target, more, text=HALF, english=None):
        source, reference = flores(data, related)[:HALF], flores(data, target)[:HALF]
        if isinstance(text, int):
            text = flores(data, target)[HALF : HALF + text]
        parallel = english and (Parallel(english[0], text), Parallel(english[1], more))
        held_out = set(flores(data, related))
        return Pair(text, source + [line for line in more if line not in held_out], source, reference, parallel)

    def little(name):
        return lines(data, f"little/{name}")[::2]

    def declaration(code):
        return udhr([code])[code].splitlines()

    def tatoeba(code):
        return lines(data, f"tatoeba/{code}.txt")

    galician, portuguese = (lines(data, f"gl-from-pt-es/train.en-{code}.{code}") for code in ("gl", "pt"))
    ukrainian, russian = (lines(data, f"uk-from-ru/train.en-{code}.{code}") for code in ("uk", "ru"))
    for_gl, for_pt = (lines(data, f"gl-from-pt-es/train.en-{code}.en") for code in ("gl", "pt"))
    for_uk, for_ru = (lines(data, f"uk-from-ru/train.en-{code}.en") for code in ("uk", "ru"))
    return {
        "cs-sk": pair("ces_Latn", "slk_Latn", little("hsb/related.cs"), 300),
        "pl-cs": pair("pol_Latn", "ces_Latn", little("hsb/related.pl")),
        "da-sv": pair("dan_Latn", "swe_Latn", little("fo/related.da"), 300),
        "ru-uk": pair("rus_Cyrl", "ukr_Cyrl", lines(data, "uk-from-ru/extra.ru")[:40_000], 300),
        "ru-bg": pair("rus_Cyrl", "bul_Cyrl", little("be/related.ru"), tatoeba("bul")),
        "nl-de": pair("nld_Latn", "deu_Latn", little("af/related.nl")),
        "pt-gl": pair("por_Latn", "glg_Latn", tatoeba("por"), galician[:1400]),
        "es-gl": pair("spa_Latn", "glg_Latn", tatoeba("spa"), 200),
        "it-es": pair("ita_Latn", "spa_Latn", tatoeba("ita"), lines(data, "europarl/train.en-es.es")[:1400]),
        "tr-az": pair("tur_Latn", "azj_Latn", tatoeba("tur")),
        "bs-mk": pair("bos_Latn", "mkd_Cyrl", []),
        "sv-is": pair("swe_Latn", "isl_Latn", tatoeba("swe")),
        "id-ms": pair("ind_Latn", "zsm_Latn", tatoeba("ind"), 300),
        "pt-es, 60 lines": pair("por_Latn", "spa_Latn", [], 60),
        "it-es, UDHR": pair("ita_Latn", "spa_Latn", lines(data, "europarl/train.en-it.it")[:2000], declaration("es")),
        "cs-sk, UDHR": pair("ces_Latn", "slk_Latn", tatoeba("ces"), declaration("sk")),
        "pt-gl, large": pair("por_Latn", "glg_Latn", portuguese[:12_000], galician),
        "pt-gl, parallel": pair(
            "por_Latn", "glg_Latn", portuguese[:6000], galician[:4000], (for_gl[:4000], for_pt[:6000])
        ),
        "ru-uk, parallel": pair("rus_Cyrl", "ukr_Cyrl", russian, ukrainian, (for_uk, for_ru)),
    }


def pivot_pairs(data):
    """Pairs whose texts were both translated from English: two development pairs, and two from Europarl."""
    pairs = {name: pair for name, pair in development_pairs(data).items() if pair.parallel}
    spanish, for_spanish = (lines(data, f"europarl/train.en-es.{side}")[:2000] for side in ("es", "en"))
    for code, name in (("it", "ita_Latn"), ("pt", "por_Latn")):
        related, for_related = (lines(data, f"europarl/train.en-{code}.{side}")[:5000] for side in (code, "en"))
        source = flores(data, name)[:HALF]
        parallel = Parallel(for_spanish, spanish), Parallel(for_related, related)
        pairs[f"{code}-es"] = Pair(spanish, source + related, source, flores(data, "spa_Latn")[:HALF], parallel)
    return pairs
