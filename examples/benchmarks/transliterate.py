"""How well learned transliterators translate, and what the bundled ones do for a model of Spanish.

    python examples/benchmarks/transliterate.py DATA [--only ROW ...]

DATA holds little/, flores/, tatoeba/, europarl/, gl-from-pt-es/ and uk-from-ru/. The rows are:

learned      chrF++ on FLORES of what is learned from little/, the time that takes, and whether confidences hold
ideas        the same mean chrF++ with one part of the method left out at a time (not run by default)
development  chrF++ on the pairs that the method was tuned on (not run by default)
pivot        chrF++ with and without parallel=, on four development pairs (not run by default)
large        the time to learn from 100,000 related sentences
bundled      the speed of the bundled sets, and the perplexity of Spanish under models of their output
"""

import argparse
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from measure import measure
from sacrebleu import CHRF
from transliterate_pairs import development_pairs, lines, pivot_pairs, test_pairs

import relang
from relang.adapt.transliteration.learning import MIN_CONFIDENCE, scoring
from relang.adapt.transliteration.learning.edit_model import EditModel
from relang.text import get_tokenizer


def learn(pair):
    """A transliterator with its doubtful entries too."""
    options = {"parallel": pair.parallel, "min_confidence": 0, "progress": False}
    return relang.learn_transliterator(pair.target, related=pair.related, **options)


def scorer(pair):
    metric = CHRF(word_order=2, lowercase=True, references=[pair.reference])
    return lambda rules: metric.corpus_score(rules.convert(pair.source), None).score


def show(rows):
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    print(table.round(2).to_string(), flush=True)


def entries_found(pair, rules):
    """For each line and each word in it that has an entry: the confidence, and whether the reference has the entry."""
    words = get_tokenizer("words")
    for source, reference in zip(pair.source, pair.reference, strict=True):
        translated = f" {' '.join(words(reference))} "
        for word in set(words(source)).intersection(rules.confidence):
            yield rules.confidence[word], f" {rules.dictionary[word]} " in translated


def score_pairs(pairs):
    rows, found = {}, []
    for name, pair in pairs.items():
        with measure(name) as taken:
            rules = learn(pair)
        chrf, default = scorer(pair), rules.confident(MIN_CONFIDENCE)
        rows[name] = {"untouched": chrf(relang.Transliterator()), "default": chrf(default), "CPU seconds": taken.cpu}
        found += entries_found(pair, rules)
    show(rows)
    uses = pd.DataFrame(found, columns=["confidence", "in the reference"])
    bands = pd.cut(uses["confidence"], [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1])
    print(uses.groupby(bands, observed=True)["in the reference"].agg(["mean", "size"]).round(2))


def ideas(data):
    def without_weights(*names):
        return patch.dict(scoring.WEIGHTS, dict.fromkeys(names, (0, 0)))

    changes = {
        "no neighbours": without_weights("neighbouring words", "neighbouring endings", "better fit elsewhere"),
        "no competition": without_weights("overused"),
        "edit model not trained": patch.object(EditModel, "train"),
    }
    rows = {}
    for name, pair in test_pairs(data).items():
        chrf, everything = scorer(pair), learn(pair)
        rules = everything.confident(MIN_CONFIDENCE).rule_set
        variants = {
            "default": rules,
            "min_confidence=0.25": everything.confident(0.25).rule_set,
            "min_confidence=0": everything.rule_set,
            "names not kept": replace(rules, names=frozenset(), keep_capitalised=False),
            "no contexts": rules.only(lambda rule: "/" not in rule.source),
            "no letter rules": rules.only(lambda rule: rule.kind == "dictionary"),
            "no dictionary": rules.only(lambda rule: rule.kind != "dictionary"),
        }
        for label, change in changes.items():
            with change:
                variants[label] = learn(pair).confident(MIN_CONFIDENCE).rule_set
        rows[name] = {label: chrf(relang.Transliterator.of(variant)) for label, variant in variants.items()}
    print(pd.DataFrame(rows).assign(mean=lambda table: table.mean(axis=1)).round(2).to_string())


def pivot(data):
    rows = {}
    for name, pair in pivot_pairs(data).items():
        chrf = scorer(pair)
        variants = {"without": pair._replace(parallel=None), "with parallel=": pair}
        rows[name] = {label: chrf(learn(variant).confident(MIN_CONFIDENCE)) for label, variant in variants.items()}
    show(rows)


def large(data):
    target, related = (lines(data, f"europarl/train.en-{code}.{code}") for code in ("es", "pt"))
    with measure(f"{len(target):,} Spanish and {len(related):,} Portuguese sentences"):
        print(relang.learn_transliterator(target, related=related, progress=False))


def bundled(data):
    for code in ("it", "pt"):
        text = lines(data, f"europarl/train.en-{code}.{code}")
        rules = relang.Transliterator.builtin(code, "es")
        with measure(f"{code}, converting") as taken:
            rules.convert(text)
        print(f"  {sum(len(line.split()) for line in text) / taken.cpu / 1e6:.2f}M tokens a second of CPU")
        variants = {"as it is": relang.Transliterator(), "letter rules": rules.rules_only()}
        variants |= {"dictionary": rules.dictionary_only(), "both": rules}
        models = {
            name: relang.train(variant.convert(text[:30_000]), backend="builtin", progress=False)
            for name, variant in variants.items()
        }
        print(relang.compare(models, data / "europarl/dev.en-es.es.xz")[["perplexity", "oov_rate"]].round(3))


ROWS = {
    "learned": lambda data: score_pairs(test_pairs(data)),
    "ideas": ideas,
    "development": lambda data: score_pairs(development_pairs(data)),
    "pivot": pivot,
    "large": large,
    "bundled": bundled,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=["learned", "large", "bundled"])
    arguments = parser.parse_args()
    for row in arguments.only:
        ROWS[row](arguments.data)
