"""`train` and `load`: the two ways to get a model."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from relang._util.memory import parse_memory
from relang._util.stages import LocalStages, Stages, stages_on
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
    train_with_toolkit,
)
from relang.errors import BackendError
from relang.files import MODELS, PathLike, format_of
from relang.lm import LanguageModel, NgramModel, read_language_model, usual_capitals
from relang.lm.formats import Metadata, check_kenlm_output, read_model, unread_model, write_model, write_ngrams
from relang.lm.ngrams import Backoff, check_ngram_count
from relang.lm.tokens import Encoded, SpooledText, no_tokens
from relang.text import Corpus, Tokenizer, TokenizerLike, get_tokenizer, read_text_blocks
from relang.text.reading import reads_files, training_shards
from relang.training.model_in_parts import ModelInParts
from relang.training.options import TrainingOptions
from relang.training.pipeline import train_in_parts
from relang.training.reading import ShardedText, shard_size, store_text

#: The memory that a toolkit's model takes on its way in, for each token and order, as measured on words with KenLM.
_TOOLKIT_BYTES = 30


@reads_files(output_formats=MODELS)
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
    memory: str | int | None = None,
    output: PathLike | None = None,
    executor: ExecutorLike = None,
    progress: bool = True,
) -> NgramModel:
    """Train an n-gram language model.

    The text is streamed. What does not fit in memory goes to temporary files under ``TMPDIR``.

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
    memory
        About how much memory the n-grams may take, such as ``"500M"`` or ``"4G"``, or a number of bytes. Python and
        the words come on top. The default is half of what the machine has free. On Dask, it is for each worker.
    output
        A file to write the model to, part by part, as `LanguageModel.save` would. The result then maps that file if it
        is a ``.relang`` file, and reads an ARPA file when it is first used.
    executor
        A ``concurrent.futures.Executor`` or a Dask ``Client``, whose workers train with the built-in backend.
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
    OutputError
        If ``output`` or a temporary file cannot be written.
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
        raise BackendError(f"{trainer.name} cannot train on an executor's workers: use backend='builtin' or 'auto'")
    scorer_for = choose_scorer(backend)
    options = TrainingOptions.checked(order, smoothing, min_count, max_words, vocabulary, encoding)
    options.check_vocabulary(unlearned)
    if output is not None and format_of(Path(output), MODELS) == "kenlm":
        check_kenlm_output(output, order)

    with stages_on(executor, None if memory is None else parse_memory(memory), progress) as stages:
        if executor is None:
            assert isinstance(stages, LocalStages)
            trained = _train_here(stages, corpus, unlearned, options, backend, progress)
        else:
            trained = _train_on_workers(stages, corpus, unlearned, options)
        words = trained.model.words
        settings = options.settings(words)
        settings["tokenizer"] = tokenizer if isinstance(tokenizer, str) else trained.tokenizer
        if isinstance(trained.trainer, SRILM) and (trained.trainer.train_flags or trained.trainer.score_flags):
            settings["backend"] = trained.trainer
        capitals = usual_capitals(trained.first_lines, trained.tokenizer, set(words))
        metadata = Metadata(trained.tokenizer, settings, trained.trainer.name, capitals=capitals)
        table = _whole(trained.model) if output is None else _written(trained.model, metadata, Path(output))
    return NgramModel.from_metadata(table, metadata, scorer_for(table))


def train_encoded(
    text: Encoded, tokenizer: Tokenizer, order: int, smoothing: str = "kneser-ney", backend: BackendLike = "auto"
) -> NgramModel:
    """The model of a text that is already encoded, over all of ``text.words``. The text may hold ``<unk>``.

    The model scores in process, and its ``backend`` says what trained it.
    """
    choose_trainer(backend, order, smoothing)
    training_text = TrainingText.of(text, order)
    trainer, table = train_with_toolkit(backend, training_text, smoothing)
    settings = {"order": int(order), "smoothing": smoothing, "tokenizer": tokenizer}
    return NgramModel(table or trainer.train(training_text, smoothing), tokenizer, trainer.name, settings)


