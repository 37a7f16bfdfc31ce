"""The back-off n-gram model."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from relang._util.types import Bools, Floats, Ints
from relang._util.version import __version__
from relang.lm.distribution import FEW_WORDS
from relang.lm.language_model import LanguageModel
from relang.lm.ngrams import Backoff
from relang.lm.queries import backoff_next_probs
from relang.lm.tokens import UNK, Encoded, SentenceEncoder
from relang.lm.vocabularies import Projection
from relang.text import Tokenizer

#: A toolkit's way to do `Backoff.score`.
Scorer: TypeAlias = Callable[[Ints], Floats]


class SingleModel(LanguageModel):
    """A model that scores a text from its word ids alone, as opposed to a mixture or a factored model."""

    @abstractmethod
    def _score_ids(self, ids: Ints) -> Floats:
        """What `Backoff.score` gives."""

    def scores_and_unknown(self, text: Encoded) -> tuple[Floats, Bools]:
        ids = self.ids_of(text)
        return self._score_ids(ids), ids == UNK

    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        if vocabulary is None:
            return self._score_ids(self.ids_of(text))
        return Projection(self, vocabulary).log10_probs(text)

    def score(self, sentence: str, bos: bool = True, eos: bool = True) -> float:
        if not (bos and eos):
            return super().score(sentence, bos, eos)
        return self._total(self._sentence_encoder(sentence))

    def _total(self, ids: Ints) -> float:
        return float(self._score_ids(ids).sum())

    @cached_property
    def _sentence_encoder(self) -> SentenceEncoder:
        return SentenceEncoder(self.tokenizer, self.word_ids)


class NgramModel(SingleModel):
    """A back-off n-gram model, from `relang.train` or `relang.load`. See `LanguageModel` for its methods."""

    scores_fragments = True

    def __init__(
        self,
        table: Backoff,
        tokenizer: Tokenizer,
        backend: str = "builtin",
        settings: Mapping[str, Any] | None = None,
        scorer: Scorer | None = None,
        version: str = __version__,
        borrowed_words: Sequence[str] = (),
    ) -> None:
        super().__init__(table.words, table.order, tokenizer, backend, settings or {}, version)
        self._table, self._corpus_scorer = table, scorer
        self.borrowed_words = borrowed_words
        self._scores_on_threads = scorer is None
        if scorer is not None:
            self._batch_size = 30_000_000  # A toolkit loads the model anew for each batch.

    @property
    def ngrams(self) -> pd.Series:
        """The number of n-grams of each order."""
        return pd.Series(self._table.index.sizes, pd.RangeIndex(1, self.order + 1, name="order"), name="ngrams")

    def to_backoff(self) -> Backoff:
        return self._table

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        # Whichever is less work: scoring each member at each position, or one sum over the whole model.
        count = np.count_nonzero(members)
        if count <= FEW_WORDS and count * len(positions) * self.order <= sum(self._table.index.sizes):
            return super().mass(members, text, positions)
        return self._table.mass(members, self.ids_of(text))[positions]

    def next_probs(self, history: Sequence[str]) -> Floats:
        recent = history[max(0, len(history) - self.order + 1) :]
        return backoff_next_probs(self._table, self._unigrams, [self.word_ids.get(word, UNK) for word in recent])

    @cached_property
    def _unigrams(self) -> Floats:
        return np.power(10, self._table.probs[0], dtype=float)

    def _score_ids(self, ids: Ints) -> Floats:
        return self._table.score(ids)

    def _total(self, ids: Ints) -> float:
        return self._table.scorer.total(ids)  # type: ignore[arg-type]

    def _score_corpus(self, text: Encoded) -> tuple[Floats, Bools]:
        ids = self.ids_of(text)
        return (self._corpus_scorer or self._score_ids)(ids), ids == UNK

    def _summary(self) -> str:
        return f"{super()._summary()}, {sum(self._table.index.sizes):,} n-grams"

    def __getstate__(self) -> dict[str, Any]:
        # The process that unpickles the model may not have the toolkit, and gets the same scores without it.
        state = super().__getstate__() | {"_corpus_scorer": None}
        state.pop("_batch_size", None)
        return state
