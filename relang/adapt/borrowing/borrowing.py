"""`borrow`."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang.adapt.borrowing.blend import Likelihood, Weights, blend
from relang.adapt.borrowing.evidence import Evidence
from relang.adapt.borrowing.relative import Preparer, Version
from relang.adapt.borrowing.report import Report, mixture
from relang.adapt.borrowing.result import Borrowing
from relang.adapt.borrowing.tables import Tables
from relang.adapt.transliteration import Transliterator
from relang.backends import BackendLike, choose_backend
from relang.errors import InputError, OptionError, check_integer
from relang.lm import UNK, Counts, Encoded, NgramModel, count_ngrams, encode
from relang.models import estimate_model
from relang.text import Corpus, Tokenizer, TokenizerLike
from relang.text.tokenizers import word_tokenizer

_TARGET, _ALL = "target", "all"
_MAX_HELD_OUT = 2000
_MIN_SENTENCES = 10


def borrow(
    target: Corpus,
    *,
    related: Mapping[Any, Corpus] | Corpus,
    dev: Corpus | None = None,
    test: Corpus | None = None,
    transliterators: Mapping[Any, Transliterator] | None = None,
    order: int = 3,
    tokenizer: TokenizerLike = "words",
    encoding: str | None = None,
    backend: BackendLike = "auto",
    seed: int = 0,
    progress: bool = True,
) -> Borrowing:
    """Make a better model of a language from a little of its text and more of its relatives'.

    For each related language it learns a transliterator, applies it, and selects sentences. The languages that help
    on ``dev`` are then interpolated with the target, by weights that depend on the context. If none helps, the result
    is the baseline: Kneser-Ney on the target alone.

    Parameters
    ----------
    target
        Text in the language to be modelled.
    related
        A corpus for each related language, by name; or one corpus.
    dev
        Target text on which every choice is made. It is never counted. Without it, a tenth of ``target`` (at most
        2,000 sentences) is held out for the choices, and put back for the final model.
    test
        Target text that is only reported on.
    transliterators
        For some of the languages, a `Transliterator` to use instead of learning one.
    order
        The longest n-gram.
    tokenizer
        ``"words"``, ``"whitespace"``, or a function from a line to its words.
    encoding
        The encoding of the files.
    backend
        What trains the baseline. The search and the interpolation run in process.
    seed
        For the held-out sentences, and for samples of large texts.
    progress
        Whether to show progress bars.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> texts = udhr(["gl", "pt"])
    >>> result = borrow(texts["gl"].splitlines()[:40], related={"pt": texts["pt"]})
    >>> len(result.model.vocabulary) > len(result.baseline.vocabulary)
    True
    """
    choose_backend(backend, "kneser-ney", order)  # Fails before any work.
    chosen, seed = word_tokenizer(tokenizer), check_integer("seed", seed, 0)
    corpora, given = _languages(related, transliterators)

    def read(corpus: Corpus, role: str) -> Encoded:
        return encode(corpus, chosen, encoding, role=role, progress=progress)

    whole = read(target, "the target text")
    train, dev_text = _hold_out(whole, seed) if dev is None else (whole, read(dev, "dev"))
    held_out = {"dev": dev_text} | ({} if test is None else {"test": read(test, "test")})
    texts = {name: read(corpus, f"the related text {name!r}") for name, corpus in corpora.items()}
    settings = {"order": int(order), "related": [str(name) for name in texts], "seed": seed}

    run = _Run(train, held_out, chosen, backend, settings)
    preparer = Preparer(train, run.report, chosen, order, seed, progress)
    with progress_bar(label="borrowing", show=progress, total=len(texts) + 1, unit="stages") as bar:
        for name in corpora:
            bar.set_postfix_str(str(name), refresh=False)
            given[name], version = preparer.prepare(name, texts.pop(name), given.get(name))
            run.offer(name, version)
            bar.update()
        bar.set_postfix_str("interpolating")
        run.combine()
        if train is not whole:
            run.retrain(whole)
    weights = pd.Series([run.weights.get(name, 0.0) for name in (_TARGET, *corpora)], name="weight")
    weights.index = pd.Index([_TARGET, *corpora], name="language", tupleize_cols=False)
    settings = settings | {"tokenizer": chosen.name, "backend": run.baseline.backend}
    return Borrowing(run.model, run.baseline, given, weights, run.report.table(), settings)


class _Run:
    """The baseline, the related texts that help, and the best model so far."""

    def __init__(
        self, train: Encoded, held_out: dict[str, Encoded], tokenizer: Tokenizer, backend: BackendLike, settings: dict
    ) -> None:
        self._held_out, self._tokenizer, self._backend, self._settings = held_out, tokenizer, backend, settings
        self._useful: dict[Hashable, Version] = {}
        self._fitted: tuple[Weights, float] | None = None
        self.weights: dict[Hashable, float] = {_TARGET: 1.0}
        self._start(train)
        self.report = Report(self.baseline, held_out)
        self.report.add(_TARGET, "baseline", self._sentences, self.report.baseline, 1.0)
        self.report.add(_TARGET, "smoothing tuned", self._sentences, self.report.score(self._fit([])[0]), 1.0)

    def offer(self, name: Hashable, version: Version) -> None:
        """Take a related text on, if it helps."""
        if version.helps(self.report.baseline):
            self._useful[name] = version

    def combine(self) -> None:
        """Interpolate the texts that were taken on, unless the baseline is better by some measure."""
        scores = self.report.baseline
        if versions := list(self._useful.values()):
            mixed, weights = mixture([scores, *(version.own for version in versions)])
            self.report.add(_ALL, "fixed weights", self._all_sentences(), mixed, 1 - weights[0])
            model, fitted = self._fit([version.counts for version in versions])
            if _never_worse(model, self.baseline, self._held_out["dev"]):
                self.model, self._fitted, scores = model, fitted, self.report.score(model)
                self.weights = dict(zip((_TARGET, *self._useful), weights.tolist(), strict=True))
            else:
                self._useful.clear()
        self.report.add(_ALL, "final", self._all_sentences(), scores, 1 - self.weights[_TARGET])

    def retrain(self, whole: Encoded) -> None:
        """Count the held-out sentences too, keeping every choice. Only the test text can still judge the result."""
        self._start(whole)
        if self._fitted:
            self.model = self._blend(self._evidence([v.counts for v in self._useful.values()]), *self._fitted)
        if "test" in self._held_out:
            for language, step, sentences, model in (
                (_TARGET, "baseline", self._sentences, self.baseline),
                (_ALL, "final", self._all_sentences(), self.model),
            ):
                self.report.add(language, f"{step}, dev put back", sentences, self.report.score(model).only("test"))

    def _start(self, text: Encoded) -> None:
        order = self._settings["order"]
        table, chosen = estimate_model(text, order, "kneser-ney", self._backend)
        settings = {"order": order, "smoothing": "kneser-ney"} | chosen.settings()
        self.model = self.baseline = NgramModel(table, self._tokenizer, chosen.name, settings)
        self._counts, self._sentences = count_ngrams(text, order), len(text.filled_lines)

    def _all_sentences(self) -> int:
        return self._sentences + sum(version.sentences for version in self._useful.values())

    def _evidence(self, related: Sequence[Counts]) -> Evidence:
        return Evidence(Tables.join([self._counts, *related]))

    def _fit(self, related: Sequence[Counts]) -> tuple[NgramModel, tuple[Weights, float]]:
        evidence, dev = self._evidence(related), self._held_out["dev"]
        likelihood = Likelihood(evidence, dev)
        weights = likelihood.fit()
        unknown = likelihood.unknown_probability(weights, self.baseline.to_backoff(), dev)
        return self._blend(evidence, weights, unknown), (weights, unknown)

    def _blend(self, evidence: Evidence, weights: Weights, unknown: float) -> NgramModel:
        settings = self._settings | {"related": [str(name) for name in self._useful]}
        return NgramModel(blend(evidence, weights, unknown), self._tokenizer, settings=settings)


def _never_worse(model: NgramModel, baseline: NgramModel, dev: Encoded) -> bool:
    """Whether ``model`` does as well on the baseline's words, on all tokens as they are, and on one vocabulary."""
    plain = model.log10_probs(dev) - baseline.log10_probs(dev)
    shared = model.vocabulary.union(dev.seen_words())
    comparable = model.log10_probs(dev, shared) - baseline.log10_probs(dev, shared)
    return min(plain[dev.ids_in(baseline.word_ids) != UNK].sum(), plain.sum(), comparable.sum()) >= 0


