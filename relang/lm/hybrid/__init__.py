from relang.lm.hybrid.model import HybridModel, stepper_of
from relang.lm.hybrid.stepper import IDEOGRAPH, LETTER, Stepper
from relang.lm.hybrid.stepping import STATE, StepperArrays, step

__all__ = ["IDEOGRAPH", "LETTER", "STATE", "HybridModel", "Stepper", "StepperArrays", "step", "stepper_of"]
