"""Lexical weights (Koehn, Och and Marcu 2003).

No link leaves a phrase pair, so a token's factor in a lexical weight is the same in every pair that holds it. It is
computed once for each token, and a phrase's weight is a sum of logarithms over its span.
"""

import numpy as np

from relang._util.arrays import unique_keys
from relang._util.types import Floats, Ints
from relang.smt.alignment import Links
from relang.smt.bitext import Bitext, Side


def lexical_scores(bitext: Bitext, links: Links, weights: Floats | None) -> tuple[Floats, Floats]:
    """The log factor of each source token, and of each target token.

    Each corpus has its own word translation table. ``weights`` has a row for each direction with which to mix them;
    without it, a token is scored by the table of its own corpus.
    """
    inverse, direct = (None, None) if weights is None else weights
    return (
        _token_scores(bitext, bitext.source, links.source, bitext.target.text.values[links.target], inverse),
        _token_scores(bitext, bitext.target, links.target, bitext.source.text.values[links.source], direct),
    )


def _token_scores(bitext: Bitext, side: Side, linked: Ints, partners: Ints, weights: Floats | None) -> Floats:
    words = side.text.values
    unlinked = np.flatnonzero(np.bincount(linked, minlength=len(words)) == 0)
    tokens = np.concatenate([linked, unlinked])
    given = np.concatenate([partners + 1, np.zeros(len(unlinked), np.int64)])  # 0 is the empty word.
    _, entries = unique_keys(given * len(side.words) + words[tokens])
    origins = bitext.origins(side)[tokens]
    probabilities = np.full(len(tokens), 1e-9)
    for corpus in range(bitext.corpora):
        here = origins == corpus
        table = np.bincount(entries, here)[entries] / np.maximum(np.bincount(given, here), 1)[given]
        probabilities += table * (here if weights is None else weights[corpus])
    return np.log(np.bincount(tokens, probabilities) / np.bincount(tokens))
