"""Which backend runs."""

import os
from typing import TypeAlias

from relang.backends.base import Backend
from relang.backends.kenlm import KenLM
from relang.backends.srilm import SRILM
from relang.errors import BackendError, check_choice, check_integer
from relang.lm import MAX_ORDER, SMOOTHINGS, Encoded

#: ``"auto"``, ``"srilm"``, ``"kenlm"``, ``"builtin"``, or an instance such as ``SRILM(train_flags=[...])``.
BackendLike: TypeAlias = str | Backend

#: In the order in which ``"auto"`` tries them.
BACKENDS = {backend.name: backend for backend in (SRILM, KenLM, Backend)}


def named_backend(backend: BackendLike) -> Backend | None:
    """The backend that was asked for, by the argument or else by ``RELANG_BACKEND``; ``None`` if both say auto."""
    if isinstance(backend, Backend):
        return backend
    choices = ("auto", *BACKENDS)
    if check_choice("backend", backend, choices) == "auto":
        backend = check_choice("RELANG_BACKEND", os.environ.get("RELANG_BACKEND") or "auto", choices)
    return None if backend == "auto" else BACKENDS[backend]()


def choose_backend(backend: BackendLike, smoothing: str, order: int, *texts: Encoded) -> Backend:
    """The backend that will train such a model, on each of ``texts`` if they are at hand.

    ``"auto"`` passes over a backend that is missing or cannot do it. For any other, that is an error.
    """
    check_choice("smoothing", smoothing, SMOOTHINGS)
    check_integer("order", order, 1, MAX_ORDER)
    cases = texts or (None,)
    if (chosen := named_backend(backend)) is None:
        candidates = (make() for make in BACKENDS.values())
        return next(one for one in candidates if all(one.suits(smoothing, order, text) for text in cases))
    for text in cases:
        if problem := chosen.missing() or chosen.objection(smoothing, order, text):
            raise BackendError(f"{problem}; or use backend='builtin'")
    return chosen
