"""What every language model can do, and the n-gram model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property, partial
from html import escape as escape_html
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from relang._util.outputs import PathLike
from relang._util.result import notebook_view
from relang._util.sharding import ExecutorLike, map_shards
from relang._util.types import Bools, Floats, Ints
from relang._util.writing import write_text
from relang.errors import check_choice
from relang.lm import scoring, substitution
from relang.lm.arpa_writer import write_arpa
from relang.lm.backoff import Backoff
from relang.lm.encoding import SPECIALS, UNK, Encoded, StreamEncoder, no_tokens, word_ids
from relang.lm.spelling import Speller
from relang.lm.vocabularies import Projection
from relang.text import Corpus, Tokenizer, TokenizerLike, batches, get_tokenizer, shards

OOV_CHOICES = ("score", "skip")

#: A toolkit's way to do `Backoff.score`.
Scorer: TypeAlias = Callable[[Ints], Floats]
Result = TypeVar("Result")


class LanguageModel(ABC):
    """A probability distribution over sentences, with the tokenizer that it was trained with.

    The scoring methods stream their corpus, which may be several files or a glob, and share these keywords:
    ``tokenizer`` replaces the model's own for this call; ``encoding`` is that of the files; ``executor`` is a
    ``concurrent.futures.Executor`` or a Dask ``Client`` to spread the work over; ``progress=False`` hides the bar.

    Attributes
    ----------
    order : int
    tokenizer : Tokenizer
    backend : str
        The backend that made the model.
    settings : dict
        The arguments that would make it again.
    """

    #: Characters scored at once.
    _batch_size = 4_000_000

    def __init__(
        self, words: Sequence[str], order: int, tokenizer: Tokenizer, backend: str, settings: Mapping[str, Any]
    ) -> None:
        self.words, self.order, self.tokenizer, self.backend = words, order, tokenizer, backend
        self.settings = dict(settings)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The words that the model knows, without ``<unk>``, ``<s>`` and ``</s>``."""
        return frozenset(self.words[len(SPECIALS) :])

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return word_ids(self.words)

    @abstractmethod
    def to_backoff(self) -> Backoff:
        """The model as the arrays of one ARPA file."""

    @abstractmethod
    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        """The log10 probability of each position of an encoded text, as a distribution over ``vocabulary``."""

    def scores_and_unknown(self, text: Encoded) -> tuple[Floats, Bools]:
        """`log10_probs`, and at each position whether the model lacks the word."""
        return self.log10_probs(text), text.ids_in(self.word_ids) == UNK

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        """At some positions of a text, the sum of all words' probabilities, each times its entry in ``members``."""
        return substitution.mass(self, members, text, positions)

    def unknown_probs(self, text: Encoded) -> Floats:
        """The probability of ``<unk>`` at each position of a text; 0 at ``<s>``."""
        members, probs = np.zeros(len(self.words)), np.zeros(len(text.ids))
        members[UNK] = 1
        probs[text.predicted] = self.mass(members, text, np.flatnonzero(text.predicted))
        return probs

    @cached_property
    def speller(self) -> Speller:
        """The letter model of the vocabulary, by which `relang.compare` spells unknown words."""
        return Speller(self.words)

    def perplexity(
        self,
        corpus: Corpus,
        *,
        oov: str = "score",
        tokenizer: TokenizerLike | None = None,
        encoding: str | None = None,
        executor: ExecutorLike = None,
        progress: bool = True,
    ) -> float:
        """Perplexity per token, sentence ends included.

        An unknown word is scored as ``<unk>``, or left out with ``oov="skip"``. Either way a model that knows fewer
        words has an easier task, so use `relang.compare` to set models side by side.
        """
        check_choice("oov", oov, OOV_CHOICES)
        result = self.evaluate(corpus, tokenizer=tokenizer, encoding=encoding, executor=executor, progress=progress)
        return result["perplexity" if oov == "score" else "perplexity_skip"]

    def evaluate(
        self,
        corpus: Corpus,
        *,
        tokenizer: TokenizerLike | None = None,
        encoding: str | None = None,
        executor: ExecutorLike = None,
        progress: bool = True,
    ) -> pd.Series:
        """A Series of ``perplexity``, ``perplexity_skip``, ``log10_prob``, ``sentences``, ``tokens`` (sentence ends
        included), ``oovs`` and ``oov_rate`` (the share of words that are unknown)."""
        totals = sum(self._score(scoring.totals, corpus, tokenizer, encoding, executor, progress), scoring.Totals())
        if not totals.tokens:
            raise no_tokens(corpus, "the text")
        return totals.summary()

    def score_sentences(
        self,
        corpus: Corpus,
        *,
        tokenizer: TokenizerLike | None = None,
        encoding: str | None = None,
        executor: ExecutorLike = None,
        progress: bool = True,
    ) -> pd.DataFrame:
        """A row for each line, blank ones too: ``sentence``, ``log10_prob``, ``tokens``, ``oovs``, ``perplexity``."""
        parts = self._score(scoring.sentence_table, corpus, tokenizer, encoding, executor, progress)
        return scoring.join_sentence_tables(parts)

    def score_tokens(
        self,
        corpus: Corpus,
        *,
        tokenizer: TokenizerLike | None = None,
        encoding: str | None = None,
        executor: ExecutorLike = None,
        progress: bool = True,
    ) -> pd.DataFrame:
        """A row for each token and sentence end: ``sentence`` (its row in `score_sentences`), ``token``,
        ``log10_prob``, ``oov``."""
        parts = self._score(scoring.token_table, corpus, tokenizer, encoding, executor, progress)
        return scoring.join_token_tables(parts)

    def save(self, path: PathLike) -> None:
        """Write an ARPA file, compressed if the name ends in ``.gz``, ``.bz2`` or ``.xz``."""
        model = self.to_backoff()
        metadata = {"tokenizer": self.tokenizer.name, "backend": self.backend, "settings": self.settings}
        with write_text(path) as file:
            write_arpa(model, file, metadata)

    def _score(
        self,
        summarise: Callable[[scoring.Scored], Result],
        corpus: Corpus,
        tokenizer: TokenizerLike | None,
        encoding: str | None,
        executor: ExecutorLike,
        progress: bool,
    ) -> Iterator[Result]:
        job = partial(self._score_shard, summarise, get_tokenizer(tokenizer or self.tokenizer))
        for results in map_shards(
            job, shards(corpus, encoding, executor), executor, label="scoring", progress=progress
        ):
            yield from results

    def _score_shard(
        self, summarise: Callable[[scoring.Scored], Result], tokenizer: Tokenizer, lines: Iterable[str]
    ) -> list[Result]:
        encoder, results = StreamEncoder(tokenizer), []
        for batch in batches(lines, self._batch_size):
            text = encoder.encode(batch)
            results.append(summarise(scoring.Scored(batch, text, *self.scores_and_unknown(text))))
        return results

    def _facts(self) -> dict[str, Any]:
        return {"order": self.order, "tokenizer": self.tokenizer.name, "backend": self.backend, **self.settings}

    def __repr__(self) -> str:
        facts = ", ".join(f"{name}={value!r}" for name, value in self._facts().items())
        return f"<{type(self).__name__} of {len(self.words) - len(SPECIALS):,} words: {facts}>"

    def _repr_html_(self) -> str:
        facts = {"words": f"{len(self.words) - len(SPECIALS):,}", **self._facts()}
        rows = "".join(f"<tr><th>{escape_html(k)}</th><td>{escape_html(str(v))}</td></tr>" for k, v in facts.items())
        return notebook_view(type(self).__name__, f"<table>{rows}</table>")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("vocabulary", "word_ids", "speller")}


