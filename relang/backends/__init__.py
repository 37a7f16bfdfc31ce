"""SRILM, KenLM and the built-in estimator.

- `check` shows what is installed, and whether it gives the right results.
- `SRILM`, `KenLM` and `BuiltIn` are the backends. Each has some of the abilities `Trainer`, `Scorer` and `Mixer`.
- `choose_trainer`, `choose_scorer` and `choose_mixer` turn a ``backend=`` argument into the one that does the job.
"""

from relang.backends.base import BuiltIn, Mixer, Scorer, Trainer
from relang.backends.choice import BackendLike, choose_mixer, choose_scorer, choose_trainer, train_with_toolkit
from relang.backends.diagnosis import check
from relang.backends.kenlm import KenLM
from relang.backends.srilm import SRILM
from relang.backends.training_text import TrainingText

__all__ = [
    "SRILM",
    "BackendLike",
    "BuiltIn",
    "KenLM",
    "Mixer",
    "Scorer",
    "Trainer",
    "TrainingText",
    "check",
    "choose_mixer",
    "choose_scorer",
    "choose_trainer",
    "train_with_toolkit",
]
