import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from slow_models import SlowModel, context_sums, random_corpus

import relang
from relang.lm import SMOOTHINGS


def train(lines, order=3, **options):
    return relang.train(lines, order, tokenizer="whitespace", **options)


def test_scores_are_weighted_sums_over_the_joint_vocabulary():
    mix = relang.interpolate({"x": train("a b", 2), "y": train("a c d", 3)}, weights={"y": 1, "x": 3})
    x = 10 ** np.array(SlowModel(["a b"], 2, "kneser-ney").log10_probs("a c b z")) / [1, 3, 1, 3, 1]
    y = 10 ** np.array(SlowModel(["a c d"], 3, "kneser-ney").log10_probs("a c b z")) / [1, 1, 2, 2, 1]
    np.testing.assert_allclose(10 ** mix.score_tokens("a c b z")["log10_prob"], 0.75 * x + 0.25 * y)
    assert mix.weights.to_dict() == {"x": 0.75, "y": 0.25}


@pytest.mark.parametrize("seed", range(9))
def test_fitted_mixtures(seed):
    corpora = [random_corpus(seed, 30, 10), random_corpus(seed + 50, 60, 25)]
    parts = {
        "a": train(corpora[0], 2),
        "b": train(corpora[1], 4, smoothing=SMOOTHINGS[seed % 3], min_count=1 + seed % 2),
    }
    dev = random_corpus(seed + 99, 30, 30)
    mix = relang.interpolate(parts, dev=dev)
    search = minimize_scalar(lambda w: relang.interpolate(parts, weights=[w, 1 - w]).perplexity(dev), bounds=(0, 1))
    assert mix.perplexity(dev) <= search.fun * (1 + 1e-6)
    for vocabulary in (None, mix.vocabulary):
        table = relang.compare({"mix": mix, **parts}, dev, vocabulary=vocabulary)["perplexity"]
        assert table["mix"] <= table.min() * (1 + 1e-9)
    mix.save("mix.arpa")
    saved = relang.load("mix.arpa")
    np.testing.assert_allclose(context_sums(saved), 1, atol=1e-5)
    assert saved.perplexity(dev) == pytest.approx(mix.perplexity(dev), rel=0.1)


def test_the_saved_file_is_exact_for_listed_ngrams():
    lines = random_corpus(0, 20, 10)
    train(lines, 3).save("a")
    train(random_corpus(1, 20, 20), 2).save("b")
    inner = relang.interpolate([relang.load("a"), relang.load("b")], weights=[1, 1])
    mix = relang.interpolate([inner, train("other words")], weights=[3, 1])
    mix.save("mix")
    exact, saved = mix.score_tokens(lines), relang.load("mix").score_tokens(lines)
    np.testing.assert_allclose(saved["log10_prob"], exact["log10_prob"], atol=1e-5)


def test_two_halves_get_equal_weights():
    lines = random_corpus(0, 3000, 3000)
    weights = relang.interpolate([train(lines[:1000]), train(lines[1000:2000])], dev=lines[2000:]).weights
    np.testing.assert_allclose(weights, 0.5, atol=0.06)


def test_a_model_its_copy_and_an_unrelated_one():
    model = train(random_corpus(0, 200, 20))
    weights = relang.interpolate([model, model, train("x y z")], dev=random_corpus(1, 50, 20)).weights
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
    assert weights[0] == pytest.approx(weights[1]) and weights[2] < 0.1


@pytest.mark.parametrize("weights", [None, [1], [1, -1], [0, 0], [1, np.nan], {"a": 1}, "ab"])
def test_bad_weights(weights):
    with pytest.raises(relang.OptionError, match="weights="):
        relang.interpolate([train("a"), train("b")], weights=weights)


def test_names_stay_text_in_a_notebook():
    assert "<b>" not in relang.interpolate({"<b>x": train("a")}, weights=[1])._repr_html_()
