"""`train` and `load`: the two ways to get a model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relang._util.progress import progress_bar
from relang._util.workers import ExecutorLike
from relang.backends import (
    SRILM,
    BackendLike,
    BuiltIn,
    Trainer,
    TrainingText,
    choose_scorer,
    choose_trainer,
    kenlm_module,
)
from relang.errors import BackendError, OptionError, check_integer
from relang.files import PathLike
from relang.lm import LanguageModel, NgramModel, word_list
from relang.lm.formats import read_model
from relang.lm.ngrams import Backoff, cuts_ngrams, without_rare_ngrams
from relang.lm.tokens import SPECIALS, Encoded, SpooledText, WordChoice, no_tokens, unescape
from relang.text import Corpus, Tokenizer, TokenizerLike, files_of, get_tokenizer
from relang.text.reading import reads_files
from relang.training.on_workers import ShardedText


@reads_files()
def train(
    corpus: Corpus,
    order: int | None = None,
    smoothing: str = "kneser-ney",
    tokenizer: TokenizerLike = "words",
    vocabulary: Corpus | None = None,
    backend: BackendLike = "auto",
    *,
    max_words: int | None = None,
    min_count: int | Sequence[int] = 1,
    encoding: str | None = None,
    executor: ExecutorLike = None,
    progress: bool = True,
) -> NgramModel:
    """Train an n-gram language model.

    The text is streamed, so memory follows the number of distinct n-grams and not the number of tokens.

    Parameters
    ----------
    corpus
        Text with a sentence on each line, a ``Path`` (or a glob, or a list of paths), or an iterable of sentences.
    order
        The longest n-gram, from 1 to 10. The default follows the tokenizer's unit, and is 3 for words.
    smoothing
        ``"kneser-ney"`` (interpolated, modified), ``"witten-bell"`` (interpolated) or ``"good-turing"`` (Katz).
    tokenizer
        ``"words"``, ``"whitespace"``, ``"speech"``, ``"subwords"``, ``"characters"``, ``"letters"``, another
        `Tokenizer`, or a function from a line to its tokens. One that is named first learns from the corpus.
    vocabulary
        The model's words, as a collection or a file. Other words of the corpus are counted as ``<unk>``.
    backend
        ``"auto"``, ``"srilm"``, ``"kenlm"`` or ``"builtin"``. All give the same model.
    max_words
        In place of ``vocabulary``: the model's words are the commonest of the corpus, up to this many.
    min_count
        Words seen fewer times are counted as ``<unk>``. A sequence has an entry for each order, words first, and also
        drops the rarer n-grams, as in ``(1, 2, 2)``. Its last entry holds for the orders above.
    encoding
        The encoding of the files. The default is UTF-8.
    executor
        A ``concurrent.futures.Executor`` or a Dask ``Client``, whose workers count the text with the built-in backend.
        They must find the files at the same paths. The model is the same as without it.
    progress
        Whether to show a progress bar.

    Returns
    -------
    NgramModel
        The model, with its tokenizer. ``train(corpus, **model.settings)`` gives it again.

    Raises
    ------
    InputError
        If the corpus cannot be read, or has no tokens.
    OptionError
        If an argument has a value that is not allowed.
    BackendError
        If a backend that was named is missing or cannot train this model, or if a toolkit or a worker fails.

    See Also
    --------
    load : Open a saved model.
    relang.borrow : Train on little text with the help of related languages.
    NgramModel.prune : Make a model smaller, at less cost than ``min_count``.

    References
    ----------
    Chen, S. F. and Goodman, J. (1998). An empirical study of smoothing techniques for language modeling. Technical
    report TR-10-98, Harvard University.

    Examples
    --------
    >>> lm = train(["A car is parked.", "A bus is late."], order=2)
    >>> lm.evaluate("A bike is late.")[["tokens", "oovs"]].tolist()
    [6, 1]
    >>> sorted(train(["A car is parked.", "A bus is late."], max_words=3).vocabulary)
    ['.', 'a', 'is']
    """
    unlearned = get_tokenizer(tokenizer)
    order = unlearned.default_order if order is None else order
    trainer = choose_trainer(backend, order, smoothing, many=executor is not None)
    if executor is not None and not isinstance(trainer, BuiltIn):
        raise BackendError(f"{trainer.name} cannot count on an executor's workers: use backend='builtin' or 'auto'")
    scorer_for = choose_scorer(backend)
    if max_words is not None and vocabulary is not None:
        raise OptionError("give either vocabulary= or max_words=, which chooses the vocabulary")
    options = _Options(
        smoothing,
        _min_counts(min_count, order),
        None if max_words is None else check_integer("max_words", max_words, 1),
        vocabulary,
        encoding,
    )
    if (files := files_of(vocabulary)) and not any(path.is_fifo() or path.is_char_device() for path in files):
        options.word_choice(unlearned)  # A bad file fails before the corpus is read. A pipe can be read only once.

    if executor is None:
        learned, trainer, table = _train_here(corpus, unlearned, options, backend, progress)
    else:
        text = ShardedText(corpus, encoding, executor, progress)
        learned = text.learn(unlearned)
        table = text.train(learned, options.word_choice(learned), smoothing, options.min_counts)

    settings = options.settings(table) | {"tokenizer": tokenizer if isinstance(tokenizer, str) else learned}
    if isinstance(trainer, SRILM) and (trainer.train_flags or trainer.score_flags):
        settings["backend"] = trainer
    return NgramModel(table, learned, trainer.name, settings, scorer_for(table))


def train_encoded(
    text: Encoded, tokenizer: Tokenizer, order: int, smoothing: str = "kneser-ney", backend: BackendLike = "auto"
) -> NgramModel:
    """The model of a text that is already encoded, over all of ``text.words``. The text may hold ``<unk>``.

    The model scores in process, and its ``backend`` says what trained it.
    """
    training_text = TrainingText.of(text, order)
    trainer = choose_trainer(backend, order, smoothing, text=training_text)
    settings = {"order": int(order), "smoothing": smoothing, "tokenizer": tokenizer}
    return NgramModel(trainer.train(training_text, smoothing), tokenizer, trainer.name, settings)


@dataclass(frozen=True)
class _Options:
    """The arguments of `train` that shape the model. ``min_counts`` has an entry for each order."""

    smoothing: str
    min_counts: list[int]
    max_words: int | None
    vocabulary: Corpus | None
    encoding: str | None

    def word_choice(self, tokenizer: Tokenizer) -> WordChoice:
        given = None if self.vocabulary is None else word_list(self.vocabulary, tokenizer, self.encoding)
        if given is not None and tokenizer.separator:  # A list of characters has no way to name the space.
            given |= {tokenizer.separator}
        return WordChoice(self.min_counts[0], self.max_words, given)

    def settings(self, table: Backoff) -> dict[str, Any]:
        settings: dict[str, Any] = {"order": len(self.min_counts), "smoothing": self.smoothing}
        if self.vocabulary is not None:
            settings["vocabulary"] = sorted(map(unescape, table.words[len(SPECIALS) :]))
        if self.max_words is not None:
            settings["max_words"] = self.max_words
        if max(self.min_counts) > 1:
            settings["min_count"] = self.min_counts
        return settings


def _train_here(
    corpus: Corpus, tokenizer: Tokenizer, options: _Options, backend: BackendLike, progress: bool
) -> tuple[Tokenizer, Trainer, Backoff]:
    """The learned tokenizer, the backend that ran, and what it trained."""
    order = len(options.min_counts)
    with SpooledText(corpus, tokenizer, options.encoding, role="the corpus", progress=progress) as spooled:
        learned = spooled.learn()
        word_counts = spooled.word_counts(learned)
        chosen = options.word_choice(learned).choose(word_counts)

        def batches() -> Iterator[Encoded]:
            with progress_bar(label="counting", show=progress, unit="lines") as bar:
                for batch in spooled.batches(learned, chosen.counted):
                    yield batch.with_words(chosen.words)
                    bar.update(batch.lines)

        if not word_counts and not any(len(batch.ids) for batch in batches()):  # It may have nothing but <unk>.
            raise no_tokens(corpus, "the corpus")
        text = TrainingText(chosen.words, batches, sum(word_counts.values()), order)
        trainer = choose_trainer(backend, order, options.smoothing, text=text)
        table = trainer.train(text, options.smoothing)
        if cuts_ngrams(options.min_counts):
            table = without_rare_ngrams(table, text.counts, options.min_counts)
    return learned, trainer, table


def _min_counts(min_count: int | Sequence[int], order: int) -> list[int]:
    if not isinstance(min_count, Iterable):
        return [check_integer("min_count", min_count, 1)] + [1] * (order - 1)
    counts = [check_integer("min_count", count, 1) for count in min_count]
    if not 1 <= len(counts) <= order or counts[1:] != sorted(counts[1:]):
        raise OptionError(
            f"min_count={min_count!r} needs 1 to {order} entries, which from the second must not decrease"
        )
    return counts + counts[-1:] * (order - len(counts))


@reads_files(paths=["path"])
def load(
    path: PathLike,
    *,
    tokenizer: TokenizerLike | None = None,
    encoding: str | None = None,
    backend: BackendLike = "builtin",
) -> LanguageModel:
    """Load a model: an ARPA file, plain or compressed, relang's binary file, or KenLM's.

    To convert between formats, load a model and save it with another ending.

    Parameters
    ----------
    path
        The file. Its content tells its format. A KenLM binary needs the ``kenlm`` module.
    tokenizer
        The default is the one that relang saved with the model, and ``"whitespace"`` for anyone else's file. A model
        that was trained with a function needs that function again.
    encoding
        The encoding of an ARPA file. The default is UTF-8.
    backend
        With ``"srilm"``, SRILM's ``ngram`` scores corpora. With any other, the model scores in process.

    Returns
    -------
    LanguageModel
        Its ``backend`` says what trained it, which is ``"unknown"`` unless relang saved it.

    Raises
    ------
    InputError
        If the file cannot be read, or is damaged.
    OptionError
        If the model's tokenizer was a function, and none is given.
    BackendError
        If the file or ``backend`` needs something that is not installed.

    See Also
    --------
    LanguageModel.save : Write any of these formats.

    Examples
    --------
    >>> train("Uno, dos, tres.").save("model.arpa.gz")
    >>> load("model.arpa.gz").tokenizer.name
    'words'
    """
    path, scorer_for = Path(path), choose_scorer(backend)
    if kenlm_module.is_binary(path):
        return kenlm_module.BinaryModel(path, tokenizer, encoding)
    table, saved = read_model(path, encoding, tokenizer)
    model = NgramModel(table, saved.tokenizer, saved.backend, saved.settings, scorer_for(table), saved.version)
    model.borrowed_words = saved.borrowed_words
    return model
