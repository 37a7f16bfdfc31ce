"""`relang.borrow` on 24 targets of many scripts and families, with 300 to 500 sentences each and no dev text.

    python examples/benchmarks/borrow_wide.py DATA [PART ...] [--on dev] [--seed N]

The parts are gains (the default), shortlist and translations. DATA holds the folders flores, ebible and tatoeba.
Defaults are chosen with --on dev.
"""

import argparse
from pathlib import Path

import pandas as pd
from borrow_sets import DONORS, lines_of, texts_of
from measure import measure

import relang

#: Candidates that every target of the shortlist part has beside its own three.
OTHERS = """spa_Latn eng_Latn deu_Latn pol_Latn ell_Grek ind_Latn som_Latn hau_Latn lit_Latn cym_Latn kaz_Cyrl khk_Cyrl
heb_Hebr guj_Gujr sin_Sinh tha_Thai hye_Armn"""
SHORTLIST_TARGETS = ("flores/mlt_Latn", "flores/asm_Beng", "flores/tgk_Cyrl")
#: Targets with a donor that translates them line by line.
TRANSLATED = {
    "flores/glg_Latn": "flores/por_Latn",
    "flores/npi_Deva": "flores/hin_Deva",
    "flores/tgk_Cyrl": "flores/pes_Arab",
    "ebible/kdc": "ebible/cwe",
    "ebible/peg": "ebible/kxv",
}


def fall(before, after):
    return 100 * (1 - after / before)


def perplexities(models, lines, **options):
    return relang.compare(models, lines, progress=False, **options)["perplexity"]


def gains(data, on, seed):
    """Falls in perplexity against a Kneser-Ney word trigram, beside those of simpler models."""
    rows = {}
    for target in DONORS:
        texts = texts_of(data, target)
        scored = getattr(texts, on)
        with measure(target) as cost:
            result = relang.borrow(texts.train, related=texts.related, seed=seed, progress=False)
        donor = result.report.dropna(subset="similarity").set_index("language")["dev_perplexity"].idxmin()
        rewritten = result.transliterators[donor].convert(texts.related[donor])
        of_donor = relang.train(rewritten, tokenizer=result.baseline.tokenizer, progress=False)
        words = {"mixture": relang.interpolate([result.baseline, of_donor], dev=texts.dev), "borrowed": result.model}
        models = words | {
            "characters": relang.train(texts.train, tokenizer="characters", order=8, progress=False),
            "target only": relang.borrow(texts.train, related={}, seed=seed, progress=False).model,
        }
        trigram = perplexities([result.baseline], scored)[0]
        row = fall(trigram, perplexities(models, scored)).to_dict()
        row["over target only"] = fall(100 - row["target only"], 100 - row["borrowed"])
        row["over mixture"] = fall(100 - row["mixture"], 100 - row["borrowed"])
        row["over mixture, same speller"] = fall(*perplexities(words, scored, spelling=texts.train + rewritten))
        used = " ".join(name for name in texts.related if name not in result.dropped)
        rows[target] = row | {"CPU seconds": cost.cpu, "trigram": trigram, "used": used}
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(table.round(1).to_string())
    print(table.drop(columns=["trigram", "used"]).agg(["min", "median", "mean", "max"]).round(1).to_string())


def shortlist(data, on, seed):
    """The cost of twenty candidates against that of three, and what the shortlist loses against trying them all."""
    rows = {}
    for target in SHORTLIST_TARGETS:
        three = DONORS[target].split()
        twenty = three + OTHERS.split()
        runs = {"three": (three, {}), "twenty": (twenty, {}), "all twenty": (twenty, {"shortlist": "all"})}
        for run, (donors, options) in runs.items():
            texts = texts_of(data, target, donors)
            with measure(f"{target}, {run}") as cost:
                result = relang.borrow(texts.train, related=texts.related, seed=seed, progress=False, **options)
            tried = result.report.dropna(subset=["similarity", "dev_gain"])
            rows[target, run] = {
                "CPU seconds": cost.cpu,
                "gain": fall(*perplexities([result.baseline, result.model], getattr(texts, on))),
                "used": len(donors) - len(result.dropped),
                "Spearman": tried["similarity"].corr(tried["dev_gain"], method="spearman"),
            }
    print(pd.DataFrame.from_dict(rows, orient="index").round(2).to_string())


def translations(data, on, seed):
    """With 200 target lines, the gain that is reported and the gain on other text, with and without translations."""
    rows = {}
    for target, donor in TRANSLATED.items():
        scored = lines_of(data, target, *{"dev": (600, 800), "test": (800, 1000)}[on])
        for run, first in {"with translations": 0, "without": 200}.items():
            related = lines_of(data, donor, first, 400)
            result = relang.borrow(lines_of(data, target, 0, 200), related=related, seed=seed, progress=False)
            true_gain = fall(*perplexities([result.baseline, result.model], scored))
            rows[target, run] = {"reported": result.gains["total"], "on other text": true_gain}
    print(pd.DataFrame.from_dict(rows, orient="index").round(1).to_string())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (gains, shortlist, translations)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["gains"])
    parser.add_argument("--on", choices=["dev", "test"], default="test", help="the lines that are scored")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown part: {unknown.pop()}")
    warm_up = texts_of(arguments.data, "flores/mlt_Latn")  # So that no row pays for imports and compilation.
    relang.borrow(warm_up.train[:20], related=warm_up.dev[:20], progress=False)
    for name in arguments.parts:
        parts[name](arguments.data, arguments.on, arguments.seed)
