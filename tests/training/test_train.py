"""`train`: its vocabulary, its cut-offs and its settings."""

import os
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from slow_models import SlowModel, random_corpus
from toolkits import AWKWARD, token_log10_probs

import relang
from relang.lm.ngrams import SMOOTHINGS
from relang.text import get_tokenizer, learn_tokenizer


@pytest.fixture(scope="module")
def english():
    return relang.datasets.udhr(["eng"])["eng"].splitlines()


def listed_ngrams(model):
    table = model.to_backoff()
    return {tuple(table.words[i] for i in row) for level in range(1, table.order) for row in table.index.ngrams(level)}


def test_max_words_keeps_the_commonest_and_breaks_ties_by_spelling():
    corpus = ["d c b a", "d c b", "d e"]
    assert relang.train(corpus, max_words=2).vocabulary == relang.train(corpus[::-1], max_words=2).vocabulary == {*"db"}
    assert relang.train(corpus, max_words=99).vocabulary == {*"abcde"}
    assert relang.train(corpus, max_words=4, min_count=2).vocabulary == {*"bcd"}
    with pytest.raises(relang.OptionError, match="either"):
        relang.train(corpus, vocabulary=["a"], max_words=2)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_other_words_are_smoothed_as_one_word_that_is_then_added_to_unk(smoothing):
    lines = random_corpus(5, 80, 30)
    model = relang.train(lines, 3, smoothing, "whitespace", max_words=12, backend="builtin")

    def known(line):
        return [word if word in model.vocabulary else "other" for word in line.split()]

    slow = SlowModel([" ".join(known(line)) for line in lines], 3, smoothing)
    for line in random_corpus(6, 10, 30):
        tokens = ("<s>", *known(line), "</s>")
        contexts = [(tokens[max(0, i - 2) : i], tokens[i]) for i in range(1, len(tokens))]
        expected = [slow.prob(h, word) + (word == "other") * slow.prob(h, "<unk>") for h, word in contexts]
        np.testing.assert_allclose(10 ** token_log10_probs(model, [line]), expected, rtol=1e-9)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_cut_offs_drop_just_the_rarer_ngrams(smoothing):
    lines = random_corpus(1, 150, 12)
    sentences = [("<s>", *line.split(), "</s>") for line in lines]
    counts = Counter(tokens[i : i + n] for tokens in sentences for n in (2, 3, 4) for i in range(len(tokens) - n + 1))
    model = relang.train(lines, 4, smoothing, "whitespace", min_count=(1, 2, 3))
    assert listed_ngrams(model) == {ngram for ngram, count in counts.items() if count >= min(len(ngram), 3)}


def test_a_vocabulary_of_characters_need_not_name_the_space(english):
    model = relang.train(english[:20], 3, tokenizer="characters", vocabulary=list("abcdefghijklmnopqrstuvwxyz"))
    assert model.evaluate("all are free")["oovs"] == 0


@pytest.mark.parametrize("name", ["words", "characters", "letters"])
def test_the_default_order_follows_the_unit(name):
    assert relang.train("a b", tokenizer=name).order == get_tokenizer(name).default_order


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"order": 2, "smoothing": "good-turing", "min_count": (2, 2)},
        {"vocabulary": "The of 1948 zebra"},
        {"vocabulary": ["the", "<s>x", "of"], "tokenizer": "whitespace", "min_count": 2},
        {"max_words": 40, "tokenizer": "speech"},
        {"tokenizer": "characters", "order": 4, "vocabulary": list("aeiou")},
        {"tokenizer": "subwords", "order": 3},
        {"tokenizer": learn_tokenizer("Kapıyı açtı, ışık yandı.")},
        {"tokenizer": lambda line: line.split("e")},
    ],
)
def test_settings_give_the_model_again_also_after_loading(english, options, builtin_backend):
    corpus, test = [*english[:40], *AWKWARD], [*english[40:50], "IŞIK"]
    model = relang.train(corpus, **options)
    model.save("lm.relang")
    loaded = relang.load("lm.relang", tokenizer=model.tokenizer.function)
    for settings in (model.settings, loaded.settings):
        again = relang.train(corpus, **settings)
        assert (again.vocabulary, again.tokenizer) == (model.vocabulary, model.tokenizer)
        np.testing.assert_array_equal(token_log10_probs(again, test), token_log10_probs(model, test))


def test_a_bad_vocabulary_fails_before_the_corpus_is_read():
    corpus = iter(["a b"])
    with pytest.raises(relang.InputError, match="absent"):
        relang.train(corpus, vocabulary=Path("absent.txt"))
    assert list(corpus) == ["a b"]


def test_a_model_is_not_saved_over_its_corpus_or_its_vocabulary():
    for name in ("corpus", "words"):
        Path(name).write_text("a b")
    model = relang.train(Path("corpus"), vocabulary=Path("words"))
    for name in ("corpus", "words"):
        with pytest.raises(relang.OutputError, match="also an input"):
            model.save(name)


def test_a_vocabulary_that_can_be_read_only_once():
    reading, writing = os.pipe()
    os.write(writing, b"a\nc\n")
    os.close(writing)
    for vocabulary in (Path(f"/dev/fd/{reading}"), iter(["a", "c"])):
        assert relang.train("a b", vocabulary=vocabulary).vocabulary == {"a", "c"}
    os.close(reading)
