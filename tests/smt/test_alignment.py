import itertools
import random

import numpy as np
import pytest

from relang._util.ragged import Ragged
from relang.alignment import align_both_ways, hmm
from relang.alignment.training import _number_cells, _uniform
from relang.smt.alignment import Links, grow_diag_final_and
from relang.smt.phrases.extraction import DISCONTINUOUS, MONOTONE, SWAP, extract


def pairs_of(links):
    return set(zip(links.source.tolist(), links.target.tolist(), strict=True))


def test_alignment_recovers_a_known_reordering_also_in_held_out_pairs():
    rng = random.Random(0)
    sources, targets, expected, offset = [], [], set(), 0
    for _ in range(300):
        source = rng.sample(range(40), rng.randrange(1, 10))
        order = list(range(len(source)))
        if len(order) > 2:
            at = rng.randrange(len(order) - 1)
            order[at : at + 2] = order[at + 1], order[at]
        expected |= {(offset + s, offset + t) for t, s in enumerate(order)}
        sources.append(source)
        targets.append([39 - source[s] for s in order])
        offset += len(source)
    found = pairs_of(grow_diag_final_and(*align_both_ways(Ragged.of(sources), Ragged.of(targets), held_out=30)))
    assert len(found & expected) > 0.99 * len(found | expected)


def test_markov_posteriors_equal_a_sum_over_all_alignments():
    rng = np.random.default_rng(0)
    source, target = Ragged.of([[0, 1, 2]]), Ragged.of([[0, 1, 2, 3]])
    cells, cell_bounds, _ = _number_cells(source, target)
    models = [_uniform(text, 12) for text in (source, target)]
    model = models[1]
    for values in (model.lexicon, model.empty, model.jumps):
        values[:] = rng.uniform(0.1, 1, len(values))
    hmm.expect(*models, hmm.Scratch.allocate(), cells, cell_bounds, np.zeros(12, np.float32), 0, 1, True)

    expected, total = np.zeros((4, 4)), 0
    for alignment in itertools.product(range(-1, 3), repeat=4):
        p, last = 1.0, -1
        for t, s in enumerate(alignment):
            if s < 0:
                p *= hmm._EMPTY * model.empty[t]
            else:
                jumps = model.jumps[hmm.MAX_LENGTH - last + np.arange(3)]
                p, last = p * (1 - hmm._EMPTY) * jumps[s] / jumps.sum() * model.lexicon[cells[4 * s + t]], s
        p *= model.jumps[hmm.MAX_LENGTH + 3 - last]
        expected[range(4), alignment] += p
        total += p
    assert model.posterior[:4, :3] == pytest.approx(expected[:, :3] / total, abs=1e-5)


def test_grow_diag_final_and_on_a_worked_example():
    # Both have 0-0. 1-0 and then 2-1 grow from it; 4-4 joins two free words; 4-6 is no neighbour, and 4 is taken.
    source, target = Ragged.of([[0, 0, -1, -1, 4]]), Ragged.of([[0, 2, -1, -1, -1, -1, 4]])
    assert pairs_of(grow_diag_final_and(source, target)) == {(0, 0), (1, 0), (2, 1), (4, 4)}


@pytest.mark.parametrize("seed", range(20))
def test_extraction_equals_the_definition(seed):
    rng = random.Random(seed)
    sizes = [(rng.randrange(1, 8), rng.randrange(1, 8)) for _ in range(3)]
    links, expected, s0, t0 = set(), set(), 0, 0
    for rows, columns in sizes:
        own = {(s0 + rng.randrange(rows), t0 + rng.randrange(columns)) for _ in range(rng.randrange(1, 7))}
        source_spans = itertools.combinations(range(s0, s0 + rows + 1), 2)
        for (a, b), (c, d) in itertools.product(source_spans, itertools.combinations(range(t0, t0 + columns + 1), 2)):
            inside = [(a <= s < b, c <= t < d) for s, t in own]
            if b - a <= 4 and d - c <= 4 and (True, True) in inside and all(x == y for x, y in inside):
                expected.add((a, b - a, c, d - c))
        links, s0, t0 = links | own, s0 + rows, t0 + columns
    source, target = (Ragged.of([[0] * size[side] for size in sizes]) for side in range(2))
    found = extract(source, target, Links(*np.array(sorted(links)).T), 4)
    spans = np.column_stack([found.source.starts, found.source.lengths, found.target.starts, found.target.lengths])
    assert sorted(map(tuple, spans.tolist())) == sorted(expected)


def test_orientations_of_an_adjective_and_its_noun():
    text = Ragged.of([[0, 1, 2]])  # the red house: a casa vermella
    found = extract(text, text, Links(np.array([0, 1, 2]), np.array([0, 2, 1])), 1)
    assert found.orientations.tolist() == [[MONOTONE, DISCONTINUOUS], [SWAP, DISCONTINUOUS], [DISCONTINUOUS, SWAP]]
