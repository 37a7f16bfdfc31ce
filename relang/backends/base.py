"""The three abilities that a backend may have, and the built-in backend.

A backend carries out what was asked and never chooses the model. Each ``why_not_...`` method gives the reason that it
cannot do the job, in words for an error message, or ``None`` if it can.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

from relang._util.types import Floats, Ints
from relang.lm import Backoff, Encoded, count_ngrams, estimate
from relang.lm.mixing import fit_weights


class Backend:
    """A toolkit, or relang's own code. What it can do follows from whether it is a `Trainer`, `Scorer` or `Mixer`."""

    name: str

    def __repr__(self) -> str:
        return f"<{self.name} backend>"


class Trainer(Backend, ABC):
    """A backend that estimates models."""

    def settings(self) -> dict[str, list[str]]:
        return {}

    def why_not_train(self, order: int, smoothing: str) -> str | None:
        """What is missing or unsupported, as far as can be told without the text."""
        return None

    def why_not_train_on(self, text: Encoded, order: int) -> str | None:
        """Why it would give another model of this text than the other backends."""
        return None

    @abstractmethod
    def estimate(self, text: Encoded, order: int, smoothing: str) -> Backoff:
        """The model of a text over all of ``text.words``, seen or not. The text holds no ``<unk>``."""


class Scorer(Backend, ABC):
    """A backend with a program that scores text. Every other model scores in process."""

    @abstractmethod
    def why_not_score(self) -> str | None:
        """What is missing."""

    @abstractmethod
    def scorer(self, model: Backoff) -> Callable[[Ints], Floats]:
        """A function that does what ``model.score`` does."""


class Mixer(Backend, ABC):
    """A backend that fits the weights of a linear mixture."""

    def why_not_mix(self) -> str | None:
        """What is missing."""
        return None

    @abstractmethod
    def mixture_weights(self, log10_probs: Floats) -> Floats:
        """The best weights for models (rows) that gave these log10 probabilities to some tokens (columns)."""


class BuiltIn(Trainer, Mixer):
    """relang's own estimator, which needs no program and has every smoothing method."""

    name = "builtin"

    def estimate(self, text: Encoded, order: int, smoothing: str) -> Backoff:
        return estimate(count_ngrams(text, order), smoothing)

    def mixture_weights(self, log10_probs: Floats) -> Floats:
        return fit_weights(log10_probs)

    def missing(self) -> str | None:
        return None
