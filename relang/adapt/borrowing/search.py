"""The choices that `borrow` makes by cross-validation: the order, and what to use of each related text."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from relang.adapt.borrowing.report import ALL, TARGET, Report
from relang.adapt.borrowing.texts.relatives import Relative
from relang.adapt.borrowing.validation import MIN_GAIN, Outcome, Validator
from relang.lm import EOS, MAX_ORDER, UNK, Encoded
from relang.lm.tokens import word_ids
from relang.text import Tokenizer

#: Any text helps a little, through its names and punctuation. A relative must reach this gain and this weight, which
#: English and Finnish did not on the dev texts of the little benchmark.
_UNRELATED_GAIN, _UNRELATED_WEIGHT = 0.02, 0.03
#: A text is also tried as it is, if the target then knows this share of as many of its words as after rewriting.
_SAME_SPELLING = 0.85
#: Selection is tried on a related text of this many times the target's words. On smaller ones it only loses words.
_SELECT_ABOVE = 30
_MAX_HALVINGS = 6
#: Characters are tried in place of words when more than this share of dev is unknown; at this order, and with this many
#: chunks of each related text.
_MANY_UNKNOWN, _OTHER_UNIT_ORDER, _OTHER_UNIT_CHUNKS = 0.03, 8, 60_000


class Version(NamedTuple):
    """A related text at one step, and how the target does with it."""

    step: str
    text: Relative
    outcome: Outcome


def orders_to_try(tokenizer: Tokenizer) -> list[int]:
    """Longer n-grams of words add size and little else. Those of smaller units may span more of a word."""
    first = tokenizer.default_order
    return [first] if tokenizer.unit == "word" else list(range(first, min(first + 4, MAX_ORDER) + 1, 2))


class Search:
    """Makes the choices one after another, with a row in ``report`` for each. ``announce`` is told what comes next.

    Attributes
    ----------
    baseline, alone, best
        The outcomes of Kneser-Ney, of the target alone with fitted smoothing, and of the best model so far.
    kept, dropped
        By language, the text that is used, or the reason why none is.
    """

    def __init__(self, validator: Validator, orders: Sequence[int], announce: Callable[[str], None]) -> None:
        self._validator, self._orders, self._announce = validator, orders, announce
        self.report, self._sentences = Report(validator.dev.measured), len(validator.train.lines)
        self.kept: dict[Hashable, Version] = {}
        self.dropped: dict[Hashable, str] = {}
        announce("smoothing")
        self.baseline = max(map(validator.kneser_ney, orders), key=lambda outcome: outcome.log10_probs.sum())
        self.alone = self._raise_order([], validator.trial([], orders[0]))
        if self.alone.gain_over(self.baseline) <= 0:
            self.alone = self.baseline
        self.best = self.alone
        self.report.add(TARGET, "baseline", self._sentences, self.baseline)
        self.report.add(TARGET, "smoothing tuned", self._sentences, self.alone)

    @property
    def sources(self) -> list[Relative]:
        return [version.text for version in self.kept.values()]

    def offer(self, name: Hashable, original: Relative, rewritten: Relative) -> None:
        """Take the best version of a related text, if it helps."""
        self._announce(f"trying {name}")
        target = self._validator.train.words
        versions = [self._try("transliterated", rewritten)]
        before, after = (_known_share(text.words(), target) for text in (original, rewritten))
        if before != after and before > _SAME_SPELLING * after:
            versions.append(self._try("as it is", original))
        best = versions[-1] if versions[-1].outcome.beats(versions[0].outcome) else versions[0]
        if (selected := self._select(best)) is not best:
            versions.append(best := selected)
        if reason := _reason_to_drop(best.outcome, self.alone):
            self.dropped[name] = reason
        else:
            self.kept[name] = best
        note = "used" if name in self.kept else f"left out: {self.dropped[name]}"
        for version in versions:
            self.report.add(name, version.step, len(version.text.lines), version.outcome, note * (version is best))

    def combine(self) -> None:
        """Try the languages that help together, and at higher orders."""
        self._announce("choosing the order")
        if len(self.kept) == 1:
            self.best = self._raise_order(self.sources, next(iter(self.kept.values())).outcome)
        elif self.kept:
            self.best = self._raise_order(self.sources, self._validator.trial(self.sources, self.alone.order))
        self.report.add(ALL, "final", self._sentences + sum(len(text.lines) for text in self.sources), self.best)

    def other_unit(self, seed: int) -> tuple[str, float] | None:
        """The name of the likeliest other unit, and its gain, if it does better in a quick trial."""
        tokenizer, train, dev = self._validator.tokenizer, self._validator.train, self._validator.dev
        if not tokenizer.standard_text or self._validator.vocabulary is not None:
            return None
        if tokenizer.unit == "word" and self.best.dev.unknown.mean() < _MANY_UNKNOWN:
            return None
        other = tokenizer.of_words() if tokenizer.unit == "character" else tokenizer.of_characters()
        self._announce(f"trying {other.name}")
        order = other.default_order if other.unit == "word" else _OTHER_UNIT_ORDER
        sources = [replace(text.first(_OTHER_UNIT_CHUNKS), tokenizer=other) for text in self.sources]
        train, dev = replace(train, tokenizer=other), replace(dev, tokenizer=other)
        validator = Validator(train, dev, order, 0, max_folds=2, seed=seed)
        outcome = validator.trial(sources, order)
        return (other.name, outcome.gain_over(self.best)) if outcome.beats(self.best) else None

    def weights(self) -> Mapping[Hashable, float]:
        related = dict(zip(self.kept, self.best.weights, strict=True))
        return {TARGET: 1 - sum(related.values())} | related

    def _try(self, step: str, text: Relative) -> Version:
        return Version(step, text, self._validator.trial([text], self.alone.order))

    def _select(self, whole: Version) -> Version:
        """Keep the half of the lines that is most like the target, again and again until that does harm."""
        train, best, lines = self._validator.train, whole, len(whole.text.lines)
        if whole.text.lines.lengths.sum() < _SELECT_ABOVE * len(train.words.ids):
            return whole
        ranked = whole.text.ranked(train)
        for halvings in range(1, min(_MAX_HALVINGS + 1, lines.bit_length())):
            part = self._try("selected", replace(ranked, lines=ranked.lines[: lines >> halvings]))
            if (gain := part.outcome.gain_over(best.outcome)) < -MIN_GAIN:
                break
            best = part if gain > 0 else best
        return best

    def _raise_order(self, sources: Sequence[Relative], best: Outcome) -> Outcome:
        for order in self._orders[self._orders.index(best.order) + 1 :]:
            higher = self._validator.trial(sources, order)
            if higher.gain_over(best) < MIN_GAIN:
                break
            best = higher
        return best


def _known_share(text: Encoded, target: Encoded) -> float:
    ids = text.ids_in(word_ids(target.words))
    return float(((ids > EOS).sum() + 1) / ((ids > EOS).sum() + (ids == UNK).sum() + 1))


def _reason_to_drop(outcome: Outcome, alone: Outcome) -> str | None:
    gain, weight = outcome.gain_over(alone), outcome.weights[0]
    if gain <= 0:
        return f"it raises held-out perplexity by {-gain:.1%}"
    effect = f"it lowers held-out perplexity by {gain:.1%}"
    if gain < _UNRELATED_GAIN or weight < _UNRELATED_WEIGHT:
        return f"{effect} and accounts for {weight:.1%} of the text, as names and punctuation of any language do"
    return None if outcome.beats(alone) else f"{effect}, which on so little text may be chance"
