import pickle

import pytest

from relang import LimitError, OptionError
from relang.factored import MAX_NODES, FactoredSpec, Node, train


def test_repr_and_pickle_reproduce_a_spec():
    top = Node("cv-1 token-2", drop=["cv-1", "token-2"], combine="wmean", weights=[1, 3], min_count=2)
    nodes = [top, Node("cv-1", smoothing="good-turing"), Node("token-2")]
    spec = FactoredSpec(nodes, tokenizer="letters:plain", factors={"kind": {"a": 1}})
    assert eval(repr(spec)) == spec == pickle.loads(pickle.dumps(spec))
    assert hash(eval(repr(spec))) == hash(spec)


def test_the_order_of_nodes_and_of_their_parents_does_not_matter():
    first = FactoredSpec([Node("cv-1 token-2 token-1", drop="token-2"), Node("cv-1 token-1"), Node("cv-1")])
    second = FactoredSpec([Node("cv-1"), Node("token-1, cv-1", drop="token-1"), Node("token-1 cv-1 token-2")])
    assert train("abra cadabra", first).perplexity("barca") == train("abra cadabra", second).perplexity("barca")


def test_the_unigram_node_follows_the_top_node():
    short = FactoredSpec([Node("token-1", smoothing="witten-bell")])
    assert short.graph == FactoredSpec.ngram(2, smoothing="witten-bell").graph


def test_a_graph_past_the_limit_is_refused():
    assert len(FactoredSpec.layered(" ".join(f"cv-{lag}" for lag in range(1, 9)), width=8).graph) == MAX_NODES
    parents = " ".join(f"{name}-{lag}" for lag in range(1, 5) for name in ("token", "plain", "archiphoneme", "cv"))
    with pytest.raises(LimitError, match="more than 256 nodes"):
        FactoredSpec.layered(parents, width=16)
    nodes = FactoredSpec.layered(" ".join(f"cv-{lag}" for lag in range(1, 9)), width=8).nodes
    with pytest.raises(LimitError, match="more than 256 nodes"):
        FactoredSpec([Node(nodes[0].parents + " cv-9"), *nodes])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Node("plain"), "FACTOR-LAG"),
        (lambda: Node("plain-0"), "FACTOR-LAG"),
        (lambda: Node("plain-10"), "FACTOR-LAG"),
        (lambda: Node(["plain-1"]), "one string"),
        (lambda: Node("cv-1 cv-1"), "twice"),
        (lambda: Node("cv-1", drop="cv-2"), "some of the node's parents"),
        (lambda: Node("cv-1", drop=""), "some of the node's parents"),
        (lambda: Node("cv-1 cv-2", drop=["cv-1", "cv-1"]), "none repeat"),
        (lambda: Node("cv-1", combine="median"), "choose from"),
        (lambda: Node("cv-1", combine="wmean"), "weights="),
        (lambda: Node("cv-1", weights=[1]), "weights="),
        (lambda: Node("cv-1", combine="wmean", weights=[float("nan")]), "weights="),
        (lambda: Node("", min_count=2), "min_count"),
        (lambda: FactoredSpec("cv-1"), "list of Node"),
        (lambda: FactoredSpec([Node("cv-1 cv-2")]), r"backs off to Node\('cv-1'\)"),
        (lambda: FactoredSpec([Node("cv-1"), Node("cv-2")]), "no path"),
        (lambda: FactoredSpec([Node("cv-1"), Node("cv-1")]), "same parents"),
        (lambda: FactoredSpec([Node("stem-1")]), "factor='stem' is not known"),
        (lambda: FactoredSpec([Node("cv-1")], tokenizer="plain"), "tokenizer"),
        (lambda: FactoredSpec.layered("cv-1", factors={"cv": len}), "cannot be named"),
        (lambda: FactoredSpec.layered("cv-1", factors={"stem": 3}), "must be a function"),
        (lambda: FactoredSpec.layered("cv-1", width=[]), "width"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(OptionError, match=message):
        make()
