"""A quick trial of characters in place of words or subwords, and of words in place of characters."""

from collections.abc import Sequence
from dataclasses import dataclass

from relang._util.threads import one_blas_thread
from relang.adapt.borrowing.choices import beats
from relang.adapt.borrowing.texts import Donor
from relang.adapt.borrowing.units import ModelUnit
from relang.adapt.borrowing.validation import Outcome, Validator

#: A word model that lacks a smaller share of the held-out words has nothing to fear from characters.
_MANY_UNKNOWN = 0.03
#: The trial has this order for characters, this many chunks of each donor, and dev with at most this many folds.
_CHARACTER_ORDER = 8
_DONOR_CHUNKS = 60_000
_FOLDS = 2
#: The other unit is recommended if it lowers perplexity by this many percent.
_MUCH_BETTER = 15


@dataclass(frozen=True, eq=False)
class OtherUnitTrial:
    """All that the trial needs, so that it can wait until its result is wanted."""

    unit: ModelUnit
    donors: Sequence[Donor]
    to_beat: Outcome
    seed: int

    def notes(self) -> list[str]:
        """A recommendation, if the other unit is much better."""
        own = self.unit.tokens
        if not own.standard_text or self.unit.is_hybrid:
            return []
        if own.gives_words and self.to_beat.figures.oov_rate < _MANY_UNKNOWN:
            return []
        other = self.unit.words if own.gives_characters else own.of_characters()
        order = other.default_order if other.gives_words else _CHARACTER_ORDER
        splits = list(self.to_beat.costs)[-1 - _FOLDS :]
        validator = Validator.of(ModelUnit(self.unit.words, other, other).blender(splits, order, self.seed), True)
        with one_blas_thread():
            outcome = validator.trial([donor.sample(_DONOR_CHUNKS) for donor in self.donors], order)
        gain = outcome.gain_over(self.to_beat).gain
        if gain < _MUCH_BETTER or not beats(outcome, self.to_beat):
            return []
        return [f"tokenizer={other.name!r} would do much better: in a quick trial, perplexity was {gain:.0f}% lower."]
