"""Which backend does a job."""

import os
from collections.abc import Callable, Sequence
from typing import TypeAlias

from relang._util.types import Floats, Ints
from relang.backends.base import BuiltIn, CorpusScorer, Mixer, Trainer, refuse
from relang.backends.corrections import without_rare_ngrams
from relang.backends.kenlm import KenLM
from relang.backends.srilm import SRILM
from relang.backends.training_text import TrainingText
from relang.errors import BackendError, check_choice, check_integer
from relang.lm.ngrams import MAX_ORDER, SMOOTHINGS, Backoff

#: ``"auto"``, ``"srilm"``, ``"kenlm"``, ``"builtin"``, or an instance such as ``SRILM(train_flags=[...])``.
BackendLike: TypeAlias = str | Trainer

#: In the order in which ``"auto"`` tries them.
BACKENDS: dict[str, Callable[[], Trainer]] = {"srilm": SRILM, "kenlm": KenLM, "builtin": BuiltIn}


def choose_trainer(backend: BackendLike, order: int, smoothing: str = "kneser-ney", *, many: bool = False) -> Trainer:
    """The first backend to try for such a model. Calling this first makes a bad argument fail before any work.

    Parameters
    ----------
    backend
        ``"auto"`` passes over a backend that is missing or cannot do the job. For any other, that is an error.
    order, smoothing
        The kind of model.
    many
        Whether the work comes in many pieces, such as small models or the parts of a large one. ``"auto"`` then takes
        the built-in backend, since a toolkit needs a new process for each model, and cannot train a part.
    """
    check_choice("smoothing", smoothing, SMOOTHINGS)
    check_integer("order", order, 1, MAX_ORDER)
    if (named := _named(backend)) is None:
        return BuiltIn() if many else next(one for one in _candidates() if not one.why_not_train(order, smoothing))
    refuse(named.why_not_train(order, smoothing))
    return named


def train_with_toolkit(
    backend: BackendLike, text: TrainingText, smoothing: str, min_counts: Sequence[int] = ()
) -> tuple[Trainer, Backoff | None]:
    """The backend that trains a model of this text and, unless that is the built-in one, the model.

    ``"auto"`` also passes over a toolkit that objects to the text, or whose program fails.
    """
    named = _named(backend)
    for trainer in _candidates() if named is None else [named]:
        if isinstance(trainer, BuiltIn):
            break
        try:
            refuse(trainer.why_not_train(text.order, smoothing) or trainer.why_not_train_on(text))
            model = trainer.train(text, smoothing)
        except BackendError:
            if named is not None:
                raise
            continue
        cuts_ngrams = max(min_counts[1:], default=1) > 1
        return trainer, without_rare_ngrams(model, text.counts, min_counts) if cuts_ngrams else model
    return trainer, None


def choose_mixer(backend: BackendLike) -> Mixer:
    """The backend that fits mixture weights. KenLM has no program for that, so it leaves them to the built-in one."""
    if (named := _named(backend)) is None:
        return next(one for one in _candidates() if isinstance(one, Mixer) and not one.why_not_mix())
    mixer = named if isinstance(named, Mixer) else BuiltIn()
    refuse(mixer.why_not_mix())
    return mixer


def choose_scorer(backend: BackendLike) -> Callable[[Backoff], Callable[[Ints], Floats] | None]:
    """A function that gives a model the toolkit's scorer, or ``None`` if it is to score in process.

    Only a toolkit that is asked for by name scores, since it has to load the model again for every call.
    """
    if isinstance(named := _named(backend), CorpusScorer):
        refuse(named.why_not_score())
        return named.scorer
    return lambda model: None


def _named(backend: BackendLike) -> Trainer | None:
    """The backend that was asked for, by the argument or else by ``RELANG_BACKEND``; ``None`` if both say auto."""
    if isinstance(backend, Trainer):
        return backend
    choices = ("auto", *BACKENDS)
    if check_choice("backend", backend, choices) == "auto":
        backend = check_choice("RELANG_BACKEND", os.environ.get("RELANG_BACKEND") or "auto", choices)
    return None if backend == "auto" else BACKENDS[backend]()


def _candidates() -> list[Trainer]:
    return [make() for make in BACKENDS.values()]
