"""The compiled parts of `mine`, beside slow and obvious versions."""

import random

import numpy as np
import pytest
from scipy import optimize, sparse

from relang.adapt.mining import svm
from relang.adapt.mining.features import hashed_ngrams
from relang.adapt.mining.naive_bayes import UNGROUPED, NaiveBayes, group_counts


def slow_features(line):
    words = [f" {word} " for word in line.split()]
    ngrams = {word[start : start + length] for word in words for length in (1, 2, 3, 4) for start in range(len(word))}
    return ngrams.union(words) - {" "}


def test_lines_share_the_hashes_of_the_features_that_they_share():
    draw = random.Random(0)
    lines = ["", "a", "abcabc", *("".join(draw.choices("abé語  ", k=draw.randrange(30))) for _ in range(30))]
    hashed = hashed_ngrams(lines)
    expected = [[len(slow_features(first) & slow_features(second)) for second in lines] for first in lines]
    assert (hashed @ hashed.T).toarray().tolist() == expected


def test_case_punctuation_and_invisible_marks_change_no_feature():
    hashed = hashed_ngrams(["l'eau du lac", "«L’Eau» 12 du\tla\u00adc!"])
    assert (hashed[[0]] != hashed[[1]]).nnz == 0


@pytest.fixture
def lines():
    return (np.random.default_rng(0).random((30, 12)) < 0.5).astype(np.float32)


def test_naive_bayes_leaves_a_line_out_of_its_own_group(lines):
    groups = np.resize([0, 1, 1, 2, UNGROUPED], len(lines))
    counts = group_counts(sparse.csr_array(lines), groups, 3)
    scores = NaiveBayes.of_counts(counts, total=50).scores(sparse.csr_array(lines), groups)
    for line, group in np.ndindex(scores.shape):
        others = lines[(groups == group) & (np.arange(len(lines)) != line)]
        scale = 50 / (lines[groups == group].sum() + 1)
        scaled = (others.sum(axis=0) * scale - max(1 - scale, 0)).clip(0)
        assert scores[line, group] == pytest.approx(lines[line] @ np.log((scaled + 0.3) / 0.3), rel=1e-4)


def test_the_svm_is_near_the_minimum_of_its_loss(lines):
    labels = np.where(lines[:, 0] + lines[:, 1] > 0, svm.OWN, svm.OTHER)
    model = svm.Svm.trained(sparse.csr_array(lines), labels, np.random.default_rng(0))
    scaled = lines * np.sqrt(model.squared_ratios)
    points = np.column_stack([scaled / np.linalg.norm(scaled, axis=1, keepdims=True), np.ones(len(lines))])

    def loss(weights):
        return weights @ weights / 2 + svm.COST * ((1 - labels * (points @ weights)).clip(0) ** 2).sum()

    best = optimize.minimize(loss, np.zeros(points.shape[1])).x
    assert model.scores(sparse.csr_array(lines)) == pytest.approx(points @ best, abs=0.15)
