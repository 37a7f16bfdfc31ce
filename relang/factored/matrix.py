"""Every model applied to every text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from relang._util.progress import progress_bar
from relang._util.types import Floats
from relang.errors import InputError, OptionError
from relang.factored.backoff import GraphScorer, smooth_graph
from relang.factored.lattice import Lattice
from relang.factored.spec import FactoredSpec, check_spec
from relang.factored.windows import Codebook, Windows
from relang.lm import unknown_shares
from relang.lm.tokens import EOS, UNK, Encoded, encode_words, vocabulary_of
from relang.text import get_tokenizer, spell

#: Positions times nodes that are scored at once.
_BATCH = 2_000_000


def cross_entropies(
    spec: FactoredSpec,
    counts: Sequence[Mapping[str, float]],
    *,
    texts: Sequence[Mapping[str, float]] | None = None,
    progress: bool = True,
) -> Floats:
    """Train a letter model on each of some texts, and score every text with each. `relang.cluster` calls this.

    All models are taken over the letters of all the texts: each shares its ``<unk>`` probability evenly between
    ``<unk>`` and the letters that it lacks.

    Parameters
    ----------
    spec
        The models' structure, with a letter tokenizer.
    counts
        For each model, how often each word occurs, as `relang.text.word_counts` gives it.
    texts
        The word counts to score. The default is ``counts``.
    progress
        Whether to show a progress bar.

    Returns
    -------
    ndarray
        Bits per letter, word ends included, with a row for each model and a column for each text.

    Raises
    ------
    InputError
        If a count is not a whole number, or a text has no letters.
    OptionError
        If the spec's tokenizer is not one of letters.

    Examples
    --------
    >>> bits = cross_entropies(FactoredSpec.ngram(2), [{"casa": 3, "cosa": 1}, {"house": 2}])
    >>> bits.argmin(axis=0).tolist()
    [0, 1]
    """
    alphabet = get_tokenizer(check_spec(spec).tokenizer).alphabet
    if alphabet is None:
        raise OptionError(f"comparing word counts needs a spec with a letter tokenizer, not {spec.tokenizer!r}")
    encoded = [spelled(words, alphabet, f"text {i}") for i, words in enumerate([*counts, *(texts or ())])]
    codebook = Codebook(vocabulary_of(*(text.words for text in encoded)), spec.used_factors)
    windows = [codebook.windows(text.with_words(codebook.words), spec.order) for text in encoded]
    scored = windows if texts is None else windows[len(counts) :]
    return score_all(spec, windows[: len(counts)], scored, len(codebook.words), progress)


def spelled(counts: Mapping[str, float], alphabet: str, role: str) -> Encoded:
    """Counted words as weighted sentences of letters."""
    words: dict[str, int] = {}
    for word, count in sorted(counts.items()):
        if not isinstance(count, Real) or not float(count).is_integer() or count < 0:
            raise InputError(f"{role} has {word!r} {count!r} times: a factored model needs whole counts")
        if count and (letters := spell(word, alphabet)):
            words[letters] = words.get(letters, 0) + int(float(count))
    if not words:
        raise InputError(f"{role} has no letters in the alphabet {alphabet!r}")
    return encode_words(words)


def score_all(
    spec: FactoredSpec, training: Sequence[Windows], texts: Sequence[Windows], size: int, progress: bool = False
) -> Floats:
    """Bits per token of each text (columns) under each model (rows), on a vocabulary of ``size`` words."""
    everything: set[Any] = set(range(EOS + 1, size))
    bits = np.empty((len(training), len(texts)))
    batches = list(_batches(texts, _BATCH // len(spec.graph)))
    with progress_bar(label="factored models", show=progress, total=len(batches) * len(training)) as bar:
        for batch in batches:
            lattice = Lattice(spec.graph, joined(texts[batch]))
            top = lattice.events[0]
            shares = np.concatenate([text.weights / text.weights.sum() for text in texts[batch]])
            starts = np.cumsum([0, *(len(text.weights) for text in texts[batch])])
            frequencies = csr_array((shares, top.at, starts), shape=(len(starts) - 1, len(top)))
            # Training again for each batch costs less than scoring it, and only one model is held at a time.
            for row, windows in enumerate(training):
                model = smooth_graph(Lattice(spec.graph, windows))
                own: set[Any] = set(np.flatnonzero(model.columns > EOS).tolist())
                shares_of_unk = np.where(model.columns == UNK, unknown_shares(own, everything), 1)
                probs = GraphScorer(model, lattice).probabilities() / shares_of_unk[top.token]
                bits[row, batch] = frequencies @ -np.log2(probs)
                bar.update()
    return bits


def joined(texts: Sequence[Windows]) -> Windows:
    """Texts on one vocabulary, end to end."""
    ids = [np.concatenate(parts) for parts in zip(*(text.ids for text in texts), strict=True)]
    return replace(texts[0], ids=ids, weights=np.concatenate([text.weights for text in texts]))


def _batches(texts: Sequence[Windows], limit: int) -> Iterator[slice]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text.weights)
        if size >= limit or end == len(texts):
            yield slice(start, end)
            start = end
            size = 0
