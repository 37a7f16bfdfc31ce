"""`cluster`: from texts to a family tree."""

from typing import TYPE_CHECKING

from relang.backends import BackendLike, BuiltIn, Trainer, choose_trainer
from relang.errors import BackendError
from relang.phylogeny.fitting import Fit
from relang.phylogeny.result import Clustering
from relang.phylogeny.settings import Settings, resolve
from relang.phylogeny.texts import read_texts
from relang.text import TokenizerLike
from relang.text.named import Encodings, Texts
from relang.text.orthography import BASIC_ORTHOGRAPHY

if TYPE_CHECKING:
    from relang.factored import FactoredSpec


def cluster(
    texts: Texts,
    *,
    preset: str | None = None,
    method: str | None = None,
    distance: str | None = None,
    order: int | None = None,
    alphabet: str | None = None,
    smoothing: str | None = None,
    oov: str | None = None,
    model: "FactoredSpec | None" = None,
    bootstrap: int = 0,
    seed: int = 0,
    backend: BackendLike = "auto",
    tokenizer: TokenizerLike | None = None,
    encoding: Encodings = None,
    progress: bool = True,
) -> Clustering:
    """Build a family tree of languages from a text in each, by how well their letter models predict each other.

    The texts may be in any script, of any length from a page up, and on any subject.

    Parameters
    ----------
    texts
        Up to 5,000 texts: a mapping or Series from name to corpus, a list of corpora, or the ``Path`` of a folder (or a
        glob) with a file for each.
    preset
        ``"paper"`` is the method of Drellishak [1]_: ``method="merge"``, ``distance="cross-entropy"``, ``order=5``,
        ``alphabet="plain"``, ``smoothing="good-turing"`` and ``oov="skip"``. A keyword given beside it wins.
    method
        ``"unj"`` (the default: neighbour joining in which every text counts the same), ``"nj"`` (neighbour joining),
        ``"average"`` (average linkage, UPGMA) or ``"merge"`` (join the pair with the lowest perplexity and retrain).
    distance
        ``"gain"`` (the default: from the bits that one text's model saves on the other, over a background model of all
        the texts), ``"cross-entropy"`` (the mean of both directions) or ``"centred"`` (that, corrected for texts which
        are far from all others). Merging does not use it.
    order
        The longest n-gram, from 1 to 10. The default is 4.
    alphabet
        ``"plain"`` (the default: any script, romanised to a-z), ``"orthography"``, ``"archiphoneme"`` or ``"cv"``.
    smoothing
        ``"witten-bell"`` (the default), ``"kneser-ney"`` or ``"good-turing"``.
    oov
        What a perplexity does with letters that the model lacks: ``"score"`` (the default) or ``"skip"``. They are
        scored all the same where they are more than half of a text.
    model
        A factored model to use instead of n-grams. It settles ``order``, ``alphabet``, ``smoothing`` and ``oov``, and
        the default distance is then ``"centred"``.
    bootstrap
        How many times to resample the words of every text and build the tree again, to find each branch's support.
    seed
        The seed of that resampling.
    backend
        What trains the models: ``"auto"``, ``"srilm"``, ``"kenlm"`` or ``"builtin"``. The bootstrap runs in process.
    tokenizer
        Another way to give the alphabet: ``"letters"`` or ``"letters:ALPHABET"``.
    encoding
        The encoding of the files, or a mapping from name to encoding. The default is UTF-8.
    progress
        Whether to show progress bars.

    References
    ----------
    .. [1] Scott Drellishak (2006), *Comparative Linguistics via Language Modeling*.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> cluster(udhr(["es", "de", "it", "nl", "pt"])).newick(lengths=False)
    '((de,nl),(it,(es,pt)));'
    """
    ngrams = {"order": order, "alphabet": alphabet, "smoothing": smoothing, "oov": oov}
    settings = resolve(
        preset, tokenizer, method=method, distance=distance, model=model, bootstrap=bootstrap, seed=seed, **ngrams
    )
    trainer = _trainer(backend, settings)
    words = read_texts(texts, settings.alphabet, encoding, progress, BASIC_ORTHOGRAPHY if preset == "paper" else None)
    # Working in the order of the names makes ties, and so the tree, independent of the order of the input.
    counts = [words[name] for name in sorted(words)]
    return Clustering(list(words), Fit(counts, settings, trainer, progress))


def _trainer(backend: BackendLike, settings: Settings) -> Trainer:
    if settings.model is None:
        return choose_trainer(backend, settings.order, settings.smoothing, many=True)
    if backend != "auto" and (name := getattr(backend, "name", backend)) != BuiltIn.name:
        raise BackendError(f"factored models are not trained by {name}: use backend='builtin'")
    return BuiltIn()
