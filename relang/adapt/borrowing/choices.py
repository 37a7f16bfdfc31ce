"""The choices that `borrow` makes by cross-validation: the order, and what to use of each donor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relang.adapt.borrowing.texts import Donor, RewrittenDonor, TargetText
from relang.adapt.borrowing.validation import Outcome, Validator
from relang.lm.tokens import EOS, UNK

#: A fall in perplexity, in percent, that is worth a higher order, and a rise that ends the selection.
_MIN_GAIN = 1.0
#: The gain of a donor differs by about 0.6 points between two fits, which a test over lines does not see.
_BEYOND_FITTING_NOISE = 1.5
#: A text is also tried as it is, if the target then knows this share of as many of its words as after rewriting.
_SAME_SPELLING = 0.85
#: Selection is tried on a donor of this many times the target's words. On smaller ones it only loses words.
_SELECT_ABOVE = 30
_MAX_HALVINGS = 6


class DonorVersion(NamedTuple):
    """A donor at one step, and how the target does with it."""

    step: str
    text: Donor
    outcome: Outcome


@dataclass(frozen=True, eq=False)
class DonorTrial:
    """The versions of a donor that were tried, the best of them, and whether that is a gain beyond chance."""

    versions: list[DonorVersion]
    best: DonorVersion
    helps: bool


def beats(outcome: Outcome, other: Outcome) -> bool:
    """Whether the gain is beyond chance: more than that of a lucky fit, and with a 95% interval above zero."""
    gain = outcome.gain_over(other)
    return gain.gain >= _BEYOND_FITTING_NOISE and gain.low > 0


def tune_smoothing(validator: Validator, orders: Sequence[int]) -> tuple[Outcome, Outcome]:
    """Kneser-Ney at its best order; and the target alone with fitted smoothing, unless that is worse."""
    baseline = min(map(validator.kneser_ney, orders), key=lambda outcome: sum(map(sum, outcome.costs.values())))
    alone = _raise_order(validator, [], validator.trial([], orders[0]), orders)
    return baseline, alone if alone.gain_over(baseline).gain > 0 else baseline


def try_donor(validator: Validator, donor: RewrittenDonor, target: TargetText, alone: Outcome) -> DonorTrial:
    """Try a donor by itself with the target: rewritten, perhaps as it is, and perhaps only its best lines."""
    best = _try(validator, "transliterated", donor.rewritten, alone.order)
    versions = [best]
    before = _known_share(donor.original, target)
    after = _known_share(donor.rewritten, target)
    if before != after and before > _SAME_SPELLING * after:
        versions.append(_try(validator, "as it is", donor.original, alone.order))
        if beats(versions[-1].outcome, best.outcome):
            best = versions[-1]
    if selected := _select(validator, best, target):
        versions.append(selected)
        best = selected
    return DonorTrial(versions, best, beats(best.outcome, alone))


def combine(validator: Validator, used: Sequence[DonorVersion], alone: Outcome, orders: Sequence[int]) -> Outcome:
    """The outcome of all the donors that are used, at the best order."""
    if not used:
        return alone
    donors = [version.text for version in used]
    together = used[0].outcome if len(used) == 1 else validator.trial(donors, alone.order)
    return _raise_order(validator, donors, together, orders)


def _try(validator: Validator, step: str, text: Donor, order: int) -> DonorVersion:
    return DonorVersion(step, text, validator.trial([text], order))


def _select(validator: Validator, whole: DonorVersion, target: TargetText) -> DonorVersion | None:
    """Keep the half of the lines that is most like the target, again and again until that does harm."""
    if whole.text.size < _SELECT_ABOVE * len(target.words.ids):
        return None
    ranked = whole.text.ranked(target)
    lines = len(ranked.lines)
    best = whole
    for halvings in range(1, min(_MAX_HALVINGS + 1, lines.bit_length())):
        part = _try(validator, "selected", ranked.take(slice(lines >> halvings)), whole.outcome.order)
        gain = part.outcome.gain_over(best.outcome).gain
        if gain < -_MIN_GAIN:
            break
        if gain > 0:
            best = part
    return None if best is whole else best


def _raise_order(validator: Validator, donors: Sequence[Donor], best: Outcome, orders: Sequence[int]) -> Outcome:
    for order in orders[orders.index(best.order) + 1 :]:
        higher = validator.trial(donors, order)
        if higher.gain_over(best).gain < _MIN_GAIN:
            break
        best = higher
    return best


def _known_share(donor: Donor, target: TargetText) -> float:
    """The share of a donor's tokens that the target text has."""
    ids = donor.words().with_words(target.words.words).ids
    known = int((ids > EOS).sum())
    return (known + 1) / (known + int((ids == UNK).sum()) + 1)