class SingleModel(LanguageModel):
    """A model with one vocabulary and one ``<unk>``, as opposed to a mixture."""

    @abstractmethod
    def _score_ids(self, ids: Ints) -> Floats:
        """What `Backoff.score` gives."""

    def scores_and_unknown(self, text: Encoded) -> tuple[Floats, Bools]:
        ids = text.ids_in(self.word_ids)
        return self._score_ids(ids), ids == UNK

    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        if vocabulary is None:
            return self._score_ids(text.ids_in(self.word_ids))
        return Projection(self, vocabulary).log10_probs(text)


class NgramModel(SingleModel):
    """A back-off n-gram model, from `relang.train` or `relang.load`. See `LanguageModel` for its methods."""

    def __init__(
        self,
        table: Backoff,
        tokenizer: Tokenizer,
        backend: str = "builtin",
        settings: Mapping[str, Any] | None = None,
        scorer: Scorer | None = None,
    ) -> None:
        super().__init__(table.words, table.order, tokenizer, backend, settings or {})
        self._table, self._scorer = table, scorer
        if scorer is not None:
            self._batch_size = 30_000_000  # A toolkit may load the model anew for each batch.

    def to_backoff(self) -> Backoff:
        return self._table

    def _score_ids(self, ids: Ints) -> Floats:
        return (self._scorer or self._table.score)(ids)

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        # Either each member is scored at each position, or the whole model is summed once.
        if np.count_nonzero(members) * len(positions) <= max(len(text.ids), sum(map(len, self._table.probs))):
            return substitution.mass(
                NgramModel(self._table, self.tokenizer) if self._scorer else self, members, text, positions
            )
        return self._table.mass(members, text.ids_in(self.word_ids))[positions]

    def __getstate__(self) -> dict[str, Any]:
        # The process that unpickles the model may not have the toolkit, and gets the same scores without it.
        state = super().__getstate__() | {"_scorer": None}
        state.pop("_batch_size", None)
        return state
