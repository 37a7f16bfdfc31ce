import multiprocessing
import pickle
import subprocess
import sys
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from slow_models import SlowModel

import relang

pytestmark = pytest.mark.usefixtures("builtin_backend")


def test_unknown_words_are_counted_and_scored_or_skipped():
    model = relang.train("a car is parked")
    scores = np.array(SlowModel(["a car is parked"], 3, "kneser-ney").log10_probs("a motorcycle sits"))
    result = model.evaluate("a motorcycle sits")
    assert result[["sentences", "tokens", "oovs", "oov_rate"]].tolist() == [1, 4, 2, 2 / 3]
    assert model.perplexity("a motorcycle sits") == pytest.approx(10 ** -scores.mean())
    assert model.perplexity("a motorcycle sits", oov="skip") == pytest.approx(10 ** -scores[[0, 3]].mean())
    assert np.isfinite(model.perplexity("only unknown words", oov="skip"))


@pytest.mark.parametrize("tokenizer", ["words", "letters"])
def test_rows_stay_in_step_with_lines_across_batches(tokenizer, monkeypatch):
    model, lines = relang.train("a b", tokenizer=tokenizer), ["", "a b", " ", "b\u2028a", "c", ""]
    monkeypatch.setattr(relang.text.reading.corpus, "_BLOCK_CHARACTERS", 1)
    whole = model.score_sentences(lines)
    model._batch_size = 10
    assert model.score_sentences(lines).equals(whole)
    assert whole["sentence"].tolist() == lines
    assert (whole["tokens"] > 1).tolist() == [False, True, False, True, True, False]
    sums = model.score_tokens(lines).groupby("sentence")["log10_prob"].sum()
    np.testing.assert_allclose(sums, whole["log10_prob"])


def test_nothing_to_score():
    model, generator = relang.train("a"), iter(["a"])
    assert model.score_sentences([]).empty and model.score_tokens("").empty
    model.perplexity(generator)
    with pytest.raises(relang.InputError, match="generator that was read before"):
        model.perplexity(generator)


def test_a_pickle_holds_the_model_and_not_its_file():
    relang.train("Uno, dos y tres.").save("lm")
    model = relang.load("lm", backend="builtin")
    Path("lm").unlink()
    copy = pickle.loads(pickle.dumps(relang.interpolate([model], weights=[1])))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(copy.perplexity, "DOS y uno").result() == pytest.approx(model.perplexity("dos y uno"))


@pytest.mark.parametrize(
    "options",
    [{"order": 0}, {"order": 11}, {"order": 2.5}, {"smoothing": "kn"}, {"tokenizer": "x"}, {"min_count": (1, 3, 2)}],
)
def test_bad_options_are_named(options):
    with pytest.raises(relang.OptionError, match=next(iter(options))):
        relang.train("a", **options)


@pytest.mark.parametrize("tokenizer", ["words", "characters"])
def test_an_empty_line_is_the_empty_sentence_and_does_not_win_a_rescoring(tokenizer):
    model = relang.train(["la comisión", "la casa"] * 20, 6, tokenizer=tokenizer)
    table = model.score_sentences(["la comisión", ""])
    assert table["log10_prob"][1] == pytest.approx(model.to_backoff().score(np.array([1, 2]))[1])
    assert table["log10_prob"].idxmax() == 0
    assert model.perplexity(["la comisión", ""]) == model.perplexity(["la comisión"])


def test_a_model_is_not_saved_over_its_corpus_or_under_a_wrong_ending():
    Path("dev.txt").write_text("a b\n")
    mix = relang.interpolate([relang.train("a b")], dev=Path("dev.txt"))
    for model in (mix, mix.prune(threshold=1e-3)):
        with pytest.raises(relang.OutputError, match="also an input"):
            model.save("dev.txt")
    with pytest.raises(relang.OptionError, match="PNG"):
        mix.save("mix.png")


@pytest.mark.parametrize(
    "corpus", [relang.text.read_lines, lambda path: {"a": path}.values(), lambda path: deque([path])]
)
def test_a_corpus_is_known_as_an_input_in_any_container(corpus):
    path = Path("corpus.txt")
    path.write_text("uno dos\n")
    model = relang.train(corpus(path))
    for result in model, relang.interpolate({"a": model}.values(), weights=[1]):
        with pytest.raises(relang.OutputError, match="also an input"):
            result.save(path)


@pytest.mark.parametrize("name", ["model.arpa", "model.arpa.gz", "model.relang"])
def test_a_model_is_not_taken_for_a_corpus(name):
    relang.train("uno dos").save(name)
    with pytest.raises(relang.InputError, match="is a language model"):
        relang.train(Path(name))


@pytest.mark.parametrize("index", [["b", "a"], [7, 7], pd.MultiIndex.from_tuples([("x", 1), ("x", 2)])])
def test_a_series_keeps_its_index(index):
    model = relang.train("a b")
    sentences = pd.Series(["a b", "b"], index)
    assert model.score_sentences(sentences).index.equals(sentences.index)
    first, second = sentences.index
    assert model.score_tokens(sentences)["sentence"].tolist() == [first] * 3 + [second] * 2


def test_the_name_of_a_dictionary_points_to_export():
    with pytest.raises(relang.OptionError, match="export"):
        relang.train("a b").save("main.dic")


def test_scoring_a_corpus_loads_neither_pandas_nor_scipys_algorithms():
    relang.train("a b").save("m.relang")
    code = "import sys, relang; relang.load('m.relang').perplexity('a b'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"pandas", "scipy.linalg", "scipy.sparse"}.isdisjoint(modules)
