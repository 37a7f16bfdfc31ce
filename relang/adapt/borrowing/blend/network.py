"""A small neural network that weighs each text's count of an n-gram, fitted on held-out text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relang._util.types import Floats
from relang.adapt.borrowing.blend.features import NgramFeatures
from relang.adapt.borrowing.blend.likelihood import HeldOutBatch

# These were chosen on the dev texts of the little benchmark, where a second hidden layer gained nothing.
_HIDDEN_UNITS = 32
_LEARNING_RATE = 0.02
_WARM_UP_STEPS = 10
#: The precision of a Gaussian prior on the weights. It holds the model near Kneser-Ney where there is little text.
_PRIOR_PRECISION = 3.0
#: Adam's decay rates for the mean of the gradient and of its square (Kingma and Ba 2015).
_MEAN_DECAY = 0.9
_SQUARE_DECAY = 0.98
#: A tiny text needs no more than this many passes.
_MAX_EPOCHS = 40
_MAX_LOG_FACTOR = 15


class Network(NamedTuple):
    """One hidden layer of rectified linear units. The outputs are the log factors on an n-gram's odds."""

    hidden_weights: Floats
    hidden_biases: Floats
    output_weights: Floats
    output_biases: Floats

    @classmethod
    def start(cls, features: NgramFeatures, random: np.random.Generator) -> "Network":
        """The network that leaves the target's odds as they are, and gives all others a smaller say."""
        inputs = len(features.columns(0, np.arange(1)))
        outputs = features.texts + 1
        return cls(
            random.normal(0, inputs**-0.5, (_HIDDEN_UNITS, inputs)).astype(np.float32),
            np.zeros((_HIDDEN_UNITS, 1), np.float32),
            np.zeros((outputs, _HIDDEN_UNITS), np.float32),
            np.array([[0]] + [[-1]] * (outputs - 1), np.float32),
        )

    def weigh(self, features: Floats, odds: Floats) -> Floats:
        """The odds times their factors."""
        return self._forward(features, odds)[1]

    def gradient(self, batch: HeldOutBatch) -> "Network":
        """The gradient of a batch's log-likelihood per token."""
        hidden, weighted = self._forward(batch.features, batch.odds)
        by_output = weighted * (batch.gradient(weighted.sum(axis=0))[0] / batch.tokens).astype(np.float32)
        by_hidden = self.output_weights.T @ by_output
        by_hidden *= hidden > 0
        return Network(
            by_hidden @ batch.features.T,
            by_hidden.sum(axis=1, keepdims=True),
            by_output @ hidden.T,
            by_output.sum(axis=1, keepdims=True),
        )

    def fitted(self, batches: Sequence[HeldOutBatch], steps: int, random: np.random.Generator) -> "Network":
        """The network after at most ``steps`` of Adam, at a learning rate that falls to zero."""
        if not batches:
            return self
        network = Network(*(part.copy() for part in self))
        means = [np.zeros_like(part) for part in self]
        squares = [np.zeros_like(part) for part in self]
        steps = min(steps, _MAX_EPOCHS * len(batches))
        pull = _PRIOR_PRECISION / sum(batch.tokens for batch in set(batches))
        order = np.concatenate([random.permutation(len(batches)) for _ in range(1 + steps // len(batches))])
        for step, number in enumerate(order[:steps].tolist(), 1):
            rate = _LEARNING_RATE * min(step / _WARM_UP_STEPS, 1) * (1 - step / (steps + 1))
            gradients = network.gradient(batches[number])
            gradients.hidden_weights[:] -= pull * network.hidden_weights
            gradients.output_weights[:] -= pull * network.output_weights
            for part, gradient, mean, square in zip(network, gradients, means, squares, strict=True):
                mean += (1 - _MEAN_DECAY) * (gradient - mean)
                square += (1 - _SQUARE_DECAY) * (gradient**2 - square)
                spread = np.sqrt(square / (1 - _SQUARE_DECAY**step)) + 1e-6
                part += rate / (1 - _MEAN_DECAY**step) * mean / spread
        return network

    def tokens_by_text(self, batches: Sequence[HeldOutBatch]) -> Floats:
        """For each text, the expected number of held-out tokens that its counts account for."""
        tokens = np.zeros(len(self.output_biases))
        for batch in batches:
            weighted = self.weigh(batch.features, batch.odds)
            tokens += weighted @ batch.gradient(weighted.sum(axis=0))[1]
        return tokens[:-1]

    def _forward(self, features: Floats, odds: Floats) -> tuple[Floats, Floats]:
        hidden = self.hidden_weights @ features
        hidden += self.hidden_biases
        np.maximum(hidden, 0, out=hidden)
        log_factors = self.output_weights @ hidden + self.output_biases
        return hidden, odds * np.exp(log_factors.clip(-_MAX_LOG_FACTOR, _MAX_LOG_FACTOR))
