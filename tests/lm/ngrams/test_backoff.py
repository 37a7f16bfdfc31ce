"""Every fast form of the back-off recurrence gives what the definition gives, also where suffixes are not listed."""

import random

import numpy as np
import pytest

from relang.lm.ngrams import Automaton, Backoff, advance
from relang.lm.ngrams.index import index_ngrams
from relang.lm.tokens import BOS, EOS, SPECIALS

WORDS = [*SPECIALS, *"abc"]
PREDICTED = [word for word in range(len(WORDS)) if word != BOS]


def random_sentence(rng):
    return [BOS, *rng.choices([0, 3, 4, 5], k=rng.randint(1, 8)), EOS]


def all_ngrams(sentences, order):
    return [
        np.array([ids[i : i + n] for ids in sentences for i in range(len(ids) - n + 1)], int).reshape(-1, n)
        for n in range(1, order + 1)
    ]


@pytest.fixture(params=range(8))
def model(request):
    """Random values on a third of the n-grams of a random text, and on their prefixes."""
    rng = random.Random(request.param)
    tables = all_ngrams([random_sentence(rng) for _ in range(20)], 1 + request.param % 4)
    index, _ = index_ngrams(len(WORDS), [table[::3] for table in tables])
    values = np.random.default_rng(request.param)
    probs = [-values.random(size) for size in index.sizes]
    return Backoff(WORDS, index, probs, [-values.random(size) for size in index.sizes[:-1]])


def by_definition(model, ngram):
    rows = {tuple(ids): row for level in range(model.order) for row, ids in enumerate(model.index.ngrams(level))}
    ngram = tuple(ngram[-model.order :])
    total = 0.0
    while ngram not in rows:
        if ngram[:-1] in rows:
            total += model.bows[len(ngram) - 2][rows[ngram[:-1]]]
        ngram = ngram[1:]
    return total + model.probs[len(ngram) - 1][rows[ngram]]


def test_the_ways_to_score_a_sentence(model):
    ids = random_sentence(random.Random(100 + model.sizes[-1]))
    histories = [ids[:end] for end in range(1, len(ids))]
    expected = [by_definition(model, [*history, word]) for history, word in zip(histories, ids[1:], strict=True)]
    assert model.score(np.array(ids))[1:] == pytest.approx(expected)

    automaton = Automaton.of(model)
    state = automaton.start
    for word, log10_prob in zip(ids[1:], expected, strict=True):
        state, log_prob = advance(automaton, state, word)
        assert log_prob / np.log(10) == pytest.approx(log10_prob, abs=1e-5)

    for history in histories:
        ngrams = np.array([[*history, word] for word in PREDICTED])
        scores = [by_definition(model, ngram) for ngram in ngrams.tolist()]
        assert model.score_ngrams(ngrams) == pytest.approx(scores)
        assert np.log10(model.next_probs(history)[PREDICTED]) == pytest.approx(scores)


def test_scoring_another_index(model):
    index, _ = index_ngrams(len(WORDS), all_ngrams([random_sentence(random.Random(seed)) for seed in range(3)], 3))
    for level, scores in enumerate(model.scores_on(index, np.arange(len(WORDS)))):
        assert scores == pytest.approx([by_definition(model, ngram) for ngram in index.ngrams(level).tolist()])
