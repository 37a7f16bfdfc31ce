"""The matrix product and the merging, against models that score token by token."""

from itertools import permutations

import numpy as np
import pytest
from scipy.stats import gmean

import relang
from relang.backends import BuiltIn, KenLM
from relang.datasets import udhr
from relang.factored import FactoredSpec
from relang.lm.ngrams import SMOOTHINGS
from relang.lm.tokens import UNK
from relang.phylogeny.letters import TrainedTexts, read_sample

TEXTS = {name: text[:1200] for name, text in udhr(["cs", "pl", "es", "pt", "is"]).items()}
LETTERS = {"order": 3, "alphabet": "orthography"}


def train(text, order=3, smoothing="witten-bell"):
    return relang.train(text, order, smoothing, "letters", backend="builtin")


def probabilities(model, text, letters):
    """Of each token. The letters that the model lacks share <unk> with it."""
    tokens = model.score_tokens(text)
    return 10 ** tokens["log10_prob"] / np.where(tokens["oov"], 1 + len(letters - model.vocabulary), 1)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("order", [1, 2, 5, 7])
def test_skipping_unknown_letters_equals_scoring_token_by_token(order, smoothing):
    result = relang.cluster(TEXTS, order=order, smoothing=smoothing, alphabet="orthography", oov="skip")
    for name, text in TEXTS.items():
        model = train(text, order, smoothing)
        expected = [model.perplexity(other, oov="skip") for other in TEXTS.values()]
        assert result.perplexities.loc[name].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_scoring_unknown_letters_equals_sharing_unk_token_by_token(smoothing):
    result = relang.cluster(TEXTS, smoothing=smoothing, **LETTERS)
    models = {name: train(text, smoothing=smoothing) for name, text in TEXTS.items()}
    letters = set().union(*(model.vocabulary for model in models.values()))
    for name, text in TEXTS.items():
        expected = {other: 1 / gmean(probabilities(model, text, letters)) for other, model in models.items()}
        assert result.perplexities[name].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_the_probabilities_behind_the_gain_are_those_of_the_back_off_model(smoothing):
    texts = [read_sample(text, "orthography").words for text in TEXTS.values()]
    trained = TrainedTexts(texts, 4, smoothing, BuiltIn(), False)
    table = trained.table
    levels = range(table.order)
    last_letters = np.concatenate([table.index.ngrams(k, np.arange(np.diff(table.starts)[k]))[:, -1] for k in levels])
    for placed in trained.models:
        ids = np.full(len(table.letters), UNK)
        ids[placed.rows[0]] = np.arange(len(placed.rows[0]))
        expected = 10 ** np.concatenate(list(placed.model.scores_on(table.index, ids)))
        is_known = ids[last_letters] != UNK  # The others share <unk>.
        assert is_known.mean() > 0.5
        assert placed.probabilities()[is_known] == pytest.approx(expected[is_known], rel=1e-5)


def test_merging_equals_concatenating_and_retraining():
    texts, expected = {frozenset([name]): text for name, text in TEXTS.items()}, []
    while len(texts) > 1:
        models = {names: train(text, smoothing="good-turing") for names, text in texts.items()}
        cells = {(a, b): models[a].perplexity(texts[b], oov="skip") for a, b in permutations(texts, 2)}
        a, b = min(cells, key=cells.get)
        expected.append(({a, b}, pytest.approx(cells[a, b])))
        texts[a | b] = texts.pop(a) + "\n" + texts.pop(b)
    merges = relang.cluster(TEXTS, preset="paper", **LETTERS).merges
    found = [
        ({frozenset(row.left.split("+")), frozenset(row.right.split("+"))}, row.score) for row in merges.itertuples()
    ]
    assert found == expected


def test_the_gain_equals_its_definition_token_by_token():
    texts = {name: TEXTS[name].lower() for name in ("es", "pt", "cs")}
    letters = set().union(*(train(text).vocabulary for text in texts.values()))

    gains = np.zeros((3, 3))
    for column, text in enumerate(texts.values()):
        p = np.array([probabilities(train(other), text, letters) for other in texts.values()])
        background = p.mean(axis=0)
        saved = np.log2(p / 3 + background * 2 / 3) - np.log2(background)
        gains[:, column] = np.average(saved, axis=1, weights=-np.log(background))
    expected = (gains.diagonal().mean() - (gains + gains.T) / 2) * (1 - np.eye(3))
    result = relang.cluster(texts, **LETTERS)
    assert result.distances.to_numpy() == pytest.approx(expected)
    explanation = result.explain("es", "pt", n=10_000)
    assert explanation.gain == pytest.approx((gains[0, 1] + gains[1, 0]) / 2)
    assert explanation.ngrams["gain"].sum() == pytest.approx(explanation.gain)
    assert explanation.words["gain"].sum() == pytest.approx(explanation.gain)


@pytest.mark.parametrize("method", ["unj", "merge"])
def test_a_factored_chain_gives_the_tree_of_its_ngram_model(method):
    spec = FactoredSpec.ngram(3, smoothing="witten-bell", tokenizer="letters:plain")
    factored = relang.cluster(TEXTS, model=spec, method=method, distance="centred")
    plain = relang.cluster(TEXTS, order=3, method=method, distance="centred")
    assert factored.perplexities.to_numpy() == pytest.approx(plain.perplexities.to_numpy(), rel=0.01)
    assert factored.newick(lengths=False) == plain.newick(lengths=False)
    assert relang.cluster(TEXTS, **factored.settings).newick() == factored.newick()


@pytest.mark.skipif(KenLM().why_not_train(3, "kneser-ney") is not None, reason="lmplz is not installed")
def test_kenlm_gives_the_same_answer_and_is_reported(monkeypatch):
    texts = udhr(["cs", "pl", "es", "pt"])
    ours = relang.cluster(texts, method="merge", smoothing="kneser-ney")
    theirs = relang.cluster(texts, method="merge", smoothing="kneser-ney", backend="kenlm")
    assert (ours.backend, theirs.backend) == ("builtin", "kenlm")
    assert theirs.perplexities.to_numpy() == pytest.approx(ours.perplexities.to_numpy(), rel=0.001)
    assert theirs.newick(lengths=False) == ours.newick(lengths=False)