def _hold_out(text: Encoded, seed: int) -> tuple[Encoded, Encoded]:
    lines = np.random.default_rng(seed).permutation(text.filled_lines)
    if len(lines) < _MIN_SENTENCES:
        raise InputError(
            f"the target text has {len(lines)} line(s), too few to hold any out: put a sentence on each line, "
            f"and give at least {_MIN_SENTENCES} or pass dev="
        )
    size = min(len(lines) // 10, _MAX_HELD_OUT)
    return text.take(lines[size:]).compact(), text.take(lines[:size]).compact()


def _languages(related: Any, transliterators: Any) -> tuple[dict[Hashable, Corpus], dict[Hashable, Transliterator]]:
    corpora = dict(related) if isinstance(related, Mapping) else {"related": related}
    if not corpora:
        raise OptionError("related= is empty: give at least one language, as in related={'pt': corpus}")
    if _TARGET in corpora or _ALL in corpora:
        raise OptionError(f"the report uses the names {_TARGET!r} and {_ALL!r}: give the related language another")
    given = {} if transliterators is None else transliterators
    if not isinstance(given, Mapping) or not all(
        name in corpora and isinstance(rules, Transliterator) for name, rules in given.items()
    ):
        raise OptionError(f"transliterators= must map names among {list(corpora)} to Transliterator objects")
    return corpora, dict(given)
