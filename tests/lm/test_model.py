import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from slow_models import SlowModel, random_corpus

import relang


def test_unknown_words_are_counted_and_scored_or_skipped():
    model = relang.train("a car is parked")
    scores = np.array(SlowModel(["a car is parked"], 3, "kneser-ney").log10_probs("a motorcycle sits"))
    result = model.evaluate("a motorcycle sits")
    assert result[["sentences", "tokens", "oovs", "oov_rate"]].tolist() == [1, 4, 2, 2 / 3]
    assert model.perplexity("a motorcycle sits") == pytest.approx(10 ** -scores.mean())
    assert model.perplexity("a motorcycle sits", oov="skip") == pytest.approx(10 ** -scores[[0, 3]].mean())
    assert np.isfinite(model.perplexity("only unknown words", oov="skip"))


@pytest.mark.parametrize("tokenizer", ["words", "letters"])
def test_rows_stay_in_step_with_lines_across_batches(tokenizer):
    model, lines = relang.train("a b", tokenizer=tokenizer), ["", "a b", " ", "b\u2028a", "c", ""]
    whole = model.score_sentences(lines)
    model._batch_size = 10
    assert model.score_sentences(lines).equals(whole)
    assert whole["sentence"].tolist() == lines
    assert (whole["tokens"] > 0).tolist() == [False, True, False, True, True, False]
    sums = model.score_tokens(lines).groupby("sentence")["log10_prob"].sum()
    np.testing.assert_allclose(sums, whole["log10_prob"][[1, 3, 4]])
    assert sums.index.tolist() == [1, 3, 4]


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


@pytest.mark.parametrize("smoothing", relang.lm.SMOOTHINGS)
def test_the_one_word_model_does_not_win(smoothing):
    corpora = {"one word": ["t0"], "many": random_corpus(0, 1000, 300)}
    models = {name: relang.train(c, smoothing=smoothing, tokenizer="whitespace") for name, c in corpora.items()}
    test = random_corpus(1, 100, 400)
    assert models["one word"].perplexity(test) < models["many"].perplexity(test)
    table = relang.compare(models, test)
    assert table["perplexity"].idxmin() == "many" and table["tokens"].nunique() == 1


def test_compare_shares_the_unknown_mass():
    table = relang.compare([relang.train("a b", 1), relang.train("a c d", 1)], "a c e")
    slow = SlowModel(["a b"], 1, "kneser-ney").log10_probs("a c e")
    # The first model lacks c, d and e, which share with <unk> itself.
    assert table["perplexity"][0] == pytest.approx(10 ** -((sum(slow) - 2 * np.log10(4)) / 4))
    assert relang.compare([relang.train("a b"), relang.train("a c d")], "a c e", oov="skip")["tokens"].tolist() == [
        2,
        2,
    ]


@pytest.mark.parametrize("context", ["", "t0", "t1 t0", "t5 t0", "new"])
def test_a_model_is_a_distribution_over_a_given_vocabulary(context):
    model = relang.train(random_corpus(0, 60, 9), tokenizer="whitespace")
    vocabulary = {"t0", "t2", "lacked"}
    place, total = len(context.split()) + 1, 0
    for word in [*vocabulary, "t7", ""]:  # t7 stands for all words outside, and "" for the sentence's end.
        if context or word:
            text = relang.lm.encode(f"{context} {word}", model.tokenizer)
            total += 10 ** model.log10_probs(text, vocabulary)[place]
    end_at_once = 10 ** model.to_backoff().score(np.array([1, 2]))[1]
    assert total == pytest.approx(1 if context else 1 - end_at_once)


def test_models_with_different_tokenizers_need_one_named():
    models = {"a": relang.train("a"), "b": relang.train("a", tokenizer="whitespace")}
    with pytest.raises(relang.OptionError, match="'b' has 'whitespace'"):
        relang.compare(models, "a")
    assert relang.compare(models, "A", tokenizer="words")["oovs"].tolist() == [0, 0]
