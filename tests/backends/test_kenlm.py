import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest
from slow_models import context_sums, random_corpus
from toolkits import AWKWARD, needs_lmplz, needs_module
from toolkits import token_log10_probs as scores

import relang
from relang._util.programs import find_program
from relang.lm import SMOOTHINGS
from relang.text import get_tokenizer


@needs_lmplz
@pytest.mark.parametrize("order", [2, 3, 4, 5])
def test_built_in_kneser_ney_equals_lmplz_run_by_hand(order):
    texts = relang.datasets.udhr(["spa", "glg", "ast", "cat"]).values()
    lines = [" ".join(get_tokenizer("words")(line)) for text in texts for line in text.splitlines()] + ["the last"]
    Path("text").write_text("\n".join(lines) + "\n", encoding="utf-8")
    command = [find_program("lmplz"), "-o", str(order), "-S", "64M", "--text", "text", "--arpa", "lm"]
    subprocess.run([*command, "--discount_fallback"], check=True, capture_output=True)
    ours = relang.train(lines, order, tokenizer="whitespace", backend="builtin").to_backoff()
    theirs = relang.load("lm").to_backoff()
    np.testing.assert_allclose(np.hstack(ours.probs + ours.bows), np.hstack(theirs.probs + theirs.bows), atol=1e-5)


@needs_lmplz
@pytest.mark.parametrize(
    "options",
    [
        {"order": 1},
        {"order": 7},
        {"order": 5, "tokenizer": "letters"},
        {"min_count": 2},
        {"max_words": 50, "min_count": (1, 2, 2)},
        {"vocabulary": "the of zebra"},
    ],
)
@pytest.mark.parametrize("as_if_large", [False, True])
def test_gives_the_built_in_model(english, options, as_if_large, monkeypatch):
    if as_if_large:
        monkeypatch.setattr("relang.backends.kenlm._ENOUGH_TOKENS", 0)
    ours, theirs = (relang.train(english[:60], backend=name, **options) for name in ("builtin", "kenlm"))
    assert theirs.backend == "kenlm"
    assert theirs.perplexity(english[60:]) == pytest.approx(ours.perplexity(english[60:]), rel=1e-3)


@needs_lmplz
def test_text_that_kenlm_would_misread():
    ours, theirs = (relang.train(AWKWARD, tokenizer="whitespace", backend=name) for name in ("builtin", "kenlm"))
    np.testing.assert_allclose(scores(theirs, [*AWKWARD, "new"]), scores(ours, [*AWKWARD, "new"]), atol=1e-5)


@needs_lmplz
@pytest.mark.parametrize("lines", [["j o h n s o n", "s m i t h"], ["a b c", "b c d"] * 3])
def test_very_little_text_gives_a_distribution(lines):
    np.testing.assert_allclose(context_sums(relang.train(lines, backend="kenlm")), 1, atol=1e-5)


@needs_lmplz
def test_toy_text_gives_the_built_in_model_where_lmplz_itself_would_not():
    for seed in range(40):
        lines, test = random_corpus(seed), random_corpus(99, 20, 40)
        options = {"order": 1 + seed % 5, "tokenizer": "whitespace", "min_count": 1 + seed % 2}
        ours, theirs = (relang.train(lines, backend=name, **options) for name in ("builtin", "kenlm"))
        np.testing.assert_allclose(scores(theirs, test), scores(ours, test), atol=1e-5)


@needs_lmplz
def test_auto_takes_kenlm_unless_it_cannot_give_the_model(monkeypatch):
    monkeypatch.setattr(relang.backends.SRILM, "find", lambda self, program: None)
    assert relang.train("a b c").backend == "kenlm"
    # Counts of counts of 1, 1 and 2 make the second discount 2 - 3 * (1 / 3) * 2 / 1 = 0.
    zero_discount = ["a b b", "c c c", "d d d", *["e"] * 9]
    assert relang.train(zero_discount, 1).backend == "builtin"
    with pytest.raises(relang.BackendError, match="discount of zero"):
        relang.train(zero_discount, 1, backend="kenlm")
    assert relang.train("a b c", smoothing="witten-bell").backend == "builtin"
    with pytest.raises(relang.BackendError, match="only Kneser-Ney"):
        relang.train("a b c", smoothing="witten-bell", backend="kenlm")


@needs_module
@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("lines", [40, 1])
def test_saved_models_and_mixtures_score_the_same_in_the_module(english, smoothing, lines, capfd):
    import kenlm

    model = relang.train([*english[:lines], *AWKWARD], 4, smoothing, "whitespace")
    other = relang.train(english[50:70], 2, tokenizer="whitespace", min_count=2)
    for saved in (model, relang.interpolate([model, other], weights=[2, 1])):
        saved.save("lm.arpa")
        there = [score for line in english[35:] for score, _, _ in kenlm.Model("lm.arpa").full_scores(line)]
        np.testing.assert_allclose(there, scores(relang.load("lm.arpa"), english[35:]), atol=1e-5)
    capfd.readouterr()
    np.testing.assert_allclose(there, scores(relang.load("lm.arpa", backend="kenlm"), english[35:]), atol=1e-5)
    assert capfd.readouterr() == ("", "")


@needs_lmplz
@needs_module
@pytest.mark.parametrize("layout", ["probing", "trie"])
def test_binary_models(english, layout):
    model = relang.train(english[:60])
    model.save("lm.arpa")
    subprocess.run([find_program("build_binary"), layout, "lm.arpa", "lm.bin"], check=True, capture_output=True)
    binary = relang.load("lm.bin", tokenizer="words")
    Path("cut.bin").write_bytes(Path("lm.bin").read_bytes()[:500])
    Path("lm.bin").unlink()
    copy = pickle.loads(pickle.dumps(binary))
    assert copy.vocabulary == model.vocabulary
    np.testing.assert_allclose(scores(copy, english[60:]), scores(model, english[60:]), atol=1e-5)
    with pytest.raises(relang.BackendError, match="ARPA"):
        binary.save("again.arpa")
    with pytest.raises(relang.InputError, match=r"cut\.bin"):
        relang.load("cut.bin")
