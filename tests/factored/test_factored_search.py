import io
import itertools
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Bio import Phylo

import relang
from relang.datasets import udhr
from relang.factored import OBJECTIVES, FactoredSpec, cross_entropies, evaluate, search, train
from relang.factored.objectives import disagreement, target_distances
from relang.lm.ngrams import SMOOTHINGS
from relang.text import word_counts
from relang.trees.distances import centred

TEXTS = {code: text[:1200] for code, text in udhr(["es", "it", "cs", "pl", "fi", "et"]).items()}
TREE = "(((es,it,fr),(cs,pl)),(fi,et));"
SMALL = {"order": 3, "population": 6, "generations": 3, "progress": False}


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_result_can_be_measured_again_and_repeated(objective):
    goal = {"objective": objective, "target": TREE if objective == "target" else None}
    found = search(TEXTS, **goal, **SMALL)
    assert len(found.history) == 9 + 6 * 3
    assert found.loss == found.history["loss"].min() == pytest.approx(evaluate(found.spec, TEXTS, **goal))
    ngrams = [FactoredSpec.ngram(n, smoothing=name) for n in (1, 2, 3) for name in SMOOTHINGS]
    assert found.baseline in ngrams
    assert found.baseline_loss == pytest.approx(min(evaluate(spec, TEXTS, **goal) for spec in ngrams))
    assert search(TEXTS, target=goal["target"], **found.settings).history.equals(found.history)
    assert "\n" not in repr(found)
    assert objective in found._repr_html_()


def test_the_seed_changes_what_is_tried():
    first, second = (set(search(TEXTS["es"], seed=seed, **SMALL).history["spec"]) for seed in (0, 1))
    assert first != second


def test_it_finds_the_factor_that_made_the_text():
    rng = random.Random(0)
    # The last word follows from the first word's final digit, and the first word is never seen twice.
    lines = [f"w{i}{(digit := rng.randrange(4))} and v{digit}" for i in range(200)]
    factors = {"first": lambda word: word[0], "last": lambda word: word[-1]}
    found = search({"made": lines}, order=3, tokenizer="whitespace", factors=factors, generations=5)
    assert "last-2" in found.spec.nodes[0].parents
    assert found.loss < found.baseline_loss - 0.3


def test_it_keeps_to_its_bounds():
    found = search(TEXTS["cs"], order=3, max_nodes=5, combinations="max", tokenizer="letters:plain", generations=6)
    nodes = [node for spec in found.history["spec"] for node in spec.nodes]
    assert found.history["nodes"].max() == 5
    assert {node.combine for node in nodes if len(node.drop) > 1} == {"max"}
    assert {parent for node in nodes for parent in node.parents.split()} == {
        f"{name}-{lag}" for name in ("token", "archiphoneme", "cv") for lag in (1, 2)
    }


def test_a_space_smaller_than_the_budget_is_exhausted():
    found = search("uno dos tres", order=2, tokenizer="letters:cv", population=20, generations=3)
    assert len(found.history) == len(set(found.history["spec"])) <= 3 + 3 * 3 * 3


def test_held_out_and_pooled_by_hand():
    # With one word to a text, the parts are known whatever is drawn.
    spec, texts = FactoredSpec.ngram(2), ["ab " * 10, "bcc " * 10]
    models = [train("ab " * 8, spec), train("bcc " * 8, spec)]
    bits = np.log2([relang.compare(models, word, vocabulary=["a", "b", "c"])["perplexity"] for word in ("ab", "bcc")])
    assert evaluate(spec, texts, held_out=0.2) == pytest.approx(bits.diagonal().mean())
    assert evaluate(spec, texts, held_out=0.2, objective="pooled") == pytest.approx(bits.mean())


def test_the_target_loss_counts_triplets():
    wrong_tree = "(((es,cs),(it,fi,pl)),et);"
    tree, names, spec = Phylo.read(io.StringIO(wrong_tree), "newick"), list(TEXTS), FactoredSpec.ngram(2)
    found = centred(cross_entropies(spec, [word_counts(text) for text in TEXTS.values()]))
    verdicts = [
        found[a, b] > found[a, c]
        for a, b, c in itertools.permutations(range(6), 3)
        if names[c] not in [leaf.name for leaf in tree.common_ancestor(names[a], names[b]).get_terminals()]
    ]
    Path("tree.nwk").write_bytes(b"\xef\xbb\xbf" + wrong_tree.replace(",(", ",\r\n(").encode() + b"\r\n")
    table = pd.DataFrame(target_distances(tree, names), names, names).iloc[::-1]
    for target in (wrong_tree, tree, Path("tree.nwk"), table):
        assert evaluate(spec, TEXTS, objective="target", target=target) == pytest.approx(np.mean(verdicts))


def test_centring_ignores_how_hard_a_text_is():
    rng = np.random.default_rng(0)
    bits, pairs = rng.random((6, 6)), np.triu_indices(6, 1)
    change = (centred(bits + rng.random(6) + rng.random((6, 1))) - centred(bits))[pairs]
    np.testing.assert_allclose(change, change[0])


def test_ties_count_half_and_unknown_pairs_not_at_all():
    target = np.array([[np.nan, 1, 2], [1, np.nan, np.nan], [2, np.nan, np.nan]])
    assert disagreement(np.zeros((3, 3)), target) == 0.5
    assert disagreement(np.array([[0, 1, 2], [1, 0, -5], [2, -5, 0]]), target) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"objective": "target"}, "go together"),
        ({"target": TREE}, "go together"),
        ({"objective": "target", "target": "((es,it),(cs,pl));"}, "fails for 'fi', 'et'"),
        ({"objective": "target", "target": "((es,it),(cs,pl),fi,et,es);"}, "more than one leaf named 'es'"),
        ({"objective": "target", "target": "(es,it,cs,pl,fi,et);"}, "no text closer"),
        ({"objective": "target", "target": "((es,it"}, "not one tree in Newick"),
        ({"objective": "target", "target": np.zeros((6, 6))}, "not ndarray"),
        ({"objective": "target", "target": TREE, "texts": udhr(["es", "it", "fi"])}, "at least 4 texts"),
        ({"held_out": 10}, "between 0 and 1"),
        ({"combinations": []}, "at least one"),
        ({"order": 1}, "order=1"),
        ({"texts": {"short": "uno"}}, "'short' is too short"),
        ({"texts": {"digits": "1 2"}}, "'digits' has no letters"),
        ({"texts": []}, "no text"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(relang.RelangError, match=message):
        search(**{"texts": TEXTS} | options)


def test_a_folder_holds_a_text_in_each_file():
    Path("texts").mkdir()
    for code in ("es", "fi"):
        Path("texts", code).write_text(TEXTS[code], encoding="utf-8")
    spec = FactoredSpec.ngram(2)
    assert evaluate(spec, Path("texts")) == evaluate(spec, {code: TEXTS[code] for code in ("es", "fi")})
    assert evaluate(spec, [Path("texts")]) == evaluate(spec, TEXTS["es"] + "\n" + TEXTS["fi"])
    assert evaluate(spec, Path("texts/es")) == evaluate(spec, TEXTS["es"])


def test_names_match_however_their_accents_are_encoded():
    texts = {"espan\u0303ol": TEXTS["es"], "K'iche'": TEXTS["it"], 7: TEXTS["fi"], "et": TEXTS["et"]}
    assert evaluate(FactoredSpec.ngram(2), texts, objective="target", target="((español,'K''iche'''),(7,et));") == 0
