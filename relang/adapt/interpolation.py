"""Linear mixtures of language models."""

from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.backends import BackendLike, BuiltIn, Mixer, choose_mixer
from relang.errors import OptionError
from relang.lm import HybridModel, LanguageModel, Mixture, mix, weights_setting, word_list
from relang.lm.evaluation import Models, Named, held_out_lines, named_models, shared_tokenizer
from relang.lm.ngrams import NEVER
from relang.lm.tokens import Encoded, encode, vocabulary_of
from relang.text import Corpus, Tokenizer, TokenizerLike
from relang.text.reading import reads_files

#: A fitted weight below this share of the greatest may be on its way to 0, which the iteration never reaches.
_VANISHING_WEIGHT = 1e-3
#: Likelihoods that differ by less than this share are equal.
_ROUNDING = 1e-12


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
) -> Mixture | HybridModel:
    """Mix models of any order and vocabulary, or models of words with models of characters.

    Each part shares its ``<unk>`` probability evenly between ``<unk>`` and the mixture's words that it lacks, so the
    mixture is a distribution. With both words and characters, a word's probability is the weighted sum of the word
    models' and that of its letters in their context, which is usually the best model of little text.

    Parameters
    ----------
    models
        A mapping from names to models, or a list of models. A `Borrowing` stands for its model.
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
    Mixture or HybridModel
        A model like any other, with ``weights`` and ``parts``.

    Raises
    ------
    OptionError
        If not exactly one of ``dev`` and ``weights`` is given, or the models have units that cannot be mixed.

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
    if (dev is None) == (weights is None):
        raise OptionError("give either dev=, a held-out text to fit the weights on, or weights=")
    mixer = choose_mixer(backend)
    given = None if weights is None else dict(zip(parts, _given_weights(weights, list(parts)), strict=True))
    lines = [] if dev is None else held_out_lines(dev, encoding, "dev")
    weigher = _Weigher(given, lines, mixer, progress)

    of_words = {name: model for name, model in parts.items() if model.tokenizer.gives_words}
    of_characters = {name: model for name, model in parts.items() if model.tokenizer.separator}
    if of_words and of_characters and len(of_words) + len(of_characters) == len(parts):
        if vocabulary is not None or tokenizer is not None:
            raise OptionError("a mixture of words and characters takes neither vocabulary= nor tokenizer=")
        return _hybrid(list(parts), of_words, of_characters, weigher)
    chosen = shared_tokenizer(parts, tokenizer)
    words = None if vocabulary is None else word_list(vocabulary, chosen, encoding)
    return weigher.mixture(parts, tokenizer, words)


@dataclass(frozen=True)
class _Weigher:
    """Mixes models of one unit, by the ``given`` weights, or else by those that suit ``dev_lines``."""

    given: Mapping[Hashable, float] | None
    dev_lines: list[str]
    mixer: Mixer
    progress: bool

    def mixture(self, parts: Named, tokenizer: TokenizerLike | None = None, words: Set[str] | None = None) -> Mixture:
        if self.given is None:
            first = shared_tokenizer(parts, tokenizer)
            weights = self._fitted(parts, first, words)
            # Where the parts have learned different orthographies, the part of most weight is the one that suits dev.
            if (better := shared_tokenizer(parts, tokenizer, int(weights.argmax()))) != first:
                weights = self._fitted(parts, better, words)
        else:
            weights = np.array([self.given[name] for name in parts])
            weights = weights / weights.sum() if weights.any() else np.full(len(parts), 1 / len(parts))
        chosen = shared_tokenizer(parts, tokenizer, int(weights.argmax()))
        mixture = Mixture(parts, weights, chosen, self.mixer.name if self.given is None else BuiltIn.name, words)
        if tokenizer is not None:
            mixture.settings["tokenizer"] = tokenizer
        return mixture

    def _fitted(self, parts: Named, tokenizer: Tokenizer, words: Set[str] | None) -> Floats:
        dev = encode(self.dev_lines, tokenizer, role="dev")
        return _fitted_weights(list(parts.values()), dev, words, self.mixer, self.progress)


def _hybrid(names: list[Hashable], of_words: Named, of_characters: Named, weigher: _Weigher) -> HybridModel:
    """Mix the models of each unit, and then the two units."""
    groups = of_words, of_characters
    words, characters = (weigher.mixture(group) if len(group) > 1 else next(iter(group.values())) for group in groups)
    if weigher.given is None:
        hybrid = HybridModel.fit(words, characters, weigher.dev_lines)
    else:
        hybrid = HybridModel(words, characters, min(1, sum(weigher.given[name] for name in of_words)))
    shares: dict[Hashable, float] = {}
    for group, model, weight in zip(groups, (words, characters), hybrid.weights, strict=True):
        within = model.weights if len(group) > 1 and isinstance(model, Mixture) else [1]
        shares |= {name: weight * share for name, share in zip(group, within, strict=True)}
    hybrid.settings["weights"] = weights_setting(names, np.array([shares[name] for name in names]))
    return hybrid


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
    # Of the fit, the fit without its vanishing weights, and each model alone: the first that is best but for rounding.
    trimmed = np.where(fitted < _VANISHING_WEIGHT * fitted.max(), 0, fitted)
    candidates = [fitted, trimmed / trimmed.sum(), *np.eye(len(models))]
    totals = np.array([mix(scores, candidate).sum() for candidate in candidates])
    return candidates[int(np.argmax(totals >= totals.max() - _ROUNDING * abs(totals.max())))]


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
