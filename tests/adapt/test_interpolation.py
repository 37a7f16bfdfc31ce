import pickle

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from slow_models import SlowModel, context_sums, random_corpus

import relang
from relang.lm import NgramModel
from relang.lm.ngrams import SMOOTHINGS
from relang.lm.ngrams.backoff import normalised
from relang.lm.tokens import UNK

pytestmark = pytest.mark.usefixtures("builtin_backend")


def train(lines, order=3, **options):
    return relang.train(lines, order, tokenizer="whitespace", **options)


def known_word_probs(model, line):
    """Each word's probability among the model's own words; 0 if it is not one of them."""
    words = [*line.split(), "</s>"]
    for place, word in enumerate(words):
        probs = 10 ** model.predict(" ".join(words[:place]), None).set_index("token")["log10_prob"]
        yield probs.get(word, 0) / probs.sum()


def test_scores_are_weighted_sums_over_the_joint_vocabulary():
    mix = relang.interpolate({"x": train("a b", 2), "y": train("a c d", 3)}, weights={"y": 1, "x": 3})
    x = 10 ** np.array(SlowModel(["a b"], 2, "kneser-ney").log10_probs("a c b z")) / [1, 3, 1, 3, 1]
    y = 10 ** np.array(SlowModel(["a c d"], 3, "kneser-ney").log10_probs("a c b z")) / [1, 1, 2, 2, 1]
    np.testing.assert_allclose(10 ** mix.score_tokens("a c b z")["log10_prob"], 0.75 * x + 0.25 * y)
    assert mix.weights.to_dict() == {"x": 0.75, "y": 0.25}


@pytest.mark.parametrize("seed", range(6))
def test_fitted_mixtures(seed):
    corpora = [random_corpus(seed, 30, 10), random_corpus(seed + 50, 60, 25)]
    parts = {
        "a": train(corpora[0], 2),
        "b": train(corpora[1], 4, smoothing=SMOOTHINGS[seed % 3], min_count=1 + seed % 2),
    }
    dev = random_corpus(seed + 99, 10, 30)
    mix = relang.interpolate(parts, dev=dev)
    known = [
        [token in part.vocabulary | {"</s>"} for token in mix.score_tokens(dev)["token"]] for part in parts.values()
    ]
    probs = np.array([[p for line in dev for p in known_word_probs(part, line)] for part in parts.values()])
    probs = probs[:, np.any(known, axis=0)]
    search = minimize_scalar(lambda w: -np.log([w, 1 - w] @ probs).sum(), bounds=(0, 1))
    assert mix.weights["a"] == pytest.approx(search.x, abs=1e-3)
    mix.save("mix.arpa")
    saved = relang.load("mix.arpa")
    np.testing.assert_allclose(context_sums(saved), 1, atol=1e-5)
    assert all((rows >= 0).all() for rows in saved.to_backoff().index.suffixes)


def test_the_saved_file_is_exact_for_listed_ngrams():
    lines = random_corpus(0, 20, 10)
    train(lines, 3).save("a")
    train(random_corpus(1, 20, 20), 2).save("b")
    inner = relang.interpolate([relang.load("a"), relang.load("b")], weights=[1, 1])
    mix = relang.interpolate([inner, train("other words")], weights=[3, 1])
    mix.save("mix")
    exact, saved = mix.score_tokens(lines), relang.load("mix").score_tokens(lines)
    np.testing.assert_allclose(saved["log10_prob"], exact["log10_prob"], atol=1e-5)


def test_two_halves_get_equal_weights():
    lines = random_corpus(0, 3000, 3000)
    weights = relang.interpolate([train(lines[:1000]), train(lines[1000:2000])], dev=lines[2000:]).weights
    np.testing.assert_allclose(weights, 0.5, atol=0.06)


def test_a_model_its_copy_and_an_unrelated_one():
    model = train(random_corpus(0, 200, 20))
    weights = relang.interpolate([model, model, train("x y z")], dev=random_corpus(1, 50, 20)).weights
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
    assert weights[0] == pytest.approx(weights[1]) and weights[2] < 0.1


