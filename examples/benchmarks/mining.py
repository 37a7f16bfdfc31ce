"""`mine` on simulated crawls (see crawls.py), beside `select` and a cross-fitted linear SVM from scikit-learn."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from crawls import TARGETS, Crawl, Languages, Scenario
from measure import measure
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import cross_val_predict
from sklearn.svm import LinearSVC

import relang
from relang.text import read_lines

SCENARIOS = {
    "same-domain": Scenario(domains="same"),
    "mixed-domains": Scenario(),
    "absent": Scenario(hidden=0),
    "common": Scenario(hidden=700, domains="same", others=700, close=500),
    "common-other-domain": Scenario(hidden=700, domains="other", others=700, close=500),
}
#: Each line's score, and whether the method keeps it.
Judgement = tuple[np.ndarray, np.ndarray]


def mine(crawl: Crawl) -> Judgement:
    scores = relang.mine(crawl.seed, pool=crawl.pool, min_probability=0, progress=False).scores
    probabilities = scores.set_index("line")["probability"].reindex(range(1, len(crawl.pool) + 1), fill_value=0)
    return probabilities.to_numpy(), probabilities.to_numpy() >= 0.5


def select(crawl: Crawl) -> Judgement:
    """It has no cut-off, so it is told how many lines are hidden."""
    scores = relang.select(crawl.seed, pool=crawl.pool, fraction=1, backend="builtin", progress=False).scores
    ranks = np.full(len(crawl.pool), len(crawl.pool))
    ranks[scores["line"] - 1] = range(len(scores))
    return -ranks, ranks < crawl.wanted.sum()


def svm(crawl: Crawl) -> Judgement:
    """Tf-idf of letter 1- to 4-grams; the seed against the pool, with balanced classes, in five folds."""
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True, min_df=2)
    features = vectorizer.fit_transform(crawl.seed + crawl.pool)
    in_seed = np.arange(features.shape[0]) < len(crawl.seed)
    model = LinearSVC(C=0.1, class_weight="balanced", random_state=0)
    scores = cross_val_predict(model, features, in_seed, cv=5, method="decision_function")[~in_seed]
    return scores, scores > 0


METHODS: dict[str, Callable[[Crawl], Judgement]] = {method.__name__: method for method in (mine, svm, select)}


def accuracy(languages: Languages, split: str, scenario: str, method: str) -> pd.DataFrame:
    """Print a method's figures for each language, and give its scores and the truth for every line."""
    rows, lines = {}, []
    for domain, codes in TARGETS[split].items():
        for code in codes:
            if (crawl := languages.crawl(code, domain, SCENARIOS[scenario])) is None:
                continue
            start = time.process_time()
            scores, kept = METHODS[method](crawl)
            rows[code] = {"CPU s": time.process_time() - start, "kept": kept.sum()}
            if crawl.wanted.any():
                rows[code] |= {"AP": average_precision_score(crawl.wanted, scores), "F1": f1_score(crawl.wanted, kept)}
            lines.append(pd.DataFrame({"score": scores, "wanted": crawl.wanted}))
    table = pd.DataFrame(rows)
    table = table.assign(mean=table.mean(axis=1), median=table.median(axis=1))
    print(f"{scenario}, {method}\n{table.round(3).to_string()}", flush=True)
    return pd.concat(lines)


def calibration(lines: pd.DataFrame) -> None:
    bands = pd.cut(lines["score"], [0, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 1], include_lowest=True)
    summary = {"lines": ("score", "size"), "mean probability": ("score", "mean"), "in the language": ("wanted", "mean")}
    print(lines.groupby(bands, observed=True).agg(**summary).round(4).to_string())


def large_pool(data: Path) -> None:
    """Galician FLORES lines among 1.2 million Portuguese ones of Europarl, and those of Portuguese FLORES."""
    galician, portuguese = (list(read_lines(data / "flores" / f"{code}_Latn.txt.xz")) for code in ("glg", "por"))
    pool = {"hidden": galician[300:500], "flores": portuguese[300:], "europarl": data / "europarl" / "extra.pt.xz"}
    with measure("a large pool"):
        found = relang.mine(galician[:300], pool=pool, progress=False)
    print(found, found.scores["origin"].value_counts().to_dict())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--split", choices=TARGETS, default="test")
    parser.add_argument("--only", nargs="+", choices=[*SCENARIOS, "large"], default=["large", *SCENARIOS])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    args = parser.parse_args()
    if "large" in args.only:  # First, so that the peak memory is its own.
        large_pool(args.data)
    texts = Languages(args.data)
    rare = []
    for name in filter(args.only.__contains__, SCENARIOS):
        for chosen in args.methods:
            judged = accuracy(texts, args.split, name, chosen)
            if chosen == "mine" and SCENARIOS[name].hidden <= Scenario.hidden:
                rare.append(judged)
    if rare:
        calibration(pd.concat(rare))
