"""`train`: from parallel text to a tuned system."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from relang import models
from relang._util.types import Bools
from relang.adapt.borrowing import borrow
from relang.adapt.interpolation import Mixture
from relang.adapt.transliteration import Transliterator
from relang.backends import BackendLike, choose_backend
from relang.errors import InputError, OptionError, check_choice, check_integer
from relang.lm import LanguageModel, NgramModel
from relang.lm.encoding import escape
from relang.smt.align.alignment import align, stems
from relang.smt.align.symmetrisation import Links
from relang.smt.bitext import Bitext, encode_bitext
from relang.smt.decode.decoder import DEFAULT_WEIGHTS, MAX_PHRASE_LENGTH, Limits, feature_names
from relang.smt.phrases.scoring import COMBINATIONS, build_table
from relang.smt.related import TARGET, Rewrite, Transliterate, check_related, prepare_related
from relang.smt.rewriting import rewrite
from relang.smt.storage import Parts
from relang.smt.surface import Surface
from relang.smt.system import System, thread_count
from relang.smt.tokens import as_parallel, read_pairs
from relang.text import Corpus, Parallel, Tokenizer, TokenizerLike, read_lines, without_gutenberg
from relang.text.tokenizers import NUMBER, word_tokenizer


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
    order: int = 4,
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
        Source sentences and their translations. Pairs with an empty side or more than 100 tokens are not aligned.
    dev
        Held-out pairs, on which the feature weights and the corpora's weights are fitted. Without them, defaults hold.
    related
        By name: pairs from the same source language into a relative of the target language.
    monolingual
        More text in the target language, for the language model and for case and spacing.
    lm
        An n-gram model of words, a mixture, or a result of `relang.borrow`. The default is a Kneser-Ney model of the
        target side and ``monolingual``; with related pairs, `relang.borrow` adds their text to it.
    transliterate
        ``True`` learns to rewrite each related language as the target, word by word in context, and ``False`` leaves
        them as they are. A mapping gives, by name, either of those or a `relang.Transliterator` (or any function of
        a sentence) to use as it is.
    combine
        How related pairs enter the phrase table: ``"interpolate"``, ``"fill-up"`` or ``"concatenate"``.
    select
        Keep only this many pairs of each related corpus, chosen by `relang.select`.
    tokenizer
        ``"words"``, or a function from a line to its tokens; or ``"whitespace"``, for which output stays tokenised.
    order, backend
        Of the language model, as in `relang.train`.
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

    Examples
    --------
    >>> import relang
    >>> english = ["The house is red.", "The door is green.", "The house has 2 doors.", "A door", "A house"]
    >>> spanish = ["La casa es roja.", "La puerta es verde.", "La casa tiene 2 puertas.", "Una puerta", "Una casa"]
    >>> train(relang.Parallel(english, spanish)).translate(["The house is green.", "", "Toledo has 1,200 doors."])
    ['La casa es verde.', '', 'Toledo tiene 1,200 puertas.']
    """
    chosen, limits = word_tokenizer(tokenizer), Limits(beam, distortion_limit)
    check_choice("combine", combine, COMBINATIONS)
    max_phrase_length = check_integer("max_phrase_length", max_phrase_length, 1, MAX_PHRASE_LENGTH)
    rounds, seed, threads = check_integer("rounds", rounds, 0), check_integer("seed", seed, 0), thread_count(threads)
    select = None if select is None else check_integer("select", select, 1)
    methods = check_related(related, transliterate)
    if lm is None:
        choose_backend(backend, "kneser-ney", order)
    else:
        lm = _given_model(lm)

    own = read_pairs(pairs, "pairs", encoding)
    held_out = [] if dev is None else read_pairs(dev, "dev", encoding)
    others = {name: read_pairs(corpus, f"related[{name!r}]", encoding) for name, corpus in (related or {}).items()}
    text = [target for _, target in own]
    if monolingual is not None:
        text += without_gutenberg(read_lines(monolingual, encoding))
    others, transliterators = prepare_related(own, text, others, methods, select, chosen, seed, progress)

    corpora = {"pairs": own} | {f"related[{name!r}]": corpus for name, corpus in others.items()}
    bitext = encode_bitext(corpora, held_out if others else [], chosen, progress)
    learned = {number: transliterators[name] for number, name in enumerate(others, 1) if methods[name] is True}
    bitext, links, native = _align(bitext, text, learned, chosen, progress)
    table, mixture = build_table(bitext, links, combine, max_phrase_length, native)
    if not len(table):
        raise InputError("no phrase pair could be learned: check that the two sides translate each other")
    options: dict[str, Any] = {"order": order, "tokenizer": chosen, "backend": backend, "progress": progress}
    if lm is None and others:
        texts = dict(zip(others, _related_texts(bitext, chosen), strict=True))
        as_they_are = dict.fromkeys(others, Transliterator())
        references = None if dev is None else [target for _, target in held_out]
        lm = borrow(text, related=texts, dev=references, transliterators=as_they_are, seed=seed, **options).model
    lm = lm or models.train(text, **options)
    surface = None if chosen.name == "whitespace" else Surface.learn(text, chosen, progress)

    names = [TARGET, *others]
    settings: dict[str, Any] = {"pairs": dict(zip(names, bitext.sizes, strict=False)), "order": lm.order}
    settings["max_phrase_length"] = max_phrase_length
    if others:
        ways = {name: method if isinstance(method, bool) else "given" for name, method in methods.items()}
        settings |= {"combine": combine, "transliterate": ways, "select": select, "seed": seed}
    if mixture is not None:
        settings["corpus_weights"] = dict(zip(names, mixture.mean(axis=0).round(4).tolist(), strict=True))
    weights = {name: DEFAULT_WEIGHTS[name] for name in feature_names(table.score_names)}
    system = System(Parts(table, lm, chosen, surface, weights, limits, settings), transliterators)
    if dev is None or not rounds:
        return system
    return system.tune(as_parallel(held_out), rounds=rounds, seed=seed, threads=threads, progress=progress)


