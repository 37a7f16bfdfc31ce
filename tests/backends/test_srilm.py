import numpy as np
import pytest
import srilm_stand_in
from slow_models import random_corpus
from toolkits import AWKWARD, needs_lmplz, needs_srilm, token_log10_probs

import relang
from relang.backends import SRILM, diagnosis
from relang.backends.srilm import best_lambda, token_scores
from relang.files.programs import find_program
from relang.lm.ngrams import SMOOTHINGS

OPTIONS = [
    {"order": 1, "min_count": 2},
    {"order": 5, "tokenizer": "letters"},
    {"vocabulary": ["the", "of", "zebra"]},
]


@pytest.fixture(params=["stand-in", pytest.param("real", marks=needs_srilm)])
def srilm(request):
    if request.param == "stand-in":
        request.getfixturevalue("stand_ins")


def assert_same_as_built_in(corpus, test, **options):
    ours, theirs = (relang.train(corpus, backend=name, **options) for name in ("builtin", "srilm"))
    assert theirs.backend == "srilm"
    np.testing.assert_allclose(token_log10_probs(theirs, test), token_log10_probs(ours, test), atol=4e-4)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("options", OPTIONS)
def test_gives_the_built_in_model(srilm, english, smoothing, options):
    assert_same_as_built_in(english[:25], english[20:35], smoothing=smoothing, **options)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "witten-bell"])
@pytest.mark.parametrize("options", OPTIONS)
def test_the_model_is_the_same_if_srilm_does_not_interpolate_unigrams(install_srilm, english, smoothing, options):
    install_srilm(unigrams="backed-off")
    assert_same_as_built_in(english[:25], english[20:35], smoothing=smoothing, **options)


@needs_lmplz
@pytest.mark.parametrize("options", [{"order": 1}, {"order": 3}, {"order": 4, "min_count": (2, 1, 2)}])
def test_the_model_is_the_same_from_lmplz_without_interpolated_unigrams(install_srilm, english, options):
    install_srilm(lmplz=find_program("lmplz"))
    corpus = [*english[:60], "singleton"]  # With a new word last, lmplz's discounts are the textbook's.
    if "min_count" in options:
        corpus[-1] = "<s> twice </s> twice"
    assert_same_as_built_in(corpus, english[60:], **options)


@needs_lmplz
def test_that_stand_in_really_gives_another_model(install_srilm, english):
    install_srilm(lmplz=find_program("lmplz"))
    as_written = relang.train(english[:60], backend=SRILM(train_flags=["-memuse"]))
    assert as_written.perplexity(english[60:]) < 0.7 * relang.train(english[:60]).perplexity(english[60:])


def test_text_that_srilm_would_misread(srilm):
    assert_same_as_built_in(AWKWARD, [*AWKWARD, "p( new"], tokenizer="whitespace")


def test_weights_equal_those_fitted_in_process(srilm):
    models = [relang.train(random_corpus(seed, 30, words), tokenizer="whitespace") for seed, words in [(1, 9), (2, 20)]]
    ours, theirs = (relang.interpolate(models, dev=random_corpus(3, 30, 25), backend=b) for b in ("builtin", "srilm"))
    assert theirs.backend == "srilm"
    np.testing.assert_allclose(theirs.weights, ours.weights, atol=1e-3)


@pytest.fixture
def quick_check(monkeypatch):
    """The stand-ins are slow."""
    monkeypatch.setattr(diagnosis, "LARGE_CORPUS_TEXTS", 2)


def test_check_trains_on_a_large_text():
    training, _ = diagnosis._Trials()._large
    assert len(training.ids) > 150_000


def test_check_finds_agreement(srilm, quick_check):
    assert relang.backends.check().loc["srilm", ["installed", "agrees"]].tolist() == [True, True]