@pytest.mark.parametrize("weights", [None, [1], [1, -1], [0, 0], [1, np.nan], {"a": 1}, "ab"])
def test_bad_weights(weights):
    with pytest.raises(relang.OptionError, match="weights="):
        relang.interpolate([train("a"), train("b")], weights=weights)


def test_names_stay_text_in_a_notebook():
    assert "<b>" not in relang.interpolate({"<b>x": train("a")}, weights=[1])._repr_html_()


def test_weights_do_not_follow_what_a_part_gives_unk():
    lines = relang.datasets.udhr(["glg"])["glg"].splitlines()
    a, b = relang.train(lines[0::3], 1), relang.train(lines[1::3], 1)
    table = a.to_backoff()
    unigrams = table.probs[0].copy()
    unigrams[UNK] = 0  # Half of all the probability.
    generous = NgramModel(normalised(table.words, table.index, [unigrams]), a.tokenizer)
    weights = [relang.interpolate([first, b], dev=lines[2::3]).weights for first in (a, generous)]
    np.testing.assert_allclose(*weights, atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_a_given_vocabulary(seed):
    lines, words = random_corpus(seed, 40, 12), ["t0", "t2", "t3", "t15", "new"]
    parts = [train(lines, 3, min_count=1 + seed % 2), train(random_corpus(seed + 9, 40, 20), 2)]
    mix = relang.interpolate(parts, weights=[2, 1], vocabulary=words)
    assert mix.vocabulary == set(words)
    outside = sorted(parts[0].vocabulary - set(words)), sorted(parts[1].vocabulary - set(words))
    expected = sum(
        weight * sum(10 ** part.log10_prob(word, "t0") for word in others)
        + weight * 10 ** part.log10_prob("<unk>", "t0") / (1 + len(set(words) - part.vocabulary))
        for part, others, weight in zip(parts, outside, (2 / 3, 1 / 3), strict=True)
    )
    assert 10 ** mix.log10_prob("t1", "t0") == pytest.approx(expected)
    assert expected + (10 ** mix.predict("t0", None)["log10_prob"]).sum() == pytest.approx(1)
    mix.save("mix.arpa")
    saved = relang.load("mix.arpa")
    np.testing.assert_allclose(context_sums(saved), 1, atol=1e-5)
    assert 10 ** saved.log10_prob("t1", "t0") == pytest.approx(expected, rel=1e-5)
    assert saved.perplexity(lines) == pytest.approx(mix.perplexity(lines), rel=0.03)


@pytest.mark.parametrize("names", [["x", "y"], [0, 1]])
def test_settings_give_the_mixture_again(names):
    parts = dict(zip(names, [relang.train("a B c"), train(["a d", "b d"])], strict=True))
    mix = relang.interpolate(parts, dev="a b d", vocabulary=["a", "b", "d"], tokenizer="words")
    assert relang.interpolate(parts, **mix.settings).score("A d c") == pytest.approx(mix.score("A d c"))


def test_the_mixture_reads_text_as_its_main_part_does():
    texts = relang.datasets.udhr(["eng", "tur"])
    turkish = texts["tur"].splitlines()
    parts = {}
    for name, text in ("en", texts["eng"]), ("tr", [*turkish[::2], "Işık İçin İki ışık"]):
        parts[name] = relang.train(text)
    assert parts["en"].tokenizer != parts["tr"].tokenizer
    assert relang.interpolate(parts, dev=turkish[1::2]).tokenizer("Işık") == ["ışık"]
    assert len(relang.compare(parts, turkish[1::2])) == 2


def test_subword_models_must_share_their_pieces():
    texts = relang.datasets.udhr(["glg", "spa"])
    first, apart = (relang.train(text, tokenizer="subwords") for text in texts.values())
    with pytest.raises(relang.OptionError, match=r"tokenizer=first\.tokenizer"):
        relang.interpolate([first, apart], weights=[1, 1])
    second = relang.train(texts["spa"], tokenizer=first.tokenizer)
    assert relang.interpolate([first, second], dev="Toda persoa ten dereito").weights[0] > 0.5


def test_another_tools_word_keeps_its_bytes_in_a_given_vocabulary(tmp_path):
    word = "\u095b\u0930\u093e"  # NFC changes it.
    path = tmp_path / "other.arpa"
    path.write_text(f"\\data\\\nngram 1=3\n\n\\1-grams:\n-99\t<s>\n-0.3\t</s>\n-0.3\t{word}\n\n\\end\\\n", "utf-8")
    relang.interpolate([relang.load(path)], weights=[1], vocabulary=[word]).save(tmp_path / "mix.arpa")
    assert word in (tmp_path / "mix.arpa").read_text("utf-8").split()


@pytest.mark.parametrize("inner_vocabulary", [None, ["the", "cat", "zebulon", "sits", "quagga"]])
def test_a_pickle_holds_no_word_outside_the_vocabulary(inner_vocabulary):
    first = train(["the cat sits", "zebulon sits", "the zebulon sleeps"], vocabulary=["the", "cat", "zebulon", "sits"])
    second = train(["the dog sleeps", "the ambrose sits", "a cat"], order=2)
    inner = relang.interpolate([first, second], weights=[2, 1], vocabulary=inner_vocabulary)
    mix = relang.interpolate([inner, second], weights=[3, 1], vocabulary=["the", "cat", "sits", "runs"])
    data = pickle.dumps(mix)
    assert not any(word in data for word in (b"zebulon", b"ambrose", b"quagga", b"sleeps"))
    assert mix.parts[1] is second
    for again in pickle.loads(data), pickle.loads(pickle.dumps(pickle.loads(data))):
        for line in "the cat runs", "the zebulon sits", "ambrose the dog cat", "<cut:0> sits":
            assert again.score(line) == pytest.approx(mix.score(line), abs=1e-12)
        np.testing.assert_allclose(again.next_probs(["the"]), mix.next_probs(["the"]), rtol=1e-12)
        for ours, theirs in zip(again.to_backoff().probs, mix.to_backoff().probs, strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-9)


def test_a_list_of_letters_keeps_the_space():
    parts = [relang.train(text, 2, tokenizer="characters") for text in ("ab ba", "bc cb")]
    assert relang.interpolate(parts, weights=[1, 1], vocabulary=["a", "b"]).vocabulary == {"a", "b", "<space>"}


@pytest.fixture(scope="module")
def both_units():
    lines = relang.datasets.udhr(["glg"])["glg"].splitlines()
    options = {"letters": {"tokenizer": "characters"}, "trigram": {}, "unigram": {"order": 1}}
    return {name: relang.train(lines[::2], backend="builtin", **keywords) for name, keywords in options.items()}, lines


def test_words_and_characters_mix_and_beat_both(both_units):
    parts, lines = both_units
    mix = relang.interpolate(parts, dev=lines[1::4])
    assert relang.compare(parts | {"mix": mix}, lines[3::4])["perplexity"].idxmin() == "mix"
    assert list(mix.word_model.parts) == ["trigram", "unigram"]
    again = relang.interpolate(parts, **mix.settings)
    assert again.score(lines[3]) == pytest.approx(mix.score(lines[3]))


def test_given_weights_of_words_and_characters_follow_the_order_of_the_models(both_units):
    mix = relang.interpolate(list(both_units[0].values()), weights=[6, 3, 1])
    assert mix.weights.to_dict() == pytest.approx({"words": 0.4, "characters": 0.6})
    assert mix.word_model.weights.tolist() == pytest.approx([0.75, 0.25])
    assert mix.settings["weights"] == pytest.approx([0.6, 0.3, 0.1])
    with pytest.raises(relang.OptionError, match="neither vocabulary="):
        relang.interpolate(both_units[0], weights=[6, 3, 1], vocabulary=["a"])
