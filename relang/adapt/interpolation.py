"""Linear mixtures of language models."""

from collections.abc import Hashable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd

from relang._util.types import Floats
from relang.backends import Backend, BackendLike, choose_backend, named_backend
from relang.errors import BackendError, OptionError
from relang.lm import Backoff, Encoded, LanguageModel, encode, vocabulary_of
from relang.lm.comparison import Models, named_models, shared_tokenizer
from relang.lm.mixing import flatten, mix
from relang.text import Corpus, Tokenizer, TokenizerLike


class Mixture(LanguageModel):
    """A weighted sum of models, over all their words. See `LanguageModel` for its methods.

    It scores exactly. `save` writes one back-off model, which is exact for the n-grams that some part lists.

    Attributes
    ----------
    parts : dict
        The models by name.
    """

    def __init__(
        self, parts: Mapping[Hashable, LanguageModel], weights: Floats, tokenizer: Tokenizer, backend: str
    ) -> None:
        words = vocabulary_of(*(model.words for model in parts.values()))
        settings = {"weights": {str(name): round(float(w), 6) for name, w in zip(parts, weights, strict=True)}}
        super().__init__(words, max(model.order for model in parts.values()), tokenizer, backend, settings)
        self.parts, self._weights = dict(parts), weights
        self._batch_size = max(model._batch_size for model in parts.values())

    @property
    def weights(self) -> pd.Series:
        """The weight of each part. They sum to 1."""
        names = pd.Index(list(self.parts), name="model", tupleize_cols=False)
        return pd.Series(self._weights, names, name="weight", copy=True)

    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        shared = self.vocabulary if vocabulary is None else vocabulary
        scores = mix([model.log10_probs(text, shared) for model in self.parts.values()], self._weights)
        return np.where(text.predicted, scores, 0)

    def to_backoff(self) -> Backoff:
        models, weights = zip(*self._leaves(), strict=True)
        return flatten([model.to_backoff() for model in models], np.array(weights))

    def _leaves(self) -> list[tuple[LanguageModel, float]]:
        """The single models in this mixture and in those inside it, with their weights in the whole."""
        leaves = []
        for model, weight in zip(self.parts.values(), self._weights, strict=True):
            inner = model._leaves() if isinstance(model, Mixture) else [(model, 1.0)]
            leaves += [(leaf, weight * share) for leaf, share in inner]
        return leaves


def interpolate(
    models: Models,
    *,
    dev: Corpus | None = None,
    weights: Mapping[Any, float] | Sequence[float] | pd.Series | None = None,
    tokenizer: TokenizerLike | None = None,
    encoding: str | None = None,
    backend: BackendLike = "auto",
) -> Mixture:
    """Mix models of any order and vocabulary.

    Each part shares its ``<unk>`` probability evenly between ``<unk>`` and the other parts' words that it lacks, so the
    mixture is a distribution over all their words.

    Parameters
    ----------
    models
        A mapping from names to models, or a list of models.
    dev
        Held-out text of the kind that the mixture is for. The weights are those that make it most likely.
    weights
        In place of ``dev``: a weight for each model, by name or in order. They are scaled to sum to 1.
    tokenizer
        Needed only if the models' tokenizers differ.
    encoding
        The encoding of ``dev``, if it is a file.
    backend
        SRILM fits the weights with ``compute-best-mix``. KenLM has no such program, so otherwise they are fitted in
        process, by the same method.

    Examples
    --------
    >>> import relang
    >>> cats, dogs = relang.train(["the cat sits", "a cat sleeps"]), relang.train(["the dog barks", "a dog runs"])
    >>> mix = interpolate({"cats": cats, "dogs": dogs}, dev=["the cat sleeps", "a cat sits", "the dog runs"])
    >>> mix.weights.idxmax()
    'cats'
    """
    parts = named_models(models)
    chosen_tokenizer = shared_tokenizer(parts, tokenizer)
    if (dev is None) == (weights is None):
        raise OptionError("give either dev=, a held-out text to fit the weights on, or weights=")
    chosen = named_backend(backend) or choose_backend(backend, "witten-bell", 1)
    if problem := chosen.missing():
        raise BackendError(problem)
    if dev is None:
        return Mixture(parts, _given_weights(weights, list(parts)), chosen_tokenizer, Backend.name)
    text = encode(dev, chosen_tokenizer, encoding, role="dev")
    joint = frozenset().union(*(model.vocabulary for model in parts.values()))
    scores = np.array([model.log10_probs(text, joint)[text.predicted] for model in parts.values()])
    # The iteration only approaches a weight of 0, so the limits that it may be heading for are candidates too.
    fitted = chosen.mixture_weights(scores)
    trimmed = np.where(fitted < 1e-3 * fitted.max(), 0, fitted)
    candidates = [fitted, trimmed / trimmed.sum(), *np.eye(len(parts))]
    totals = np.array([mix(scores, candidate).sum() for candidate in candidates])
    best = int(np.argmax(totals >= totals.max() - 1e-12 * abs(totals.max())))
    return Mixture(parts, candidates[best], chosen_tokenizer, chosen.name if chosen.name == "srilm" else Backend.name)


def _given_weights(weights: Any, names: list[Hashable]) -> Floats:
    if isinstance(weights, Mapping | pd.Series):
        if set(weights.keys()) != set(names):
            raise OptionError(f"weights= must have exactly the models' names, {names}, not {list(weights.keys())}")
        weights = [weights[name] for name in names]
    try:
        values = np.array(weights, float)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.shape != (len(names),) or not (values >= 0).all() or not 0 < values.sum() < np.inf:
        raise OptionError(f"weights= must be {len(names)} numbers, none negative and not all zero, not {weights!r}")
    return values / values.sum()
