"""Fit the weights in relang/adapt/transliteration/learning/scoring.py, on the development pairs.

    python examples/benchmarks/transliterate_weights.py DATA

DATA holds flores/, tatoeba/, little/, europarl/, gl-from-pt-es/ and uk-from-ru/. No word is labelled. FLORES's lines
translate each other, so a right candidate is in most of the target lines whose related line has the word, and a wrong
one only by chance. The weights maximise the likelihood of those counts. The features depend on the weights of earlier
rounds, so copy the result into scoring.py and run this again until it settles. A weight of 0 stays 0.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, stats
from transliterate_pairs import development_pairs

from relang import Transliterator
from relang.adapt.transliteration.learning import scoring
from relang.adapt.transliteration.learning.learning import read_pivot, read_text, run_learner
from relang.text import get_tokenizer

USED = 0.62  # How often a translator uses a right translation of a word.


def run(pair):
    words = get_tokenizer("words")
    texts, tokenizers = zip(*(read_text(lines, words, None, "a text", False) for lines in pair[:2]), strict=True)
    sides = zip(pair.parallel or (), tokenizers, strict=False)
    pivots = [read_pivot(pairs, words, tokenizer, None) for pairs, tokenizer in sides]
    return tokenizers, run_learner(*texts, Transliterator().rule_set, pivots, 0, False)


def incidence(lines, units, tokenizer):
    """Which lines (columns) have each unit (row)."""
    ids, cells = {spelling: unit for unit, spelling in enumerate(units.spellings)}, []
    for number, words in enumerate(map(tokenizer, lines)):
        cells += [(ids[unit], number) for unit in {*words, *map(" ".join, pairwise(words))} if unit in ids]
    return sparse.csr_array((np.ones(len(cells)), tuple(np.array(cells).T)), shape=(len(units), len(lines)))


def examples(pair, tokenizers, learner):
    """For the candidates of FLORES's words: features, word, its lines, and the likelihood ratio of being right."""
    source = incidence(pair.source, learner.related, tokenizers[1])
    reference = incidence(pair.reference, learner.target, tokenizers[0])
    kept = np.flatnonzero(source.sum(axis=1)[learner.words])
    words, units = learner.words[kept], learner.units[kept]
    lines, hits = source.sum(axis=1)[words], (source @ reference.T).tocsr()[words, units]
    chance = (1.3 * (reference.sum(axis=1)[units] - hits + 0.3) / (len(pair.source) - lines + 1)).clip(1e-3, 0.9)
    right, wrong = (
        stats.betabinom.logpmf(hits, lines, rate * strength, (1 - rate) * strength)
        for rate, strength in ((USED + 0.3 * chance, 6), (chance, 25))
    )
    features = {name: values[kept].astype(np.float32) for name, values in learner.evidence.items()}
    return features, words, lines, np.exp((right - wrong).clip(-30, 200)), learner.cognate_only[kept]


def fit(found):
    """The weights of highest likelihood, and the mean negative log likelihood."""
    groups = np.unique(np.concatenate([part[1] * len(found) + n for n, part in enumerate(found)]), return_inverse=True)[
        1
    ]
    lines, ratios, cognate_only = (np.concatenate([part[column] for part in found]) for column in (2, 3, 4))
    importance = np.zeros(groups.max() + 1)
    importance[groups] = lines**0.6  # Between counting each word once and counting each token.
    importance /= importance.sum()
    names = [[name for name, weights in scoring.WEIGHTS.items() if weights[reading]] for reading in (0, 1)]
    tables = [np.array([np.concatenate([part[0][name] for part in found]) for name in own]) for own in names]
    # Uncorrelated features make the search many times faster.
    roots = [
        np.linalg.cholesky(table.astype(float) @ table.T / len(groups) + 1e-4 * np.eye(len(table))) for table in tables
    ]
    tables = [np.linalg.inv(root).astype(np.float32) @ table for root, table in zip(roots, tables, strict=True)]

    def loss(parameters):
        parts = np.split(parameters.astype(np.float32), [len(names[0])])
        cognate, use = (np.exp(np.minimum(w @ table, 60), dtype=float) for w, table in zip(parts, tables, strict=True))
        use *= ~cognate_only
        before, after = (1 + np.bincount(groups, (cognate + use) * factor) for factor in (1, ratios))
        slope = (importance / before)[groups] - (importance / after)[groups] * ratios
        gradient = [
            table @ (slope * odds).astype(np.float32) for table, odds in zip(tables, (cognate, use), strict=True)
        ]
        return importance @ np.log(before / after), np.concatenate(gradient).astype(float)

    start = np.concatenate([roots[r].T @ [scoring.WEIGHTS[name][r] for name in names[r]] for r in (0, 1)])
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80, "maxcor": 30})
    weights = {name: [0.0, 0.0] for name in scoring.WEIGHTS}
    for reading, part in enumerate(np.split(best.x, [len(names[0])])):
        for name, weight in zip(names[reading], np.linalg.solve(roots[reading].T, part), strict=True):
            weights[name][reading] = round(float(weight), 2)
    return {name: tuple(pair) for name, pair in weights.items()}, best.fun


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    pairs = development_pairs(parser.parse_args().data).values()
    weights, _ = fit([examples(pair, *run(pair)) for pair in pairs])
    for name, pair in weights.items():
        print(f'    "{name}": {pair},')
