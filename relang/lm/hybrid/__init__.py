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
