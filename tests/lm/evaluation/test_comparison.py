import math
import pickle
from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from slow_models import SlowModel, random_corpus

import relang
from relang.files.programs import find_program
from relang.lm import NgramModel
from relang.lm.evaluation.held_out import HeldOut
from relang.lm.spelling import Speller
from relang.text import tokenizer_from_data

pytestmark = pytest.mark.usefixtures("builtin_backend")

GALICIAN = relang.datasets.udhr(["glg"])["glg"].splitlines()
TRAIN, DEV, TEST = GALICIAN[0::2], GALICIAN[1::4], GALICIAN[3::4]


@pytest.fixture(scope="module")
def units():
    return {
        name: relang.train(TRAIN, 4, tokenizer=name, backend="builtin") for name in ("words", "subwords", "characters")
    }


def test_the_figure_is_the_cost_with_spelling_and_the_best_factor():
    train, dev, test = ["la casa es blanca", "la cosa es", "es la masa"], ["la mesa es", "es la casa"], ["la sala es"]
    words = SlowModel(train, 2, "kneser-ney")
    unseen = [f"unseen{i}" for i in range(9 * len(set("".join(train)) - {" "}))]
    letters = SlowModel([" ".join(word) for word in set(" ".join(train).split())], 5, "witten-bell", unseen)

    def bits(lines, log_factor):
        total, factor = 0, math.exp(log_factor)
        for line in lines:
            tokens = ["<s>", *line.split(), "</s>"]
            for before, word in pairwise(tokens):
                unknown = words.prob((before,), "<unk>")
                spelled = 10 ** sum(letters.log10_probs(" ".join(word)))
                prob = words.prob((before,), word) if word in words.words else factor * unknown * spelled
                total -= math.log2(prob / (1 - unknown + factor * unknown))
        return total

    for given, fitted_on in (dev, dev), (None, test):
        cost = bits(test, minimize_scalar(lambda x, lines=fitted_on: bits(lines, x), bounds=(-9, 9)).x)
        row = relang.compare([relang.train(train, 2)], test, dev=given).iloc[0]
        assert row["perplexity"] == pytest.approx(2 ** (cost / 4), rel=1e-4)
        assert row["bits_per_character"] == pytest.approx(cost / len("la sala es\n"), rel=1e-4)


def test_the_speller_is_a_distribution():
    speller = Speller(["ab", "b", "bb"])
    strings = [""]
    for string in strings:
        strings += [string + letter for letter in "ab" if len(string) < 9]
    assert 0.5 < (10 ** speller.log10_probs(strings)).sum() < 1


def test_the_unseen_letters_share_what_the_letter_model_leaves_them():
    letters = SlowModel(["a b"], 5, "witten-bell", [f"unseen{i}" for i in range(18)])
    # One letter from each range of Unicode stands for all of it, and the block of "a" is ASCII.
    sizes = {"z": 128, "ж": 1_920, "字": 63_488, "😀": 0x100000}
    total = list(sizes.values()) @ 10 ** Speller(["ab"]).log10_probs(["a" + letter for letter in sizes])
    assert total == pytest.approx(19 * 10 ** sum(letters.log10_probs("a z")))


@pytest.mark.parametrize("smoothing", relang.lm.ngrams.SMOOTHINGS)
def test_the_one_word_model_does_not_win(smoothing):
    models = {"one word": relang.train("a", smoothing=smoothing), "many": relang.train(TRAIN, smoothing=smoothing)}
    assert models["one word"].perplexity(TEST) < models["many"].perplexity(TEST)
    assert relang.compare(models, TEST)["perplexity"].idxmin() == "many"


def test_a_row_is_the_same_alone_and_in_company(units):
    models = units | {"few words": relang.train(TRAIN, min_count=2), "es": relang.train("Toda persona tiene 3")}
    together = relang.compare(models, TEST)
    for name, model in models.items():
        assert relang.compare({name: model}, TEST).iloc[0].equals(together.loc[name])
    # All rows have the same numbers of words and of characters.
    characters_per_word = np.log2(together["perplexity"]) / together["bits_per_character"]
    np.testing.assert_allclose(characters_per_word, characters_per_word.iloc[0])


def test_the_figure_does_not_measure_unk():
    models = {"all": relang.train(TRAIN), "few words": relang.train(TRAIN, min_count=2)}
    assert models["few words"].perplexity(TEST) < 0.5 * models["all"].perplexity(TEST)
    table = relang.compare(models, TEST, spelling=TRAIN)["perplexity"]
    assert abs(np.log(table["few words"] / table["all"])) < 0.4


