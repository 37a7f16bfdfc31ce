import random

import numpy as np
import pytest
from slow_models import SlowModel, context_sums, random_corpus

import relang
from relang._util.arrays import unique_keys
from relang.lm.ngrams import SMOOTHINGS, count_ngrams, estimate
from relang.lm.tokens import encode, encode_words
from relang.text import get_tokenizer

pytestmark = pytest.mark.usefixtures("builtin_backend")
every_smoothing = pytest.mark.parametrize("smoothing", SMOOTHINGS)


def train(lines, **options):
    return relang.train(lines, tokenizer="whitespace", **options)


@every_smoothing
@pytest.mark.parametrize("seed", range(30))
def test_equals_the_slow_obvious_model(seed, smoothing):
    lines, order = random_corpus(seed), 1 + seed % 5
    test = [*random_corpus(seed + 100, 10, 40), *lines[:5]]
    slow = SlowModel(lines, order, smoothing)
    found = train(lines, order=order, smoothing=smoothing).score_tokens(test)["log10_prob"]
    np.testing.assert_allclose(found, [score for line in test for score in slow.log10_probs(line)], atol=1e-7)


def test_witten_bell_by_hand():
    # Unigrams: a 2, b 1, </s> 2, over 4 events, so p(b) = (1 + 3/4) / 8. After a: b once and </s> once.
    scores = train(["a b", "a"], order=2, smoothing="witten-bell").score_tokens("a b")["log10_prob"]
    assert 10 ** scores[1] == pytest.approx((1 + 2 * 1.75 / 8) / 4)


@every_smoothing
@pytest.mark.parametrize("order", [1, 2, 3, 7, 10])
@pytest.mark.parametrize("lines", [["j o h n s o n", "s m i t h"], ["a b c", "b c d"] * 3, ["a"], ["a " * 40]])
def test_very_little_text_gives_a_distribution(lines, order, smoothing):
    model = train(lines, order=order, smoothing=smoothing)
    np.testing.assert_allclose(context_sums(model), 1)
    assert np.isfinite(model.perplexity("a z z o"))


@every_smoothing
@pytest.mark.parametrize("seed", range(8))
def test_vocabularies_and_minimum_counts_give_distributions(seed, smoothing):
    rng = random.Random(seed)
    vocabulary = rng.choice([None, ["t0", "t2", "never"], ["never"]])
    min_count = rng.choice([2, (1, 2), (3, 1, 2), 1000])
    model = train(random_corpus(seed, 40, 20), smoothing=smoothing, vocabulary=vocabulary, min_count=min_count)
    np.testing.assert_allclose(context_sums(model), 1)


@every_smoothing
def test_the_order_of_lines_does_not_change_the_file(smoothing, tmp_path):
    lines = random_corpus(1, 100, 30)
    train(lines, smoothing=smoothing).save(tmp_path / "a")
    train(lines[::-1], smoothing=smoothing).save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@every_smoothing
def test_weighted_word_types_count_as_their_tokens(smoothing):
    types = estimate(count_ngrams(encode_words({"anna": 3, "nab": 1, "b": 2}), 4), smoothing)
    tokens = estimate(count_ngrams(encode("b anna nab anna anna b", get_tokenizer("letters")), 4), smoothing)
    np.testing.assert_allclose(np.concatenate(types.probs + types.bows), np.concatenate(tokens.probs + tokens.bows))


def test_words_outside_the_vocabulary_are_one_word_with_the_unknown():
    model = train(["a x b", "a y b", "a b"], vocabulary=["a", "b", "c"])
    slow = SlowModel(["a R b", "a R b", "a b"], 3, "kneser-ney", vocabulary=["c"])
    found = 10 ** model.score_tokens("a z b")["log10_prob"]
    assert model.vocabulary == {"a", "b", "c"}
    assert found[1] == pytest.approx(slow.prob(("<s>", "a"), "R") + slow.prob(("<s>", "a"), "<unk>"))
    assert found[2] == pytest.approx(slow.prob(("a", "R"), "b"))


def test_minimum_counts_drop_rare_words_and_ngrams():
    lines = ["a b c", "a b d", "a b c"]
    assert train(lines, min_count=2).vocabulary == {"a", "b", "c"}
    # Twice or more: <s> a, a b, b c, c </s>; and <s> a b, a b c, b c </s>.
    assert [len(keys) for keys in train(lines, min_count=(1, 2)).to_backoff().index.keys] == [7, 4, 3]


@pytest.mark.parametrize("top", [10, 2**62])
def test_unique_keys_is_numpy_unique(top):
    keys = np.random.default_rng(0).integers(0, top, 50).repeat(2)
    for found, expected in zip(unique_keys(keys.copy()), np.unique(keys, return_inverse=True), strict=True):
        np.testing.assert_array_equal(found, expected)
