"""`borrow`."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from relang._util.progress import progress_bar
from relang._util.threads import one_blas_thread
from relang.adapt.borrowing.blend.counting import in_vocabulary
from relang.adapt.borrowing.report import ALL, TARGET
from relang.adapt.borrowing.result import Borrowing
from relang.adapt.borrowing.search import Search, orders_to_try
from relang.adapt.borrowing.texts.new_words import NewWords
from relang.adapt.borrowing.texts.relatives import Ready, Relative
from relang.adapt.borrowing.texts.splits import TargetText
from relang.adapt.borrowing.texts.units import working_tokenizer
from relang.adapt.borrowing.validation import Validator
from relang.adapt.transliteration import Transliterator
from relang.backends import BackendLike, choose_trainer
from relang.errors import OptionError, check_choice, check_integer
from relang.lm import SPECIALS, Encoded, NgramModel, vocabulary_of, word_list
from relang.lm.evaluation import HeldOut, held_out_lines
from relang.lm.tokens import unescape
from relang.text import Corpus, Tokenizer, TokenizerLike, get_tokenizer, learn_tokenizer
from relang.text.reading import reads_files
from relang.training import train_encoded


@reads_files()
def borrow(
    target: Corpus,
    *,
    related: Mapping[Any, Corpus] | Corpus,
    dev: Corpus | None = None,
    test: Corpus | None = None,
    transliterators: Mapping[Any, Transliterator] | None = None,
    order: int | None = None,
    tokenizer: TokenizerLike = "words",
    vocabulary: Corpus | None = None,
    new_words: NewWords = "auto",
    encoding: str | None = None,
    backend: BackendLike = "auto",
    seed: int = 0,
    progress: bool = True,
) -> Borrowing:
    """Make a better model of a language from a little of its text and more of its relatives'.

    Each related text is rewritten word by word as the target language. The texts that help in cross-validation are
    interpolated with the target, by weights that depend on the n-gram. If none helps, the result is the target alone,
    smoothed by the same method.

    Parameters
    ----------
    target
        Text in the language to be modelled.
    related
        A corpus for each related language, by name; or one corpus.
    dev
        Target text like that on which the model will be used. It serves for choices and weights, and is never counted.
        Without it, a tenth of ``target`` (at most 2,000 sentences) is held out, and put back for the final model.
    test
        Target text that is only reported on.
    transliterators
        For some of the languages, a `Transliterator` to use instead of learning one.
    order
        The longest n-gram. The default is 3 for words, and is chosen by cross-validation for subwords (5, 7 or 9) and
        characters (6, 8 or 10). The usual build of KenLM loads orders up to 6.
    tokenizer
        The unit of the model: ``"words"``, ``"characters"``, ``"subwords"``, ``"speech"``, ``"whitespace"``, or a
        function from a line to its words or subwords.
    vocabulary
        The model's words, as a collection or a file, such as a decoder's lexicon. All others are counted as ``<unk>``.
    new_words
        Without ``vocabulary``, how many words a word model takes from the related texts, the most useful first: a
        number, ``"all"``, or ``"auto"`` for those that hold most of the gain. Not all are words of the target language.
    encoding
        The encoding of the files.
    backend
        What trains the baseline. Everything else runs in process.
    seed
        For the held-out sentences, the fit, and samples of large texts.
    progress
        Whether to show progress bars.

    Returns
    -------
    Borrowing
        The ``model``, with its ``baseline``, the ``transliterators`` and a ``report``.

    Raises
    ------
    InputError
        If a text is empty, or ``target`` has fewer than 10 different lines and there is no ``dev``.
    OptionError
        If an option has no meaning here, such as a letter tokenizer.

    See Also
    --------
    learn_transliterator : The rewriting alone.
    interpolate : A mixture of models with fixed weights.
    compare : The measure of the report, for any models.

    References
    ----------
    Currey and Karakanta (2016), *Using Related Languages to Enhance Statistical Language Models*.
    Neubig and Dyer (2016), *Generalizing and Hybridizing Count-based and Neural Language Models*.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> texts = udhr(["gl", "pt"])
    >>> result = borrow(texts["gl"].splitlines()[:40], related={"pt": texts["pt"]})
    >>> len(result.model.vocabulary) > len(result.baseline.vocabulary)
    True
    """
    settings: dict[str, Any] = {"order": order, "tokenizer": tokenizer, "new_words": new_words}
    settings |= {"backend": backend, "seed": seed}
    corpora, given = _languages(related, transliterators)
    _check_options(get_tokenizer(tokenizer), order, vocabulary, new_words, backend, seed)
    lines = held_out_lines(target, encoding, "the target text")
    users = learn_tokenizer(lines, tokenizer)
    chosen = working_tokenizer(users, lines)
    orders = orders_to_try(chosen) if order is None else [int(order)]
    whole, train, dev_text = _target_texts(lines, dev, chosen, encoding, seed)
    test_text = None if test is None else HeldOut(held_out_lines(test, encoding, "test"), chosen, "test")
    space = [chosen.separator] if chosen.separator else []  # A list of characters has no way to name it.
    words = None if vocabulary is None else vocabulary_of(word_list(vocabulary, chosen, encoding), space)
    settings["vocabulary"] = None if words is None else [unescape(word) for word in words[len(SPECIALS) :]]
    texts = {name: Relative.read(name, corpus, chosen, encoding, progress) for name, corpus in corpora.items()}

    stages = 2 * len(texts) + 4
    with one_blas_thread(), progress_bar(label="borrowing", show=progress, total=stages, unit="stages") as bar:

        def announce(stage: str) -> None:
            bar.set_postfix_str(stage, refresh=False)
            bar.update()

        tokens = sum(text.tokens() for text in texts.values())
        validator = Validator(train, dev_text, orders[-1], tokens, vocabulary=words, new_words=new_words, seed=seed)
        search, used = Search(validator, orders, announce), {}
        for name in corpora:
            announce(f"rewriting {name}")
            original = texts.pop(name)
            used[name], marks = (
                (given[name], {}) if name in given else original.learn_transliterator(train, seed, progress)
            )
            search.offer(name, original, original.rewritten(used[name], marks, train))
        search.combine()
        other_unit = search.other_unit(seed)
        announce("building the model")
        baseline = train_encoded(in_vocabulary(whole.text, words), users, search.baseline.order, backend=backend)
        baseline.settings["vocabulary"] = settings["vocabulary"]

        def build(sources: Sequence[Relative], order: int) -> NgramModel:
            if not sources and search.alone is search.baseline:
                return baseline
            return validator.build(sources, order, whole, users, settings)

        model = build(search.sources, search.best.order)
        if test_text is not None:
            alone = build([], search.alone.order) if search.sources else model
            search.report.add_test(test_text, {"baseline": baseline, "smoothing tuned": alone, "final": model})

    names = pd.Index([TARGET, *corpora], name="language", tupleize_cols=False)
    weights = pd.Series([search.weights().get(name, 0.0) for name in names], names, name="weight")
    settings = settings | {"transliterators": given or None}
    judged_lines = len((dev_text.text if test_text is None else test_text.text).filled_lines)
    report = search.report.table()
    return Borrowing(model, baseline, used, weights, search.dropped, report, other_unit, judged_lines, settings)


def blend_texts(
    target: Corpus,
    related: Sequence[Encoded],
    tokenizer: Tokenizer,
    dev: Corpus | None = None,
    order: int = 3,
    seed: int = 0,
    progress: bool = True,
) -> NgramModel:
    """The model of a target text and related ones that are already rewritten. Every text and every word is kept.

    The tokenizer must have learned already, and the related texts are in its tokens.
    """
    lines = held_out_lines(target, None, "the target text")
    whole, train, dev_text = _target_texts(lines, dev, working_tokenizer(tokenizer, lines), None, seed)
    with one_blas_thread(), progress_bar(label="language model", show=progress, total=1, unit="models"):
        validator = Validator(
            train, dev_text, order, sum(len(text.ids) for text in related), new_words="all", seed=seed
        )
        sources = [Ready(text.compact()) for text in related]
        return validator.build(sources, order, whole, tokenizer, {"order": order, "seed": seed})


def _target_texts(
    lines: list[str], dev: Corpus | None, tokenizer: Tokenizer, encoding: str | None, seed: int
) -> tuple[TargetText, TargetText, TargetText]:
    """The whole target text, the part that is counted while choices are made, and the dev text."""
    whole = TargetText.of(lines, tokenizer, seed, "the target text")
    if dev is None:
        return whole, *whole.hold_out()
    return whole, whole, TargetText.of(held_out_lines(dev, encoding, "dev"), tokenizer, seed, "dev")


def _check_options(
    tokenizer: Tokenizer,
    order: int | None,
    vocabulary: Corpus | None,
    new_words: NewWords,
    backend: BackendLike,
    seed: int,
) -> None:
    choose_trainer(backend, tokenizer.default_order if order is None else order)
    check_integer("seed", seed, 0)
    if isinstance(new_words, str):
        check_choice("new_words", new_words, ("auto", "all"))
    else:
        check_integer("new_words", new_words, 0)
    if tokenizer.word_sentences:
        raise OptionError(f"tokenizer={tokenizer.name!r} models single words, but borrow models text: use 'characters'")
    if new_words != "auto" and (vocabulary is not None or tokenizer.unit != "word"):
        raise OptionError("new_words= is for word models without vocabulary=: leave it out")


def _languages(related: Any, transliterators: Any) -> tuple[dict[Hashable, Corpus], dict[Hashable, Transliterator]]:
    corpora = dict(related) if isinstance(related, Mapping) else {"related": related}
    if not corpora:
        raise OptionError("related= is empty: give at least one language, as in related={'pt': corpus}")
    if TARGET in corpora or ALL in corpora:
        raise OptionError(f"the report uses the names {TARGET!r} and {ALL!r}: give the related language another")
    given = {} if transliterators is None else transliterators
    if not isinstance(given, Mapping) or not all(
        name in corpora and isinstance(rules, Transliterator) for name, rules in given.items()
    ):
        raise OptionError(f"transliterators= must map names among {list(corpora)} to Transliterator objects")
    return corpora, dict(given)
