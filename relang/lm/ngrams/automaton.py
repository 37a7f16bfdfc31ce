"""A back-off model as an automaton that kernels can step through.

A state is the longest listed suffix of the history that can still change a probability, so hypotheses that differ
only before it recombine. State 0 is the empty history; the others are the model's n-grams, level after level.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relang._util.arrays import offsets
from relang._util.jit import kernel
from relang._util.ragged import Ragged
from relang._util.types import Floats, Ints
from relang.lm.ngrams.backoff import Backoff
from relang.lm.ngrams.windows import HASH_FACTOR
from relang.lm.tokens import BOS

_ARC = np.dtype([("key", "i8"), ("log_prob", "f4"), ("to", "i4")])
_STATE = np.dtype([("backoff", "f4"), ("shorter", "i4")])


class Automaton(NamedTuple):
    """Arcs in a hash table by ``state << 32 | word``, and where to go without one. Logarithms are natural."""

    arcs: NDArray[Any]
    unigrams: NDArray[Any]
    states: NDArray[Any]
    start: int

    @classmethod
    def of(cls, model: Backoff) -> "Automaton":
        """The automaton that gives the same probabilities as ``model``."""
        index = model.index
        firsts = 1 + offsets(np.array(index.sizes))
        arcs = np.zeros(firsts[-1], _ARC)
        states = np.zeros(firsts[-1], _STATE)
        arcs["log_prob"][1:] = np.concatenate(model.probs) * np.log(10)
        for level in range(index.order):
            rows = slice(firsts[level], firsts[level + 1])
            if level:
                arcs["key"][rows] = (firsts[level - 1] + index.prefixes(level)) << 32 | index.last_words(level)
                states["shorter"][rows] = _longest_suffixes(model, level, firsts)
            matters = np.zeros(index.sizes[level], bool)
            if level + 1 < index.order:
                states["backoff"][rows] = model.bows[level] * np.log(10)
                matters = model.bows[level] != 0
                matters[index.prefixes(level + 1)] = True
            arcs["to"][rows] = np.where(matters, np.arange(rows.start, rows.stop), arcs["to"][states["shorter"][rows]])
        table = np.zeros(1 << (2 * int(firsts[-1])).bit_length(), _ARC)
        _insert(arcs[firsts[1] :], table)
        unigrams = arcs[1 : firsts[1]].copy()
        return cls(table, unigrams, states[: firsts[-2]].copy(), int(unigrams["to"][BOS]))

    def score_alone(self, phrases: Ragged) -> Floats:
        """The log probability of each run of words, laid end to end, after the empty history."""
        scores = np.zeros(len(phrases))
        _score_alone(self, phrases.values, phrases.bounds, scores)
        return scores


def _longest_suffixes(model: Backoff, level: int, firsts: Ints) -> Ints:
    """The state of each n-gram's longest listed suffix. Only a pruned model lacks the one that is a word shorter."""
    rows = model.index.suffixes[level]
    states = firsts[level - 1] + rows
    missing = np.flatnonzero(rows < 0)
    ngrams = model.index.ngrams(level, missing)
    for length in range(1, level):
        found = model.index.find_ngrams(ngrams[:, -length:])
        states[missing[found >= 0]] = firsts[length - 1] + found[found >= 0]
    return states


@kernel
def _slot(arcs: NDArray[Any], key: int) -> int:
    """Where ``key`` is, or else the free slot where it would go."""
    slot = (key * HASH_FACTOR >> 32) & (len(arcs) - 1)
    while arcs[slot].key != key and arcs[slot].key != 0:
        slot = (slot + 1) & (len(arcs) - 1)
    return slot


@kernel
def _insert(arcs: NDArray[Any], table: NDArray[Any]) -> None:
    for row in range(len(arcs)):
        table[_slot(table, arcs[row].key)] = arcs[row]


@kernel
def advance(lm: Automaton, state: int, word: int) -> tuple[int, float]:
    """The state after ``word``, and its log probability."""
    log_prob = 0.0
    while state:
        arc = lm.arcs[_slot(lm.arcs, state << 32 | word)]
        if arc.key:
            return arc.to, log_prob + arc.log_prob
        log_prob += lm.states[state].backoff
        state = lm.states[state].shorter
    return lm.unigrams[word].to, log_prob + lm.unigrams[word].log_prob


@kernel
def _score_alone(lm: Automaton, words: Ints, bounds: Ints, scores: Floats) -> None:
    for phrase in range(len(scores)):
        state = np.int64(0)
        for position in range(bounds[phrase], bounds[phrase + 1]):
            state, log_prob = advance(lm, state, np.int64(words[position]))
            scores[phrase] += log_prob
