"""SRILM, KenLM and the built-in estimator behind one protocol."""

from relang.backends.base import Backend
from relang.backends.choice import BackendLike, choose_backend, named_backend
from relang.backends.diagnosis import check
from relang.backends.kenlm import KenLM
from relang.backends.srilm import SRILM

__all__ = [
    "SRILM",
    "Backend",
    "BackendLike",
    "KenLM",
    "check",
    "choose_backend",
    "named_backend",
]
