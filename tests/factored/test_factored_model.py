import math
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from factored.slow_factored import SlowModel

import relang
from relang.datasets import udhr
from relang.factored import COMBINATIONS, FactoredSpec, Node, backoff, cross_entropies, matrix, train
from relang.lm.ngrams import SMOOTHINGS
from relang.text import ALPHABETS, letter_words, word_counts

pytestmark = pytest.mark.usefixtures("builtin_backend")

TEXTS = udhr(["es", "pt", "cs", "ru"])
SIXTEEN = " ".join(f"{name}-{lag}" for lag in range(1, 5) for name in ALPHABETS[::-1])


def random_spec(seed):
    """Any graph: paths that drop one parent or two, and each node with its own options."""
    rng = random.Random(seed)
    waiting, nodes = [tuple(rng.sample(SIXTEEN.split(), rng.randint(2, 5)))], {}
    while waiting:
        parents = waiting.pop()
        if parents in nodes:
            continue
        options = {"smoothing": rng.choice(SMOOTHINGS)}
        if parents:
            sizes = rng.choices([1, 1, min(2, len(parents))], k=rng.randint(1, 3))
            paths = list(dict.fromkeys(tuple(sorted(rng.sample(parents, size))) for size in sizes))
            options |= {"drop": [" ".join(path) for path in paths], "min_count": rng.choice([None, None, 1, 2, 3])}
            options["combine"] = rng.choice(COMBINATIONS)
            options["weights"] = [rng.uniform(0.1, 3) for _ in paths if options["combine"] == "wmean"]
            waiting += [tuple(parent for parent in parents if parent not in path) for path in paths]
        nodes[parents] = Node(" ".join(parents), **options)
    return FactoredSpec(list(nodes.values()))


def probabilities(model, text):
    return 10 ** model.score_tokens(text)["log10_prob"].to_numpy()


def total_after(model, history):
    """The sum over every letter, one unknown letter and the word's end."""
    words = [history + letter for letter in [*model.vocabulary, "ʘ", ""]]
    return 10 ** model.score_tokens(words).groupby("sentence")["log10_prob"].nth(len(history)).to_numpy()


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize(
    ("order", "tokenizer"), [(1, "letters"), (2, "letters:cv"), (5, "letters:plain"), (10, "letters"), (3, "words")]
)
def test_a_chain_is_the_ngram_model(order, tokenizer, smoothing):
    chain = train(TEXTS["es"], FactoredSpec.ngram(order, smoothing=smoothing, tokenizer=tokenizer))
    ngram = relang.train(TEXTS["es"], order=order, smoothing=smoothing, tokenizer=tokenizer)
    for text in (TEXTS["es"][:1500], TEXTS["pt"]):
        np.testing.assert_allclose(probabilities(chain, text), probabilities(ngram, text), rtol=1e-9)


@pytest.mark.parametrize("seed", range(30))
def test_any_graph_matches_the_slow_model(seed, monkeypatch):
    monkeypatch.setattr(backoff, "_BLOCK", 900)
    spec = random_spec(seed)
    # The scored text is sometimes the larger of the two, and sometimes the smaller.
    words, scored = letter_words(TEXTS["cs"])[: 8 if seed % 3 else 70], letter_words(TEXTS["cs"])[60:78]
    slow = SlowModel(spec, words)
    expected = [slow.probability(word[:i], token) for word in scored for i, token in enumerate([*word, "</s>"])]
    np.testing.assert_allclose(probabilities(train(words, spec), scored), expected, rtol=1e-6)


@pytest.mark.parametrize("seed", range(30, 50))
def test_any_graph_sums_to_one(seed):
    model = train(["a", "aa aa aa", TEXTS["cs"], TEXTS["es"]][seed % 4], random_spec(seed))
    for history in ("a", "práv", "derech", "жqʘx"):
        assert total_after(model, history).min() > 0
        assert total_after(model, history).sum() == pytest.approx(1, abs=1e-7)


@pytest.mark.parametrize(("smoothing", "combine"), [("kneser-ney", "max"), ("good-turing", "prod")])
def test_sixteen_parents(smoothing, combine):
    spec = FactoredSpec.layered(SIXTEEN, width=[2, 2, 1] * 6, smoothing=smoothing, combine=combine)
    model = train(TEXTS["cs"], spec)
    for history in ("svobod", "xyzzy"):
        assert total_after(model, history).min() > 0
        assert total_after(model, history).sum() == pytest.approx(1, abs=1e-7)


