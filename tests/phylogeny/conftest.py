import pytest

import relang
from relang.datasets import udhr


@pytest.fixture(scope="session")
def europe():
    return udhr("europe")


@pytest.fixture(scope="session")
def five():
    return {name: text[:2500] for name, text in udhr(["es", "pt", "it", "de", "nl"]).items()}


@pytest.fixture(scope="session")
def supported(five):
    return relang.cluster(five, bootstrap=10, backend="builtin")


@pytest.fixture(scope="session")
def groups_of():
    """The sets of leaves below the nodes of a result's rooted tree."""
    return lambda result: {frozenset(leaf.name for leaf in node.get_terminals()) for node in result.tree.find_clades()}
