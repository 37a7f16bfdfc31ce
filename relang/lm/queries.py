"""What comes next: the likeliest tokens, and random sentences."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.distribution import Distribution
from relang.lm.tokens import BOS, EOS, SPECIALS, unescape

#: How many probabilities are remembered while sampling, over all histories.
_REMEMBERED = 10_000_000
#: Words in a block of `_Choices`. About the root of a large vocabulary.
_BLOCK = 256


def likeliest_tokens(model: Distribution, history: list[str], n: int | None) -> list[tuple[str, float]]:
    """The likeliest tokens after a history, each with its log10 probability. ``<unk>`` is not among them."""
    probs = model.next_probs(history)
    ids = likeliest(probs, np.arange(EOS, len(model.words)), n)
    return [(unescape(model.words[i]), float(np.log10(probs[i]))) for i in ids.tolist()]


def likeliest(probs: Floats, ids: Ints, n: int | None) -> Ints:
    """The ``n`` most probable of some ids, or all of them, from the likeliest down."""
    chosen = probs[ids]
    if n is not None and n < len(ids):
        ids = ids[chosen >= np.partition(chosen, -n)[-n]]
    return ids[np.argsort(-probs[ids], kind="stable")[:n]]


def sample(
    model: Distribution, history: list[str], max_tokens: int, random: np.random.Generator
) -> Iterator[list[str]]:
    """Random continuations of a history, each up to ``</s>``. ``<unk>`` is never drawn."""

    @lru_cache(1 + _REMEMBERED // len(model.words))
    def choices(recent: tuple[str, ...]) -> _Choices:
        # The model cannot see further back, so the sentence may as well start there.
        return _Choices(model.next_probs((SPECIALS[BOS], *recent))[EOS:])

    while True:
        words = history[1:]
        for _ in range(max_tokens):
            drawn = EOS + choices(tuple(words[max(0, len(words) - model.context_length) :])).at(random.random())
            if drawn == EOS:
                break
            words.append(model.words[drawn])
        yield list(map(unescape, words))


class _Choices:
    """The inverse of a cumulative distribution, found by block and then within it. Sums are quicker than a cumsum."""

    def __init__(self, probs: Floats) -> None:
        self._probs = probs
        self._block_ends = np.add.reduceat(probs, np.arange(0, len(probs), _BLOCK)).cumsum()

    def at(self, share: float) -> int:
        """The first place up to which the probabilities hold this share of their sum."""
        wanted = share * self._block_ends[-1]
        block = int(self._block_ends.searchsorted(wanted))
        before = self._block_ends[block - 1] if block else 0
        ends = self._probs[block * _BLOCK : (block + 1) * _BLOCK].cumsum()
        return block * _BLOCK + int(ends.searchsorted(min(wanted - before, ends[-1])))
