"""A model whose words and sizes are known before its arrays are fetched."""

from collections.abc import Callable, Sequence

from relang._util.types import Floats
from relang.lm.ngrams import Backoff, NgramIndex, Scorer


class LazyBackoff(Backoff):
    """A `Backoff` that calls ``table`` for its arrays at each use. A pickle of it holds the arrays."""

    _sizes: list[int]
    _table: Callable[[], Backoff]

    def __init__(self, words: Sequence[str], sizes: Sequence[int], table: Callable[[], Backoff]) -> None:
        vars(self).update(words=words, _sizes=list(sizes), _table=table)  # A Backoff is frozen.

    @property
    def order(self) -> int:
        return len(self._sizes)

    @property
    def sizes(self) -> list[int]:
        return self._sizes

    @property
    def index(self) -> NgramIndex:
        return self._table().index

    @property
    def probs(self) -> list[Floats]:
        return self._table().probs

    @property
    def bows(self) -> list[Floats]:
        return self._table().bows

    @property
    def scorer(self) -> Scorer:
        return self._table().scorer

    def next_probs(self, history: Sequence[int]) -> Floats:
        return self._table().next_probs(history)  # It uses the arrays many times, and one fetch is enough.
