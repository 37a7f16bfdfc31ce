import pickle
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare
from slow_models import SlowModel, random_corpus

import relang

pytestmark = pytest.mark.usefixtures("builtin_backend")

SPANISH = relang.datasets.udhr(["spa"])["spa"].splitlines()
LINES = [
    "Toda persona, 25 años.",
    "",
    "  ",
    "ｚ xyzzy\ufeff pe\u0301rsona \u200b a",
    "<s> toda <unk> </s>",
    "a </s> b\nc",
]


def small(seed, order=3, **options):
    return relang.train(random_corpus(seed, 40, 6 + seed), order, tokenizer="whitespace", **options)


@pytest.fixture(
    scope="module", params=["words", "whitespace", "characters", "subwords", "speech", "letters", str.split]
)
def any_unit(request):
    return relang.train(SPANISH, tokenizer=request.param, backend="builtin")


@pytest.fixture(params=["unigram", "cut off", "mixture", "closed mixture", "factored"])
def any_kind(request):
    if request.param == "factored":
        spec = relang.factored.FactoredSpec.layered("token-1 token-2", tokenizer="whitespace")
        return relang.factored.train(random_corpus(0, 40, 6), spec)
    if "mixture" in request.param:
        words = ["t0", "t1", "t7", "new"] if "closed" in request.param else None
        return relang.interpolate([small(0, 2, min_count=4), small(3, 4)], weights=[1, 2], vocabulary=words)
    return small(1, 1) if request.param == "unigram" else small(1, 4, min_count=(8, 1, 2))


def test_score_is_the_score_of_the_line_in_a_corpus(any_unit):
    expected = any_unit.score_sentences(LINES)["log10_prob"]
    for model in any_unit, any_unit, pickle.loads(pickle.dumps(any_unit)):  # The second time, chunks are remembered.
        np.testing.assert_allclose([model.score(line) for line in LINES], expected)


def test_scores_without_the_sentence_boundaries():
    model, slow = small(0), SlowModel(random_corpus(0, 40, 6), 3, "kneser-ney")
    assert model.score("t1 t0", eos=False) == pytest.approx(sum(slow.log10_probs("t1 t0")[:-1]))
    inside = slow.prob((), "t1") * slow.prob(("t1",), "t0")
    assert 10 ** model.score("t1 t0", bos=False, eos=False) == pytest.approx(inside)
    assert 10 ** model.log10_prob("t0", "t1", bos=False) == pytest.approx(slow.prob(("t1",), "t0"))
    assert 10 ** model.log10_prob("t0", "t1") == pytest.approx(slow.prob(("<s>", "t1"), "t0"))
    assert 10 ** model.predict(bos=False)["log10_prob"][0] == pytest.approx(max(slow.prob((), w) for w in slow.words))


@pytest.mark.parametrize("context", ["", "t0", "t1 t0 t0 t2", "t0 unseen"])
def test_predict_equals_scoring_every_word(any_kind, context):
    words, place = sorted(any_kind.vocabulary), len(context.split())
    table = any_kind.score_tokens([f"{context} {word}" for word in ["", *words]])
    expected = dict(zip(["</s>", *words], table.groupby("sentence").nth(place)["log10_prob"], strict=True))
    predicted = any_kind.predict(context, None)
    assert dict(predicted.to_numpy()) == pytest.approx(expected)
    assert predicted["log10_prob"].is_monotonic_decreasing and any_kind.predict(context, 2).equals(predicted[:2])
    assert {word: any_kind.log10_prob(word, context) for word in expected} == pytest.approx(expected)
    assert sum(10**score for score in expected.values()) + 10 ** any_kind.log10_prob("<unk>", context) == pytest.approx(
        1
    )


@pytest.mark.parametrize("context", ["Toda persona tiene", "Toda persona "])
def test_predict_and_log10_prob_agree_in_every_unit(any_unit, context):
    for token, score in any_unit.predict(context, 5).to_numpy():
        assert any_unit.log10_prob(token, context) == pytest.approx(score)


def test_a_prefix_is_completed_in_every_unit(any_unit):
    table = any_unit.predict("Toda persona tiene", 4, prefix="derec")
    assert table["token"][0] == "derecho" and table["token"].str.startswith("derec").all()
    assert table["token"].is_unique and table["log10_prob"].is_monotonic_decreasing
    assert any_unit.predict("Toda", prefix="字").empty and len(any_unit.predict("Toda", 3, prefix="")) == 3


def test_samples_follow_the_probabilities(any_kind):
    def prob(words):
        chances = [
            10 ** any_kind.predict(" ".join(words[:i]), None).set_index("token")["log10_prob"] for i in (0, 1, 2)
        ]
        return np.prod([table[word] / table.sum() for word, table in zip([*words, "</s>"], chances, strict=False)])

    sentences = [[], ["t0"], ["t1"], ["t0", "t0"], ["t1", "t0"], ["t0", "t1"]]
    counts = Counter(any_kind.sample(3000, max_tokens=3))
    found, expected = [counts[" ".join(words)] for words in sentences], [3000 * prob(words) for words in sentences]
    assert chisquare([*found, 3000 - sum(found)], [*expected, 3000 - sum(expected)]).pvalue > 1e-3
    assert not any("<unk>" in sentence for sentence in counts)


def test_samples_are_text_and_repeat_with_the_seed(any_unit):
    samples = any_unit.sample(5, seed=1)
    assert samples == any_unit.sample(5, seed=1) != any_unit.sample(5, seed=2)
    assert not any(mark in "".join(samples) for mark in ("▁", "<space>", "</s>"))
    assert all(sample.lower().startswith("tod") for sample in any_unit.sample(3, context="Toda"))


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.score(["a", "b"]),
        lambda model: model.log10_prob(""),
        lambda model: model.log10_prob("<s>"),
        lambda model: model.predict(None),
        lambda model: model.predict("a", 0),
        lambda model: model.predict("a", prefix=1),
        lambda model: model.sample(-1),
        lambda model: model.sample(seed=0.5),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(relang.RelangError):
        call(small(0))
