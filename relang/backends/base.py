"""The three abilities that a backend may have, and the built-in backend.

A backend carries out what was asked and never chooses the model. Each ``why_not_...`` method gives the reason that it
cannot do the job, in words for an error message, or ``None`` if it can.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

from relang._util.types import Floats, Ints
from relang.backends.training_text import TrainingText
from relang.errors import BackendError
from relang.lm import fit_weights
from relang.lm.ngrams import Backoff, estimate
from relang.lm.tokens import Encoded


def refuse(reason: str | None) -> None:
    """Raise an error if there is a reason that a backend cannot do its job."""
    if reason:
        raise BackendError(f"{reason}; or use backend='builtin'")


class Backend:
    """A toolkit, or relang's own code. It may be a `Trainer`, a `CorpusScorer` and a `Mixer`."""

    name: str

    def __repr__(self) -> str:
        return f"<{self.name} backend>"


class Trainer(Backend, ABC):
    """A backend that estimates models."""

    def why_not_train(self, order: int, smoothing: str) -> str | None:
        """What is missing or unsupported, as far as can be told without the text."""
        return None

    def why_not_train_on(self, text: TrainingText) -> str | None:
        """Why it would give another model of this text than the other backends."""
        return None

    @abstractmethod
    def train(self, text: TrainingText, smoothing: str) -> Backoff:
        """The model of a text that it has no objection to."""

    def estimate(self, text: Encoded, order: int, smoothing: str) -> Backoff:
        """The model of a text in memory, over all of ``text.words``, seen or not."""
        training_text = TrainingText.of(text, order)
        refuse(self.why_not_train_on(training_text))
        return self.train(training_text, smoothing)


class CorpusScorer(Backend, ABC):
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
    """relang's own estimator, which needs no program and has every smoothing method.

    `train` here takes the whole text as one part. `relang.train` runs the same steps on as many as memory calls for.
    """

    name = "builtin"

    def train(self, text: TrainingText, smoothing: str) -> Backoff:
        return estimate(text.counts, smoothing)

    def mixture_weights(self, log10_probs: Floats) -> Floats:
        return fit_weights(log10_probs)
