"""`cluster`: from texts or a word list to a family tree."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from relang.backends import BackendLike, BuiltIn, Trainer, choose_trainer
from relang.errors import BackendError, InputError
from relang.phylogeny.evidence import TreeEvidence
from relang.phylogeny.families import find_families
from relang.phylogeny.result import Clustering
from relang.phylogeny.settings import Settings, resolve, resolve_for_wordlist
from relang.phylogeny.support import bootstrap_support
from relang.phylogeny.texts import compare_texts
from relang.phylogeny.wordlist_evidence import compare_wordlist
from relang.phylogeny.words import Wordlist
from relang.text import Corpus, TokenizerLike
from relang.text.reading import Encodings, Texts, named_corpora, reads_files
from relang.trees import NamedTree

if TYPE_CHECKING:
    from relang.factored import FactoredSpec


@reads_files()
def cluster(
    texts: Texts | Wordlist,
    *,
    parallel: bool | Literal["auto"] = "auto",
    cognates: bool | Literal["auto"] = "auto",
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
    """Build a family tree of languages from a text in each, or from a word list.

    Texts may be in any script, of any length from a page up, and on any subject. They are compared by how well their
    letter models predict each other. Translations that are aligned by line, and word lists, are compared by their
    words for the same concepts, which finds much older relationships.

    Parameters
    ----------
    texts
        Up to 5,000 texts: a mapping or Series from name to corpus, a list of corpora, or the ``Path`` of a folder (or a
        glob) with a file or a subfolder for each. Or a `Wordlist`, which takes only ``method``, ``cognates``,
        ``bootstrap`` and ``seed``.
    parallel
        Whether the texts are translations, aligned by line, with a blank line for a missing one. ``"auto"`` finds out
        from the lengths of the lines, if there are at least 100, and compares any text that is not aligned by its
        letters. It does not look if ``preset``, ``method="merge"``, ``distance``, ``alphabet`` or ``model`` asks for
        another comparison than the default. Bibles in USFM are aligned by verse.
    cognates
        Whether to use a word list's own cognate sets. ``"auto"`` does where it has them, and ``False`` compares the
        forms alone.
    preset
        ``"paper"`` is the method of Drellishak (2006): ``method="merge"``, ``distance="cross-entropy"``, ``order=5``,
        ``alphabet="plain"``, ``smoothing="good-turing"`` and ``oov="skip"``. A keyword given beside it wins.
    method
        ``"unj"`` (the default for texts: neighbour joining in which every text counts the same), ``"nj"`` (the default
        for a word list: neighbour joining), ``"average"`` (average linkage, UPGMA) or ``"merge"`` (join the pair with
        the lowest perplexity and retrain).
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
        How many times to resample and build the tree again, to find each branch's support. What is resampled is the
        concepts of a word list or of translations, and otherwise the letter n-grams. Each language's distances are
        also disturbed at random, which allows for errors that more data would not remove.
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

    Returns
    -------
    Clustering
        The tree, its families and the distances. Its ``compared_by`` says which comparison ran.

    Raises
    ------
    InputError
        If a text cannot be read or has no letters, or ``parallel=True`` and the texts are not aligned.
    OptionError
        If an option is not known, or does not go with another.
    BackendError
        If the backend that was named is missing, or cannot train the models.

    See Also
    --------
    nearest : The closest languages to one text.
    Wordlist : Reads a word list.

    References
    ----------
    Scott Drellishak (2006), *Comparative Linguistics via Language Modeling*.

    Olivier Gascuel (1997), *Concerning the NJ algorithm and its unweighted version, UNJ*.

    Joseph Felsenstein (1985), *Confidence limits on phylogenies: an approach using the bootstrap*, Evolution 39.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> result = cluster(udhr(["es", "de", "it", "nl", "pt"]))
    >>> result.newick(lengths=False)
    '((de,nl),(it,(es,pt)));'
    >>> result.families.to_dict()
    {'es': 1, 'de': 2, 'it': 1, 'nl': 2, 'pt': 1}
    """
    letter_options: dict[str, Any] = {
        "distance": distance,
        "order": order,
        "alphabet": alphabet,
        "smoothing": smoothing,
        "oov": oov,
        "model": model,
        "preset": preset,
        "tokenizer": tokenizer,
    }
    keywords: dict[str, Any] = {"method": method, "cognates": cognates, "bootstrap": bootstrap, "seed": seed}
    if isinstance(texts, Wordlist):
        toolkit = None if backend in ("auto", BuiltIn.name) else backend
        settings = resolve_for_wordlist(**keywords, **letter_options, encoding=encoding, backend=toolkit)
        keywords["method"] = settings.method
        names = list(texts.languages.index)
        return _clustering(names, compare_wordlist(texts, settings), keywords, BuiltIn.name, progress)

    settings = resolve(**keywords, **letter_options, parallel=parallel)
    trainer = _trainer(backend, settings)
    corpora = named_corpora(texts)
    _refuse_a_lone_table(corpora)
    evidence = compare_texts(corpora, settings, trainer, encoding, progress)
    keywords = settings.keywords() | {"backend": trainer.name if isinstance(backend, str) else backend}
    return _clustering(list(corpora), evidence, keywords, trainer.name, progress)


def _clustering(
    names: list[str], evidence: TreeEvidence, keywords: Mapping[str, Any], backend: str, progress: bool
) -> Clustering:
    """Build the tree, find its families and, if the settings ask for it, the support of its branches."""
    tree = evidence.tree(progress)
    families = find_families(tree, evidence.kinship(tree))
    support = bootstrap_support(tree, evidence, progress) if evidence.settings.bootstrap else None
    return Clustering(names, evidence, NamedTree(tree, evidence.names, support, families), keywords, backend)


def _refuse_a_lone_table(corpora: Mapping[str, Corpus]) -> None:
    """One table is surely meant as a word list. As a text, it would give a tree of one leaf."""
    first, *others = corpora.values()
    if not others and isinstance(first, Path) and first.suffix.lower() in (".csv", ".tsv"):
        raise InputError(
            f"{first} is a table, not a text for each language. If it is a word list, give it as "
            f"relang.Wordlist(path), or to the command's --wordlist"
        )


def _trainer(backend: BackendLike, settings: Settings) -> Trainer:
    if settings.model is None:
        return choose_trainer(backend, settings.order, settings.smoothing, many=True)
    if backend != "auto" and (name := getattr(backend, "name", backend)) != BuiltIn.name:
        raise BackendError(f"factored models are not trained by {name}: use backend='builtin'")
    return BuiltIn()