@pytest.mark.parametrize("name", ["few.arpa", "few.relang"])
def test_a_cut_model_compares_the_same_in_memory_pickled_and_loaded(name):
    model = relang.train(TRAIN, min_count=2)
    model.save(name)
    listed = relang.train(TRAIN, vocabulary=model.vocabulary)
    figures = relang.compare([model, pickle.loads(pickle.dumps(model)), relang.load(name), listed], TEST)["perplexity"]
    assert figures.tolist() == pytest.approx([figures[0]] * 4, rel=1e-4)


def test_spelling_from_the_training_text_changes_only_the_spelling_of_cut_models(units):
    few = relang.train(TRAIN, min_count=2)
    own, given = (relang.compare([few], TEST, spelling=text).iloc[0] for text in (None, TRAIN))
    assert given["spelling_bits"] < 0.8 * own["spelling_bits"]
    assert given["ngram_bits"] == pytest.approx(own["ngram_bits"])
    assert relang.compare(units, TEST, spelling=TRAIN).equals(relang.compare(units, TEST))


def test_a_borrowing_is_taken_as_a_model_and_beats_one_of_few_words():
    borrowed = relang.borrow(TRAIN, related=relang.datasets.udhr(["por_PT"]), dev=DEV, progress=False)
    models = {"few words": relang.train(TRAIN, min_count=2), "baseline": borrowed.baseline, "borrowed": borrowed}
    assert relang.compare(models, TEST)["perplexity"].idxmin() == "borrowed"
    assert relang.interpolate(models, dev=DEV).parts["borrowed"] is borrowed.model


@pytest.mark.parametrize("min_count", [1, 2])
def test_a_saved_mixture_has_the_figure_of_the_one_in_memory(min_count):
    relang.train(TRAIN, min_count=min_count).save("own.arpa")
    own = relang.load("own.arpa")
    mix = relang.interpolate([own, relang.train(relang.datasets.udhr(["por_PT"])["por_PT"])], dev=DEV)
    mix.save("mix.arpa")
    alone, in_memory, saved = relang.compare([own, mix, relang.load("mix.arpa")], TEST)["perplexity"]
    assert saved == pytest.approx(in_memory, rel=0.03) and in_memory < alone


def test_case_and_digits_cost_nothing_in_any_unit(units):
    plain = relang.compare(units, ["artigo 1 da lei 2.", "7"])
    assert plain.equals(relang.compare(units, ["ARTIGO 1.948,5 da Lei ٣٠.", "77"]))
    without = relang.compare(units, ["artigo da lei.", "7"])
    assert (plain["perplexity"] ** 9 > without["perplexity"] ** 7).all()


def test_a_character_model_is_a_distribution_around_a_number():
    model = relang.train(["a 12 b", "a 3", "45a"], 3, tokenizer="characters")

    def prob(line, place):
        return 10 ** HeldOut([line], model.tokenizer).scores(model).unscaled[place]

    assert prob("a 9", 3) == pytest.approx(sum(10 ** model.log10_prob(digit, "a ") for digit in "12345"))
    unknown = HeldOut(["a 9"], model.tokenizer).scores(model).unknown_probs[4]
    assert unknown + sum(prob("a 9" + rest, 4) for rest in ("", "a", "b", " a")) == pytest.approx(1)


def test_an_unseen_character_is_paid_for_in_any_unit(units):
    costs = [np.log2(relang.compare(units, f"toda {letter}", dev=DEV)["perplexity"]) * 3 for letter in "ж字"]
    # A letter of two bytes is one of 1,920, and one of three bytes is one of 63,488.
    np.testing.assert_allclose(costs[1] - costs[0], np.log2(63_488 / 1_920))


def test_subword_models_that_were_trained_apart(units):
    other = relang.train(TEST, tokenizer="subwords")
    assert relang.compare([units["subwords"], other], TEST)["perplexity"].idxmin() == 1


@pytest.mark.parametrize("name", ["speech", "letters", "whitespace", "characters:cased", str.split])
def test_a_tokenizer_that_keeps_another_text_is_compared_only_with_its_like(units, name):
    model = relang.train(TRAIN, tokenizer=name)
    with pytest.raises(relang.OptionError, match="keep different parts"):
        relang.compare([units["words"], model], TEST)
    table = relang.compare([model, relang.train(TRAIN[:5], tokenizer=name)], TEST)
    assert table["perplexity"].idxmin() == 0 and 1 < table["bits_per_character"][0] < 5


