"""SRILM, KenLM and the built-in estimator.

- `check` shows what is installed, and whether it gives the right results.
- `SRILM`, `KenLM` and `BuiltIn` are the backends. Each is a `Trainer`, and may be a `CorpusScorer` or a `Mixer`.
- `choose_trainer`, `choose_scorer` and `choose_mixer` turn a ``backend=`` argument into the one that does the job.
- `train_with_toolkit` trains on a `TrainingText` with the first toolkit that can.
"""

from relang.backends import kenlm_module
from relang.backends.base import BuiltIn, Mixer, Trainer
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
    "Trainer",
    "TrainingText",
    "check",
    "choose_mixer",
    "choose_scorer",
    "choose_trainer",
    "kenlm_module",
    "train_with_toolkit",
]
