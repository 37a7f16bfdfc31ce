"""Cross-validation of blends: how well the target does with some related texts, at some order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from relang._util.types import Floats
from relang.adapt.borrowing.blend.counting import SubwordCounter, WordCounter, in_vocabulary
from relang.adapt.borrowing.blend.likelihood import Batch, batches_of
from relang.adapt.borrowing.blend.model import blend
from relang.adapt.borrowing.blend.network import Network
from relang.adapt.borrowing.texts.new_words import NewWords
from relang.adapt.borrowing.texts.relatives import Source
from relang.adapt.borrowing.texts.splits import FOLDS, Split, TargetText
from relang.lm import Backoff, NgramModel, count_ngrams, estimate
from relang.lm.evaluation import OpenScores
from relang.text import Tokenizer

# These were chosen on the dev texts of the little benchmark.
_TRIAL_STEPS, _FINAL_STEPS = 120, 700
#: A tiny text needs no more than this many passes.
_MAX_EPOCHS = 40
#: Folds are held out until they and dev have this many tokens, or until counting for them would pass this many n-grams.
_ENOUGH_TOKENS, _MAX_COUNTED = 50_000, 45_000_000
#: The least share of dev in the final fit. Dev is most like the text to come, which a fold of the training text is not.
_DEV_SHARE = 0.4
#: See `blend`.
_DROPPED_SHARE = 2e-5
#: A gain counts if it lowers perplexity by this share, and is this many standard errors above zero.
MIN_GAIN, _MIN_STANDARD_ERRORS = 0.01, 2.0


@dataclass(frozen=True, eq=False)
class Outcome:
    """A model's scores on text that it was not fitted on, with an open vocabulary.

    Attributes
    ----------
    log10_probs, words
        The log10 probability and the number of words of each different held-out line: dev's, then the folds'. Two
        outcomes are compared on the lines that both have.
    dev
        The scores of the dev text.
    weights
        The share of the held-out tokens that each related text accounts for.
    """

    log10_probs: Floats
    words: Floats
    dev: OpenScores
    order: int
    weights: Sequence[float] = ()

    def gain_over(self, other: "Outcome") -> float:
        """The share by which perplexity is lower."""
        differences = self._differences(other)
        return float(1 - 10 ** (-differences.sum() / self.words[: len(differences)].sum()))

    def beats(self, other: "Outcome") -> bool:
        """Whether the gain is worth having, and more than chance by a paired test over lines.

        Either the t-test or Wilcoxon's will do: one line of huge gain defeats the first, and a gain that lies in a few
        lines the second.
        """
        differences = self._differences(other)
        ranks = np.sign(differences) * (1 + np.abs(differences).argsort(kind="stable").argsort())
        clear = any(values.sum() > _MIN_STANDARD_ERRORS * np.linalg.norm(values) for values in (differences, ranks))
        return clear and self.gain_over(other) >= MIN_GAIN

    def _differences(self, other: "Outcome") -> Floats:
        return self.log10_probs[: len(other.log10_probs)] - other.log10_probs[: len(self.log10_probs)]


class Validator:
    """Tries and builds blends of one target text, of orders up to ``max_order``.

    The held-out text is dev and, while that is small, folds of the training text. In a trial it is cut in two halves,
    and each is scored with factors that were fitted on the other. ``related_tokens`` says what a fold costs to count.
    """

    def __init__(
        self,
        train: TargetText,
        dev: TargetText,
        max_order: int,
        related_tokens: int,
        *,
        vocabulary: Sequence[str] | None = None,
        new_words: NewWords = "auto",
        max_folds: int = FOLDS,
        seed: int = 0,
    ) -> None:
        self.train, self.tokenizer, self.vocabulary, self._seed = train, train.tokenizer, vocabulary, seed
        self._borrows_words = self.tokenizer.unit == "word" and vocabulary is None
        tokens = len(train.text.ids)
        wanted = -(-FOLDS * (_ENOUGH_TOKENS - len(dev.text.ids)) // tokens)
        affordable = _MAX_COUNTED // (max_order * (tokens + related_tokens))
        possible = min(max_folds, train.distinct_lines) if train.distinct_lines > 1 else 0
        self._folds = [train.fold(number) for number in range(min(wanted, affordable, possible))]
        self.dev, self._splits = dev, [*self._folds, Split(train, dev)]
        self._counter: WordCounter | SubwordCounter
        if self.tokenizer.unit == "word":
            # New words are learned from a fold if there can be one, so that dev is left to judge them.
            word_folds = self._folds or ([train.fold(0)] if possible else self._splits)
            self._counter = WordCounter(self._splits, vocabulary, new_words, word_folds)
        else:
            self._counter = SubwordCounter(self._splits, vocabulary, max_order)

    def kneser_ney(self, order: int) -> Outcome:
        """The outcome of plain Kneser-Ney on the target alone."""
        texts = (in_vocabulary(split.train.text, self.vocabulary) for split in self._splits)
        *folds, dev = (estimate(count_ngrams(text, order), "kneser-ney") for text in texts)
        return self._outcome(folds, [dev])

    def trial(self, sources: Sequence[Source], order: int) -> Outcome:
        """The outcome of a blend of the target with some related texts."""
        random = np.random.default_rng(self._seed)
        *folds, dev = self._counter.held_out(sources, order)
        dev_halves = (self.dev.text.take(np.flatnonzero(self.dev.groups % 2 == half)) for half in (0, 1))
        halves = [batches_of(dev, half, random) for half in dev_halves]
        for number, (evidence, split) in enumerate(zip(folds, self._folds, strict=True)):
            halves[number % 2] += batches_of(evidence, split.held_out.text, random)
        start = Network.start(dev, random)
        networks = [start.fitted(other, _steps(other, _TRIAL_STEPS), random) for other in reversed(halves)]
        tokens = np.add(*map(Network.tokens_by_text, networks, halves))
        weights = tokens[dev.texts - len(sources) :] / sum(batch.tokens for half in halves for batch in half)
        fold_models = [blend(evidence, networks[number % 2]) for number, evidence in enumerate(folds)]
        return self._outcome(fold_models, [blend(dev, network) for network in networks], weights.tolist())

    def build(
        self,
        sources: Sequence[Source],
        order: int,
        target: TargetText,
        tokenizer: Tokenizer,
        settings: Mapping[str, Any],
    ) -> NgramModel:
        """The whole model of a target text, with factors that are fitted on all the held-out text.

        ``tokenizer`` and ``settings`` are only stored in it.
        """
        network = self._fit(sources, order)
        table = blend(self._counter.whole(target, sources, order), network, _DROPPED_SHARE if sources else 0)
        borrowed = sorted(set(table.words).difference(target.text.words)) if self._borrows_words else ()
        return NgramModel(table, tokenizer, settings=settings, borrowed_words=borrowed)

    def _model(self, table: Backoff, target: TargetText) -> NgramModel:
        model = NgramModel(table, self.tokenizer)
        if self._borrows_words:
            model.speller = target.speller
        return model

    def _fit(self, sources: Sequence[Source], order: int) -> Network:
        random = np.random.default_rng(self._seed)
        evidence = self._counter.held_out(sources, order)
        splits = zip(evidence, self._splits, strict=True)
        *folds, dev = (batches_of(each, split.held_out.text, random) for each, split in splits)
        batches = [batch for fold in folds for batch in fold]
        repeats = max(1, round(_DEV_SHARE / (1 - _DEV_SHARE) * len(batches) / len(dev)))
        batches += repeats * dev
        return Network.start(evidence[-1], random).fitted(batches, _steps(batches, _FINAL_STEPS), random)

    def _outcome(self, folds: Sequence[Backoff], dev: Sequence[Backoff], weights: Sequence[float] = ()) -> Outcome:
        """Given a model for each fold, and one for dev or for each of its halves."""
        halves = [self.dev.measured.scores(self._model(table, self.train)) for table in dev]
        in_first = np.repeat(self.dev.groups % 2 == 0, np.diff(self.dev.measured.text.line_starts))
        parts = (
            np.where(in_first, getattr(halves[0], f.name), getattr(halves[-1], f.name)) for f in fields(OpenScores)
        )
        scored = [(self.dev, OpenScores(*parts))]
        for table, split in zip(folds, self._folds, strict=True):
            scored.append((split.held_out, split.held_out.measured.scores(self._model(table, split.train))))
        by_line = [np.bincount(text.groups, text.measured.text.line_sums(each.log10_probs())) for text, each in scored]
        words = [np.bincount(text.groups, text.words.line_sums(text.words.predicted)) for text, _ in scored]
        return Outcome(np.concatenate(by_line), np.concatenate(words), scored[0][1], dev[0].order, weights)


def _steps(batches: Sequence[Batch], most: int) -> int:
    return min(most, _MAX_EPOCHS * len(batches))