class _Trained(NamedTuple):
    """A model, the backend that ran, the learned tokenizer, and the start of the text."""

    model: Backoff | ModelInParts
    trainer: Trainer
    tokenizer: Tokenizer
    first_lines: Iterable[str]


def _train_here(
    stages: LocalStages,
    corpus: Corpus,
    tokenizer: Tokenizer,
    options: TrainingOptions,
    backend: BackendLike,
    progress: bool,
) -> _Trained:
    with SpooledText(corpus, tokenizer, options.encoding, role="the corpus", progress=progress) as spooled:
        tokenizer = spooled.learn()
        first_lines = spooled.head
        text = _in_chosen_words(spooled, tokenizer, options)
        if not text.tokens and not any(len(batch.ids) for batch in text.batches()):  # It may have nothing but <unk>.
            raise no_tokens(corpus, "the corpus")
        if _TOOLKIT_BYTES * text.tokens * text.order > stages.memory:
            backend = choose_trainer(backend, text.order, options.smoothing, many=True)
            if stages.given_memory and not isinstance(backend, BuiltIn):
                raise BackendError(f"{backend.name}'s model may not fit in memory=: use backend='builtin' or 'auto'")
        trainer, table = train_with_toolkit(backend, text, options.smoothing, options.min_counts)
        if table is not None:
            return _Trained(table, trainer, tokenizer, first_lines)
        stored = store_text(stages, text)
    del spooled, text  # Their tables of words are large.
    model = train_in_parts(stages, stored, options.smoothing, options.min_counts)
    return _Trained(model, trainer, tokenizer, first_lines)


def _in_chosen_words(spooled: SpooledText, tokenizer: Tokenizer, options: TrainingOptions) -> TrainingText:
    word_counts = spooled.word_counts(tokenizer)
    chosen = options.word_choice(tokenizer).choose(word_counts)

    def batches() -> Iterator[Encoded]:
        return (batch.with_words(chosen.words) for batch in spooled.batches(tokenizer, chosen.counted))

    return TrainingText(chosen.words, batches, sum(word_counts.values()), options.order)


def _train_on_workers(stages: Stages, corpus: Corpus, tokenizer: Tokenizer, options: TrainingOptions) -> _Trained:
    shards = training_shards(corpus, options.encoding, stages.workers.count(), shard_size(stages))
    text = ShardedText.read(stages, shards, tokenizer, options.encoding)
    tokenizer = text.learn()
    stored = text.store(tokenizer, options.word_choice(tokenizer), options.order)
    if not stored.runs:
        raise no_tokens(corpus, "the corpus")
    model = train_in_parts(stages, stored, options.smoothing, options.min_counts)
    lines = chain.from_iterable(read_text_blocks(shard, options.encoding, strip_gutenberg=True) for shard in shards)
    return _Trained(model, BuiltIn(), tokenizer, lines)


def _whole(model: Backoff | ModelInParts) -> Backoff:
    return model if isinstance(model, Backoff) else model.whole()


def _written(model: Backoff | ModelInParts, metadata: Metadata, path: Path) -> Backoff:
    """Write a model, and give one that takes no memory until it is used. KenLM's format has no such form."""
    file_format = format_of(path, MODELS)
    if file_format == "kenlm":
        table = _whole(model)
        write_model(path, file_format, table, metadata)
        return table
    if file_format == "relang":
        check_ngram_count(max(model.sizes))
    if isinstance(model, Backoff):
        write_model(path, file_format, model, metadata)
    else:
        blocks = model.blocks(last_word_only=file_format == "relang")
        write_ngrams(path, file_format, model.words, model.sizes, metadata, blocks)
    if file_format == "relang" and path.is_file():
        return read_model(path, tokenizer=metadata.tokenizer)[0]
    return unread_model(path, model.words, model.sizes)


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
    scorer_for = choose_scorer(backend)
    if kenlm_module.is_binary(Path(path)):
        return kenlm_module.BinaryModel(Path(path), tokenizer, encoding)
    return read_language_model(Path(path), encoding, tokenizer, scorer_for)
