import pickle
from pathlib import Path

import numpy as np
import pytest

import relang
from relang.lm import HybridModel
from relang.lm.hybrid import stepper_of
from relang.lm.hybrid.summed_trie import follow, mass, summed_trie, total_mass

pytestmark = pytest.mark.usefixtures("builtin_backend")

GALICIAN = relang.datasets.udhr(["glg"])["glg"].splitlines()
TRAIN, DEV, TEST = GALICIAN[:50], GALICIAN[50:70], GALICIAN[70:]


@pytest.fixture(scope="module")
def words():
    return relang.train(TRAIN, backend="builtin")


@pytest.fixture(scope="module")
def characters():
    return relang.train(TRAIN, 5, tokenizer="characters", backend="builtin")


@pytest.fixture(scope="module")
def both(words, characters):
    return relang.interpolate([words, characters], dev=DEV, progress=False)


@pytest.mark.parametrize("pruned", [False, True])
def test_the_trie_gives_the_probabilities_and_their_sums(words, pruned):
    model = words.prune(700) if pruned else words
    random = np.random.default_rng(0)
    members = random.random(len(model.words)) < 0.7
    members[1] = False
    trie = summed_trie(model.to_backoff(), members)
    history = ["<s>"]
    state = follow(trie, 0, 1)[0]
    for word in model.tokenizer(f"{TRAIN[20]} {DEV[3]}"):
        probs = model.next_probs(history)
        low, high = sorted(random.integers(len(probs) + 1, size=2).tolist())
        assert mass(trie, state, low, high) == pytest.approx((probs * members)[low:high].sum(), 1e-5)
        assert total_mass(trie, state) == pytest.approx(probs @ members, 1e-5)
        token = model.word_ids.get(word, 0)
        state, prob = follow(trie, state, token)
        assert prob == pytest.approx(probs[token], 1e-5)
        history.append(word)


@pytest.mark.parametrize("context", ["", "to", "toda", "toda ", "toda persoa, 12", "xyz", "字", "toda 字x d'"])
def test_the_mixture_is_a_distribution(both, context):
    table = both.predict(context, None)
    unknown = 10 ** both.log10_prob("<unk>", context)
    assert unknown > 0
    assert (10 ** table["log10_prob"]).sum() + unknown == pytest.approx(1, abs=1e-5)
    token, score = table.iloc[0]
    assert both.log10_prob(token, context) == pytest.approx(score)


@pytest.mark.parametrize("word", ["ab", "b", "abb"])
def test_a_word_has_the_mixture_of_its_probabilities(word):
    text = ["ab a ab", "a b ab", "b a", "bb ab", "ba b", "aa"]
    words = relang.train(text, 2, min_count=2)
    characters = relang.train(text, 3, tokenizer="characters")
    of_words = {token: 10 ** words.log10_prob(token, "a") for token in [*words.vocabulary, "<unk>"]}
    from_words = of_words.get(word, 0) + of_words["<unk>"] * 10 ** words.speller.log10_probs([word])[0]
    from_words /= sum(of_words.values())

    def no_letter(context):
        return sum(10 ** characters.log10_prob(token, context) for token in (" ", "</s>"))

    from_characters = 10 ** characters.log10_prob(word, "a ") * no_letter(f"a {word}")
    expected = 0.3 * (1 - no_letter("a ")) * from_words + 0.7 * from_characters
    found = dict(HybridModel(words, characters, 0.3).predict("a", 30, prefix="").to_numpy())
    assert 10 ** found[word] == pytest.approx(expected, 1e-5)


def test_without_words_it_is_the_character_model(words, characters):
    found = HybridModel(words, characters, 0).score_sentences(TEST)["log10_prob"]
    np.testing.assert_allclose(found, characters.score_sentences(TEST)["log10_prob"], 1e-6)


def test_a_word_model_alone_gives_its_sentences_their_probabilities():
    model = relang.train(["a ab, 12", "ab a.", "b a", "c ab", "d a"], 2, min_count=2)
    stepper = stepper_of(model)
    probs = stepper.read(stepper.ids_of(["<s>", *"ab", "<space>", "a", "</s>"]))[1]
    spelled = 10 ** model.speller.log10_probs(["ab", "a"])
    first = 10 ** model.log10_prob("ab") + 10 ** model.log10_prob("<unk>") * spelled[0]
    second = 10 ** model.log10_prob("a", "ab") + 10 ** model.log10_prob("<unk>", "ab") * spelled[1]
    assert probs.prod() == pytest.approx(first * second * 10 ** model.log10_prob("</s>", "ab a"), 1e-5)


def test_the_fitted_weight_is_the_likeliest_and_beats_both_parts(both, words, characters):
    def likelihood(weight):
        return HybridModel(words, characters, weight).evaluate(DEV)["log10_prob"]

    weight = both.word_weight
    assert likelihood(weight) > max(likelihood(weight - 0.02), likelihood(weight + 0.02))
    table = relang.compare({"words": words, "characters": characters, "both": both}, TEST)
    assert table["perplexity"].idxmin() == "both"


def test_it_is_the_same_saved_and_pickled(both):
    both.save("both.relang")
    for copy in relang.load("both.relang"), pickle.loads(pickle.dumps(both)):
        assert copy.score(TEST[0]) == pytest.approx(both.score(TEST[0]), 1e-7)
        assert copy.suggest("toda p") == both.suggest("toda p")
    with pytest.raises(relang.OptionError, match=r"\.relang"):
        both.save("both.arpa")


def test_pruning_shares_the_limit(both):
    pruned = both.prune(2000)
    assert sum(part.ngrams.sum() for part in pruned.parts.values()) == 2000
    assert pruned.word_weight == both.word_weight
    assert pruned.word_model.vocabulary == both.word_model.vocabulary


def test_samples_see_the_whole_history():
    words = relang.train(["aaaaaaaa b", "caaaaaaa d"] * 50)
    both = HybridModel(words, relang.train(["aaaaaaaa b", "caaaaaaa d"] * 50, 2, tokenizer="characters"), 1)
    assert {sample[:10] for sample in both.sample(10, context="caaaaaaa ") if len(sample) > 9} == {"caaaaaaa d"}


def test_other_units_are_refused(words, characters, both):
    def pieces(line):
        return [piece for word in line.split() for piece in ([f"{word[:2]}@@", word[2:]] if word[2:] else [word])]

    subwords = relang.train(TRAIN, tokenizer=pieces)
    for arguments in (characters, words, 0.5), (words, both, 0.5), (subwords, characters, 0.5), (words, characters, 2):
        with pytest.raises(relang.OptionError):
            HybridModel(*arguments)


def test_every_vocabulary_is_sorted_as_the_ranges_of_words_need(words):
    arpa = "\\data\\\nngram 1=5\n\n\\1-grams:\n-1 z\n-1 é\n-99 <s>\n-1 a\n-1 </s>\n\n\\end\\\n"
    Path("other.arpa").write_text(arpa, encoding="utf-8")
    other = relang.load("other.arpa", tokenizer="words")
    cut = relang.train(TRAIN, max_words=50, memory="100M")
    for model in words, other, cut, relang.interpolate([words, other], weights=[1, 1]):
        vocabulary = list(model.to_backoff().words[3:])
        assert vocabulary == sorted(vocabulary)
