"""Linear mixtures of language models."""

from collections.abc import Hashable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.backends import BackendLike, BuiltIn, Mixer, choose_mixer
from relang.errors import OptionError
from relang.lm import LanguageModel, Mixture, mix, word_list
from relang.lm.evaluation import Models, held_out_lines, named_models, shared_tokenizer
from relang.lm.ngrams import NEVER
from relang.lm.tokens import Encoded, encode, vocabulary_of
from relang.text import Corpus, TokenizerLike
from relang.text.reading import reads_files

#: A fitted weight below this share of the greatest may be on its way to 0, which the iteration never reaches.
_VANISHING_WEIGHT = 1e-3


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
