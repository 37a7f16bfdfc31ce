"""Perplexities that can stand side by side."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang.errors import OptionError, check_choice
from relang.lm.evaluation.held_out import HeldOut, held_out_lines
from relang.lm.language_model import LanguageModel
from relang.lm.model import SingleModel
from relang.lm.scoring import OOV_CHOICES, perplexity
from relang.lm.spelling import Speller
from relang.lm.tokens import EOS, UNK, Encoded, encode
from relang.lm.vocabularies import is_outside, word_list
from relang.text import Corpus, Tokenizer, TokenizerLike, get_tokenizer

Models: TypeAlias = Mapping[str, LanguageModel] | Iterable[LanguageModel]
Named: TypeAlias = dict[Hashable, LanguageModel]
Value = TypeVar("Value")


def compare(
    models: Models,
    test: Corpus,
    *,
    dev: Corpus | None = None,
    spelling: Corpus | None = None,
    vocabulary: Corpus | None = None,
    oov: str = "score",
    tokenizer: TokenizerLike | None = None,
    encoding: str | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """The cost of one whole text under each of several models.

    A model pays for an unknown word with ``<unk>``, and then spells it by a letter model of its own vocabulary, so
    knowing fewer words is no advantage. Its ``<unk>`` is first scaled by the one factor that suits the text best.
    Word, subword and character models can stand side by side, and no row depends on the others.

    Parameters
    ----------
    models
        A mapping from names to models, or a list of models.
    test
        The text to score.
    dev
        The text on which to choose each model's factor for ``<unk>``, in place of ``test``.
    spelling
        A text, usually the training text, from whose words every word model learns to spell, in place of its own
        vocabulary. It suits models whose files have lost rare words to a cut-off.
    vocabulary
        Compare on these words alone, with no spelling and no factor. Any other word is the one event ``<unk>``. A
        model's ``<unk>`` is shared evenly with the words of the vocabulary that it lacks.
    oov
        ``"skip"`` scores only the words of ``vocabulary``, or without one the words that all the models know.
    tokenizer
        Replaces the models' own, as for another tool's model of lower-case words. Unless ``vocabulary`` or
        ``oov="skip"`` is given, a tokenizer of words leaves character and subword models their own.
    encoding
        The encoding of the files.
    progress
        Whether to show a progress bar.

    Returns
    -------
    DataFrame
        A row per model: ``perplexity`` per word and ``bits_per_character``; the ``tokens`` that it scored, its
        ``oovs`` and ``oov_rate``; the size of its ``vocabulary``, its ``order`` and its ``backend``. With
        ``vocabulary`` or ``oov="skip"``, the perplexity is per token scored, and there are no bits per character.

    Raises
    ------
    OptionError
        If the models' tokenizers keep different parts of the text, as when one drops punctuation or keeps capitals.

    See Also
    --------
    LanguageModel.perplexity : One model's figure as other toolkits give it.

    References
    ----------
    Brown, Della Pietra, Della Pietra, Lai and Mercer (1992), *An Estimate of an Upper Bound for the Entropy of
    English*, for spelling unknown words.

    Examples
    --------
    >>> import relang
    >>> models = {"little": relang.train("a"), "more": relang.train(["a car is parked", "a bus is late"])}
    >>> relang.compare(models, "a car is late")["perplexity"].idxmin()
    'more'
    """
    check_choice("oov", oov, OOV_CHOICES)
    named = named_models(models)
    lines = held_out_lines(test, encoding, "the test text")
    if vocabulary is None and oov == "score":
        dev_lines = None if dev is None else held_out_lines(dev, encoding, "dev")
        spelled = None if spelling is None else held_out_lines(spelling, encoding, "spelling=")
        rows = _open_rows(named, lines, dev_lines, spelled, tokenizer)
    elif dev is not None or spelling is not None:
        raise OptionError("dev= and spelling= serve to spell unknown words, which vocabulary= and oov='skip' do not do")
    else:
        chosen = shared_tokenizer(named, tokenizer)
        words = None if vocabulary is None else word_list(vocabulary, chosen, encoding)
        rows = _closed_rows(named, encode(lines, chosen, role="the test text"), words, oov == "skip")
    with progress_bar(rows, label="comparing", show=progress, total=len(named), unit="models") as bar:
        return pd.DataFrame([*bar], index=pd.Index(list(named), name="model", tupleize_cols=False))


def _open_rows(
    models: Named,
    lines: list[str],
    dev_lines: list[str] | None,
    spelling: list[str] | None,
    given: TokenizerLike | None,
) -> Iterator[dict[str, Any]]:
    tokenizers = [_reader(model, given) for model in models.values()]
    tests = _for_each(tokenizers, partial(HeldOut, lines))
    if not all(map(tests[0].is_same_text, tests)):
        raise OptionError(
            f"the models' tokenizers keep different parts of the text ({_tokenizers_of(models)}), so their costs "
            "cannot be compared: pass tokenizer= to say which one applies to all, or train them with one"
        )
    devs = _for_each(tokenizers, lambda tokenizer: None if dev_lines is None else HeldOut(dev_lines, tokenizer, "dev"))
    spellers = _for_each(tokenizers, partial(_speller, spelling))
    for model, test, dev, speller in zip(models.values(), tests, devs, spellers, strict=True):
        factor = None if dev is None else dev.scores(model).best_factor()
        scores = test.scores(model, speller)
        log10_probs = scores.log10_probs(factor)
        costs = {"perplexity": test.perplexity(log10_probs), "bits_per_character": test.bits_per_character(log10_probs)}
        yield costs | _facts(model, test.text, test.text.predicted.sum(), scores.unknown.sum())


def _for_each(tokenizers: list[Tokenizer], make: Callable[[Tokenizer], Value]) -> list[Value]:
    """A value for each tokenizer, made once for those that are equal."""
    values: list[Value] = []
    for tokenizer in tokenizers:
        first = tokenizers.index(tokenizer)
        values.append(values[first] if first < len(values) else make(tokenizer))
    return values


def _speller(lines: list[str] | None, tokenizer: Tokenizer) -> Speller | None:
    """The letter model of a text's words, for a model of words; otherwise the model spells with its own."""
    return Speller(encode(lines, tokenizer).words) if lines and tokenizer.unit == "word" else None


