import subprocess
from pathlib import Path

import numpy as np
import pytest
from slow_models import context_sums, random_corpus
from toolkits import AWKWARD, needs_lmplz
from toolkits import token_log10_probs as scores

import relang
from relang.files.programs import find_program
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
def test_a_model_that_may_not_fit_in_memory_is_left_to_the_built_in_backend(english, monkeypatch):
    monkeypatch.setattr(relang.backends.SRILM, "find", lambda self, program: None)
    text = english * 10
    assert [relang.train(text, memory=size).backend for size in ("1M", "1G")] == ["builtin", "kenlm"]
    with pytest.raises(relang.BackendError, match="memory="):
        relang.train(text, memory="1M", backend="kenlm")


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
    for seed in range(20):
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
