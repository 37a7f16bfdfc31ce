"""The model of words and characters, and the way in which any model is read a character at a time.

`HybridModel` is what users hold. `stepper_of` sets up a model of words, of characters or of both as a `Stepper`, whose
arrays the kernel `step` reads.
"""

from relang.lm.hybrid.model import HybridModel, is_of_words, stepper_of
from relang.lm.hybrid.stepper import IDEOGRAPH, LETTER, Stepper
from relang.lm.hybrid.stepping import STATE, StepperArrays, state_hash, step

__all__ = [
    "IDEOGRAPH",
    "LETTER",
    "STATE",
    "HybridModel",
    "Stepper",
    "StepperArrays",
    "is_of_words",
    "state_hash",
    "step",
    "stepper_of",
]
