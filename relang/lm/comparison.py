"""Perplexities that can stand side by side."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd

from relang.errors import OptionError, check_choice
from relang.lm.encoding import EOS, UNK, encode
from relang.lm.model import OOV_CHOICES, LanguageModel
from relang.lm.scoring import perplexity
from relang.lm.vocabularies import word_list
from relang.text import Corpus, Tokenizer, TokenizerLike, get_tokenizer

Models: TypeAlias = Mapping[str, LanguageModel] | Iterable[LanguageModel]


def compare(
    models: Models,
    test: Corpus,
    *,
    vocabulary: Corpus | None = None,
    oov: str = "score",
    tokenizer: TokenizerLike | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Score several models on the same tokens and the same vocabulary.

    Each model's ``<unk>`` probability is shared evenly between ``<unk>`` and the words that it lacks, so that knowing
    fewer words is no advantage.

    Parameters
    ----------
    models
        A mapping from names to models, or a list of models.
    test
        The text to score.
    vocabulary
        The words to compare on. The default is every word of the models and of ``test``. Any other word is the
        event ``<unk>``, and a model's probabilities for such words are added up.
    oov
        ``"skip"`` leaves out the tokens outside ``vocabulary``, or without one those that any of the models lacks.
    tokenizer
        Needed only if the models' tokenizers differ.
    encoding
        The encoding of the files.

    Returns
    -------
    DataFrame
        A row per model: ``perplexity``, ``tokens`` scored, the model's own ``oovs`` and ``oov_rate``, the size of its
        ``vocabulary``, its ``order`` and its ``backend``.

    Examples
    --------
    >>> import relang
    >>> models = {"little": relang.train("a"), "more": relang.train(["a car is parked", "a bus is late"])}
    >>> relang.compare(models, "a car is late")["perplexity"].idxmin()
    'more'
    """
    check_choice("oov", oov, OOV_CHOICES)
    named = named_models(models)
    chosen = shared_tokenizer(named, tokenizer)
    text = encode(test, chosen, encoding, role="the test text")
    own = [model.vocabulary for model in named.values()]
    words = frozenset(text.seen_words()).union(*own) if vocabulary is None else word_list(vocabulary, chosen, encoding)
    scored = text.predicted
    if oov == "skip":
        counted = frozenset.intersection(*own) if vocabulary is None else words
        scored = scored & (np.array([word in counted for word in text.words])[text.ids] | (text.ids == EOS))
    rows = []
    for model in named.values():
        oovs = int((text.ids_in(model.word_ids) == UNK).sum())
        rows.append(
            {
                "perplexity": perplexity(model.log10_probs(text, words)[scored].sum(), scored.sum()),
                "tokens": scored.sum(),
                "oovs": oovs,
                "oov_rate": oovs / (text.ids > EOS).sum(),
                "vocabulary": len(model.vocabulary),
                "order": model.order,
                "backend": model.backend,
            }
        )
    return pd.DataFrame(rows, index=pd.Index(list(named), name="model", tupleize_cols=False))


def named_models(models: Models) -> dict[Hashable, LanguageModel]:
    """A mapping of models as it is, and a list of them by position."""
    if isinstance(models, str) or not isinstance(models, Iterable):
        raise OptionError(f"give the models as a dict by name or as a list, not as {type(models).__name__}")
    named: dict[Hashable, LanguageModel] = dict(models.items() if isinstance(models, Mapping) else enumerate(models))
    if not named:
        raise OptionError("give at least one model")
    for name, model in named.items():
        if not isinstance(model, LanguageModel):
            raise OptionError(f"{name!r} is a {type(model).__name__}, not a model from relang.train or relang.load")
    return named


def shared_tokenizer(models: Mapping[Hashable, LanguageModel], tokenizer: TokenizerLike | None) -> Tokenizer:
    """The given tokenizer, or else the one that all the models have."""
    if tokenizer is not None:
        return get_tokenizer(tokenizer)
    first, *others = (model.tokenizer for model in models.values())
    if any(other != first for other in others):
        found = ", ".join(f"{name!r} has {model.tokenizer.name!r}" for name, model in models.items())
        raise OptionError(f"the models' tokenizers differ ({found}): pass tokenizer= to say which one applies to all")
    return first
