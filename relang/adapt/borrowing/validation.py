"""Cross-validation: what the held-out text costs under a blend with some donors, at some order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from relang._util.arrays import split as split_array
from relang._util.types import Bools, Floats, Ints
from relang.adapt.borrowing.blend import Blender, word_tokens
from relang.adapt.borrowing.texts import RelatedText, Split
from relang.lm import LanguageModel, NgramModel, perplexity
from relang.lm.evaluation import Gain, HeldOut, OpenScores, paired_gain
from relang.lm.ngrams import count_ngrams, estimate
from relang.lm.tokens import EOS, UNK, concatenate

#: The share of the lines at each end, and at least one, whose gain or loss is cut down to that of the next.
_EXTREME_LINES = 0.01


class Figures(NamedTuple):
    """What `relang.compare` gives for a model on a text."""

    perplexity: float
    oov_rate: float

    @classmethod
    def of(cls, texts: Sequence[HeldOut], log10_probs: Floats, unknown: Bools) -> "Figures":
        tokens = sum(np.count_nonzero((each.text.ids > EOS) | (each.text.ids == UNK)) for each in texts)
        per_word = perplexity(log10_probs.sum(), sum(each.words for each in texts))
        return cls(float(per_word), np.count_nonzero(unknown) / max(tokens, 1))


@dataclass(frozen=True, eq=False)
class Outcome:
    """How models did on text that they were not fitted on, with an open vocabulary.

    Attributes
    ----------
    weights
        The share of the held-out tokens that each donor accounts for.
    costs, words
        By split, the cost as -log10 probability and the number of words of each different held-out line.
    figures, log10_probs, unknown
        For the text that is reported on: its figures, and the score of each position and whether it was unknown.
    """

    order: int
    weights: Sequence[float]
    costs: dict[Split, Floats]
    words: dict[Split, Ints]
    figures: Figures
    log10_probs: Floats
    unknown: Bools

    def gain_over(self, other: "Outcome") -> Gain:
        """The fall in perplexity on the splits of this outcome, which the other must have too.

        The savings of the lines are winsorised, so that one line, such as a quotation in another script, neither makes
        a gain nor hides one.
        """
        words = np.concatenate(list(self.words.values()))
        before = np.concatenate([other.costs[split] for split in self.costs])
        saved = before - np.concatenate(list(self.costs.values()))
        least = np.quantile(saved[words > 0], _EXTREME_LINES, method="higher")
        most = np.quantile(saved[words > 0], 1 - _EXTREME_LINES, method="lower")
        return paired_gain(before, before - saved.clip(least, most), words)


@dataclass(frozen=True, eq=False)
class Validator:
    """Scores a blender's trials. Choices rest on all its splits, and figures are of the ``reported`` ones.

    Attributes
    ----------
    held_out
        For each split, its parts as `relang.compare` reads them.
    """

    blender: Blender
    held_out: dict[Split, list[HeldOut]]
    reported: Sequence[Split]

    @classmethod
    def of(cls, blender: Blender, reports_folds: bool) -> "Validator":
        *folds, dev = blender.splits
        held_out: dict[Split, list[HeldOut]] = {}
        for splits in filter(None, (folds, [dev])):
            lines = [part.lines for split in splits for part in split.parts.values()]
            whole = HeldOut(list(chain.from_iterable(lines)), blender.tokenizer, "dev")
            parts = map(whole.take, split_array(np.arange(whole.text.lines), list(map(len, lines))))
            held_out |= {split: list(islice(parts, len(split.parts))) for split in splits}
        return cls(blender, held_out, blender.splits if reports_folds else [dev])

    @property
    def reported_texts(self) -> list[HeldOut]:
        return [part for split in self.reported for part in self.held_out[split]]

    def kneser_ney(self, order: int) -> Outcome:
        """The outcome of plain Kneser-Ney on the target alone."""
        tokenizer = self.blender.tokenizer
        models = []
        for split in self.blender.splits:
            counts = count_ngrams(self.blender.in_vocabulary(split.train.encoded(tokenizer)), order)
            models += [NgramModel(estimate(counts, "kneser-ney"), tokenizer)] * len(split.parts)
        return self._outcome(models, order, ())

    def trial(self, donors: Sequence[RelatedText], order: int) -> Outcome:
        """The outcome of a blend of the target with some donors."""
        models, weights = self.blender.trial(donors, order)
        return self._outcome(models, order, weights)

    def sources_of_gain(self, outcome: Outcome, alone: Outcome) -> dict[str, float]:
        """The log10 probability that a donor adds to the reported text, by kind of token."""
        text = concatenate([part.text for part in self.reported_texts])
        tokenizer = self.blender.tokenizer
        in_word = word_tokens(text.words, tokenizer)[text.ids]
        kinds = {"the letters of words": in_word}
        if tokenizer.gives_words:
            kinds = {
                "the target's own words": in_word & ~alone.unknown,
                "the words that it adds": in_word & alone.unknown & ~outcome.unknown,
                "spelling unknown words": in_word & alone.unknown & outcome.unknown,
            }
        kinds["what stands between words"] = ~in_word
        return {kind: float((outcome.log10_probs - alone.log10_probs)[mask].sum()) for kind, mask in kinds.items()}

    def _outcome(self, models: Iterable[LanguageModel], order: int, weights: Sequence[float]) -> Outcome:
        """Given a model for each held-out part."""
        remaining = iter(models)
        costs: dict[Split, Floats] = {}
        words = {}
        reported_probs = []
        reported_unknown = []
        for split, parts in self.held_out.items():
            scores = OpenScores.pooled([part.scores(next(remaining)) for part in parts])
            log10_probs = scores.log10_probs()
            # Copies of a line are one observation.
            groups = np.concatenate([2 * part.groups + half for half, part in split.parts.items()])
            line_costs = -concatenate([part.text for part in parts]).line_sums(log10_probs)
            costs[split] = np.bincount(groups, line_costs).astype(float)
            words[split] = np.bincount(groups, np.concatenate([part.line_words for part in parts])).astype(int)
            if split in self.reported:
                reported_probs.append(log10_probs)
                reported_unknown.append(scores.unknown)
        by_position = np.concatenate(reported_probs), np.concatenate(reported_unknown)
        return Outcome(order, weights, costs, words, Figures.of(self.reported_texts, *by_position), *by_position)
