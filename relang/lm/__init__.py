"""Language models: the classes that users hold, and what other packages ask of them.

A `Distribution` gives probabilities at the positions of an encoded text. `LanguageModel` adds the methods for users,
and `NgramModel`, `Mixture` and `HybridModel` are its kinds. The subpackages export their own names:

``tokens``
    Text as word ids.
``ngrams``
    Counts, smoothing and pruning, and `Backoff`, the arrays of a model.
``formats``
    Model files.
``evaluation``
    `compare`, and the measure behind it.
``hybrid``
    A model read a character at a time.
"""

from relang.lm.capitals import usual_capitals
from relang.lm.distribution import FEW_WORDS
from relang.lm.evaluation import compare
from relang.lm.hybrid import HybridModel
from relang.lm.language_model import LanguageModel, as_model
from relang.lm.loading import read_language_model
from relang.lm.mixing import fit_weights, likeliest_weights, mix
from relang.lm.mixture import Mixture, weights_setting
from relang.lm.model import NgramModel, SingleModel
from relang.lm.queries import likeliest
from relang.lm.scoring import OOV_CHOICES, line_index, perplexity
from relang.lm.spelling import Speller
from relang.lm.vocabularies import Projection, unknown_shares, word_list

__all__ = [
    "FEW_WORDS",
    "OOV_CHOICES",
    "HybridModel",
    "LanguageModel",
    "Mixture",
    "NgramModel",
    "Projection",
    "SingleModel",
    "Speller",
    "as_model",
    "compare",
    "fit_weights",
    "likeliest",
    "likeliest_weights",
    "line_index",
    "mix",
    "perplexity",
    "read_language_model",
    "unknown_shares",
    "usual_capitals",
    "weights_setting",
    "word_list",
]
