"""A back-off model that gives the probability of a whole range of tokens as fast as that of one.

A vocabulary is sorted, so the words that start with some letters are a range of ids. With h' for the context h without
its oldest token, their total probability is

    mass(h) = backoff(h) * mass(h') + sum over the listed n-grams (h, w) of [p(w | h) - backoff(h) * p(w | h')]

and the sum is the difference of two running sums.

The trie is one array with a row for each n-gram, level after level. Row 0 is the empty context. A *state* is the row of
the longest suffix of the history that can still change a probability.
"""

from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from relang._util.arrays import offsets
from relang._util.jit import inline_kernel, kernel
from relang._util.parallel import thread_map
from relang._util.types import Bools
from relang.lm.ngrams import Backoff

SummedTrie: TypeAlias = NDArray[Any]

_ROW = np.dtype(
    [
        ("token", "i4"),  # The last token of the n-gram.
        ("children", "i4"),  # The first of the rows that extend it. They end where those of the next row start.
        ("shorter", "i4"),  # The state after the n-gram without its oldest token.
        ("prob", "f4"),
        ("backoff", "f4"),
        ("running_sum", "f8"),
    ]
)
#: Probabilities are kept above 10 to this power, which float32 can hold.
LEAST_LOG10 = -30
#: How many contexts a thread takes at a time.
_BATCH = 100_000


def summed_trie(model: Backoff, members: Bools) -> SummedTrie:
    """The trie of a model. `mass` counts only the tokens that are ``members``."""
    firsts = 1 + offsets(np.array(model.sizes))
    trie = np.zeros(firsts[-1] + 1, _ROW)
    trie["children"] = firsts[-1]
    trie["backoff"] = 1
    trie["children"][0] = 1
    trie["token"][0] = -1
    for level in range(model.order):
        rows = trie[firsts[level] : firsts[level + 1]]
        rows["token"] = model.index.words[level]
        rows["prob"] = _from_log10(model.probs[level])
        if level + 1 < model.order:
            rows["children"] = firsts[level + 1] + model.index.starts[level + 1][:-1]
            rows["backoff"] = _from_log10(model.bows[level])
    # A level needs only the levels before it, so its contexts can be shared out among threads.
    for first, end in pairwise([0, *firsts[:-1].tolist()]):
        batches = pairwise([*range(first, end, _BATCH), end])
        list(thread_map(lambda batch: _link_and_sum(trie, members, *batch), batches))
    return trie


def _from_log10(values: Any) -> Any:
    # Files hold float32, so a model gives the same results before and after it is saved.
    return np.float32(10) ** values.astype(np.float32).clip(LEAST_LOG10, -LEAST_LOG10)


@inline_kernel
def _first_from(trie: SummedTrie, low: int, high: int, token: int) -> int:
    """The first of some rows whose token is at least ``token``."""
    while low < high:
        middle = (low + high) >> 1
        if trie[middle].token < token:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def follow(trie: SummedTrie, state: int, token: int) -> tuple[int, float]:
    """The state after a token, and the token's probability."""
    weight = 1.0
    row = 1 + token
    while state:
        end = np.int64(trie[state + 1].children)
        found = _first_from(trie, np.int64(trie[state].children), end, token)
        if found < end and trie[found].token == token:
            row = found
            break
        weight *= trie[state].backoff
        state = trie[state].shorter
    prob = weight * trie[row].prob
    if trie[row].children == trie[row + 1].children and trie[row].backoff == 1:
        row = trie[row].shorter
    return row, prob


@kernel
def mass(trie: SummedTrie, state: int, low: int, high: int) -> float:
    """The total probability of the members among the tokens from ``low`` to ``high - 1``."""
    total = 0.0
    weight = 1.0
    while state:
        first = np.int64(trie[state].children)
        end = np.int64(trie[state + 1].children)
        start = _first_from(trie, first, end, low)
        stop = _first_from(trie, start, end, high)
        if stop > start:
            total += weight * (trie[stop - 1].running_sum - (trie[start - 1].running_sum if start > first else 0.0))
        weight *= trie[state].backoff
        state = trie[state].shorter
    return max(0.0, total + weight * (trie[high].running_sum - trie[low].running_sum))


@kernel
def total_mass(trie: SummedTrie, state: int) -> float:
    """`mass` over all the tokens, which needs no search."""
    total = 0.0
    weight = 1.0
    while True:
        last = trie[state + 1].children - 1
        if last >= trie[state].children:
            total += weight * trie[last].running_sum
        if state == 0:
            return total
        weight *= trie[state].backoff
        state = trie[state].shorter


@kernel
def _link_and_sum(trie: SummedTrie, members: Bools, first: int, end: int) -> None:
    """Fill in ``shorter`` and ``running_sum`` for the children of the rows from ``first`` to ``end - 1``."""
    for context in range(first, end):
        running_sum = 0.0
        for row in range(trie[context].children, trie[context + 1].children):
            token = np.int64(trie[row].token)
            backed_off = 0.0
            if context:
                shorter, prob = follow(trie, np.int64(trie[context].shorter), token)
                trie[row].shorter = shorter
                backed_off = trie[context].backoff * prob
            if members[token]:
                running_sum += trie[row].prob - backed_off
            trie[row].running_sum = running_sum
