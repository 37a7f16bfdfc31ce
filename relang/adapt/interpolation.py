"""Linear mixtures of language models."""

from collections.abc import Hashable, Mapping, Sequence, Set
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.types import Floats, Ints
from relang.backends import BackendLike, BuiltIn, Mixer, choose_mixer
from relang.errors import OptionError
from relang.lm import Backoff, Encoded, LanguageModel, Projection, encode, flatten, mix, vocabulary_of, word_list
from relang.lm.evaluation import Models, held_out_lines, named_models, shared_tokenizer
from relang.lm.ngrams import NEVER
from relang.lm.tokens import SPECIALS, UNK, unescape, vocabulary_as_spelled
from relang.text import Corpus, Tokenizer, TokenizerLike
from relang.text.reading import reads_files

#: A fitted weight below this share of the greatest may be on its way to 0, which the iteration never reaches.
_VANISHING_WEIGHT = 1e-3


class Mixture(LanguageModel):
    """A weighted sum of models, from `relang.interpolate`. See `LanguageModel` for its methods.

    It scores exactly. `save` and `prune` start from one back-off model, which is exact for the n-grams that some part
    lists.

    Attributes
    ----------
    parts : dict
        The models by name.
    """

    def __init__(
        self,
        parts: Mapping[Hashable, LanguageModel],
        weights: Floats,
        tokenizer: Tokenizer,
        backend: str,
        vocabulary: Set[str] | None = None,
    ) -> None:
        own_words = [model.words for model in parts.values()]
        words = vocabulary_of(*own_words) if vocabulary is None else vocabulary_as_spelled(vocabulary, own_words)
        by_name = all(isinstance(name, str) for name in parts)
        settings: dict[str, Any] = {
            "weights": dict(zip(parts, weights.tolist(), strict=True)) if by_name else weights.tolist()
        }
        if vocabulary is not None:
            settings["vocabulary"] = sorted(map(unescape, vocabulary))
        super().__init__(words, max(model.order for model in parts.values()), tokenizer, backend, settings)
        self.parts, self._weights, self._closed = dict(parts), weights, vocabulary is not None
        if vocabulary is None:
            own = (model.vocabulary.difference(model.borrowed_words) for model in parts.values())
            borrowed = {word for model in parts.values() for word in model.borrowed_words}
            self.borrowed_words = sorted(borrowed.difference(*own)) if borrowed else ()
        self._batch_size = min(model._batch_size for model in parts.values())
        self.scores_fragments = not self._closed and all(model.scores_fragments for model in parts.values())

    @property
    def weights(self) -> pd.Series:
        """The weight of each part. They sum to 1."""
        names = pd.Index(list(self.parts), name="model", tupleize_cols=False)
        return pd.Series(self._weights, names, name="weight", copy=True)

    @cached_property
    def _leaves(self) -> list[tuple[LanguageModel, float]]:
        """The models that are summed, with their weights. A mixture without ``vocabulary=`` stands for its parts."""
        leaves = []
        for model, weight in zip(self.parts.values(), self._weights, strict=True):
            inner = model._leaves if isinstance(model, Mixture) and not model._closed else [(model, 1.0)]
            leaves += [(leaf, weight * share) for leaf, share in inner if weight > 0]
        return leaves

    @cached_property
    def _projections(self) -> list[tuple[Projection, float]]:
        return [(Projection(model, self.vocabulary, self.words), weight) for model, weight in self._leaves]

    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        if vocabulary is None:
            scores = [part.log10_probs(self._as_parts_read(text)) for part, _ in self._projections]
        elif self._closed:
            return Projection(self, vocabulary).log10_probs(text)
        else:
            scores = [model.log10_probs(text, vocabulary) for model, _ in self._leaves]
        return np.where(text.predicted, mix(scores, np.array([weight for _, weight in self._leaves])), 0)

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        text = self._as_parts_read(text)
        return np.sum([weight * part.mass(members, text, positions) for part, weight in self._projections], axis=0)

    def next_probs(self, history: Sequence[str]) -> Floats:
        if self._closed:
            history = [word if word in self.word_ids else SPECIALS[UNK] for word in history]
        return np.sum([weight * part.next_probs(history) for part, weight in self._projections], axis=0)

    def to_backoff(self) -> Backoff:
        pairs = zip(self._leaves, self._projections, strict=True)
        return flatten([(model.to_backoff(), part, weight) for (model, weight), (part, _) in pairs])

    def _as_parts_read(self, text: Encoded) -> Encoded:
        """With ``vocabulary=``, a word outside it is ``<unk>`` in the history too, even for a part that knows it."""
        return text.with_words(self.words) if self._closed else text

    def _summary(self) -> str:
        weights = ", ".join(f"{name!r} {weight:.3f}" for name, weight in zip(self.parts, self._weights, strict=True))
        return f"{weights}; {super()._summary()}"


