"""A model's methods for a whole corpus, which they stream in batches."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from relang._util.parallel import thread_count, thread_map
from relang._util.sharding import ExecutorLike, map_shards
from relang._util.types import Bools, Floats
from relang.errors import check_choice
from relang.lm import scoring
from relang.lm.distribution import Distribution
from relang.lm.tokens import Encoded, StreamEncoder, no_tokens
from relang.text import Corpus, Tokenizer, TokenizerLike, get_tokenizer, shards

if TYPE_CHECKING:
    import pandas as pd

Summary = TypeVar("Summary")


class CorpusMethods(Distribution):
    """The part of `LanguageModel` that scores a corpus."""

    tokenizer: Tokenizer
    #: Characters scored at once.
    _batch_size = 2_000_000
    #: Whether one batch may be scored while the next is read.
    _scores_on_threads = False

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
        """Perplexity per token, sentence ends included. Blank lines are skipped.

        An unknown word is scored as ``<unk>``, or left out with ``oov="skip"``. Either way a model that knows fewer
        words has an easier task.

        Returns
        -------
        float
            The perplexity; lower is better.

        Raises
        ------
        InputError
            If the corpus cannot be read, or has no tokens.

        See Also
        --------
        relang.compare : Figures that can stand side by side.
        """
        check_choice("oov", oov, scoring.OOV_CHOICES)
        totals = self.totals(corpus, tokenizer=tokenizer, encoding=encoding, executor=executor, progress=progress)
        return totals.summary()["perplexity" if oov == "score" else "perplexity_skip"]

    def evaluate(
        self,
        corpus: Corpus,
        *,
        tokenizer: TokenizerLike | None = None,
        encoding: str | None = None,
        executor: ExecutorLike = None,
        progress: bool = True,
    ) -> "pd.Series":
        """Both perplexities of a corpus, with the counts behind them. Blank lines are skipped.

        Returns
        -------
        Series
            ``perplexity``, ``perplexity_skip`` (without the unknown words), ``log10_prob``, ``sentences``, ``tokens``
            (sentence ends included), ``oovs`` and ``oov_rate`` (the share of words that are unknown).

        Raises
        ------
        InputError
            If the corpus cannot be read, or has no tokens.

        See Also
        --------
        relang.compare : Figures that can stand side by side.
        """
        import pandas as pd

        totals = self.totals(corpus, tokenizer=tokenizer, encoding=encoding, executor=executor, progress=progress)
        return pd.Series(totals.summary(), dtype=object)

    def totals(
        self,
        corpus: Corpus,
        *,
        tokenizer: TokenizerLike | None = None,
        encoding: str | None = None,
        executor: ExecutorLike = None,
        progress: bool = True,
    ) -> scoring.Totals:
        """The sums behind `evaluate`, for callers that would not wait for pandas to load."""
        totals = sum(self._score(scoring.totals, corpus, tokenizer, encoding, executor, progress), scoring.Totals())
        if not totals.tokens:
            raise no_tokens(corpus, "the text")
        return totals

    def score_sentences(
        self,
        corpus: Corpus,
        *,
        tokenizer: TokenizerLike | None = None,
        encoding: str | None = None,
        executor: ExecutorLike = None,
        progress: bool = True,
    ) -> "pd.DataFrame":
        """Score each line of a corpus.

        A blank line is the empty sentence, and gets the probability of ``</s>`` after ``<s>``.

        Returns
        -------
        DataFrame
            A row for each line: ``sentence``, ``log10_prob``, ``tokens``, ``oovs``, ``perplexity``. A Series
            of sentences keeps its index.

        Raises
        ------
        InputError
            If the corpus cannot be read.

        See Also
        --------
        score : One sentence.
        score_tokens : A row for each token.
        """
        parts = self._score(scoring.sentence_table, corpus, tokenizer, encoding, executor, progress, blank_lines=True)
        table = scoring.join_sentence_tables(parts)
        return table.set_axis(scoring.line_index(corpus, len(table)))

    def score_tokens(
        self,
        corpus: Corpus,
        *,
        tokenizer: TokenizerLike | None = None,
        encoding: str | None = None,
        executor: ExecutorLike = None,
        progress: bool = True,
    ) -> "pd.DataFrame":
        """Score each token of a corpus, and each sentence end.

        Returns
        -------
        DataFrame
            A row for each: ``sentence`` (its label in `score_sentences`), ``token``, ``log10_prob``, ``oov``.

        Raises
        ------
        InputError
            If the corpus cannot be read.

        See Also
        --------
        score_sentences : A row for each line.
        """
        parts = self._score(scoring.token_table, corpus, tokenizer, encoding, executor, progress, blank_lines=True)
        return scoring.join_token_tables(parts, corpus)

    def tokenizer_for(self, given: TokenizerLike | None) -> Tokenizer:
        """The tokenizer that a ``tokenizer=`` argument stands for: the model's own, if it is None or only names it."""
        return self.tokenizer if given is None or given == self.tokenizer.name else get_tokenizer(given)

    def _score(
        self,
        summarise: Callable[[scoring.Scored], Summary],
        corpus: Corpus,
        tokenizer: TokenizerLike | None,
        encoding: str | None,
        executor: ExecutorLike,
        progress: bool,
        blank_lines: bool = False,
    ) -> list[Summary]:
        job = partial(self._score_shard, summarise, self.tokenizer_for(tokenizer), blank_lines)
        if executor is None:
            return job(corpus, encoding, progress)
        pieces = shards(corpus, encoding, executor)
        return list(chain.from_iterable(map_shards(job, pieces, executor, label="scoring", progress=progress)))

    def _score_shard(
        self,
        summarise: Callable[[scoring.Scored], Summary],
        tokenizer: Tokenizer,
        blank_lines: bool,
        corpus: Corpus,
        encoding: str | None = None,
        progress: bool = False,
    ) -> list[Summary]:
        def score(batch: tuple[list[str], Encoded]) -> Summary:
            return summarise(scoring.Scored(*batch, *self._score_corpus(batch[1])))

        encoder = StreamEncoder(tokenizer, empty_sentences=blank_lines)
        batches = scoring.encoded_batches(corpus, encoding, encoder, self._batch_size, progress)
        if not self._scores_on_threads or thread_count() == 1:
            return list(map(score, batches))
        with ThreadPoolExecutor(1) as pool:
            if "_word_table" not in vars(self):
                # A model that was just loaded checks its file and indexes its words while the first batches are read.
                pool.submit(getattr, self, "_word_table")
            return list(thread_map(score, batches))

    def _score_corpus(self, text: Encoded) -> tuple[Floats, Bools]:
        """`scores_and_unknown` for a batch of a user's corpus, which a toolkit may take over."""
        return self.scores_and_unknown(text)
