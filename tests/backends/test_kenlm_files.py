"""Models on their way to and from the kenlm module."""

import pickle
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from toolkits import AWKWARD, needs_lmplz, needs_module
from toolkits import token_log10_probs as scores

import relang
from relang.files.programs import find_program
from relang.lm.ngrams import SMOOTHINGS

pytestmark = [needs_module, pytest.mark.usefixtures("builtin_backend")]


def module_scores(path, model, lines):
    import kenlm

    loaded = kenlm.Model(path)
    return [score for line in lines for score, _, _ in loaded.full_scores(" ".join(model.tokenizer(line)))]


def build_binary(*arguments):
    subprocess.run([find_program("build_binary"), *arguments], check=True, capture_output=True)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("lines", [40, 1])
def test_saved_models_and_mixtures_score_the_same_in_the_module(english, smoothing, lines):
    model = relang.train([*english[:lines], *AWKWARD], 4, smoothing, "whitespace")
    other = relang.train(english[50:70], 2, tokenizer="whitespace", min_count=2)
    for saved in (model, relang.interpolate([model, other], weights=[2, 1])):
        saved.save("lm.arpa")
        here = scores(relang.load("lm.arpa"), english[35:])
        np.testing.assert_allclose(module_scores("lm.arpa", model, english[35:]), here, atol=1e-5)


def borrowed(_):
    texts = relang.datasets.udhr(["glg", "por_PT"])
    lines = texts["glg"].splitlines()
    return relang.borrow(lines[:40], related={"pt": texts["por_PT"]}, dev=lines[40:55], progress=False).model


KINDS = {
    "pruned": lambda lines: relang.train(lines, 4).prune(max_ngrams=900),
    "pruned characters": lambda lines: relang.train(lines, 6, tokenizer="characters").prune(max_ngrams=1500),
    "cut off": lambda lines: relang.train(lines, 4, min_count=(2, 2, 2)),
    "characters": lambda lines: relang.train(lines, 6, tokenizer="characters"),
    "subwords": lambda lines: relang.train(lines, 4, tokenizer="subwords"),
    "borrowed": borrowed,
}


@needs_lmplz
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_scores_the_same_in_the_module_and_when_loaded_again(english, kind):
    model = KINDS[kind](english[:60])
    test = [*english[60:75], *relang.datasets.udhr(["glg"])["glg"].splitlines()[60:70]]
    for name in ("lm.arpa", "lm.klm"):
        model.save(name)
        np.testing.assert_allclose(module_scores(name, model, test), scores(model, test), atol=1e-5)
    np.testing.assert_allclose(scores(relang.load("lm.klm"), test), scores(model, test), atol=1e-5)


@needs_lmplz
@pytest.mark.parametrize("options", [{}, {"order": 1}, {"tokenizer": "letters"}, {"vocabulary": ["ışık", "the", "x"]}])
def test_a_binary_copied_by_itself_keeps_its_tokenizer_and_settings(english, options, capfd):
    corpus = [*english[:30], *AWKWARD, "a<unk>", *["Kapıyı açtı, ışık yandı."] * 40]
    model = relang.train(corpus, **options)
    model.save("lm.bin")
    Path("elsewhere").mkdir()
    again = relang.load(shutil.move("lm.bin", "elsewhere/renamed"))
    assert (again.tokenizer, again.vocabulary, again.order) == (model.tokenizer, model.vocabulary, model.order)
    assert (again.backend, again.settings) == ("builtin", model.settings)
    test = [*english[30:40], *AWKWARD, "IŞIK"]
    np.testing.assert_allclose(scores(again, test), scores(model, test), atol=1e-5)
    assert capfd.readouterr() == ("", "")


@needs_lmplz
def test_a_binary_answers_queries(english):
    model = relang.train(english[:60])
    model.save("lm.klm")
    again = relang.load("lm.klm")
    for ask in (
        lambda lm: lm.score("Everyone has rights."),
        lambda lm: lm.score("has the right", bos=False, eos=False),
        lambda lm: lm.log10_prob("right", context="has the"),
        lambda lm: lm.predict("has the", n=2)["log10_prob"].sum(),
        lambda lm: relang.compare([lm], english[60:])["perplexity"].iloc[0],
        lambda lm: relang.compare([lm], english[60:65], vocabulary=["the", "of", "zebra"])["perplexity"].iloc[0],
    ):
        assert ask(again) == pytest.approx(ask(model), rel=1e-4)


@needs_lmplz
@pytest.mark.parametrize("layout", ["probing", "trie"])
def test_another_tools_binary(english, layout):
    model = relang.train(english[:60])
    model.save("lm.arpa")
    build_binary(layout, "lm.arpa", "lm.bin")
    binary = relang.load("lm.bin", tokenizer="words")
    Path("lm.bin").unlink()
    copy = pickle.loads(pickle.dumps(binary))
    assert (copy.vocabulary, copy.backend) == (model.vocabulary, "unknown")
    np.testing.assert_allclose(scores(copy, english[60:]), scores(model, english[60:]), atol=1e-5)
    with pytest.raises(relang.BackendError, match="ARPA"):
        binary.save("again.arpa")


@needs_lmplz
@pytest.mark.parametrize("length", [60, 500, -2000, -30, -1])
def test_a_binary_that_was_cut_short(english, length):
    relang.train(english[:60]).save("lm.klm")
    Path("cut.klm").write_bytes(Path("lm.klm").read_bytes()[:length])
    with pytest.raises(relang.InputError, match=r"cut\.klm"):
        relang.load("cut.klm")


@needs_lmplz
def test_an_order_that_kenlm_does_not_take_leaves_the_old_file():
    Path("lm.klm").write_text("old")
    with pytest.raises(relang.BackendError, match="up to 6"):
        relang.train("a b c", 7).save("lm.klm")
    assert Path("lm.klm").read_text() == "old"