def test_a_model_of_text_that_was_tokenized_beforehand(units):
    def tokenized(lines):
        return [" ".join(units["words"].tokenizer(line)) for line in lines]

    models = {**units, "other tool": relang.train(tokenized(TRAIN), 4, tokenizer="whitespace")}
    for table in relang.compare(models, TEST, tokenizer="words"), relang.compare(models, tokenized(TEST)):
        assert table["perplexity"]["other tool"] == pytest.approx(table["perplexity"]["words"])
    assert relang.compare(models, TEST, tokenizer="words")[:3].equals(relang.compare(units, TEST))


def test_a_closed_vocabulary_shares_the_unknown_mass():
    models = [relang.train("a b", 1), relang.train("a c d", 1)]
    table = relang.compare(models, "a c e", vocabulary="a b c d e")
    slow = SlowModel(["a b"], 1, "kneser-ney").log10_probs("a c e")
    # The first model lacks c, d and e, which share with <unk> itself.
    assert table["perplexity"][0] == pytest.approx(10 ** -((sum(slow) - 2 * np.log10(4)) / 4))
    assert relang.compare(models, "a c e", oov="skip")["tokens"].tolist() == [2, 2]
    with pytest.raises(relang.OptionError, match="dev="):
        relang.compare(models, "a", dev="a", vocabulary="a")


@pytest.mark.parametrize("context", ["", "t0", "t1 t0", "t5 t0", "new"])
def test_a_model_is_a_distribution_over_a_given_vocabulary(context):
    model = relang.train(random_corpus(0, 60, 9), tokenizer="whitespace")
    vocabulary = {"t0", "t2", "lacked"}
    place, total = len(context.split()) + 1, 0
    for word in [*vocabulary, "t7", ""]:  # t7 stands for all words outside, and "" for the sentence's end.
        if context or word:
            text = relang.lm.tokens.encode(f"{context} {word}", model.tokenizer)
            total += 10 ** model.log10_probs(text, vocabulary)[place]
    assert total == pytest.approx(1 if context else 1 - 10 ** model.score(""))


def test_a_model_of_format_1_compares_and_mixes_with_a_new_one():
    new = relang.train(TRAIN)
    old = NgramModel(new.to_backoff(), tokenizer_from_data("words"))
    assert old.tokenizer != new.tokenizer
    mix = relang.interpolate([old, new], dev=DEV)
    np.testing.assert_allclose(relang.compare([old, mix], TEST)["perplexity"], relang.compare([new], TEST).iloc[0, 0])
    assert relang.compare([old, new], TEST, oov="skip")["tokens"].nunique() == 1


def test_a_kenlm_binary_does_what_its_model_does(monkeypatch):
    pytest.importorskip("kenlm")
    if not find_program("build_binary"):
        pytest.skip("needs KenLM's build_binary")
    model, other = relang.train(TRAIN), relang.train(DEV[:3])
    model.save("model.klm")
    binary, words = relang.load("model.klm"), sorted(other.vocabulary)
    mixtures = [relang.interpolate([one, other], dev=DEV[3:], vocabulary=words) for one in (model, binary)]
    for options in {}, {"vocabulary": words}, {"vocabulary": words, "oov": "skip"}:
        figures = relang.compare([model, binary, *mixtures], TEST[:2], **options)["perplexity"]
        np.testing.assert_allclose(figures[::2], figures[1::2], rtol=1e-4)
    assert binary.score(TEST[0]) == pytest.approx(model.score(TEST[0]), rel=1e-5)
    assert binary.predict("toda persoa", 1)["token"][0] == "ten" and binary.sample(max_tokens=5) == model.sample(
        max_tokens=5
    )
    with pytest.raises(relang.RelangError, match="ARPA"):
        mixtures[1].save("mix.arpa")
    monkeypatch.setattr(relang.lm.distribution, "_MAX_PAIRS", 100)
    with pytest.raises(relang.LimitError, match="ARPA"):
        relang.compare([binary], TEST, vocabulary=words)


@pytest.mark.parametrize("tokenizer", ["words", "characters", "subwords"])
def test_sentence_markers_in_the_text_change_no_figure_in_any_unit(tokenizer):
    marked_train, marked_test = ([f"<s> {line} </s>" for line in lines] for lines in (TRAIN, TEST))
    plain, marked = (relang.train(lines, 3, tokenizer=tokenizer) for lines in (TRAIN, marked_train))
    assert relang.compare([plain], TEST).equals(relang.compare([marked], marked_test))
    assert plain.score(marked_test[0]) == plain.score(TEST[0])
    assert plain.evaluate("toda <unk> persoa")["oovs"] == 1
    assert plain.tokenizer.join(plain.tokenizer("toda <unk> persoa")) == "toda <unk> persoa"