def test_check_reports_a_broken_installation(stand_ins, quick_check):
    (stand_ins.parent / "ngram").write_text("#!/bin/sh\necho no such library >&2; exit 127")
    row = relang.backends.check().loc["srilm"]
    assert not row["agrees"] and "no such library" in row["details"]


def test_each_program_does_its_job_with_the_users_flags(stand_ins):
    model = relang.train("a b c", 4, backend=SRILM(train_flags=["-memuse"], score_flags=["-memuse"]))
    model.perplexity("a b")
    relang.interpolate([model, relang.train("b", backend="builtin")], dev="a b", backend="srilm")
    calls = [line.split() for line in stand_ins.read_text().splitlines()]
    assert [call[0] for call in calls] == ["ngram-count", "ngram", "compute-best-mix"]
    assert calls[0][-1] == calls[1][-1] == "-memuse"
    assert model.settings["backend"].train_flags == ["-memuse"]


def test_auto_trains_with_srilm_but_scores_in_process(stand_ins):
    relang.train("a b c").perplexity("a b")
    assert [line.split()[0] for line in stand_ins.read_text().splitlines()] == ["ngram-count"]


def test_order_10_is_not_for_srilm(stand_ins):
    assert_same_as_built_in(random_corpus(1, 20, 5), random_corpus(2, 5, 9), order=9)
    assert relang.train("a b c", 10).backend != "srilm"
    with pytest.raises(relang.BackendError, match="above 9"):
        relang.train("a b c", 10, backend="srilm")


@pytest.mark.parametrize("first_line", ["#!/nowhere/bin/gawk -f", "#!/usr/bin/env -S gawk -f"])
def test_without_gawk_auto_fits_weights_in_process(no_toolkits, first_line):
    srilm_stand_in.install(no_toolkits)
    (no_toolkits / "compute-best-mix").write_text(first_line + "\n")
    models = [relang.train("a b"), relang.train("b c")]
    assert (models[0].backend, relang.interpolate(models, dev="a b").backend) == ("srilm", "builtin")
    with pytest.raises(relang.BackendError, match="gawk"):
        relang.interpolate(models, dev="a b", backend="srilm")


def test_an_unknown_flag_is_an_error_though_the_status_is_zero(stand_ins):
    with pytest.raises(relang.BackendError, match='Unknown option "-purne"'):
        relang.train("a b c", backend=SRILM(train_flags=["-purne", "1e-8"]))


def test_a_sentence_that_srilm_would_skip(stand_ins):
    long = "a b " * 25_000
    assert relang.train(long, smoothing="witten-bell").backend == "builtin"
    with pytest.raises(relang.BackendError, match="would skip"):
        relang.train(long, backend="srilm")
    assert relang.train("a b", backend="srilm").evaluate(long)["tokens"] == 50_001


def test_found_under_the_srilm_variable_and_preferred(no_toolkits, monkeypatch, tmp_path):
    srilm_stand_in.install(tmp_path / "srilm" / "bin" / "i686-m64")
    monkeypatch.setenv("SRILM", str(tmp_path / "srilm"))
    assert relang.train("a b").backend == "srilm"


def test_output_formats():
    output = (
        "| ) [\n\tp( | | <s> ) \t= [2gram] 0.25 [ -0.60206 ]\n\tp( ) | | ...) \t= [OOV] 0 [ -inf ]\n"
        "\tp( [ | ) ...) \t= [3gram] 0.99999 [ -4.3e-06 ]\n\tp( </s> | [ ...) \t= [1gram] 1 [ 0 ]\n"
        "1 sentences, 3 words, 1 OOVs\n0 zeroprobs, logprob= -0.6 ppl= 1.6 ppl1= undefined\n\n"
    )
    assert token_scores(output).tolist() == [-0.60206, -np.inf, -4.3e-06, 0]
    answer = "70 non-oov words, best lambda (0.75 0.25 1e-09)\npairwise cumulative lambda (1 0.25 1e-09)\n"
    assert best_lambda(answer).tolist() == [0.75, 0.25, 1e-09]
