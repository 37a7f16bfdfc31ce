"""Tuning a decoder's weights: translate the dev set, add its n-best lists to a pool, optimise, and repeat."""

from collections.abc import Iterable, Sequence

import numpy as np

from relang._util.arrays import Numbering
from relang._util.progress import progress_bar
from relang._util.ragged import Ragged
from relang._util.types import Floats
from relang.smt.decode import Decoder, Derivations, SearchLimits
from relang.smt.tune.bleu import bleu, statistics
from relang.smt.tune.mert import CandidatePool, optimise

_N_BEST = 100


def tune(
    decoder: Decoder,
    dev: Sequence[tuple[list[str], list[str]]],
    weights: Floats,
    limits: SearchLimits,
    *,
    rounds: int,
    seed: int,
    threads: int,
    progress: bool,
) -> tuple[Floats, list[float]]:
    """The weights that did best on the tokenised pairs, and the BLEU before the first round and after each."""
    random = np.random.default_rng(seed)
    ids = Numbering()
    sources = [source for source, _ in dev]
    references = Ragged.of([[ids[word] for word in reference] for _, reference in dev])
    pools: list[CandidatePool] = []
    tried = []
    scores = []
    with progress_bar(label="tuning", show=progress, total=(rounds + 1) * len(dev), unit="sentences") as bar:
        for left in range(rounds, -1, -1):
            fresh = []
            batches = decoder.decode(sources, weights, limits, _N_BEST if left else 1, threads)
            for pool in _pools(batches, references, ids):
                fresh.append(pool)
                bar.update(pool.sentences[-1] - pool.sentences[0] + 1)
            best = [pool.statistics[np.unique(pool.sentences, return_index=True)[1]] for pool in fresh]
            tried.append(weights)
            scores.append(float(bleu(np.vstack(best).sum(axis=0))))
            bar.set_postfix(BLEU=f"{scores[-1]:.2f}", refresh=False)
            if left:
                pools = [CandidatePool.merge(pools + fresh)]
                weights = optimise(pools[0], weights, random)
    return tried[np.argmax(scores)], scores


def _pools(batches: Iterable[Derivations], references: Ragged, ids: Numbering) -> Iterable[CandidatePool]:
    done = 0
    for batch in batches:
        sentences = done + np.repeat(np.arange(len(batch.counts)), batch.counts)
        tokens = batch.tokens()
        tokens = Ragged.end_to_end(ids.numbers(batch.options.words)[tokens.values], tokens.lengths)
        yield CandidatePool(sentences, batch.features.T.astype(np.float32), statistics(tokens, references[sentences]))
        done += len(batch.counts)