def _given_model(lm: object) -> LanguageModel:
    model = getattr(lm, "model", lm)
    if not isinstance(model, NgramModel | Mixture):
        raise OptionError(
            f"lm= must be a model from relang.train, interpolate or borrow, or an ARPA file from relang.load, "
            f"not {type(lm).__name__}"
        )
    word_tokenizer(model.tokenizer, "the tokenizer of lm=")
    return model


def _align(
    bitext: Bitext, text: list[str], learned: Mapping[int, Rewrite], tokenizer: Tokenizer, progress: bool
) -> tuple[Bitext, Links, Bools]:
    """Align all the corpora together, and rewrite the ``learned`` ones. Also tell which target words ``text`` has."""
    sides = (stems(side.text, side.words) for side in (bitext.source, bitext.target))
    links = align(*sides, held_out=bitext.sizes[-1], progress=progress)
    if bitext.corpora == 1:
        return bitext, links, np.ones(len(bitext.target.words), bool)
    model = models.train(text, tokenizer=tokenizer, backend="builtin", progress=progress)
    if learned:
        bitext, links = rewrite(bitext, links, learned, tokenizer, model.to_backoff())
    return bitext, links, np.array([escape(word) in model.vocabulary for word in bitext.target.words])


def _related_texts(bitext: Bitext, tokenizer: Tokenizer) -> Iterator[list[str]]:
    """The target side of each related corpus, as lines that give its tokens again."""
    words = np.array([w.replace(NUMBER, "0") if tokenizer.name == "words" else w for w in bitext.target.words], object)
    for first, end in pairwise(np.cumsum(bitext.sizes[:-1])):
        yield [" ".join(words[sentence]) for sentence in bitext.target.text[first:end]]
