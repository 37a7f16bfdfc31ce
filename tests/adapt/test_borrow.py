import pickle

import numpy as np
import pytest
from adapt.invented_languages import related_sentences, target_sentences

import relang
from relang.adapt.borrowing.blend import Likelihood, blend
from relang.adapt.borrowing.evidence import Evidence
from relang.adapt.borrowing.tables import Tables
from relang.datasets import udhr
from relang.lm import UNK, count_ngrams, encode, estimate
from relang.text import get_tokenizer

TARGET, DEV, TEST = target_sentences(200, 1), target_sentences(100, 2), target_sentences(100, 3)
RELATED = related_sentences(1500, 4)
ENGLISH = udhr(["en"])["en"]


def encoded(lines):
    return encode(lines, get_tokenizer("words"))


def evidence_of(order, *corpora):
    return Evidence(Tables.join([count_ngrams(encoded(lines), order) for lines in corpora]))


def assert_normalised(table):
    assert all(np.isfinite(probs).all() for probs in table.probs)
    words = np.arange(len(table.words))
    for context in table.index.ngrams(max(table.order - 2, 0))[::97]:
        ngrams = np.column_stack([np.tile(context, (len(words), 1)), words])
        assert (10 ** table.score_ngrams(ngrams)).sum() == pytest.approx(1, abs=1e-4)


@pytest.fixture(scope="module")
def result():
    related = {"r": iter(RELATED), "<b>$en$": ENGLISH}
    return relang.borrow(iter(TARGET), related=related, dev=iter(DEV), test=iter(TEST), backend="builtin")


def test_the_saved_model_wins_by_every_measure(result, tmp_path):
    result.model.save(tmp_path / "model.arpa")
    models = [relang.train(TARGET), relang.load(tmp_path / "model.arpa")]
    assert_normalised(models[1].to_backoff())
    known, shared = (relang.compare(models, TEST, oov=oov) for oov in ("skip", "score"))
    assert known["perplexity"][1] < 0.8 * known["perplexity"][0]
    assert shared["perplexity"][1] < shared["perplexity"][0]
    assert models[1].perplexity(TEST) < models[0].perplexity(TEST)
    assert known["oov_rate"][1] < known["oov_rate"][0]
    ends = result.report.iloc[[0, -1]]
    assert ends["test_perplexity"].tolist() == pytest.approx(known["perplexity"].tolist(), rel=1e-4)
    assert ends["test_oov_rate"].tolist() == pytest.approx(known["oov_rate"].tolist())


def test_an_unrelated_language_is_left_out(result):
    assert result.weights["<b>$en$"] == 0 < result.weights["r"]
    alone = relang.borrow(TARGET, related=ENGLISH, dev=DEV)
    assert alone.model.perplexity(TEST) == pytest.approx(relang.train(TARGET).perplexity(TEST))
    assert "no language" in repr(alone)


def test_result_shows_itself(result):
    assert "&lt;b&gt;" in result._repr_html_()
    assert "<b>" not in result._repr_html_()
    ax = result.plot(measure="oov_rate")
    ax.figure.canvas.draw()
    assert "<b>$en$: selected" in [label.get_text() for label in ax.get_yticklabels()]
    assert pickle.loads(pickle.dumps(result)).model.perplexity(TEST) == result.model.perplexity(TEST)


def test_dev_is_never_counted_and_test_changes_nothing(result):
    again = relang.borrow(TARGET, related={"r": RELATED}, dev=DEV)
    assert again.model.perplexity(TEST) == pytest.approx(result.model.perplexity(TEST))
    assert "zzz" not in relang.borrow(TARGET, related=RELATED, dev=[*DEV, "zzz"]).model.vocabulary


def test_held_out_sentences_are_put_back():
    held = relang.borrow(TARGET, related=RELATED, test=TEST)
    assert held.baseline.perplexity(TEST) == pytest.approx(relang.train(TARGET).perplexity(TEST))
    assert held.model.vocabulary > held.baseline.vocabulary
    assert held.report["sentences"].iloc[[0, -2]].tolist() == [180, 200]
    assert held.report["test_gain"].iloc[-1] > 20
    assert_normalised(held.model.to_backoff())


def test_selection_drops_scrambled_sentences():
    random = np.random.default_rng(0)
    junk = [" ".join(random.permutation(line.split())) for line in target_sentences(3000, 5)]
    pool = {"r": ["", *junk, *target_sentences(1000, 6)]}
    report = relang.borrow(TARGET, related=pool, dev=DEV, transliterators={"r": relang.Transliterator()}).report
    assert report.set_index("step")["sentences"]["selected"] in (1000, 2000)


@pytest.mark.parametrize(
    "options", [{"order": 1}, {"order": 2}, {"order": 10}, {"tokenizer": "whitespace"}, {"tokenizer": str.split}]
)
def test_other_settings(options):
    other = relang.borrow(TARGET, related=RELATED[:500], dev=DEV, **options)
    assert other.model.perplexity(DEV) < other.baseline.perplexity(DEV)
    assert_normalised(other.model.to_backoff())


@pytest.mark.parametrize("text", ["a", ".", "<s> <unk> a\0b"])
def test_never_worse_on_odd_texts(text):
    for target, related, dev in ((text, RELATED[:50], DEV), (TARGET, text, DEV), (TARGET, RELATED[:50], text)):
        odd = relang.borrow(target, related=related, dev=dev, tokenizer="whitespace")
        assert odd.model.perplexity(dev) <= odd.baseline.perplexity(dev) < np.inf


def test_without_weights_the_blend_is_kneser_ney():
    evidence, dev = evidence_of(3, TARGET), encoded(DEV)
    zero = [np.zeros_like(weights) for weights in Likelihood(evidence, dev).fit()]
    expected, ids = estimate(count_ngrams(encoded(TARGET), 3), "kneser-ney"), dev.with_words(evidence.words).ids
    scores = blend(evidence, zero, 10 ** expected.probs[0][UNK]).score(ids)
    assert scores == pytest.approx(expected.score(ids), abs=0.002)


def test_likelihood_and_gradient_are_those_of_the_model():
    evidence, dev = evidence_of(3, TARGET, TEST, RELATED[:100]), encoded(DEV)
    likelihood, random = Likelihood(evidence, dev), np.random.default_rng(0)
    weights = [random.normal(0, 0.3, level.shape) for level in likelihood.fit()]
    flat, ids = np.concatenate(weights, axis=None), dev.with_words(evidence.words).ids
    value, gradient = likelihood.with_gradient(flat)
    credit = np.where(evidence.known[ids], 1, 0.25 * (ids != UNK))
    assert value == pytest.approx(np.log(10) * credit @ blend(evidence, weights, 1e-12).score(ids))
    assert_normalised(blend(evidence, weights, 0.01))
    step = random.normal(0, 1e-6, len(flat))
    assert likelihood.with_gradient(flat + step)[0] - value == pytest.approx(gradient @ step, rel=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"related": {}}, "at least one language"),
        ({"related": {"target": RELATED}}, "another"),
        ({"related": {"r": []}}, "'r' has no tokens"),
        ({"transliterators": {"x": relang.Transliterator()}}, "names among"),
        ({"order": 0}, "order"),
        ({"dev": None}, "too few"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(relang.RelangError, match=message):
        relang.borrow(TARGET[:5], **{"related": RELATED, "dev": DEV, **options})
