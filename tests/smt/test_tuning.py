import random
from dataclasses import replace

import numpy as np
import pytest
from sacrebleu.metrics import BLEU
from smt.toy_languages import parallel

import relang
from relang._util.ragged import Ragged
from relang.smt.tune.bleu import bleu, statistics
from relang.smt.tune.mert import _MIN_GAIN, _REACH, CandidatePool, line_search


def random_sentences(rng, count):
    return [rng.choices(range(3), k=rng.randrange(1, 12)) for _ in range(count)]


@pytest.mark.parametrize("seed", range(4))
def test_bleu_equals_sacrebleu(seed):
    rng = random.Random(seed)
    sides = random_sentences(rng, 60), random_sentences(rng, 60)
    candidates, references = ([" ".join(map(str, sentence)) for sentence in side] for side in sides)
    expected = BLEU(tokenize="none").corpus_score(candidates, [references])
    totals = statistics(*map(Ragged.of, sides)).sum(axis=0)
    assert totals.tolist() == [*expected.counts, *expected.totals, expected.ref_len]
    assert bleu(totals) == pytest.approx(expected.score, abs=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_line_search_does_as_well_as_a_fine_grid(seed):
    rng, sentences = random.Random(seed), np.repeat(np.arange(8), 15)
    stats = statistics(Ragged.of(random_sentences(rng, 120)), Ragged.of(random_sentences(rng, 8))[sentences])
    scores, slopes = np.random.default_rng(seed).normal(size=(2, 120)).astype(np.float32)
    slopes = np.round(slopes * 4) * 5  # With parallel lines.
    steps = np.append(
        np.linspace(-_REACH, _REACH, 2001),
        line_search(CandidatePool(sentences, scores, stats), scores, slopes, np.ones(8)),
    )
    best = (scores + steps[:, None] * slopes).reshape(-1, 8, 15).argmax(axis=2) + 15 * np.arange(8)
    values = bleu(stats[best].sum(axis=1))
    assert values[-1] >= values.max() - _MIN_GAIN


def test_tuning_repairs_bad_weights_and_does_not_depend_on_threads(system):
    bad = system.weights.to_dict() | {"language_model": -0.1, "distortion": -0.2}
    spoiled = relang.smt.System(replace(system._system, weights=bad))
    one, two = (spoiled.tune(parallel(60, 1), rounds=3, threads=threads) for threads in (1, 2))
    scores = relang.smt.compare({"spoiled": spoiled, "tuned": one}, parallel(50, 2))["bleu"]
    assert scores["spoiled"] < 80 < 95 < scores["tuned"]
    assert one.weights.equals(two.weights)
    assert spoiled.weights.to_dict() == bad
