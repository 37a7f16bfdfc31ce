from itertools import product

import numpy as np
import pytest
from slow_models import context_sums, random_corpus

import relang
from relang.lm import NgramModel
from relang.lm.ngrams import SMOOTHINGS
from relang.lm.ngrams.backoff import normalised
from relang.lm.ngrams.closure import with_suffixes
from relang.lm.ngrams.expected_counts import ExpectedCounts
from relang.lm.tokens import BOS, EOS

pytestmark = pytest.mark.usefixtures("builtin_backend")

SPANISH = relang.datasets.udhr(["spa"])["spa"].splitlines()


def train(lines, order=3, **options):
    return relang.train(lines, order, tokenizer="whitespace", **options)


def trigram_probs(table):
    """p(c | a b) for all ids, as an array."""
    ids = range(len(table.words))
    return 10 ** table.score_ngrams(np.array(list(product(ids, repeat=3)))).reshape([len(ids)] * 3)


def history_probs(table):
    """The stationary probability of each pair of words, by stepping a dense chain."""
    probs, pairs = trigram_probs(table), np.zeros([len(table.words)] * 2)
    pairs[BOS, BOS] = 1
    for _ in range(300):
        pairs = np.einsum("ab,abc->bc", pairs, probs)
        pairs[BOS, BOS], pairs[:, EOS] = pairs[:, EOS].sum(), 0
    return pairs


def relative_entropy(table, other):
    probs = trigram_probs(table)
    return np.einsum("ab,abc->", history_probs(table), probs * np.log(probs / trigram_probs(other)))


def test_expected_counts_are_those_of_the_stationary_chain():
    table = train(random_corpus(0, 30, 6)).to_backoff()
    expected = (history_probs(table)[:, :, None] * trigram_probs(table))[tuple(table.index.ngrams(2).T)]
    levels = ExpectedCounts(table).levels
    np.testing.assert_allclose(levels[2].counts, expected, rtol=0.02)
    assert sum(level.counts.sum() for level in levels) == pytest.approx(1, rel=1e-4)


def test_the_first_ngram_to_go_is_the_one_that_costs_least():
    model = train(random_corpus(2, 12, 4))
    table = model.to_backoff()

    def without(row):
        masks = [np.ones(table.index.sizes[1], bool), np.arange(table.index.sizes[2]) != row]
        return normalised(table.words, table.index.subset(masks), [*table.probs[:2], table.probs[2][masks[1]]])

    least = min(relative_entropy(table, without(row)) for row in range(table.index.sizes[2]))
    assert relative_entropy(table, model.prune(int(model.ngrams.sum()) - 1).to_backoff()) <= least * 1.01


def test_reestimation_brings_the_model_closer_than_its_old_probabilities():
    model = train(random_corpus(0, 60, 8))
    table, pruned = model.to_backoff(), model.prune(40).to_backoff()
    old = [table.score_ngrams(pruned.index.ngrams(level)) for level in range(pruned.order)]
    kept_as_they_were = normalised(table.words, pruned.index, old)
    assert relative_entropy(table, pruned) < 0.9 * relative_entropy(table, kept_as_they_were)


def test_with_only_unigrams_left_they_are_the_frequencies_in_the_models_own_text():
    model = train(random_corpus(1, 40, 6))
    table = model.to_backoff()
    frequencies = np.einsum("ab,abc->c", history_probs(table), trigram_probs(table))
    np.testing.assert_allclose(10 ** model.prune(len(table.words)).to_backoff().probs[0], frequencies, atol=2e-3)


@pytest.mark.parametrize("seed", range(18))
def test_a_pruned_model_is_a_distribution_of_the_size_asked_for(seed):
    model = train(random_corpus(seed), 1 + seed % 5, smoothing=SMOOTHINGS[seed % 3], min_count=1 + seed % 2)
    if seed % 4 == 0:
        model = relang.interpolate([model, train(random_corpus(seed + 50), 2)], weights=[2, 1])
    if seed % 3 == 0:
        model.save("model.arpa")
        model = relang.load("model.arpa")
    size = (len(model.words) + sum(model.to_backoff().index.sizes)) // 2
    pruned = model.prune(size)
    assert pruned.ngrams.sum() == size and pruned.vocabulary == model.vocabulary
    np.testing.assert_allclose(context_sums(pruned), 1, atol=1e-5)
    assert all((rows >= 0).all() for rows in pruned.to_backoff().index.suffixes)
    assert all(np.isfinite(level).all() and (level <= 0).all() for level in pruned.to_backoff().probs)


def test_thresholds_and_settings():
    model = relang.train(SPANISH)
    sizes = [model.prune(threshold=threshold).ngrams.sum() for threshold in (0, 1e-4, 3e-4, 1e-3, 10)]
    assert sizes == sorted(set(sizes), reverse=True) and (sizes[0], sizes[-1]) == (model.ngrams.sum(), len(model.words))
    both = model.prune(1000, threshold=1e-4)
    assert both.ngrams.sum() <= 1000 and model.prune(**both.settings).score(SPANISH[5]) == both.score(SPANISH[5])


def without_some_suffixes():
    """A model as another tool may prune it: bigrams are gone although trigrams end in them."""
    table = relang.train(SPANISH).to_backoff()
    masks = [np.arange(table.index.sizes[1]) % 3 > 0]
    masks.append(table.index.per_row(2, masks[0]))
    probs = [table.probs[0], table.probs[1][masks[0]], table.probs[2][masks[1]]]
    return NgramModel(normalised(table.words, table.index.subset(masks), probs), relang.train("a").tokenizer)


def test_listing_the_suffixes_changes_no_score():
    model = without_some_suffixes()
    whole = NgramModel(with_suffixes(model.to_backoff()), model.tokenizer)
    assert whole.ngrams.sum() > model.ngrams.sum()
    np.testing.assert_allclose(*(one.score_sentences(SPANISH)["log10_prob"] for one in (whole, model)))


@pytest.mark.parametrize("size", [600, 1500, None])
def test_kenlm_gives_pruned_models_and_mixtures_the_same_scores(size):
    kenlm = pytest.importorskip("kenlm")
    model = relang.interpolate([without_some_suffixes(), relang.train(SPANISH[:9], 4)], weights=[1, 1])
    (model.prune(size) if size else model).save("model.arpa")
    ours, theirs = relang.load("model.arpa"), kenlm.Model("model.arpa")
    for line in SPANISH[::9]:
        assert theirs.score(" ".join(ours.tokenizer(line))) == pytest.approx(ours.score(line), rel=1e-5)


@pytest.mark.parametrize("options", [{}, {"max_ngrams": 3}, {"max_ngrams": 1e9}, {"threshold": -1}, {"threshold": "1"}])
def test_bad_limits(options):
    with pytest.raises(relang.OptionError, match=next(iter(options), "max_ngrams")):
        relang.train("a b c").prune(**options)


@pytest.mark.parametrize("tokenizer", ["words", "characters"])
def test_a_borrowed_model_is_pruned_and_saved(tokenizer):
    galician = relang.datasets.udhr(["glg"])["glg"].splitlines()
    model = relang.borrow(galician[:40], related={"es": SPANISH}, dev=galician[40:50], tokenizer=tokenizer).model
    model.prune(int(model.ngrams.sum()) * 2 // 3).save("small.relang")
    whole, small = relang.compare([model, relang.load("small.relang")], galician[50:])["bits_per_character"]
    assert small < 1.1 * whole