def _reader(model: LanguageModel, given: TokenizerLike | None) -> Tokenizer:
    """The tokenizer by which a model reads the text. Words would mean nothing to a model of characters or subwords."""
    chosen = model.tokenizer_for(given)
    return model.tokenizer if chosen.unit == "word" and model.tokenizer.unit in ("character", "subword") else chosen


def _closed_rows(models: Named, text: Encoded, words: frozenset[str] | None, skip: bool) -> Iterator[dict[str, Any]]:
    own = [model.vocabulary for model in models.values()]
    counted = frozenset.intersection(*own) if words is None else words
    scored = text.predicted & ~(skip & is_outside(text.words, counted)[text.ids])
    for model in models.values():
        # Where the words outside are skipped, their probabilities need not be added up.
        vocabulary = words | model.vocabulary if words and skip and isinstance(model, SingleModel) else words
        total = model.log10_probs(text, vocabulary)[scored].sum()
        oovs = np.count_nonzero(model.ids_of(text) == UNK)
        yield {"perplexity": perplexity(total, scored.sum())} | _facts(model, text, scored.sum(), oovs)


def _facts(model: LanguageModel, text: Encoded, tokens: Any, oovs: Any) -> dict[str, Any]:
    return {
        "tokens": tokens,
        "oovs": oovs,
        "oov_rate": oovs / max(1, np.count_nonzero(text.predicted & (text.ids != EOS))),
        "vocabulary": len(model.vocabulary),
        "order": model.order,
        "backend": model.backend,
    }


def named_models(models: Models) -> Named:
    """A mapping of models as it is, and a list of them by position."""
    if isinstance(models, str) or not isinstance(models, Iterable):
        raise OptionError(f"give the models as a dict by name or as a list, not as {type(models).__name__}")
    named: Named = dict(models.items() if isinstance(models, Mapping) else enumerate(models))
    if not named:
        raise OptionError("give at least one model")
    for name, model in named.items():
        if not isinstance(model, LanguageModel):
            raise OptionError(f"{name!r} is a {type(model).__name__}, not a model from relang.train or relang.load")
    return named


def shared_tokenizer(models: Named, given: TokenizerLike | None, leader: int = 0) -> Tokenizer:
    """The one tokenizer for models that are to score the same tokens.

    It is the given one, or else that of the model at the place ``leader``, from which the others' may differ only in
    the orthography that they learned.
    """
    own = [model.tokenizer for model in models.values()]
    own.insert(0, own.pop(leader))
    if given is not None and not isinstance(given, str):
        return get_tokenizer(given)
    named = [tokenizer for tokenizer in own if given in (None, tokenizer.name)]
    if not named:
        return get_tokenizer(given or "")
    if all(map(named[0].same_tokens_as, named)):
        return named[0]
    if all(tokenizer.unit == "subword" for tokenizer in named):
        raise OptionError(
            "the models have learned different subwords. Train one, and give the others its pieces: "
            "relang.train(corpus, tokenizer=first.tokenizer)"
        )
    if len({tokenizer.unit for tokenizer in named}) > 1:
        raise OptionError(f"the models' tokens are different units ({_tokenizers_of(models)}): train them with one")
    raise OptionError(
        f"the models' tokenizers differ ({_tokenizers_of(models)}): pass tokenizer= to say which one applies to all"
    )


def _tokenizers_of(models: Named) -> str:
    return ", ".join(f"{name!r} has {model.tokenizer.name!r}" for name, model in models.items())
