"""`borrow`, step by step as in docs/methods/borrowing.md."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, Literal

from relang._util.progress import progress_bar
from relang._util.threads import one_blas_thread
from relang.adapt.borrowing.choices import combine, try_donor, tune_smoothing
from relang.adapt.borrowing.options import check_options, checked_keep, checked_transliterators, named_corpora
from relang.adapt.borrowing.other_unit import OtherUnitTrial
from relang.adapt.borrowing.report import BorrowingReport, DonorRecord
from relang.adapt.borrowing.result import Borrowing
from relang.adapt.borrowing.texts import (
    Donor,
    EncodedText,
    NewWords,
    TargetText,
    count_translated,
    rewrite,
    similarity,
    splits_of,
    without_copies,
)
from relang.adapt.borrowing.units import ModelUnit
from relang.adapt.borrowing.validation import Outcome, Validator
from relang.adapt.transliteration import Transliterator
from relang.backends import BackendLike
from relang.lm import LanguageModel, word_list
from relang.lm.evaluation import HeldOut, held_out_lines
from relang.lm.tokens import SPECIALS, Encoded, unescape, vocabulary_of
from relang.text import Corpus, Tokenizer, TokenizerLike
from relang.text.reading import reads_files
from relang.training import train_encoded


@reads_files()
def borrow(
    target: Corpus,
    *,
    related: Mapping[Any, Corpus] | Corpus,
    dev: Corpus | None = None,
    test: Corpus | None = None,
    keep: Collection[Any] = (),
    shortlist: int | Literal["all"] = 4,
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
        A corpus for each related language, by name; or one corpus. ``{}`` gives fitted smoothing alone.
    dev
        Target text like that on which the model will be used. It serves for choices and weights, and is never counted.
        Without it, a tenth of ``target`` (at most 2,000 sentences) is held out, and put back for the final model.
    test
        Target text that is only reported on. Any line of it or of ``dev`` is removed from the related texts.
    keep
        Names of related languages that are used whatever their trial says.
    shortlist
        How many languages get a trial: those that share most words with the target, or ``"all"``. Those in ``keep``
        and ``transliterators`` always get one.
    transliterators
        For some of the languages, a `Transliterator` to use instead of learning one.
    order
        The longest n-gram. The default is 3 for words, and is chosen by cross-validation for subwords (5, 7 or 9) and
        characters (6, 8 or 10). The usual build of KenLM loads orders up to 6.
    tokenizer
        The unit of the model: ``"words"``, ``"characters"``, ``"subwords"``, ``"speech"``, ``"whitespace"``, or a
        function from a line to its words or subwords. ``"words+characters"`` and ``"speech+characters"`` give one
        model of both units, in which ``order`` is that of the characters.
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
    corpora = named_corpora(related)
    keep = checked_keep(keep, corpora)
    given_rules = checked_transliterators(transliterators, corpora)
    check_options(tokenizer, order, shortlist, vocabulary, new_words, backend, seed)
    settings: dict[str, Any] = {"order": order, "tokenizer": tokenizer, "new_words": new_words, "vocabulary": None}
    settings |= {"backend": backend, "seed": seed}

    # Read the texts, and hold some of the target's out.
    lines = held_out_lines(target, encoding, "the target text")
    unit = ModelUnit.learn(tokenizer, lines)
    whole = TargetText.of(lines, unit.words, seed, "the target text")
    dev_text = _read_held_out(dev, unit, encoding, seed, "dev")
    test_text = _read_held_out(test, unit, encoding, seed, "test")
    train, held_out = whole.hold_out() if dev_text is None else (whole, dev_text)
    tokens = None
    if vocabulary is not None:
        tokens = vocabulary_of(word_list(vocabulary, unit.tokens, encoding))
        settings["vocabulary"] = [unescape(token) for token in tokens[len(SPECIALS) :]]
    donors = {name: Donor.read(name, corpus, unit.words, encoding, progress) for name, corpus in corpora.items()}

    # Shortlist the donors, and take the lines of dev and test out of them.
    records = {name: DonorRecord(len(donor.lines), similarity(train, donor)) for name, donor in donors.items()}
    names = _shortlist(records, shortlist, always=[*keep, *given_rules])
    donors = {name: without_copies(donors[name], [dev_text, test_text]) for name in names}
    for name, donor in donors.items():
        records[name].copied_lines = records[name].sentences - len(donor.lines)
        records[name].sentences = len(donor.lines)

    orders = unit.orders() if order is None else [int(order)]
    splits = splits_of(train, held_out, unit.tokens, orders[-1], sum(donor.size for donor in donors.values()))
    blender = unit.blender(splits, orders[-1], seed, tokens, new_words)
    validator = Validator.of(blender, reports_folds=dev is None)
    with one_blas_thread(), progress_bar(label="borrowing", show=progress, total=len(names) + 3, unit="steps") as bar:
        kneser_ney, alone = tune_smoothing(validator, orders)
        bar.update()

        # Rewrite each donor, and try it by itself.
        rules = {}
        used = []
        for name in (name for name in names if records[name].sentences):
            bar.set_postfix_str(str(name))
            record = records[name]
            rewritten = rewrite(donors.pop(name), splits, given_rules.get(name), seed, progress)
            rules[name] = rewritten.transliterator
            record.translated_lines = rewritten.translated_lines
            record.translated_test_lines = count_translated(test_text, rewritten.rewritten)
            record.trial = try_donor(validator, rewritten, train, alone)
            record.used = record.trial.helps or name in keep
            if record.used:
                used.append(record.trial.best)
            bar.update()

        # Blend those that help with the whole target text.
        bar.set_postfix_str("the model")
        final = combine(validator, used, alone, orders)
        bar.update()
        counted = blender.in_vocabulary(whole.encoded(unit.tokens))
        baseline = train_encoded(counted, unit.saved, kneser_ney.order, backend=backend)
        baseline.settings["vocabulary"] = settings["vocabulary"]

        def build(texts: Sequence[Donor], outcome: Outcome) -> LanguageModel:
            if outcome is kneser_ney and not unit.is_hybrid:
                return baseline
            built = blender.build(whole, texts, outcome.order, settings)
            built.tokenizer = unit.saved
            return built

        used_texts = [version.text for version in used]
        model = build(used_texts, final)
        report = BorrowingReport(validator, kneser_ney, alone, final, records)
        if test_text is not None:
            model_alone = build([], alone) if used else model
            report.add_test(HeldOut(test_text.lines, unit.tokens, "test"), baseline, model_alone, model)

    other_unit = OtherUnitTrial(unit, used_texts, final, seed) if vocabulary is None else None
    about_donors = {"keep": keep, "shortlist": shortlist, "transliterators": given_rules or None}
    return Borrowing(model, baseline, rules, report, other_unit, settings | about_donors)


def blend_texts(
    target: Corpus,
    related: Sequence[Encoded],
    tokenizer: Tokenizer,
    dev: Corpus | None = None,
    order: int = 3,
    seed: int = 0,
    progress: bool = True,
) -> LanguageModel:
    """The model of a target text and related ones that are already rewritten. Every text and every token is kept.

    The tokenizer must have learned already, and the related texts are in its tokens.
    """
    lines = held_out_lines(target, None, "the target text")
    unit = ModelUnit.learn(tokenizer, lines)
    whole = TargetText.of(lines, unit.words, seed, "the target text")
    dev_text = _read_held_out(dev, unit, None, seed, "dev")
    train, held_out = whole.hold_out() if dev_text is None else (whole, dev_text)
    splits = splits_of(train, held_out, unit.tokens, order, sum(len(text.ids) for text in related))
    blender = unit.blender(splits, order, seed, new_words="all", fits_speller=False)
    texts = [EncodedText(text.compact()) for text in related]
    with one_blas_thread(), progress_bar(label="language model", show=progress, total=1, unit="models"):
        model = blender.build(whole, texts, order, {"order": order, "seed": seed})
    model.tokenizer = tokenizer
    return model


def _read_held_out(
    corpus: Corpus | None, unit: ModelUnit, encoding: str | None, seed: int, role: str
) -> TargetText | None:
    return None if corpus is None else TargetText.of(held_out_lines(corpus, encoding, role), unit.words, seed, role)


def _shortlist(
    records: Mapping[Hashable, DonorRecord], size: int | Literal["all"], always: Collection[Hashable]
) -> list[Hashable]:
    """The most similar donors and those that are ``always`` tried, in the order in which they were given."""
    ranked = sorted(records, key=lambda name: -records[name].similarity)
    best = ranked if size == "all" else ranked[:size]
    return [name for name in records if name in best or name in always]
