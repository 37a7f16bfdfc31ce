"""`train`: from parallel text to a tuned system."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from relang._util.threads import one_blas_thread
from relang._util.types import Floats
from relang.backends import BackendLike, choose_trainer
from relang.errors import InputError, OptionError, check_choice, check_integer
from relang.lm import LanguageModel, Mixture, NgramModel, as_model, unknown_shares
from relang.lm.tokens import SPECIALS, Encoded, encode, encode_sentences, escape
from relang.smt.alignment import align
from relang.smt.bitext import Bitext, PairCounts, as_parallel, encode_bitext, read_pairs
from relang.smt.decode import DEFAULT_WEIGHTS, SearchLimits, feature_names
from relang.smt.phrases import COMBINATIONS, MAX_PHRASE_LENGTH, build_table
from relang.smt.related import TARGET, Transliterate, check_related, prepare_related
from relang.smt.storage import SystemParts
from relang.smt.surface import Surface
from relang.smt.system import System, thread_count
from relang.smt.tokens import Tokenizers, translation_tokenizer
from relang.text import Corpus, Parallel, Tokenizer, TokenizerLike, gives_subwords, learn_tokenizer, read_lines
from relang.text.reading import reads_files
from relang.training import train_encoded

#: The language model's order, for words and for subwords.
DEFAULT_ORDER = 4


@reads_files()
@one_blas_thread()
def train(
    pairs: Parallel,
    *,
    dev: Parallel | None = None,
    related: Mapping[str, Parallel] | None = None,
    monolingual: Corpus | None = None,
    lm: LanguageModel | None = None,
    transliterate: Transliterate = True,
    combine: str = "interpolate",
    select: int | None = None,
    tokenizer: TokenizerLike = "words",
    order: int | None = None,
    backend: BackendLike = "auto",
    max_phrase_length: int = 5,
    beam: int = 100,
    distortion_limit: int = 6,
    rounds: int = 6,
    seed: int = 0,
    encoding: str | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> System:
    """Train a phrase-based translation system.

    Parameters
    ----------
    pairs
        Source sentences and their translations. Pairs with a blank side or more than 200 tokens on a side are left out,
        and counted in the result's ``corpora``.
    dev
        Held-out pairs, on which the feature weights and the corpora's weights are fitted. Without them, defaults hold.
    related
        By name: pairs from the same source language into a relative of the target language.
    monolingual
        More text in the target language, for the language model and for case and spacing.
    lm
        An n-gram model, a mixture, or a result of `relang.borrow`. The default is a Kneser-Ney model of the
        target side and ``monolingual``; with related pairs, `relang.borrow` adds their text to it.
    transliterate
        ``True`` learns to rewrite each related language as the target, and ``False`` leaves them as they are. A mapping
        gives, by name, either of those or a `relang.Transliterator` (or any function of a sentence) to use as it is.
    combine
        How related pairs enter the phrase table: ``"interpolate"``, ``"fill-up"`` or ``"concatenate"``.
    select
        Keep only this many pairs of each related corpus, chosen by `relang.select`.
    tokenizer
        ``"words"``, ``"subwords"``, ``"speech"`` or a function from a line to its tokens; or ``"whitespace"``, for
        which output stays tokenised. Each language learns its own.
    order, backend
        Of the language model, as in `relang.train`. The default order is 4.
    max_phrase_length
        The most tokens on either side of a phrase pair.
    beam
        The hypotheses kept for each number of source tokens covered.
    distortion_limit
        The longest jump over source tokens; 0 keeps their order.
    rounds
        Of minimum error rate training; 0 for none.
    seed
        For tuning and for learning to transliterate.
    encoding
        Of ``monolingual``, and of each `relang.Parallel` that names none. The default is UTF-8.
    threads
        For decoding. The default is one for each processor. The result does not depend on it.
    progress
        Whether to show progress bars.

    Returns
    -------
    System

    Raises
    ------
    InputError
        If a corpus cannot be read, its sides differ in length, or no phrase pair can be learned.
    LimitError
        If more than a tenth of a corpus's pairs are too long, as when it is aligned by paragraph.
    OptionError
        If an argument is not allowed.

    See Also
    --------
    relang.smt.compare : Scores systems.
    relang.borrow : Borrows related text for a language model alone.

    References
    ----------
    Koehn, Och and Marcu (2003), *Statistical Phrase-Based Translation*. Currey and Karakanta (2016), *Using Related
    Languages to Enhance Statistical Language Models*.

    Examples
    --------
    >>> import relang
    >>> english = ["The house is red.", "The door is green.", "The house has 2 doors.", "A door", "A house"]
    >>> spanish = ["La casa es roja.", "La puerta es verde.", "La casa tiene 2 puertas.", "Una puerta", "Una casa"]
    >>> train(relang.Parallel(english, spanish)).translate(["The house is green.", "", "Toledo has 1,200 doors."])
    ['La casa es verde.', '', 'Toledo tiene 1,200 puertas.']
    """
    chosen = translation_tokenizer(tokenizer)
    limits = SearchLimits(beam, distortion_limit)
    check_choice("combine", combine, COMBINATIONS)
    max_phrase_length = check_integer("max_phrase_length", max_phrase_length, 1, MAX_PHRASE_LENGTH)
    rounds = check_integer("rounds", rounds, 0)
    seed = check_integer("seed", seed, 0)
    threads = thread_count(threads)
    select = None if select is None else check_integer("select", select, 1)
    methods = check_related(related, transliterate)
    order = DEFAULT_ORDER if order is None else order
    settings: dict[str, Any] = {"tokenizer": tokenizer, "max_phrase_length": max_phrase_length}
    settings |= {"rounds": rounds, "seed": seed}
    if lm is None:
        choose_trainer(backend, order)  # Refuses a bad order or backend before the work.
        settings |= {"order": int(order), "backend": backend}
    else:
        lm = _given_model(lm, chosen)
        settings["lm"] = lm
    if methods:
        settings |= {"combine": combine, "transliterate": methods, "select": select}

    # Read the corpora, and learn each language's tokenizer.
    own = read_pairs(pairs, "pairs", encoding)
    held_out = [] if dev is None else read_pairs(dev, "dev", encoding)
    others = {name: read_pairs(corpus, f"related[{name!r}]", encoding) for name, corpus in (related or {}).items()}
    text = [target for _, target in own]
    if monolingual is not None:
        text += read_lines(monolingual, encoding, strip_gutenberg=True)
    sources = [source for corpus in (own, *others.values()) for source, _ in corpus]
    # A given model knows only its own subwords.
    of_target = lm.tokenizer if lm is not None and not chosen.gives_words else learn_tokenizer(text, chosen)
    tokenizers = Tokenizers(learn_tokenizer(sources, chosen), of_target)
    subwords = gives_subwords(of_target, text)
    words = of_target.of_words() if subwords else of_target

    # Rewrite the related pairs, align all the pairs, and extract the phrases.
    others, transliterators = prepare_related(own, text, others, methods, select, words, seed, progress)
    corpora = {"pairs": own} | {f"related[{name!r}]": corpus for name, corpus in others.items()}
    bitext, counts = encode_bitext(corpora, held_out if others else [], tokenizers, progress)
    encoded = encode(text, of_target)
    known = set(encoded.words)
    native = np.array([escape(word) in known for word in bitext.target.words])
    links = align(bitext, progress)
    table, corpus_weights = build_table(bitext, links, combine, max_phrase_length, native)
    if not len(table):
        raise InputError("no phrase pair could be learned: check that the two sides translate each other")

    # Model the target language, and how it is written.
    if lm is None and others:
        from relang.adapt.borrowing import blend_texts

        references = None if dev is None else [target for _, target in held_out]
        lm = blend_texts(text, _related_texts(bitext), of_target, references, order, seed, progress)
    elif lm is None:
        lm = train_encoded(encoded, of_target, order, backend=backend)
    writable = {table.target_words[word] for word in np.unique(table.target.flat())}
    surface = _learn_surface(text, of_target, subwords, writable, progress)

    parts = SystemParts(
        table=table,
        lm=lm,
        tokenizers=tokenizers,
        surface=surface,
        weights={name: DEFAULT_WEIGHTS[name] for name in feature_names(table.score_names)},
        limits=limits,
        settings=settings,
        corpora=_corpus_report([TARGET, *others], counts, corpus_weights),
        unknown_shares=unknown_shares(lm.vocabulary, set(map(escape, writable))),
    )
    system = System(parts, transliterators)
    if dev is None or not rounds:
        return system
    return system.tune(as_parallel(held_out), rounds=rounds, seed=seed, threads=threads, progress=progress)


def _learn_surface(
    text: list[str], tokenizer: Tokenizer, subwords: bool, writable: set[str], progress: bool
) -> Surface | None:
    """The case and spacing of the words that the system can write. Any other word of the text stays out of its file."""
    # Text that came tokenised stays so, and a function's subwords keep their own case and spacing.
    stays_as_joined = subwords if tokenizer.function else tokenizer.orthography is None
    if stays_as_joined:
        return None
    if subwords:
        surface = Surface.learn(text, tokenizer.of_words(), progress)
        return surface.of_words(lambda word: writable.issuperset(tokenizer(word)))
    return Surface.learn(text, tokenizer, progress).of_words(writable.__contains__)


def _corpus_report(names: list[str], counts: list[PairCounts], weights: Floats | None) -> dict[str, dict[str, Any]]:
    """The rows of `System.corpora`. ``weights`` has a row for each direction of translation."""
    rows = {name: counted._asdict() for name, counted in zip(names, counts, strict=True)}
    if weights is not None:
        for row, weight in zip(rows.values(), weights.mean(axis=0), strict=True):
            row["weight"] = round(float(weight), 4)
    return rows


def _given_model(lm: object, tokenizer: Tokenizer) -> LanguageModel:
    model = as_model(lm, "lm=")
    if not isinstance(model, NgramModel | Mixture):
        raise OptionError(
            f"lm= must be a model from relang.train, interpolate or borrow, or an ARPA file from relang.load, "
            f"not {type(model).__name__}"
        )
    if translation_tokenizer(model.tokenizer, "the tokenizer of lm=").gives_words != tokenizer.gives_words:
        raise OptionError(
            f"lm= is a model of {model.tokenizer.unit}s, but tokenizer= gives {tokenizer.unit}s: use the same for both"
        )
    return model


def _related_texts(bitext: Bitext) -> list[Encoded]:
    """The target side of each related corpus, as sentences for a language model."""
    side = bitext.target
    words = [*SPECIALS, *map(escape, side.words)]
    corpora = (side.text[first:end] for first, end in pairwise(np.cumsum(bitext.sizes[:-1])))
    return [encode_sentences(words, text.flat() + len(SPECIALS), text.lengths).compact() for text in corpora]
