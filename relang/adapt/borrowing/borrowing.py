"""`borrow`, step by step as in docs/methods/borrowing.md."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from relang._util.progress import progress_bar
from relang._util.threads import one_blas_thread
from relang.adapt.borrowing.blend import Blender
from relang.adapt.borrowing.choices import DonorVersion, combine, try_donor, tune_smoothing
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
from relang.lm import LanguageModel, NgramModel, usual_capitals
from relang.lm.evaluation import HeldOut, held_out_lines
from relang.lm.tokens import SPECIALS, Encoded, unescape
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

    The related texts that share most words with the target are rewritten word by word as the target language. Those
    that help in cross-validation are interpolated with it, by weights that depend on the n-gram, and teach a word model
    to spell. If none helps, the result is the target alone, smoothed by the same method.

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
        model of both units, in which ``order`` is for the characters and ``vocabulary`` for the words.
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
    >>> result = borrow(texts["gl"].splitlines()[:30], related={"pt": texts["pt"].splitlines()[48:]})
    >>> len(result.model.vocabulary) > len(result.baseline.vocabulary)
    True
    """
    corpora = named_corpora(related)
    keep = checked_keep(keep, corpora)
    given_rules = checked_transliterators(transliterators, corpora)
    check_options(tokenizer, order, shortlist, vocabulary, new_words, backend, seed)
    settings: dict[str, Any] = {"order": order, "tokenizer": tokenizer, "new_words": new_words}
    settings |= {"backend": backend, "seed": seed}

    # Held-out text.
    unit, texts = _read_target(target, dev, test, tokenizer, encoding, seed)
    tokens = None if vocabulary is None else unit.read_vocabulary(vocabulary, encoding)
    settings["vocabulary"] = tokens and [unescape(token) for token in tokens[len(SPECIALS) :]]

    # The shortlist.
    donors = {name: Donor.read(name, corpus, unit.words, encoding, progress) for name, corpus in corpora.items()}
    records = {name: DonorRecord(len(donor.lines), similarity(texts.train, donor)) for name, donor in donors.items()}
    donors = _shortlisted(donors, records, shortlist, always=[*keep, *given_rules])
    donors = _without_given_lines(donors, records, texts)

    orders = unit.orders() if order is None else [int(order)]
    splits = splits_of(texts.train, texts.dev, unit.tokens, orders[-1], sum(donor.size for donor in donors.values()))
    blender = unit.blender(splits, orders[-1], seed, tokens, new_words)
    validator = Validator.of(blender, reports_folds=dev is None)
    with one_blas_thread(), progress_bar(label="borrowing", show=progress, total=len(donors) + 3, unit="steps") as bar:
        # The target alone.
        kneser_ney, alone = tune_smoothing(validator, orders)
        bar.update()

        # Rewriting, and a trial of each donor.
        rules = {}
        for name, donor in donors.items():
            rewritten = rewrite(donor, splits, given_rules.get(name), seed, progress)
            rules[name] = rewritten.transliterator
            records[name].translated_lines = rewritten.translated_lines
            records[name].translated_test_lines = count_translated(texts.test, rewritten.rewritten)
            records[name].trial = try_donor(validator, rewritten, texts.train, alone)
            records[name].is_kept = name in keep
            bar.update()
        used = [record.trial.best for record in records.values() if record.trial and record.used]
        final = combine(validator, used, alone, orders)
        bar.update()

        # The final model, of the whole target text.
        baseline = _baseline(blender, unit, texts.whole, kneser_ney.order, backend, settings["vocabulary"])

        def build(versions: Sequence[DonorVersion], outcome: Outcome) -> LanguageModel:
            if outcome is kneser_ney and not unit.is_hybrid:
                return baseline
            built = blender.build(texts.whole, [version.text for version in versions], outcome.order, settings)
            built.tokenizer = unit.saved
            return built

        model = build(used, final)
        report = BorrowingReport(validator, kneser_ney, alone, final, records)
        if texts.test is not None:
            model_alone = build([], alone) if used else model
            report.add_test(HeldOut(texts.test.lines, unit.tokens, "test"), baseline, model_alone, model)

    other_unit = OtherUnitTrial(unit, [version.text for version in used], final, seed) if tokens is None else None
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
    unit, texts = _read_target(target, dev, None, tokenizer, None, seed)
    splits = splits_of(texts.train, texts.dev, unit.tokens, order, sum(len(text.ids) for text in related))
    blender = unit.blender(splits, order, seed, new_words="all", fits_speller=False)
    donors = [EncodedText(text.compact()) for text in related]
    with one_blas_thread(), progress_bar(label="language model", show=progress, total=1, unit="models"):
        model = blender.build(texts.whole, donors, order, {"order": order, "seed": seed})
    model.tokenizer = tokenizer
    return model


class _TargetTexts(NamedTuple):
    """``train`` is counted while choices are made. It is the ``whole`` text, unless ``dev`` was taken from that."""

    whole: TargetText
    train: TargetText
    dev: TargetText
    test: TargetText | None


def _read_target(
    target: Corpus, dev: Corpus | None, test: Corpus | None, tokenizer: TokenizerLike, encoding: str | None, seed: int
) -> tuple[ModelUnit, _TargetTexts]:
    lines = held_out_lines(target, encoding, "the target text")
    unit = ModelUnit.learn(tokenizer, lines)
    whole = TargetText.of(lines, unit.words, seed, "the target text")

    def read(corpus: Corpus, role: str) -> TargetText:
        return TargetText.of(held_out_lines(corpus, encoding, role), unit.words, seed, role)

    train, dev_text = whole.hold_out() if dev is None else (whole, read(dev, "dev"))
    return unit, _TargetTexts(whole, train, dev_text, None if test is None else read(test, "test"))


def _shortlisted(
    donors: Mapping[Hashable, Donor],
    records: Mapping[Hashable, DonorRecord],
    size: int | Literal["all"],
    always: Collection[Hashable],
) -> dict[Hashable, Donor]:
    """The most similar donors and those that are ``always`` tried, in the order in which they were given."""
    ranked = sorted(donors, key=lambda name: -records[name].similarity)
    best = ranked if size == "all" else ranked[:size]
    return {name: donor for name, donor in donors.items() if name in best or name in always}


def _without_given_lines(
    donors: Mapping[Hashable, Donor], records: Mapping[Hashable, DonorRecord], texts: _TargetTexts
) -> dict[Hashable, Donor]:
    """Take the lines of the user's dev and test out of the donors, and count them in the records."""
    given_dev = texts.dev if texts.train is texts.whole else None
    cleaned = {name: without_copies(donor, [given_dev, texts.test]) for name, donor in donors.items()}
    for name, donor in cleaned.items():
        records[name].copied_lines = records[name].sentences - len(donor.lines)
    return {name: donor for name, donor in cleaned.items() if len(donor.lines)}


def _baseline(
    blender: Blender, unit: ModelUnit, target: TargetText, order: int, backend: BackendLike, vocabulary: Any
) -> NgramModel:
    """Kneser-Ney, as `relang.train` would give it."""
    model = train_encoded(blender.in_vocabulary(target.encoded(unit.tokens)), unit.saved, order, backend=backend)
    model.settings["vocabulary"] = None if unit.is_hybrid else vocabulary
    model.capitals = usual_capitals(target.lines, unit.saved, model.vocabulary)
    return model
