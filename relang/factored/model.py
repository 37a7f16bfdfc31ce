"""One factored model, trained on one text."""

from collections.abc import Set
from dataclasses import replace
from typing import Any

import numpy as np

from relang._util.types import Bools, Floats
from relang.errors import OptionError
from relang.factored.backoff import Scorer, Trained
from relang.factored.lattice import Lattice
from relang.factored.matrix import spelled
from relang.factored.spec import FactoredSpec, check_spec
from relang.factored.windows import Codebook
from relang.lm import EOS, UNK, Backoff, Encoded, LanguageModel, encode
from relang.text import Corpus, Tokenizer, TokenizerLike, describe, get_tokenizer, word_counts


class FactoredModel(LanguageModel):
    """A factored model, from `train`. It scores text like any `relang.LanguageModel`, but has no ARPA form to save.

    Attributes
    ----------
    spec : FactoredSpec
    """

    def __init__(self, spec: FactoredSpec, text: Encoded) -> None:
        super().__init__(text.words, spec.order, get_tokenizer(spec.tokenizer), "builtin", {"spec": spec})
        self.spec = spec
        self._codebook = Codebook(text.words, spec.used_factors)
        self._trained = Trained(self._lattice(text))
        self._batch_size = min(self._batch_size, 8_000_000 // len(spec.graph))

    def to_backoff(self) -> Backoff:
        raise OptionError("an ARPA file cannot hold a factored model: keep its spec and train it again, or pickle it")

    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        scores = np.zeros(len(text.ids))
        if not len(text.ids):
            return scores
        text = replace(text, weights=None).compact()
        lattice = self._lattice(text)
        scorer, top = Scorer(self._trained, lattice), lattice.events[0]
        probs = scorer.probabilities()[top.at]
        if vocabulary is not None:
            sharers = 1 + len(vocabulary - self.vocabulary)
            probs[top.token[top.at] == UNK] /= sharers
            outside = _outside(text, vocabulary)[lattice.windows.ids[0]]
            if outside.any():
                # The model's words outside the vocabulary are all the one event "unknown word" there.
                members = _outside(self, vocabulary).astype(float)
                members[UNK] = 1 / sharers
                if members[EOS + 1 :].any():
                    probs[outside] = scorer.mass(members)[top.at[outside]]
        scores[text.predicted] = np.log10(probs)
        return scores

    def _lattice(self, text: Encoded) -> Lattice:
        return Lattice(self.spec.graph, self._codebook.windows(text, self.order))

    def _facts(self) -> dict[str, Any]:
        top = self.spec.graph[0].node
        return {"parents": top.parents, "nodes": len(self.spec.graph), "tokenizer": self.tokenizer.name}


def _outside(owner: Encoded | LanguageModel, vocabulary: Set[str]) -> Bools:
    return np.array([i > EOS and word not in vocabulary for i, word in enumerate(owner.words)])


def train(
    corpus: Corpus,
    spec: FactoredSpec,
    *,
    tokenizer: TokenizerLike | None = None,
    encoding: str | None = None,
    progress: bool = True,
) -> FactoredModel:
    """Train a factored language model, in process.

    Parameters
    ----------
    corpus
        Text, a ``Path``, or an iterable of sentences.
    spec
        The model's factors, graph and smoothing.
    tokenizer
        Replaces that of ``spec``.
    encoding
        The encoding of the files. The default is UTF-8.
    progress
        Whether to show a progress bar.

    Examples
    --------
    >>> spec = FactoredSpec.layered("ending-1 token-1", tokenizer="words", factors={"ending": lambda word: word[-2:]})
    >>> lm = train(["she walked home", "he runs fast"], spec)
    >>> lm.perplexity("she talked home") < lm.perplexity("she talks home")
    True
    """
    spec = check_spec(spec) if tokenizer is None else replace(check_spec(spec), tokenizer=tokenizer)
    return FactoredModel(spec, read(corpus, get_tokenizer(spec.tokenizer), encoding, "the corpus", progress))


def read(corpus: Corpus, tokenizer: Tokenizer, encoding: str | None, role: str, progress: bool = False) -> Encoded:
    """Encode a corpus; for a letter tokenizer, as its distinct words with their counts."""
    if tokenizer.alphabet:
        return spelled(word_counts(corpus, encoding=encoding), tokenizer.alphabet, describe(corpus, role))
    return encode(corpus, tokenizer, encoding, role=role, progress=progress).compact()
