"""What a backend is, and the built-in one."""

from relang._util.types import Floats
from relang.lm import Backoff, Encoded, count_ngrams, estimate
from relang.lm.mixing import fit_weights
from relang.lm.model import Scorer


class Backend:
    """Executes training, scoring and the fitting of mixture weights. It never chooses the model.

    This class is the built-in backend; a toolkit overrides what it has a program for.
    """

    name = "builtin"

    def settings(self) -> dict[str, list[str]]:
        """What a model must record, beside the backend's name, to be made again."""
        return {}

    def missing(self) -> str | None:
        """What must be installed before the backend can train, and how; ``None`` if nothing."""
        return None

    def objection(self, smoothing: str, order: int, text: Encoded | None = None) -> str | None:
        """Why the backend cannot train this model; ``None`` if it can."""
        return None

    def suits(self, smoothing: str, order: int, text: Encoded | None = None) -> bool:
        """Whether ``backend="auto"`` may take it."""
        return self.missing() is None and self.objection(smoothing, order, text) is None

    def estimate(self, text: Encoded, order: int, smoothing: str) -> Backoff:
        """The model of a text over all of ``text.words``, seen or not. The text holds no ``<unk>``."""
        return estimate(count_ngrams(text, order), smoothing)

    def scorer(self, model: Backoff) -> Scorer | None:
        """The toolkit's way to score with a model; ``None`` if that is done in process."""
        return None

    def mixture_weights(self, log10_probs: Floats) -> Floats:
        """The best weights for models (rows) that gave these log10 probabilities to some tokens (columns)."""
        return fit_weights(log10_probs)

    def __repr__(self) -> str:
        return f"<{self.name} backend>"
