"""One factored model, trained on one text."""

from collections.abc import Callable, Set
from dataclasses import replace

import numpy as np

from relang._util.types import Floats, Ints
from relang.errors import OptionError
from relang.factored.backoff import GraphScorer, SmoothedGraph, smooth_graph
from relang.factored.lattice import Lattice
from relang.factored.matrix import spelled
from relang.factored.spec import FactoredSpec, check_spec
from relang.factored.windows import Codebook
from relang.lm import FEW_WORDS, LanguageModel, Projection
from relang.lm.ngrams import Backoff
from relang.lm.tokens import Encoded, encode_training
from relang.text import (
    Corpus,
    Tokenizer,
    TokenizerLike,
    describe,
    get_tokenizer,
    learn_tokenizer,
    rereadable,
    word_counts,
)
from relang.text.reading import reads_files

#: Positions times nodes that are scored at once.
_BATCH_CELLS = 8_000_000


class FactoredModel(LanguageModel):
    """A factored model, from `train`. It scores text like any `relang.LanguageModel`, but has no ARPA form to save.

    Attributes
    ----------
    spec : FactoredSpec
    """

    def __init__(self, spec: FactoredSpec, tokenizer: Tokenizer, codebook: Codebook, graph: SmoothedGraph) -> None:
        super().__init__(codebook.words, spec.order, tokenizer, "builtin", {"spec": spec})
        self.spec = spec
        self._codebook = codebook
        self._trained = graph
        self._batch_size = min(self._batch_size, _BATCH_CELLS // len(spec.graph))

    def to_backoff(self) -> Backoff:
        raise OptionError("an ARPA file cannot hold a factored model: keep its spec and train it again, or pickle it")

    def log10_probs(self, text: Encoded, vocabulary: Set[str] | None = None) -> Floats:
        if vocabulary is not None:
            return Projection(self, vocabulary).log10_probs(text)
        return self._at_positions(text, lambda scorer: np.log10(scorer.probabilities()))

    def mass(self, members: Floats, text: Encoded, positions: Ints) -> Floats:
        if np.count_nonzero(members) <= FEW_WORDS:  # Cheaper than whole distributions.
            return super().mass(members, text, positions)
        return self._at_positions(text, lambda scorer: scorer.mass(members))[positions]

    def _at_positions(self, text: Encoded, of_events: Callable[[GraphScorer], Floats]) -> Floats:
        """A value for each position of a text, from one for each of its events; 0 at ``<s>``."""
        values = np.zeros(len(text.ids))
        if len(text.ids):
            lattice = Lattice(
                self.spec.graph, self._codebook.windows(replace(text, weights=None).compact(), self.order)
            )
            values[text.predicted] = of_events(GraphScorer(self._trained, lattice))[lattice.events[0].at]
        return values

    def _summary(self) -> str:
        graph = self.spec.graph
        return f"{len(self.vocabulary):,} {self.tokenizer.unit}s, from {graph[0].node.parents!r} in {len(graph)} nodes"


@reads_files()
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

    Returns
    -------
    FactoredModel

    Raises
    ------
    InputError
        If the corpus cannot be read or has no tokens.
    OptionError
        If a factor gives a value that cannot be hashed.

    See Also
    --------
    search : Finds a spec.
    relang.train : Trains an n-gram model.

    References
    ----------
    Bilmes and Kirchhoff (2003), *Factored Language Models and Generalized Parallel Backoff*.

    Examples
    --------
    >>> spec = FactoredSpec.layered("ending-1 token-1", tokenizer="words", factors={"ending": lambda word: word[-2:]})
    >>> lm = train(["she walked home", "he runs fast"], spec)
    >>> lm.perplexity("she talked home") < lm.perplexity("she talks home")
    True
    """
    spec = check_spec(spec) if tokenizer is None else replace(check_spec(spec), tokenizer=tokenizer)
    learned, text = read(corpus, get_tokenizer(spec.tokenizer), encoding, "the corpus", progress)
    codebook = Codebook(text.words, spec.used_factors)
    graph = smooth_graph(Lattice(spec.graph, codebook.windows(text, spec.order)))
    return FactoredModel(spec, learned, codebook, graph)


def read(
    corpus: Corpus, tokenizer: Tokenizer, encoding: str | None, role: str, progress: bool = False
) -> tuple[Tokenizer, Encoded]:
    """The learned tokenizer and the encoded corpus; for letters, its distinct words with their counts."""
    if not tokenizer.alphabet:
        learned, text = encode_training(corpus, tokenizer, encoding, role=role, progress=progress)
        return learned, text.compact()
    role = describe(corpus, role)
    corpus = rereadable(corpus, encoding)
    learned = learn_tokenizer(corpus, tokenizer, encoding=encoding)
    counts = word_counts(corpus, encoding=encoding, orthography=learned.orthography)
    return learned, spelled(counts, tokenizer.alphabet, role)
