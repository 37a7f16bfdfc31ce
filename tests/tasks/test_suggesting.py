from itertools import product

import numpy as np
import pytest

import relang
from relang.lm import HybridModel

TEXT = [
    "We met in Berlin, in 1990.",
    "We left NATO; it's a well-known story, and it's long.",
    "They say, it's a well-known place in Berlin!",
    "We met in winter, 1991, and in Bergen.",
]


def train(tokenizer, text=TEXT, **options):
    return relang.train(text, tokenizer=tokenizer, backend="builtin", **options)


@pytest.fixture(scope="module")
def both():
    return HybridModel(train("words"), train("characters"), 0.5)


@pytest.fixture(scope="module", params=["words", "speech", "characters", "characters:cased", "subwords", "letters", ""])
def model(request, both):
    return train(request.param, TEXT * 3) if request.param else both


@pytest.mark.parametrize("prefix", ["", "b", "ab"])
def test_spelled_words_are_those_of_exhaustive_search(prefix):
    text = ["ab a abba", "a ab.", "b bab"]
    characters = train("characters", text, order=3)
    for model in characters, HybridModel(train("words", text), characters, 0.4):
        words = [prefix + "".join(rest) for length in range(6) for rest in product("ab", repeat=length)]
        expected = {}
        for word in filter(None, words):
            ends = model.predict(f"b {word}", None).set_index("token")["log10_prob"][["<space>", ".", "</s>"]]
            expected[word] = model.log10_prob(word, "b ") + np.log10((10**ends).sum())
        found = model.predict("b", 4, prefix=prefix.upper())
        assert found["token"].tolist() == sorted(expected, key=expected.get, reverse=True)[:4]
        assert found["log10_prob"].tolist() == pytest.approx([expected[word] for word in found["token"]], abs=1e-5)


def test_only_whole_words_are_offered(model):
    for context in "We met in Berlin", "We met in", "We left NATO; ":
        table = model.predict(context, 8, prefix="")
        assert table["token"].is_unique and table["log10_prob"].is_monotonic_decreasing
        for words in table["token"].tolist(), model.suggest(f"{context} ", 8):
            assert len(words) == 8
            assert all(word.replace("'", "").replace("-", "").isalpha() and word[0].isalpha() for word in words)
    assert model.suggest("We met 字x") == model.suggest("in 19") == []


def test_a_word_is_finished_across_apostrophes_and_hyphens(model):
    if model.tokenizer.name != "letters":  # It splits words at hyphens.
        assert model.suggest("it's a well-", 1) == model.suggest("it's a well-kn", 1) == ["well-known"]
    assert model.suggest("and it'", 1) == ["it's"]
    assert model.suggest("and it’", 1) == ["it’s"]


def test_typed_capitals_are_kept(model):
    assert model.suggest("We met in Wint", 1) == model.suggest("«Wint", 1) == ["Winter"]
    assert model.suggest("WE MET IN WINT", 1) == ["WINTER"]


def test_a_word_gets_its_usual_capitals(both):
    for model in both, both.word_model, train("characters:cased", TEXT * 3):
        assert model.suggest("a well-known place in berl", 1) == ["Berlin"]
        assert model.suggest("We left ", 1) == model.suggest("We left N", 1) == ["NATO"]
    assert both.suggest("", 1) == ["we"]


@pytest.mark.parametrize("tokenizer", ["words", "characters"])
@pytest.mark.parametrize(
    ("text", "typed", "word"),
    [
        ("προσοχη", "ΠΡΟΣ", "ΠΡΟΣΟΧΗ"),
        ("8eck8at ni8a a8an ki8e mi8an o8e 8eck8at", "8", "8eck8at"),
        ("می\u200cروم", "می\u200c", "می\u200cروم"),
        ("k'utb'al", "kʼ", "kʼutbʼal"),
        ("ve Ankara’nın", "ve Ankara'", "Ankara'nın"),
        ("l'équipe", "L'É", "L'Équipe"),
    ],
)
def test_a_word_goes_on_as_it_was_typed(tokenizer, text, typed, word):
    assert train(tokenizer, [text] * 5).suggest(typed, 1) == [word]


def test_excluded_words_are_never_offered(model):
    first = model.suggest("We met in ", 4)
    assert model.suggest("We met in ", 2, exclude={word.upper() for word in first[:2]}) == first[2:]
    assert "it's" not in model.suggest("it", exclude=["It’s"])


def test_the_word_as_typed_comes_last(both):
    assert both.word_model.suggest("They say, it's a") == ["and", "a"]


def test_an_earlier_sentence_is_no_context(both):
    assert both.suggest("We met in Berlin. ") == both.suggest("in\n") == both.suggest("")


def test_known_only_leaves_out_spelled_and_borrowed_words():
    words = train("words")
    words.borrowed_words = ["bergen"]
    both = HybridModel(words, train("characters"), 0.5)
    assert len(both.suggest("in ber", 5)) == 5
    for model in words, both:
        assert model.suggest("in ber", 5, known_only=True) == ["Berlin"]
        assert model.suggest("in berx", known_only=True) == []
    with pytest.raises(relang.OptionError, match="interpolate"):
        both.character_model.suggest("in ber", known_only=True)


@pytest.mark.parametrize("tokenizer", ["words", "characters"])
def test_an_ideograph_is_a_word(tokenizer):
    model = train(tokenizer, relang.datasets.udhr(["cmn_hans"])["cmn_hans"], order=3)
    assert model.suggest("人人有", 1) == ["权"]


@pytest.mark.parametrize("arguments", [{"text": None}, {"n": 0}, {"exclude": [1]}, {"exclude": 1}])
def test_bad_arguments(both, arguments):
    with pytest.raises(relang.RelangError):
        both.suggest(**arguments)