def test_contexts_too_long_for_one_integer_match_the_slow_model():
    spec = FactoredSpec.layered(" ".join(f"{name}-{lag}" for lag in range(1, 8) for name in ALPHABETS))
    words, scored = letter_words(TEXTS["cs"])[:25], letter_words(TEXTS["cs"])[20:30]
    slow = SlowModel(spec, words)
    expected = [slow.probability(word[:i], token) for word in scored for i, token in enumerate([*word, "</s>"])]
    np.testing.assert_allclose(probabilities(train(words, spec), scored), expected, rtol=1e-9)


def test_own_factors_apply_to_words_that_training_lacked():
    factors = {"ending": lambda word: word[-2:], "size": len}
    spec = FactoredSpec.layered(
        "ending-1 size-2 token-1", width=2, combine="gmean", tokenizer="whitespace", factors=factors
    )
    lines, test = ["she walked home", "he runs <b> fast", "they walked home"], ["we", "talked", "home", "<b>", "fast"]
    slow = SlowModel(spec, [line.split() for line in lines])
    expected = [slow.probability(test[:i], token) for i, token in enumerate([*test, "</s>"])]
    assert train(lines, spec).perplexity(" ".join(test)) == pytest.approx(math.prod(expected) ** (-1 / 6))


def test_a_mapping_is_a_factor_and_pickles():
    classes = dict.fromkeys("aeiou", "vowel")
    by_mapping = train(TEXTS["es"], FactoredSpec.layered("kind-1 kind-2", factors={"kind": classes}))
    by_function = train(TEXTS["es"], FactoredSpec.layered("kind-1 kind-2", factors={"kind": lambda c: c in "aeiou"}))
    assert pickle.loads(pickle.dumps(by_mapping)).perplexity(TEXTS["pt"]) == by_function.perplexity(TEXTS["pt"])


@pytest.mark.parametrize("vocabulary", [None, list("aeiostç"), [*"abcdefghijklmnopqrstuvwxyzáéíóúñü", "ж"]])
def test_compare_treats_it_like_an_ngram_model(vocabulary):
    models = [train(TEXTS["es"], FactoredSpec.ngram(3)), relang.train(TEXTS["es"], 3, tokenizer="letters")]
    first, second = relang.compare(models, TEXTS["pt"], vocabulary=vocabulary)["perplexity"]
    assert first == pytest.approx(second)


def test_it_can_be_interpolated():
    models = {code: train(TEXTS[code], random_spec(1)) for code in ("es", "ru")}
    assert relang.interpolate(models, dev=TEXTS["pt"]).weights["es"] > 0.9


def test_blank_lines_keep_their_rows():
    model = train(TEXTS["es"], random_spec(2))
    assert model.score_sentences(["", "la", "1"])["tokens"].tolist() == [1, 3, 1]
    assert model.score_sentences([""])["tokens"].tolist() == [1]


@pytest.mark.parametrize("spec", [random_spec(3), random_spec(4), FactoredSpec.ngram(4, tokenizer="letters:plain")])
def test_the_matrix_holds_each_model_on_the_shared_vocabulary(spec, monkeypatch):
    monkeypatch.setattr(matrix, "_BATCH", 1500 * len(spec.graph))
    texts = [text[:1500] for text in TEXTS.values()]
    models, counts = [train(text, spec) for text in texts], [word_counts(text) for text in texts]
    letters = frozenset().union(*(model.vocabulary for model in models))
    expected = np.log2([relang.compare(models, text, vocabulary=letters)["perplexity"] for text in texts]).T
    np.testing.assert_allclose(cross_entropies(spec, counts), expected)
    np.testing.assert_allclose(cross_entropies(spec, counts[:1], texts=counts[1:]), expected[:1, 1:])


def test_bad_input_is_named():
    spec = FactoredSpec.ngram(2)
    with pytest.raises(relang.InputError, match="text 1 has no letters"):
        cross_entropies(spec, [Counter(a=1), Counter()])
    with pytest.raises(relang.InputError, match="whole counts"):
        cross_entropies(spec, [{"a": 0.5}])
    with pytest.raises(relang.OptionError, match="letter tokenizer"):
        cross_entropies(FactoredSpec.ngram(2, tokenizer="words"), [{"a": 1}])
    with pytest.raises(relang.InputError, match="no letters"):
        train("1 2 3", spec)
    with pytest.raises(relang.OptionError, match="give a FactoredSpec"):
        train("uno", "plain-1")
    with pytest.raises(relang.OptionError, match="the factor 'parts' must give"):
        train("uno", FactoredSpec.layered("parts-1", factors={"parts": list}))
    with pytest.raises(relang.OptionError, match="ARPA"):
        train("uno", spec).save("model.arpa")