@reads_files()
def interpolate(
    models: Models,
    *,
    dev: Corpus | None = None,
    weights: Mapping[Any, float] | Sequence[float] | pd.Series | None = None,
    vocabulary: Corpus | None = None,
    tokenizer: TokenizerLike | None = None,
    encoding: str | None = None,
    backend: BackendLike = "auto",
    progress: bool = True,
) -> Mixture:
    """Mix models of any order and vocabulary.

    Each part shares its ``<unk>`` probability evenly between ``<unk>`` and the mixture's words that it lacks, so the
    mixture is a distribution.

    Parameters
    ----------
    models
        A mapping from names to models, or a list of models.
    dev
        Held-out text of the kind that the mixture is for. The weights are those that make its known words most
        likely, and do not depend on how much probability a part gives ``<unk>``.
    weights
        In place of ``dev``: a weight for each model, by name or in order. They are scaled to sum to 1.
    vocabulary
        The mixture's words, as a collection or a file. The parts' other words become ``<unk>``. The default is all
        the parts' words.
    tokenizer
        Needed only if the models have different kinds of tokenizer. The default is that of the part of most weight.
    encoding
        The encoding of the files.
    backend
        SRILM fits the weights with ``compute-best-mix``. KenLM has no such program, so otherwise they are fitted in
        process, by the same method.
    progress
        Whether to show a progress bar.

    Returns
    -------
    Mixture
        A model like any other, with ``weights`` and ``parts``.

    Raises
    ------
    OptionError
        If not exactly one of ``dev`` and ``weights`` is given, or the models do not have the same kind of tokens.

    See Also
    --------
    compare : Tells whether the mixture beats its parts.
    borrow : Also rewrites a related language's text, and gains more than a linear mixture.

    References
    ----------
    Jelinek and Mercer (1980), *Interpolated Estimation of Markov Source Parameters from Sparse Data*.

    Examples
    --------
    >>> import relang
    >>> cats, dogs = relang.train(["the cat sits", "a cat sleeps"]), relang.train(["the dog barks", "a dog runs"])
    >>> mix = interpolate({"cats": cats, "dogs": dogs}, dev=["the cat sleeps", "a cat sits", "the dog runs"])
    >>> mix.weights.idxmax()
    'cats'
    """
    parts = named_models(models)
    chosen = shared_tokenizer(parts, tokenizer)
    if (dev is None) == (weights is None):
        raise OptionError("give either dev=, a held-out text to fit the weights on, or weights=")
    mixer = choose_mixer(backend)
    words = None if vocabulary is None else word_list(vocabulary, chosen, encoding)
    if dev is None:
        values = _given_weights(weights, list(parts))
    else:
        lines = held_out_lines(dev, encoding, "dev")
        values = _fitted_weights(list(parts.values()), encode(lines, chosen, role="dev"), words, mixer, progress)
        # Where the parts have learned different orthographies, the part of most weight is the one that suits dev.
        if (better := shared_tokenizer(parts, tokenizer, int(values.argmax()))) != chosen:
            values = _fitted_weights(list(parts.values()), encode(lines, better, role="dev"), words, mixer, progress)
    chosen = shared_tokenizer(parts, tokenizer, int(values.argmax()))
    mixture = Mixture(parts, values, chosen, BuiltIn.name if dev is None else mixer.name, words)
    if tokenizer is not None:
        mixture.settings["tokenizer"] = tokenizer
    return mixture


def _fitted_weights(
    models: list[LanguageModel], dev: Encoded, vocabulary: Set[str] | None, mixer: Mixer, progress: bool
) -> Floats:
    """The weights under which the words that some part knows are most likely.

    What a model gives ``<unk>`` is arbitrary, so each is judged as a distribution over its own words alone.
    """
    if vocabulary is not None:
        dev = dev.with_words(vocabulary_of(vocabulary))
    rows = []
    with progress_bar(models, label="scoring dev", show=progress, unit="models") as bar:
        for model in bar:
            scores, unknown = model.scores_and_unknown(dev)
            known_mass = np.maximum(1 - model.unknown_probs(dev), 10**scores)
            rows.append(np.where(unknown, NEVER, scores - np.log10(known_mass)))
    scores = np.array(rows)[:, dev.predicted & (np.max(rows, axis=0) > NEVER)]
    fitted = mixer.mixture_weights(scores)
    trimmed = np.where(fitted < _VANISHING_WEIGHT * fitted.max(), 0, fitted)
    candidates = [fitted, trimmed / trimmed.sum(), *np.eye(len(models))]
    totals = np.array([mix(scores, candidate).sum() for candidate in candidates])
    return candidates[int(np.argmax(totals >= totals.max() - 1e-12 * abs(totals.max())))]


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
