"""The model of words and characters, and the way in which any model is read a character at a time.

`HybridModel` is what users hold. A `Stepper` has a model of words, of characters or of both in the arrays that the
kernel `step` reads.
"""

from relang.lm.hybrid.model import HybridModel, stepper_of
from relang.lm.hybrid.stepping import STATE, Stepper, StepperArrays, step

__all__ = ["STATE", "HybridModel", "Stepper", "StepperArrays", "step", "stepper_of"]
