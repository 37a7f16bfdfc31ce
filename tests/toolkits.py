"""Skipping tests whose toolkit is not installed. With RELANG_REQUIRE_KENLM set, KenLM's tests fail instead."""

import os
from importlib.util import find_spec

import pytest

from relang.backends import SRILM
from relang.files.programs import find_program

_REQUIRED = bool(os.environ.get("RELANG_REQUIRE_KENLM"))

needs_lmplz = pytest.mark.skipif(not find_program("lmplz") and not _REQUIRED, reason="no lmplz: run `make kenlm`")
needs_module = pytest.mark.skipif(not find_spec("kenlm") and not _REQUIRED, reason="no kenlm module")
needs_srilm = pytest.mark.skipif(not SRILM.find("ngram-count"), reason="no SRILM")

#: Text that one toolkit or another would drop, split or abort on.
AWKWARD = [
    "## a <s> b </s> c",
    "p( a | b ) -pau- <unk> <UNK> [ -inf ]",
    "<LMstate> a\0b c\vd e\u2028f \\data\\ \\end\\",
    "",
    "<esc:61> a nan 1e5 # %s w3 a",
    "\\2-grams: a b a once",
]


def token_log10_probs(model, test):
    return model.score_tokens(test)["log10_prob"].to_numpy()
