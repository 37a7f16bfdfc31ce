"""The back-off n-gram model."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence, Set
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from relang._util.types import Bools, Floats, Ints
from relang._util.version import __version__
from relang.lm.distribution import FEW_WORDS
from relang.lm.formats import Metadata
from relang.lm.language_model import LanguageModel
from relang.lm.ngrams import Backoff
from relang.lm.spelling import Speller
from relang.lm.tokens import UNK, Encoded, SentenceEncoder
from relang.lm.vocabularies import Projection
from relang.text import Tokenizer

if TYPE_CHECKING:
    import pandas as pd

#: A toolkit's way to do `Backoff.score`.
ToolkitScorer: TypeAlias = Callable[[Ints], Floats]
#: Characters that a toolkit scores at once. It loads the model anew for each batch.
_TOOLKIT_BATCH_SIZE = 30_000_000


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
        scorer: ToolkitScorer | None = None,
        version: str = __version__,
        borrowed_words: Sequence[str] = (),
        speller: Speller | None = None,
        capitals: Sequence[str] = (),
    ) -> None:
        super().__init__(table.words, table.order, tokenizer, backend, settings or {}, version)
        self._table = table
        self._corpus_scorer = scorer
        self.borrowed_words = borrowed_words
        self.fitted_speller = speller
        self.capitals = capitals
        self._scores_on_threads = scorer is None
        if scorer is not None:
            self._batch_size = _TOOLKIT_BATCH_SIZE

    @classmethod
    def from_metadata(cls, table: Backoff, metadata: Metadata, scorer: ToolkitScorer | None = None) -> "NgramModel":
        """The model that a file's table and metadata describe."""
        model = cls(table, metadata.tokenizer, metadata.backend, metadata.settings, scorer, metadata.version)
        model._take_word_facts(metadata)
        return model

    @property
    def ngrams(self) -> "pd.Series":
        """The number of n-grams of each order."""
        import pandas as pd

        return pd.Series(self._table.sizes, pd.RangeIndex(1, self.order + 1, name="order"), name="ngrams")

    def to_backoff(self) -> Backoff:
        return self._table

    def _model_of(self, table: Backoff, metadata: Metadata) -> "NgramModel":
        return NgramModel.from_metadata(table, metadata)

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        # Whichever is less work: scoring each member at each position, or one sum over the whole model.
        count = np.count_nonzero(members)
        if count <= FEW_WORDS and count * len(positions) * self.order <= sum(self._table.sizes):
            return super().mass(members, text, positions)
        return self._table.mass(members, self.ids_of(text))[positions]

    def next_probs(self, history: Sequence[str]) -> Floats:
        recent = history[max(0, len(history) - self.context_length) :]
        return self._table.next_probs([self.word_ids.get(word, UNK) for word in recent])

    def _score_ids(self, ids: Ints) -> Floats:
        return self._table.score(ids)

    def _total(self, ids: Ints) -> float:
        return self._table.scorer.total(ids)  # type: ignore[arg-type]

    def _score_corpus(self, text: Encoded) -> tuple[Floats, Bools]:
        ids = self.ids_of(text)
        return (self._corpus_scorer or self._score_ids)(ids), ids == UNK

    def _summary(self) -> str:
        return f"{super()._summary()}, {sum(self._table.sizes):,} n-grams"

    def __getstate__(self) -> dict[str, Any]:
        # The process that unpickles the model may not have the toolkit, and gets the same scores without it.
        state = super().__getstate__() | {"_corpus_scorer": None}
        state.pop("_batch_size", None)
        return state
