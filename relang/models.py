"""`train` and `load`: the two ways to get a model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from relang._util.outputs import PathLike
from relang.backends import kenlm_module
from relang.backends.base import Trainer
from relang.backends.choice import BackendLike, choose_scorer, choose_trainer
from relang.errors import InputError, OptionError, check_integer
from relang.lm import UNK, Backoff, Encoded, LanguageModel, NgramModel, encode, vocabulary_of
from relang.lm.arpa_reader import read_arpa
from relang.lm.reshaping import fold_last_word, without_rare_ngrams
from relang.lm.vocabularies import word_list
from relang.text import Corpus, Tokenizer, TokenizerLike, get_tokenizer
from relang.text.tokenizers import CUSTOM, TOKENIZERS


def train(
    corpus: Corpus,
    order: int = 3,
    smoothing: str = "kneser-ney",
    tokenizer: TokenizerLike = "words",
    vocabulary: Corpus | None = None,
    backend: BackendLike = "auto",
    *,
    min_count: int | Sequence[int] = 1,
    encoding: str | None = None,
    progress: bool = True,
) -> NgramModel:
    """Train an n-gram language model.

    Parameters
    ----------
    corpus
        Text with a sentence on each line, a ``Path`` (or a glob, or a list of paths), or an iterable of sentences.
    order
        The longest n-gram, from 1 to 10.
    smoothing
        ``"kneser-ney"`` (interpolated, modified), ``"witten-bell"`` (interpolated) or ``"good-turing"`` (Katz).
    tokenizer
        ``"words"``, ``"whitespace"``, ``"letters"`` (also ``"letters:plain"``, ``"letters:archiphoneme"`` and
        ``"letters:cv"``), or a function from a line to its tokens.
    vocabulary
        The model's words, as a collection or a file. Other words of the corpus are counted as ``<unk>``.
    backend
        ``"auto"``, ``"srilm"``, ``"kenlm"`` or ``"builtin"``. All give the same model.
    min_count
        Words seen fewer times are counted as ``<unk>``. A sequence has an entry for each order, words first, and also
        drops the rarer n-grams; its last entry holds for the orders above.
    encoding
        The encoding of the files. The default is UTF-8.
    progress
        Whether to show a progress bar.

    Examples
    --------
    >>> lm = train(["A car is parked.", "A bus is late."], order=2)
    >>> lm.evaluate("A bike is late.")[["tokens", "oovs"]].tolist()
    [6, 1]
    """
    choose_trainer(backend, order, smoothing)  # Fails before any work.
    scorer_for = choose_scorer(backend)
    min_counts = _min_counts(min_count, order)
    chosen_tokenizer = get_tokenizer(tokenizer)
    given = None if vocabulary is None else word_list(vocabulary, chosen_tokenizer, encoding)
    text = encode(corpus, chosen_tokenizer, encoding, role="the corpus", progress=progress)
    settings: dict[str, Any] = {"order": int(order), "smoothing": smoothing}
    if max(min_counts) > 1:
        settings["min_count"] = min_counts
        text = text.with_words(vocabulary_of(text.seen_words(min_counts[0])))
    if given is not None:
        settings["vocabulary"] = f"{len(given)} given words"
        text = text.with_words(vocabulary_of(given))
    table, chosen = estimate_model(text, order, smoothing, backend)
    if max(min_counts[1:], default=1) > 1:
        table = without_rare_ngrams(table, text.ids, min_counts)
    return NgramModel(table, chosen_tokenizer, chosen.name, settings, scorer_for(table))


def train_encoded(
    text: Encoded, tokenizer: Tokenizer, order: int, smoothing: str = "kneser-ney", backend: BackendLike = "auto"
) -> NgramModel:
    """The model of a text that is already encoded, over all of ``text.words``. The text may hold ``<unk>``.

    The model scores in process, and its ``backend`` says what trained it.
    """
    table, trainer = estimate_model(text, order, smoothing, backend)
    settings = {"order": int(order), "smoothing": smoothing}
    return NgramModel(table, tokenizer, trainer.name, settings)


def estimate_model(text: Encoded, order: int, smoothing: str, backend: BackendLike) -> tuple[Backoff, Trainer]:
    """The model of an encoded text over all of ``text.words``, and the backend that made it. It may hold <unk>."""
    unknown = text.ids == UNK
    if unknown.any():
        text = replace(text, words=[*text.words, ""], ids=np.where(unknown, np.int32(len(text.words)), text.ids))
    chosen = choose_trainer(backend, order, smoothing, text=text)
    table = chosen.estimate(text, order, smoothing)
    return fold_last_word(table) if unknown.any() else table, chosen


def load(
    path: PathLike,
    *,
    tokenizer: TokenizerLike | None = None,
    encoding: str | None = None,
    backend: BackendLike = "builtin",
) -> LanguageModel:
    """Load an ARPA file, plain or compressed, or a KenLM binary (which needs the ``kenlm`` module).

    Parameters
    ----------
    path
        The file.
    tokenizer
        The default is the one that relang saved with the model, and ``"whitespace"`` for anyone else's file. A model
        that was trained with a function needs that function again.
    encoding
        The encoding of an ARPA file. The default is UTF-8.
    backend
        What scores with an ARPA file: ``"builtin"``, ``"srilm"``, ``"kenlm"``, or ``"auto"`` for the one that would
        train it.

    Examples
    --------
    >>> train("Uno, dos, tres.").save("model.arpa.gz")
    >>> load("model.arpa.gz").tokenizer.name
    'words'
    """
    path = Path(path)
    scorer_for = choose_scorer(backend)
    if kenlm_module.is_binary(path):
        return kenlm_module.BinaryModel(path, get_tokenizer(tokenizer or "whitespace"))
    table, metadata = read_arpa(path, encoding)
    saved, settings = metadata.get("tokenizer", "whitespace"), metadata.get("settings", {})
    if saved not in (*TOKENIZERS, CUSTOM) or not isinstance(settings, dict):
        raise InputError(f"{path}: the comment with the model's tokenizer is damaged")
    if tokenizer is None and saved == CUSTOM:
        raise OptionError(f"{path} was trained with a function as its tokenizer: pass the same one as tokenizer=")
    made_by = str(metadata.get("backend", "unknown"))
    return NgramModel(table, get_tokenizer(tokenizer or saved), made_by, settings, scorer_for(table))


def _min_counts(min_count: int | Sequence[int], order: int) -> list[int]:
    if not isinstance(min_count, Iterable):
        return [check_integer("min_count", min_count, 1)] + [1] * (order - 1)
    counts = [check_integer("min_count", count, 1) for count in min_count]
    if not 1 <= len(counts) <= order or counts[1:] != sorted(counts[1:]):
        raise OptionError(
            f"min_count={min_count!r} needs 1 to {order} entries, which from the second must not decrease"
        )
    return counts + counts[-1:] * (order - len(counts))
