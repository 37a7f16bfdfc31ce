"""The arithmetic of the blend, against slow and obvious versions."""

from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from adapt.invented_languages import related_sentences, target_sentences

from relang.adapt.borrowing.blend import likelihood
from relang.adapt.borrowing.blend.counts import JointCounts
from relang.adapt.borrowing.blend.features import NgramFeatures
from relang.adapt.borrowing.blend.interpolation import blend
from relang.adapt.borrowing.blend.network import Network
from relang.lm.tokens import encode
from relang.text import get_tokenizer

TARGET, DEV = target_sentences(60, 1), target_sentences(20, 2)
RELATED = target_sentences(100, 3) + related_sentences(50, 4)
UNITS = [("words", 3), ("characters", 5), ("words", 1)]


def features_of(unit, order, *corpora, scoring=None):
    tokenizer = get_tokenizer(unit)
    counts = [JointCounts.of_text(encode(lines, tokenizer), order, scoring) for lines in corpora]
    return NgramFeatures.of(counts, tokenizer)


def random_network(features):
    random = np.random.default_rng(0)
    return Network(*(random.normal(0, 0.2, part.shape) for part in Network.start(features, random)))


def scores(table, text):
    return table.score(text.with_words(table.words).ids)


def test_with_factors_of_one_it_is_interpolated_kneser_ney():
    tokenizer, features = get_tokenizer("words"), features_of("words", 2, TARGET)
    sentences = [["<s>", *tokenizer(line), "</s>"] for line in TARGET]
    bigrams = Counter(pair for words in sentences for pair in pairwise(words))
    unigrams = Counter(word for _, word in bigrams)

    def interpolated(counts, word, below):
        return (max(counts[word] - 0.75, 0) + 0.75 * len(counts) * below) / counts.total() if counts else below

    @cache
    def expected(context, word):
        following = Counter({second: count for (first, second), count in bigrams.items() if first == context})
        return interpolated(following, word, interpolated(unigrams, word, 1 / (len(unigrams) + 1)))

    network = Network.start(features, np.random.default_rng(0))._replace(output_biases=np.array([[0.0], [-99.0]]))
    for line in DEV:
        words = ["<s>", *tokenizer(line), "</s>"]
        found = scores(blend(features, network), encode(line, tokenizer))[1:]
        assert 10**found == pytest.approx(list(map(expected, words, words[1:])), rel=1e-4)


@pytest.mark.parametrize(("unit", "order"), UNITS)
@pytest.mark.parametrize("dropped_share", [0, 0.05])
def test_every_context_sums_to_one(unit, order, dropped_share):
    features = features_of(unit, order, TARGET, RELATED)
    table = blend(features, random_network(features), dropped_share)
    ids = encode(DEV + RELATED, get_tokenizer(unit)).with_words(table.words).ids
    assert table.mass(np.ones(len(table.words)), ids) == pytest.approx(1)
    assert all((rows >= 0).all() for rows in table.index.suffixes)
    assert (table.index.sizes < features.counts.index.sizes) == (dropped_share > 0 and order > 1)
    own = encode(TARGET, get_tokenizer(unit)).with_words(table.words).ids
    listed = ([rows >= 0 for rows in each.index.walk(own)] for each in (table, features.counts))
    assert all(map(np.array_equal, *listed))


@pytest.mark.parametrize(("unit", "order"), UNITS)
def test_the_counts_for_a_text_score_it_as_the_whole_ones_do(unit, order):
    dev = encode([*DEV, "él 7"], get_tokenizer(unit))
    whole, part = (features_of(unit, order, TARGET, RELATED, scoring=text) for text in (None, dev))
    network = random_network(whole)
    assert scores(blend(part, network), dev) == pytest.approx(scores(blend(whole, network), dev))


def test_lowering_the_order_equals_counting_to_it():
    text = encode(TARGET, get_tokenizer("characters"))
    lowered, counted = JointCounts.of_text(text, 6).up_to(3), JointCounts.of_text(text, 3)
    assert all(map(np.array_equal, lowered.raw + lowered.continuation, counted.raw + counted.continuation))


@pytest.mark.parametrize(("unit", "order"), UNITS)
def test_the_gradient_is_that_of_the_models_likelihood(unit, order, monkeypatch):
    monkeypatch.setattr(likelihood, "_CONTEXT_SAMPLE", 1e9)
    monkeypatch.setattr(likelihood, "_UNIGRAM_SAMPLE", 1e9)
    features, dev = features_of(unit, order, TARGET, RELATED), encode(DEV, get_tokenizer(unit))
    network, random = random_network(features), np.random.default_rng(1)
    (batch,) = likelihood.batches_of(features, dev, random)
    step = [random.normal(0, 1e-7, part.shape) for part in network]
    before, after = (
        scores(blend(features, each), dev).sum() for each in (network, Network(*map(np.add, network, step)))
    )
    slope = sum(map(np.vdot, network.gradient(batch), step))
    assert np.log(10) * (after - before) / batch.tokens == pytest.approx(slope, rel=1e-3)


def test_only_the_start_of_a_long_text_is_fitted_on():
    features, dev = features_of("words", 2, TARGET), encode(DEV * 400, get_tokenizer("words"))
    batches = likelihood.batches_of(features, dev, np.random.default_rng(0))
    assert sum(batch.tokens for batch in batches) == 45_000 < dev.predicted.sum()


def test_sampled_contexts_have_the_right_totals_on_average():
    features, dev = features_of("words", 2, TARGET, RELATED * 3), encode(DEV[:2], get_tokenizer("words"))
    contexts = np.unique(dev.with_words(features.counts.words).ids)
    rows = np.flatnonzero(np.isin(features.prefixes[1], contexts))
    exact = features.odds(0, np.arange(features.counts.index.size)).sum() + features.odds(1, rows).sum()
    batches = [likelihood.batches_of(features, dev, np.random.default_rng(seed))[0] for seed in range(100)]
    assert all(len(batch.contexts) < features.counts.index.size + len(rows) for batch in batches)
    assert np.mean([batch.odds.sum(axis=0) @ batch.stands_for for batch in batches]) == pytest.approx(exact, rel=0.01)
