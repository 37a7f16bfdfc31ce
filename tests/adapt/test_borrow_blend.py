"""The arithmetic of the blend, against slow and obvious versions."""

from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from adapt.invented_languages import related_sentences, target_sentences

from relang.adapt.borrowing import likelihood
from relang.adapt.borrowing.blend.evidence import Evidence
from relang.adapt.borrowing.blend.model import blend
from relang.adapt.borrowing.blend.network import Network
from relang.adapt.borrowing.blend.tables import Tables
from relang.lm import encode
from relang.text import get_tokenizer

TARGET, DEV = target_sentences(60, 1), target_sentences(20, 2)
RELATED = target_sentences(100, 3) + related_sentences(50, 4)
UNITS = [("words", 3), ("characters", 5), ("words", 1)]


def evidence_of(unit, order, *corpora, scoring=None):
    tokenizer = get_tokenizer(unit)
    parts = [Tables.count(encode(lines, tokenizer), order) for lines in corpora]
    return Evidence(Tables.join([part.for_scoring(scoring) if scoring else part for part in parts]), tokenizer)


def random_network(evidence):
    random = np.random.default_rng(0)
    return Network(*(random.normal(0, 0.2, part.shape) for part in Network.start(evidence, random)))


def scores(table, text):
    return table.score(text.with_words(table.words).ids)


def test_with_factors_of_one_it_is_interpolated_kneser_ney():
    tokenizer, evidence = get_tokenizer("words"), evidence_of("words", 2, TARGET)
    sentences = [["<s>", *tokenizer(line), "</s>"] for line in TARGET]
    bigrams = Counter(pair for words in sentences for pair in pairwise(words))
    unigrams = Counter(word for _, word in bigrams)

    def interpolated(counts, word, below):
        return (max(counts[word] - 0.75, 0) + 0.75 * len(counts) * below) / counts.total() if counts else below

    @cache
    def expected(context, word):
        following = Counter({second: count for (first, second), count in bigrams.items() if first == context})
        return interpolated(following, word, interpolated(unigrams, word, 1 / (len(unigrams) + 1)))

    network = Network.start(evidence, np.random.default_rng(0))._replace(output_biases=np.array([[0.0], [-99.0]]))
    for line in DEV:
        words = ["<s>", *tokenizer(line), "</s>"]
        found = scores(blend(evidence, network), encode(line, tokenizer))[1:]
        assert 10**found == pytest.approx(list(map(expected, words, words[1:])), rel=1e-4)


@pytest.mark.parametrize(("unit", "order"), UNITS)
@pytest.mark.parametrize("dropped_share", [0, 0.05])
def test_every_context_sums_to_one(unit, order, dropped_share):
    evidence = evidence_of(unit, order, TARGET, RELATED)
    table = blend(evidence, random_network(evidence), dropped_share)
    ids = encode(DEV + RELATED, get_tokenizer(unit)).with_words(table.words).ids
    assert table.mass(np.ones(len(table.words)), ids) == pytest.approx(1)
    assert all((rows >= 0).all() for rows in table.index.suffixes)
    assert (table.index.sizes < evidence.index.sizes) == (dropped_share > 0 and order > 1)
    own = encode(TARGET, get_tokenizer(unit)).with_words(table.words).ids
    assert all(map(np.array_equal, *([rows >= 0 for rows in each.index.walk(own)] for each in (table, evidence))))


@pytest.mark.parametrize(("unit", "order"), UNITS)
def test_the_tables_for_a_text_score_it_as_the_whole_ones_do(unit, order):
    dev = encode([*DEV, "él 7"], get_tokenizer(unit))
    whole, part = (evidence_of(unit, order, TARGET, RELATED, scoring=text) for text in (None, dev))
    network = random_network(whole)
    assert scores(blend(part, network), dev) == pytest.approx(scores(blend(whole, network), dev))


def test_lowering_the_order_equals_counting_to_it():
    text = encode(TARGET, get_tokenizer("characters"))
    lowered, counted = Tables.count(text, 6).up_to(3), Tables.count(text, 3)
    assert all(map(np.array_equal, lowered.raw + lowered.continuation, counted.raw + counted.continuation))


@pytest.mark.parametrize(("unit", "order"), UNITS)
def test_the_gradient_is_that_of_the_models_likelihood(unit, order, monkeypatch):
    monkeypatch.setattr(likelihood, "_CONTEXT_SAMPLE", 1e9)
    monkeypatch.setattr(likelihood, "_UNIGRAM_SAMPLE", 1e9)
    evidence, dev = evidence_of(unit, order, TARGET, RELATED), encode(DEV, get_tokenizer(unit))
    network, random = random_network(evidence), np.random.default_rng(1)
    (batch,) = likelihood.batches_of(evidence, dev, random)
    step = [random.normal(0, 1e-7, part.shape) for part in network]
    before, after = (
        scores(blend(evidence, each), dev).sum() for each in (network, Network(*map(np.add, network, step)))
    )
    slope = sum(map(np.vdot, network.gradient(batch), step))
    assert np.log(10) * (after - before) / batch.tokens == pytest.approx(slope, rel=1e-3)


def test_sampled_contexts_have_the_right_totals_on_average():
    evidence, dev = evidence_of("words", 2, TARGET, RELATED * 3), encode(DEV[:2], get_tokenizer("words"))
    contexts = np.unique(dev.with_words(evidence.words).ids)
    rows = np.flatnonzero(np.isin(evidence.prefixes[1], contexts))
    exact = evidence.odds(0, np.arange(evidence.index.size)).sum() + evidence.odds(1, rows).sum()
    batches = [likelihood.batches_of(evidence, dev, np.random.default_rng(seed))[0] for seed in range(100)]
    assert all(len(batch.contexts) < evidence.index.size + len(rows) for batch in batches)
    assert np.mean([batch.odds.sum(axis=0) @ batch.stands_for for batch in batches]) == pytest.approx(exact, rel=0.01)
