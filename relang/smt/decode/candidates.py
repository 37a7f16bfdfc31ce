"""The n best translations of whole lines, put together from those of the pieces that were searched."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from relang._util.types import Floats
from relang.smt.decode.decoder import Decoder, Derivations, SearchLimits
from relang.smt.decode.lines import Phrase, SourceLine
from relang.smt.decode.options import COUNTS


class Translation(NamedTuple):
    """One translation of a line, and the value of each feature for it."""

    phrases: list[Phrase]
    features: Floats


def best_candidates(
    decoder: Decoder, lines: Sequence[SourceLine], weights: Floats, limits: SearchLimits, n: int, threads: int
) -> Iterator[list[Translation]]:
    """Up to ``n`` candidates for each line, best first."""
    pieces = [line.words[start:end] for line in lines for start, end in line.pieces()]
    found = (one for batch in decoder.decode(pieces, weights, limits, n, threads) for one in _candidates(batch))
    for line in lines:
        yield _best_joins([_shifted(next(found), start) for start, _ in line.pieces()], weights, n)


def _candidates(batch: Derivations) -> Iterator[list[Translation]]:
    """The candidates for each sentence of a batch."""
    options = batch.options
    used = batch.paths.values
    copied = options.features[used, COUNTS.index("unknown") - len(COUNTS)] > 0
    words = ([options.words[word] for word in run.tolist()] for run in options.target[used])
    phrases = map(Phrase, batch.steps["start"].tolist(), batch.steps["end"].tolist(), words, copied.tolist())
    paths = (list(islice(phrases, length)) for length in batch.paths.lengths.tolist())
    candidates = map(Translation, paths, batch.features)
    return (list(islice(candidates, count)) for count in batch.counts.tolist())


def _shifted(candidates: list[Translation], offset: int) -> list[Translation]:
    return [
        Translation([p._replace(start=p.start + offset, end=p.end + offset) for p in phrases], features)
        for phrases, features in candidates
    ]


def _best_joins(pieces: Sequence[list[Translation]], weights: Floats, n: int) -> list[Translation]:
    """The ``n`` best ways to take one candidate from each piece of a line."""
    totals = np.zeros((1, len(weights)))
    choices = []
    for candidates in pieces:
        features = np.array([candidate.features for candidate in candidates])
        best = np.argsort(-np.add.outer(totals @ weights, features @ weights), axis=None, kind="stable")[:n]
        earlier, own = np.divmod(best, len(candidates))
        totals = totals[earlier] + features[own]
        choices.append((earlier, own))
    joins = []
    for row, features in enumerate(totals):
        taken = []
        for candidates, (earlier, own) in zip(reversed(pieces), reversed(choices), strict=True):
            taken.append(candidates[own[row]].phrases)
            row = earlier[row]
        joins.append(Translation([phrase for phrases in reversed(taken) for phrase in phrases], features))
    return joins
