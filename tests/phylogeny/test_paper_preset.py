"""The paper's preset gives the trees that relang 0.1.0 gave."""

import json
from pathlib import Path

import pytest

import relang
from relang.datasets import udhr

RELEASED = json.loads((Path(__file__).parents[1] / "released/paper-trees.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", RELEASED, ids=["apostrophes", "scripts", "bootstrap"])
def test_the_trees_are_those_of_the_first_release(case):
    texts = udhr(case["codes"].split())
    result = relang.cluster(texts, preset="paper", **case["options"])
    assert (result.newick(), str(result)) == (case["newick"], case["text"])
    assert relang.cluster(texts, **result.settings).newick() == case["newick"]
