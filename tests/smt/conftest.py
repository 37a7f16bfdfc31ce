import pytest
from smt.toy_languages import parallel

import relang


@pytest.fixture(scope="session")
def system():
    return relang.smt.train(parallel(400, 0), backend="builtin", beam=20, progress=False)
