"""Fitting the network on held-out text: by halves for a trial, and on all of it for the final model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from relang._util.types import Floats
from relang.adapt.borrowing.blend.features import NgramFeatures
from relang.adapt.borrowing.blend.interpolation import blend
from relang.adapt.borrowing.blend.likelihood import HeldOutBatch, batches_of
from relang.adapt.borrowing.blend.network import Network
from relang.lm.ngrams import Backoff
from relang.lm.tokens import Encoded

#: The least share of dev in the final fit. Dev is most like the text to come, which a fold of the training text is not.
_DEV_SHARE = 0.4


class CountedSplit(NamedTuple):
    """What was counted without some held-out text; and that text, by the half (0 or 1) that each part belongs to."""

    features: NgramFeatures
    held_out: Mapping[int, Encoded]


def cross_fitted(splits: Sequence[CountedSplit], steps: int, seed: int) -> tuple[list[Backoff], Floats]:
    """A model for each held-out part, with factors fitted on the other half; and each text's share of their tokens."""
    random = np.random.default_rng(seed)
    halves: list[list[HeldOutBatch]] = [[], []]
    for split in splits:
        for half, text in split.held_out.items():
            halves[half] += batches_of(split.features, text, random)
    start = Network.start(splits[-1].features, random)
    networks = [start.fitted(other_half, steps, random) for other_half in reversed(halves)]
    models = [blend(split.features, networks[half]) for split in splits for half in split.held_out]
    tokens_by_text = np.add(*map(Network.tokens_by_text, networks, halves))
    return models, tokens_by_text / max(sum(batch.tokens for half in halves for batch in half), 1)


def fitted_network(splits: Sequence[CountedSplit], steps: int, seed: int) -> Network:
    """The network that suits all the held-out text. The last split is that of dev."""
    random = np.random.default_rng(seed)
    *folds, dev = (
        [batch for text in split.held_out.values() for batch in batches_of(split.features, text, random)]
        for split in splits
    )
    batches = [batch for fold in folds for batch in fold]
    repeats = round(_DEV_SHARE / (1 - _DEV_SHARE) * len(batches) / max(len(dev), 1))
    batches += max(repeats, 1) * dev
    return Network.start(splits[-1].features, random).fitted(batches, steps, random)
