"""What users can do with every language model."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from relang._util.parallel import thread_map
from relang._util.result import Result
from relang._util.sharding import ExecutorLike, map_shards
from relang._util.types import Bools, Floats
from relang._util.version import __version__
from relang.errors import OptionError, check_choice, check_integer
from relang.files import MODELS, PathLike, check_output
from relang.lm import queries, scoring
from relang.lm.distribution import Distribution, as_text
from relang.lm.formats import Metadata, write_kenlm, write_model
from relang.lm.ngrams import Backoff, pruning
from relang.lm.tokens import (
    BOS,
    EOS,
    SPECIALS,
    Encoded,
    StreamEncoder,
    escape,
    history_words,
    no_tokens,
    sentence_words,
)
from relang.text import Corpus, Tokenizer, TokenizerLike, get_tokenizer, shards

Summary = TypeVar("Summary")


class LanguageModel(Distribution, Result):
    """A probability distribution over sentences, with the tokenizer that it was trained with.

    The methods that take a corpus stream it, so it may be several files or a glob, and share these keywords:
    ``tokenizer`` replaces the model's own for this call; ``encoding`` is that of the files; ``executor`` is a
    ``concurrent.futures.Executor`` or a Dask ``Client`` to spread the work over; ``progress=False`` hides the bar.

    Attributes
    ----------
    order : int
    tokenizer : Tokenizer
    vocabulary : frozenset of str
    settings : dict
        The keywords that make the model again, for the function that made it.
    backend : str
        The backend that made the model.
    version : str
        The version of relang that made the model.
    """

    #: Characters scored at once.
    _batch_size = 2_000_000
    #: Whether one batch may be scored while the next is read.
    _scores_on_threads = False

    def __init__(
        self,
        words: Sequence[str],
        order: int,
        tokenizer: Tokenizer,
        backend: str,
        settings: Mapping[str, Any],
        version: str = __version__,
    ) -> None:
        super().__init__(settings, backend, version)
        self.words, self.order, self.tokenizer = words, order, tokenizer

    @abstractmethod
    def to_backoff(self) -> Backoff:
        """The model as the arrays of one ARPA file."""

    def score(self, sentence: str, bos: bool = True, eos: bool = True) -> float:
        """The log10 probability of one sentence, as in the ``kenlm`` module. An unknown word counts as ``<unk>``.

        ``bos=False`` does not take the text to start a sentence, and ``eos=False`` does not take it to end one.

        Returns
        -------
        float
            The sum over its tokens.

        Raises
        ------
        InputError
            If ``sentence`` is not a ``str``.

        See Also
        --------
        score_sentences : Many sentences at once, which is faster.

        Examples
        --------
        >>> import relang
        >>> lm = relang.train(["la casa es blanca", "la mesa es blanca"])
        >>> lm.score("La casa es blanca") > lm.score("blanca es casa la")
        True
        """
        scores = self._word_scores(self._from_start(sentence_words(sentence, self.tokenizer), bos))
        return float(scores.sum() if eos else scores[:-1].sum())

    def log10_prob(self, word: str, context: str = "", *, bos: bool = True) -> float:
        """The log10 probability of a word after a context.

        Parameters
        ----------
        word
            A token of the model, as `predict` lists them, or ``"</s>"`` or ``"<unk>"``. Any other text is tokenized,
            and gets the sum over its tokens.
        context
            The sentence so far. For a character model, end it with a space if ``word`` starts a new word.
        bos
            Whether ``context`` starts at the start of a sentence.

        Returns
        -------
        float
            The log10 probability. An unknown word gets that of ``<unk>``.

        Raises
        ------
        OptionError
            If ``word`` holds no token, or is ``<s>``.

        See Also
        --------
        predict : The likeliest words after a context.
        """
        history = self._from_start(history_words(context, self.tokenizer), bos)
        if not isinstance(word, str) or not word:
            raise OptionError(f"word must be a str that is not empty, not {word!r:.40}")
        token = self.tokenizer.separator if word.isspace() else word if word in SPECIALS else escape(word)
        words = [token] if token in self.word_ids else sentence_words(word, self.tokenizer)[1:-1]
        if not words or words == [SPECIALS[BOS]]:
            raise OptionError(f"{word!r} holds no token that the model predicts")
        end = [] if words[-1] == SPECIALS[EOS] else [SPECIALS[EOS]]
        return float(self._word_scores([*history, *words, *end])[len(history) :][: len(words)].sum())

    def predict(
        self, context: str = "", n: int | None = 10, *, prefix: str | None = None, bos: bool = True
    ) -> pd.DataFrame:
        """The likeliest next tokens.

        Parameters
        ----------
        context
            The sentence so far.
        n
            How many to list; ``None`` for all.
        prefix
            List only whole words that start with this, which may be ``""``. A character or subword model spells them
            out, so it can offer words that it has never seen.
        bos
            Whether ``context`` starts at the start of a sentence.

        Returns
        -------
        DataFrame
            ``token`` and its ``log10_prob`` after the context, likeliest first. ``</s>`` is the end of the sentence.
            ``<unk>`` is never listed.

        Raises
        ------
        OptionError
            If ``n`` is below 1, or ``prefix`` is not a ``str``.

        See Also
        --------
        log10_prob : The probability of one word.

        Examples
        --------
        >>> import relang
        >>> lm = relang.train(["el informe de la comisión", "el voto de la comisión", "el fin de la cumbre"])
        >>> lm.predict("El informe de la", n=2)["token"].tolist()
        ['comisión', 'cumbre']
        >>> lm.predict("El informe de la", prefix="cu")["token"].tolist()
        ['cumbre']
        """
        if not isinstance(prefix, str | None):
            raise OptionError(f"prefix= must be a str, not {type(prefix).__name__}")
        history = self._from_start(history_words(context, self.tokenizer), bos)
        return queries.predict(self, self.tokenizer, history, None if n is None else check_integer("n", n, 1), prefix)

    def sample(self, n: int = 1, *, context: str = "", max_tokens: int = 1000, seed: int = 0) -> list[str]:
        """Draw sentences at random, each token by its probability among the tokens other than ``<unk>``.

        Parameters
        ----------
        n
            How many sentences.
        context
            The start of every sentence.
        max_tokens
            A sentence that has not ended is cut off after this many new tokens.
        seed
            The same seed gives the same sentences.

        Returns
        -------
        list of str
            The sentences, with their tokens joined into text.

        Raises
        ------
        OptionError
            If ``n`` or ``seed`` is negative, or ``max_tokens`` is below 1.

        See Also
        --------
        predict : The likeliest next tokens.
        """
        n, max_tokens = check_integer("n", n, 0), check_integer("max_tokens", max_tokens, 1)
        random = np.random.default_rng(check_integer("seed", seed, 0))
        sentences = queries.sample(self, history_words(context, self.tokenizer), max_tokens, random)
        return list(map(self.tokenizer.join, islice(sentences, n)))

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
        """Score each line of a corpus.

        A blank line is the empty sentence, and gets the probability of ``</s>`` after ``<s>``.

        Returns
        -------
        DataFrame
            A row for each line: ``sentence``, ``log10_prob``, ``tokens``, ``oovs``, ``perplexity``.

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
        """Score each token of a corpus, and each sentence end.

        Returns
        -------
        DataFrame
            A row for each: ``sentence`` (its row in `score_sentences`), ``token``, ``log10_prob``, ``oov``.

        Raises
        ------
        InputError
            If the corpus cannot be read.

        See Also
        --------
        score_sentences : A row for each line.
        """
        parts = self._score(scoring.token_table, corpus, tokenizer, encoding, executor, progress, blank_lines=True)
        return scoring.join_token_tables(parts)

    def prune(
        self, max_ngrams: int | None = None, *, threshold: float | None = None, progress: bool = True
    ) -> "LanguageModel":
        """A smaller model, without the n-grams whose loss changes the distribution least. It keeps every word.

        Parameters
        ----------
        max_ngrams
            The most n-grams to keep, over all orders, unigrams included.
        threshold
            Remove each n-gram whose loss raises the model's perplexity on its own text by less than this share, as
            SRILM's ``-prune`` does. Usual values are 1e-9 to 1e-6.
        progress
            Whether to show a progress bar.

        Returns
        -------
        NgramModel
            A new model, whose ``settings`` are the keywords of this call.

        Raises
        ------
        OptionError
            If neither limit is given, or ``max_ngrams`` is less than the number of words.

        See Also
        --------
        relang.train : Its ``min_count`` drops rare n-grams while training.

        References
        ----------
        Stolcke (1998), *Entropy-based Pruning of Backoff Language Models*. Roark, Allauzen and Riley (2013),
        *Smoothed Marginal Distribution Constraints for Language Modeling*.

        Examples
        --------
        >>> import relang
        >>> relang.train(relang.datasets.udhr(["spa"])["spa"]).prune(max_ngrams=1000).ngrams.sum().item()
        1000
        """
        from relang.lm.model import NgramModel  # A subclass of this one.

        limits = pruning.check_limits(max_ngrams, threshold, len(self.words))
        table = pruning.prune(self.to_backoff(), max_ngrams, threshold, progress)
        pruned = NgramModel(table, self.tokenizer, self.backend, limits)
        pruned.borrowed_words = self.borrowed_words
        pruned.add_sources(self.sources)
        return pruned

    def save(self, path: PathLike) -> None:
        """Write the model, with its tokenizer, in the format that the name's ending says.

        ``.relang`` is relang's binary file, and ``.klm`` or ``.bin`` is KenLM's, which needs its ``build_binary``.
        Any other name gets an ARPA file, compressed if it ends in ``.gz``, ``.bz2`` or ``.xz``.
        No file holds the words that ``min_count`` or ``max_words`` cut.

        Raises
        ------
        OutputError
            If the path cannot be written, or is a file that the model was made from.
        OptionError
            If the ending names a format that holds no model.

        See Also
        --------
        relang.load : Open any of these formats.
        """
        file_format = check_output(path, MODELS, self.sources)
        metadata = Metadata(self.tokenizer, self.settings, self.backend, self.version, self.borrowed_words)
        if file_format == "kenlm":
            write_kenlm(path, self.to_backoff(), metadata)
        else:
            write_model(path, file_format, self.to_backoff(), metadata)

    def tokenizer_for(self, given: TokenizerLike | None) -> Tokenizer:
        """The tokenizer that a ``tokenizer=`` argument stands for: the model's own, if it is None or only names it."""
        return self.tokenizer if given is None or given == self.tokenizer.name else get_tokenizer(given)

    def _from_start(self, words: list[str], bos: bool) -> list[str]:
        """Words that start with ``<s>``, without it unless ``bos``."""
        if not (bos or self.scores_fragments):
            raise OptionError(f"bos=False is not possible: this {type(self).__name__} scores only from <s> on")
        return words if bos else words[1:]

    def _word_scores(self, words: Sequence[str]) -> Floats:
        return self.log10_probs(as_text(words))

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
        return list(thread_map(score, batches) if self._scores_on_threads else map(score, batches))

    def _score_corpus(self, text: Encoded) -> tuple[Floats, Bools]:
        """`scores_and_unknown` for a batch of a user's corpus, which a toolkit may take over."""
        return self.scores_and_unknown(text)

    def _summary(self) -> str:
        return f"order {self.order}, {len(self.words) - len(SPECIALS):,} words, tokenizer {self.tokenizer.name!r}"
